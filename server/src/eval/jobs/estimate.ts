import { groupBy } from '../../base/collections';
import { plural } from '../../base/text';
import type { ModelRequest, Usage } from '../../models/model';
import type { Trial } from '../conversation/trial';
import { sum } from '../results/statistics/statistics';
import { costOf, expectedUsage, prefixTokens } from '../runner/cost';
import type { Dispatcher } from '../runner/dispatcher';
import { tellerOf } from './events';
import type { JobOptions } from './job';
import { budgetOf } from './models';

export interface Estimate {
  cases: number;
  /** Those to be sent, drafting included. Retries, redrafts and look-ups that no case leads to come on top. */
  requests: number;
  draftRequests: number;
  /** Those that the cache will answer, which count nowhere else here. */
  cached: number;
  /** Input and output together. */
  tokens: number;
  /** In US dollars, if every model has a price. It counts on no hit in a provider's prompt cache. */
  cost?: number;
  /** If the tools and the system prompt are read from that cache whenever they recur. Absent unless that is less. */
  costIfCached?: number;
  /** Failures of drafted cases and unclear consent would be reviewed, which comes on top. */
  mayReview?: boolean;
  /** Of an edit's trials alone, at the pace of the run. Absent if another model made the run. */
  trialsMs?: number;
  /** The most that is added if an edit takes calls from elsewhere. */
  followUp?: Estimate;
  /** The cross-validation that follows drafting. */
  validation?: Estimate;
}

/** A model that is not named yet has neither. */
type PricedModel = Pick<Dispatcher, 'cache' | 'price'>;

/** Requests for one model. */
interface Requests {
  model?: PricedModel;
  usages: Usage[];
}

/** With its review, and its share of the drafts that are planted. */
const TOKENS_PER_DRAFT = 200;
/** Whether a conversation's later turns are in the cache is not known before it is played. */
const NEVER_CACHED = -1;

export function draftRequests(requests: readonly ModelRequest[], cases: number, model?: PricedModel): Requests {
  const output = (cases * TOKENS_PER_DRAFT) / requests.length;
  return { model, usages: requests.map((request) => ({ ...expectedUsage(request), output })) };
}

/** Providers cache no shorter prefix. */
const MIN_CACHED_TOKENS = 1024;

/** What these requests would save if each prefix were written to the prompt cache once, and read from then on. */
function savingOf(requests: readonly ModelRequest[], { price }: PricedModel): number {
  if (price?.cachedInput === undefined) return 0;
  const alike = [...groupBy(requests, ({ tools }) => tools).values()].flatMap((same) => [
    ...groupBy(same, ({ system }) => system).values(),
  ]);
  return sum(
    alike.map(([first, ...later]) => {
      const prefix = first ? prefixTokens(first) : 0;
      if (prefix < MIN_CACHED_TOKENS) return 0;
      const plain = { input: prefix * (1 + later.length), output: 0 };
      const cached = { ...plain, cacheWrite: prefix, cachedInput: prefix * later.length };
      return (costOf(plain, price) ?? 0) - (costOf(cached, price) ?? 0);
    }),
  );
}

export function estimateTrials(trials: readonly Trial[], models: readonly PricedModel[], drafts?: Requests): Estimate {
  const firsts = trials.flatMap((trial) => {
    if (trial.typical) {
      const { request, count } = trial.typical;
      return Array.from({ length: count }, () => ({ request, repeat: NEVER_CACHED }));
    }
    // The later requests were made when the first one was, so they are taken to be cached if it is.
    return Array.from({ length: trial.plannedRequests ?? 1 }, () => ({
      request: trial.request,
      repeat: trial.key.repeat,
    }));
  });
  const runs = (models.length > 0 ? models : [{}]).map((model: PricedModel) => {
    const requests = firsts.flatMap(({ request, repeat }) => (model.cache?.has(request, repeat) ? [] : request));
    return { model, usages: requests.map((request) => expectedUsage(request)), saving: savingOf(requests, model) };
  });
  const sent = [...(drafts ? [drafts] : []), ...runs].flatMap(({ model, usages }) =>
    usages.map((usage) => ({ tokens: usage.input + usage.output, cost: costOf(usage, model?.price) })),
  );
  const isPriced = sent.length > 0 && sent.every(({ cost }) => cost !== undefined);
  const cost = isPriced ? sum(sent.map((each) => each.cost ?? 0)) : undefined;
  const saving = sum(runs.map((run) => run.saving));
  return {
    cases: new Set(trials.map((trial) => trial.key.case)).size,
    requests: sent.length,
    draftRequests: drafts?.usages.length ?? 0,
    cached: sum(runs.map(({ usages }) => firsts.length - usages.length)),
    tokens: Math.round(sum(sent.map(({ tokens }) => tokens))),
    cost,
    ...(cost !== undefined && saving > 0 && { costIfCached: cost - saving }),
  };
}

export function totalOf(estimates: readonly Estimate[]): Estimate {
  const total = (key: Exclude<keyof Estimate, 'followUp' | 'validation' | 'mayReview'>): number =>
    sum(estimates.map((estimate) => estimate[key] ?? 0));
  const isPriced = estimates.every(({ cost }) => cost !== undefined);
  const ifCached = sum(estimates.map(({ cost = 0, costIfCached = cost }) => costIfCached));
  return {
    cases: total('cases'),
    requests: total('requests'),
    draftRequests: total('draftRequests'),
    cached: total('cached'),
    tokens: total('tokens'),
    cost: isPriced ? total('cost') : undefined,
    ...(isPriced && ifCached < total('cost') && { costIfCached: ifCached }),
  };
}

export function tellOverCap(estimate: Estimate, options: JobOptions): void {
  const { requests = Infinity, cost = Infinity } = budgetOf(options);
  const total = (key: 'requests' | 'cost'): number => (estimate[key] ?? 0) + (estimate.validation?.[key] ?? 0);
  const tell = tellerOf(options);
  if (total('requests') > requests) tell(`The cap of ${plural(requests, 'request')} is likely to stop this early.`);
  if (total('cost') <= cost) return;
  const saving = (estimate.cost ?? 0) - (estimate.costIfCached ?? estimate.cost ?? 0);
  const unless = total('cost') - saving > cost ? '' : ", unless the provider's prompt cache hits";
  tell(`The cap of $${cost} is likely to stop this early${unless}.`);
}
