import { tellOverCap, type Estimate } from './estimate';
import type { JobOptions, Plan } from './job';
import { JobServer } from './live';
import { Models } from './models';

/** Each kind loads its own code, so that none pays for another's. */
const PLANNERS = {
  toolset: async () => (await import('./kinds/toolset')).planToolset,
  suite: async () => (await import('./kinds/suite')).planSuite,
  replies: async () => (await import('./kinds/replies')).planReplies,
  logs: async () => (await import('./kinds/logs')).planLogs,
  cases: async () => (await import('./kinds/cases')).planCases,
  scenarios: async () => (await import('./kinds/scenarios')).planScenarios,
  improve: async () => (await import('./kinds/improve')).planImprove,
  try: async () => (await import('./kinds/try')).planTry,
};

type JobKind = keyof typeof PLANNERS;
type PlannerOf<K extends JobKind> = Awaited<ReturnType<(typeof PLANNERS)[K]>>;
type PlanOf<K extends JobKind> = Awaited<ReturnType<PlannerOf<K>>>;
type EstimateOf<K extends JobKind> = Awaited<ReturnType<PlanOf<K>['estimate']>>;
type ResultOf<K extends JobKind> = PlanOf<K> extends Plan<infer Result> ? Result : never;

export type Job<K extends JobKind = JobKind> = { kind: K } & {
  [Each in K]: { kind: Each } & Parameters<PlannerOf<Each>>[0];
}[K];

interface Reporting<K extends JobKind> extends JobOptions {
  /** With it, `execute` estimates first, unless the job sends nothing. */
  onEstimate?: (estimate: EstimateOf<K>) => void;
  /** Gets each result as it comes, so that one which was paid for outlasts a later error. */
  onResult?: (result: ResultOf<K>) => void;
}

type AnyPlan<K extends JobKind> = Plan<ResultOf<K>, EstimateOf<K> & Estimate>;

async function withPlan<K extends JobKind, T>(
  job: Job<K>,
  options: JobOptions,
  work: (plan: AnyPlan<K>) => Promise<T>,
): Promise<T> {
  const planner = (await PLANNERS[job.kind]()) as (...given: [object, JobOptions, Models, JobServer]) => unknown;
  const [models, server] = [new Models(options), new JobServer(options)];
  try {
    return await work((await planner(job, options, models, server)) as AnyPlan<K>);
  } finally {
    await Promise.all([server.close(), models.close()]);
  }
}

async function reportEstimate<K extends JobKind>(plan: AnyPlan<K>, options: Reporting<K>): Promise<EstimateOf<K>> {
  const estimated = await plan.estimate();
  options.onEstimate?.(estimated);
  if (!plan.sendsNothing) tellOverCap(estimated, options);
  return estimated;
}

/** What the job would take. Sends nothing and writes nothing. */
export function estimate<K extends JobKind>(job: Job<K>, options: Reporting<K>): Promise<EstimateOf<K>> {
  return withPlan(job, options, (plan) => reportEstimate(plan, options));
}

/** Does the job. It may have several results, such as a run for each model. */
export function execute<K extends JobKind>(job: Job<K>, options: Reporting<K>): Promise<ResultOf<K>[]> {
  return withPlan(job, options, async (plan) => {
    if (options.onEstimate && !plan.sendsNothing) await reportEstimate(plan, options);
    const results: ResultOf<K>[] = [];
    await plan.execute((result) => {
      results.push(result);
      options.onResult?.(result);
    });
    return results;
  });
}
