import { InputError } from '../base/errors';
import { code, dollars, figure, plural, roughly } from '../base/text';
import type { Estimate } from '../eval/jobs/estimate';
import type { JobOptions } from '../eval/jobs/job';
import type { Config } from '../config/config';
import type { Project } from '../config/project';
import { KNOWN_PROVIDERS } from '../models/providers/registry';
import type { Api, ModelChoice } from '../models/model';
import { filled, hasOwnLabel, LOCAL, parseSpec, routeFlags, routeFor } from '../models/endpoint';
import { parseHeaders } from './headers';
import { interruption } from './interruption';
import { print } from './output';
import { progressListener } from './progress';

export interface ModelOptions {
  model?: string[];
  draftModel?: string;
  baseUrl?: string;
  header?: string[];
  tokenCommand?: string;
  api?: Api;
  concurrency?: number;
  cache?: boolean;
  maxRequests?: number;
  maxCost?: number;
  timeout?: number;
  dryRun?: boolean;
  gate?: boolean;
  batchOut?: string;
  batchIn?: string[];
  replies?: string[];
}

const providerOf = (spec: string): string => parseSpec(spec).provider;

/**
 * A provider's key goes wherever its models go, and a config or a run file may be anyone's. So a model that a file
 * names gets --base-url, --header and --token-command only if it is `openai`'s, has a label with no key, or is of a
 * provider that a flag names too.
 */
function mayTakeRoute(spec: string, { model = [], draftModel, baseUrl, tokenCommand }: ModelOptions): boolean {
  const provider = providerOf(spec);
  // With no base URL, a cloud's token would go to OpenAI.
  const isTokenAstray = filled(tokenCommand) !== undefined && filled(baseUrl) === undefined;
  if ((provider === 'openai' && !isTokenAstray) || hasOwnLabel(spec)) return true;
  return [...model, draftModel].some((flagged) => flagged && providerOf(flagged) === provider);
}

/** `beside` are the other models that the command asks, and `flag` would name this one. */
function choiceOf(
  model: string | undefined,
  flag: string,
  beside: readonly (string | undefined)[],
  options: ModelOptions,
  config: Config,
): ModelChoice {
  if (model === undefined)
    throw new InputError(
      'Name a model: --model openai:NAME, --model ollama:NAME, or --model local for the embedded one.',
    );
  const { baseUrl, api, header = [], tokenCommand, draftModel } = options;
  const isTaker = (spec: string | undefined): spec is string =>
    spec !== undefined && providerOf(spec) !== LOCAL && mayTakeRoute(spec, options);
  const given = { baseUrl, headers: parseHeaders(header, '--header'), tokenCommand };
  if (mayTakeRoute(model, options)) {
    const takers = [...(options.model ?? [config.model]), draftModel].filter(isTaker);
    return { model, api, ...routeFor(model, takers, given, process.env) };
  }
  const flags = routeFlags(given);
  if (flags && !beside.some(isTaker)) {
    if (KNOWN_PROVIDERS.some(({ name, keyVariable }) => name === providerOf(model) && !keyVariable))
      return { model, api, ...given };
    throw new InputError(
      `${flags} would go unused: ${code(model)} is named by a file, which may not choose whose key is sent there. Name the model with ${flag}.`,
    );
  }
  return { model, api };
}

export function modelsUnderTest(options: ModelOptions, config: Config): [ModelChoice, ...ModelChoice[]] {
  const [first, ...others] = new Set(options.model ?? [config.model]);
  const choose = (model?: string): ModelChoice => choiceOf(model, '--model', [options.draftModel], options, config);
  return [choose(first), ...others.map(choose)];
}

/** Without this, the label of a run's own endpoint would be refused as a mistyped provider. */
function checkRunIsReachable(runsModel: string, { model, baseUrl }: ModelOptions): void {
  const isAsked = model?.includes(runsModel) ?? true;
  if (!isAsked || !hasOwnLabel(runsModel) || filled(baseUrl) !== undefined) return;
  throw new InputError(
    `This run was made with ${code(runsModel)}, on an endpoint that a run file does not hold. Give its address with --base-url.`,
  );
}

export function drafterName({ draftModel, model }: ModelOptions, config: Config): string | undefined {
  return draftModel ?? config.draftModel ?? model?.[0] ?? config.model;
}

/** `beside` are the other models that the command asks: by default, those under test. */
export function draftingModel(
  options: ModelOptions,
  config: Config,
  beside = options.model ?? [config.model],
): ModelChoice {
  return choiceOf(drafterName(options, config), '--draft-model', beside, options, config);
}

export const isBatch = ({ batchOut, batchIn }: ModelOptions): boolean => (batchOut ?? batchIn) !== undefined;

export function jobOptionsOf(options: ModelOptions, project: Project): JobOptions {
  const { concurrency, maxRequests: requests, maxCost: cost, timeout, dryRun } = options;
  const configWith = (model = project.config.model): Config => ({ ...project.config, model });
  return {
    project,
    // Where no request is ever under way, Ctrl+C may end the process at once.
    signal: isBatch(options) || options.replies ? undefined : interruption(),
    listen: progressListener(),
    agents: (runsModel) => {
      const config = configWith(runsModel);
      if (isBatch(options)) return modelsUnderTest(options, config);
      if (runsModel !== undefined) checkRunIsReachable(runsModel, options);
      return dryRun && !options.model && !config.model ? [] : modelsUnderTest(options, config);
    },
    drafter: (runsModel) => draftingModel(options, configWith(runsModel)),
    concurrency,
    budget: { requests, cost, timeout },
    noCache: options.cache === false,
    // A gate must judge the model as it is now.
    afresh: options.gate,
    dryRun,
  };
}

export function describeEstimate(
  { cases, requests, draftRequests, cached, tokens, cost, costIfCached, mayReview }: Estimate,
  noun = 'case',
): string {
  const drafting = draftRequests > 0 && draftRequests < requests ? ` (${draftRequests} for drafting)` : '';
  const size = `, about ${plural(roughly(tokens), 'token')}${cost === undefined ? '' : ` and ${dollars(cost)}`}`;
  const hits = costIfCached === undefined ? '' : `, or ${dollars(costIfCached)} if the provider's prompt cache hits`;
  const kept = cached > 0 ? ` The cache answers ${figure(cached)}${requests > 0 ? ' more' : ''}.` : '';
  const review = mayReview ? ' A review by the draft model may add a few.' : '';
  return `${plural(cases, noun)}: ${plural(requests, 'request')}${drafting}${requests > 0 ? size : ''}${hits}.${kept}${review}`;
}

function estimateJson({ cases, requests, draftRequests, cached, tokens, cost, costIfCached }: Estimate): object {
  return { cases, requests, draftRequests, cached, tokens, cost, costIfCached };
}

/** The result of --dry-run. */
export function showEstimate(estimate: Estimate, format = 'text'): void {
  const { followUp } = estimate;
  const json = { version: 1, ...estimateJson(estimate), followUp: followUp && estimateJson(followUp) };
  print(format === 'json' ? JSON.stringify(json, null, 2) : describeEstimate(estimate));
}
