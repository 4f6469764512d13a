import { plural } from '../../base/text';
import type { ModelRequest, Usage } from '../../models/model';
import type { Trial } from '../conversation/trial';
import { sum } from '../results/statistics/statistics';
import { costOf, expectedUsage } from '../runner/cost';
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
  /** In US dollars, if every model has a price. */
  cost?: number;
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
  const runs = (models.length > 0 ? models : [{}]).map((model: PricedModel) => ({
    model,
    usages: firsts.flatMap(({ request, repeat }) => (model.cache?.has(request, repeat) ? [] : expectedUsage(request))),
  }));
  const sent = [...(drafts ? [drafts] : []), ...runs].flatMap(({ model, usages }) =>
    usages.map((usage) => ({ tokens: usage.input + usage.output, cost: costOf(usage, model?.price) })),
  );
  const isPriced = sent.length > 0 && sent.every(({ cost }) => cost !== undefined);
  return {
    cases: new Set(trials.map((trial) => trial.key.case)).size,
    requests: sent.length,
    draftRequests: drafts?.usages.length ?? 0,
    cached: sum(runs.map(({ usages }) => firsts.length - usages.length)),
    tokens: Math.round(sum(sent.map(({ tokens }) => tokens))),
    cost: isPriced ? sum(sent.map(({ cost = 0 }) => cost)) : undefined,
  };
}

export function totalOf(estimates: readonly Estimate[]): Estimate {
  const total = (key: Exclude<keyof Estimate, 'followUp' | 'validation' | 'mayReview'>): number =>
    sum(estimates.map((estimate) => estimate[key] ?? 0));
  return {
    cases: total('cases'),
    requests: total('requests'),
    draftRequests: total('draftRequests'),
    cached: total('cached'),
    tokens: total('tokens'),
    cost: estimates.every(({ cost }) => cost !== undefined) ? total('cost') : undefined,
  };
}

export function tellOverCap(estimate: Estimate, options: JobOptions): void {
  const { requests = Infinity, cost = Infinity } = budgetOf(options);
  const total = (key: 'requests' | 'cost'): number => (estimate[key] ?? 0) + (estimate.validation?.[key] ?? 0);
  const tell = tellerOf(options);
  if (total('requests') > requests) tell(`The cap of ${plural(requests, 'request')} is likely to stop this early.`);
  if (total('cost') > cost) tell(`The cap of $${cost} is likely to stop this early.`);
}
