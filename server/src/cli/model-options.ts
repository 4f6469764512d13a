import { InputError } from '../base/errors';
import { plural } from '../base/text';
import type { Estimate } from '../benchmark/estimate';
import type { Connection } from '../benchmark/models';
import type { Config } from '../config/config';
import type { Api, ModelChoice } from '../models/model';
import { parseHeaders } from './headers';
import { interruption } from './interruption';
import { progressListener } from './progress';

export interface ModelOptions {
  model?: string[];
  draftModel?: string;
  baseUrl?: string;
  header?: string[];
  api?: Api;
  concurrency?: number;
  dryRun?: boolean;
}

function choiceOf(model: string | undefined, { baseUrl, api, header = [] }: ModelOptions): ModelChoice {
  if (model === undefined)
    throw new InputError(
      'Name a model: --model openai:NAME, --model ollama:NAME, or --model local for the embedded one.',
    );
  return { model, baseUrl, api, headers: parseHeaders(header, '--header') };
}

export function modelsUnderTest(options: ModelOptions, config: Config): ModelChoice[] {
  return [...new Set(options.model ?? [config.model])].map((model) => choiceOf(model, options));
}

export function draftingModel(options: ModelOptions, config: Config): ModelChoice {
  return choiceOf(options.draftModel ?? config.draftModel ?? options.model?.[0] ?? config.model, options);
}

export function connectionOf({ concurrency }: ModelOptions): Connection {
  return { signal: interruption(), listen: progressListener(), concurrency };
}

export function describeEstimate({ cases, requests, draftRequests, tokens }: Estimate): string {
  const drafting = draftRequests > 0 && draftRequests < requests ? ` (${draftRequests} for drafting)` : '';
  return `${plural(cases, 'case')}: ${plural(requests, 'request')}${drafting}, about ${plural(Number(tokens.toPrecision(2)), 'token')}.`;
}
