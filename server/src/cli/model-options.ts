import { InputError } from '../base/errors';
import { dollars, figure, plural } from '../base/text';
import type { Estimate } from '../benchmark/estimate';
import type { Connection } from '../benchmark/models';
import type { Config } from '../config/config';
import type { Project } from '../config/project';
import type { Api, ModelChoice } from '../models/model';
import { routeFor } from '../models/providers';
import type { CacheMode } from '../run/cache';
import { parseHeaders } from './headers';
import { interruption } from './interruption';
import { print } from './output';
import { progressListener } from './progress';

export interface ModelOptions {
  model?: string[];
  draftModel?: string;
  baseUrl?: string;
  header?: string[];
  api?: Api;
  concurrency?: number;
  cache?: boolean;
  maxRequests?: number;
  maxCost?: number;
  timeout?: number;
  dryRun?: boolean;
}

function choiceOf(model: string | undefined, options: ModelOptions, config: Config): ModelChoice {
  if (model === undefined)
    throw new InputError(
      'Name a model: --model openai:NAME, --model ollama:NAME, or --model local for the embedded one.',
    );
  const { baseUrl, api, header = [], draftModel } = options;
  const named = [...(options.model ?? [config.model]), draftModel].filter((spec) => spec !== undefined);
  return { model, api, ...routeFor(model, named, { baseUrl, headers: parseHeaders(header, '--header') }, process.env) };
}

export function modelsUnderTest(options: ModelOptions, config: Config): [ModelChoice, ...ModelChoice[]] {
  const [first, ...others] = new Set(options.model ?? [config.model]);
  return [choiceOf(first, options, config), ...others.map((model) => choiceOf(model, options, config))];
}

export function draftingModel(options: ModelOptions, config: Config): ModelChoice {
  return choiceOf(options.draftModel ?? config.draftModel ?? options.model?.[0] ?? config.model, options, config);
}

export function connectionOf(options: ModelOptions, project: Project, cache: CacheMode = 'use'): Connection {
  const { concurrency, maxRequests: requests, maxCost: cost, timeout } = options;
  return {
    project,
    signal: interruption(),
    listen: progressListener(),
    concurrency,
    cache: options.cache === false ? 'off' : cache,
    budget: { requests, cost, timeout },
  };
}

export function describeEstimate(
  { cases, requests, draftRequests, cached, tokens, cost }: Estimate,
  noun = 'case',
): string {
  const drafting = draftRequests > 0 && draftRequests < requests ? ` (${draftRequests} for drafting)` : '';
  const size = `, about ${plural(Number(tokens.toPrecision(2)), 'token')}${cost === undefined ? '' : ` and ${dollars(cost)}`}`;
  const kept = cached > 0 ? ` The cache answers ${figure(cached)}${requests > 0 ? ' more' : ''}.` : '';
  return `${plural(cases, noun)}: ${plural(requests, 'request')}${drafting}${requests > 0 ? size : ''}.${kept}`;
}

/** The result of --dry-run. */
export function showEstimate(estimate: Estimate, format = 'text'): void {
  print(format === 'json' ? JSON.stringify({ version: 1, ...estimate }, null, 2) : describeEstimate(estimate));
}
