import { draftingPlan, type DraftJob } from '../drafting/draft';
import type { ModelRequest, Usage } from '../../models/model';
import type { Trial } from '../conversation/trial';
import { costOf, expectedUsage } from '../runner/cost';
import type { Dispatcher } from '../runner/dispatcher';
import { safetyDrafting } from './dialogues';
import { planRun } from './plan';
import type { Scope } from './scope';
import type { Subject } from './subject';

export interface Estimate {
  cases: number;
  /** Those to be sent, drafting included. Retries, detours and redrafts come on top. */
  requests: number;
  draftRequests: number;
  /** Those that the cache will answer, which count nowhere else here. */
  cached: number;
  /** Input and output together. */
  tokens: number;
  /** In US dollars, if every model has a price. */
  cost?: number;
}

/** A model that is not named yet has neither. */
type PricedModel = Pick<Dispatcher, 'cache' | 'price'>;

/** Requests for one model. */
interface Batch {
  payee: PricedModel;
  usages: Usage[];
}

const TOKENS_PER_DRAFT = 80;
/** Whether a conversation's later turns are in the cache is not known before it is played. */
const NEVER_CACHED = -1;

function total(cases: number, drafts: Batch | undefined, runs: readonly Batch[], cached: number): Estimate {
  const sent = [...(drafts ? [drafts] : []), ...runs].flatMap(({ payee, usages }) =>
    usages.map((usage) => ({ tokens: usage.input + usage.output, cost: costOf(usage, payee.price) })),
  );
  const isPriced = sent.length > 0 && sent.every(({ cost }) => cost !== undefined);
  return {
    cases,
    requests: sent.length,
    draftRequests: drafts?.usages.length ?? 0,
    cached,
    tokens: Math.round(sent.reduce((sum, { tokens }) => sum + tokens, 0)),
    cost: isPriced ? sent.reduce((sum, { cost = 0 }) => sum + cost, 0) : undefined,
  };
}

export function draftBatch(requests: readonly ModelRequest[], cases: number, payee: PricedModel): Batch {
  const output = (cases * TOKENS_PER_DRAFT) / requests.length;
  return { payee, usages: requests.map((request) => ({ ...expectedUsage(request), output })) };
}

export function estimateDrafting(job: DraftJob, drafter: PricedModel = {}): Estimate {
  const { requests, standIns } = draftingPlan(job);
  return total(standIns.length, draftBatch(requests, standIns.length, drafter), [], 0);
}

export function estimateTrials(trials: readonly Trial[], models: readonly PricedModel[], drafts?: Batch): Estimate {
  const firsts = trials.flatMap((trial) => {
    if (trial.typical) {
      const { request, count } = trial.typical;
      return Array.from({ length: count }, () => ({ request, repeat: NEVER_CACHED }));
    }
    return { request: trial.request, repeat: trial.key.repeat };
  });
  const runs = (models.length > 0 ? models : [{}]).map((payee: PricedModel) => ({
    payee,
    usages: firsts.flatMap(({ request, repeat }) => (payee.cache?.has(request, repeat) ? [] : expectedUsage(request))),
  }));
  const cached = runs.reduce((sum, { usages }) => sum + firsts.length - usages.length, 0);
  return total(new Set(trials.map((trial) => trial.key.case)).size, drafts, runs, cached);
}

/** Plans the run with stand-ins for the cases that are yet to be drafted. The models come from `withModels`. */
export function estimateRun(
  subject: Subject,
  scope: Scope,
  {
    drafting,
    models = [],
    drafter = models[0] ?? {},
  }: { drafting?: DraftJob; models?: PricedModel[]; drafter?: PricedModel },
): Estimate {
  const safety = safetyDrafting(subject, scope);
  if (!drafting && !safety) return estimateTrials(planRun(subject, scope).trials, models);
  const { requests = [], standIns = [] } = drafting ? draftingPlan(drafting) : {};
  const cases = [...subject.cases, ...standIns.map((each, index) => ({ ...each, id: ` ${index}` }))];
  const { trials } = planRun({ ...subject, cases, safetyRequests: safety?.standIns ?? subject.safetyRequests }, scope);
  const drafts = standIns.length + (safety?.standIns.length ?? 0);
  return estimateTrials(trials, models, draftBatch([...requests, ...(safety?.requests ?? [])], drafts, drafter));
}
