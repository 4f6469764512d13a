import type { DraftJob } from '../drafting/draft';
import type { CacheMode } from '../runner/cache';
import type { Dispatcher } from '../runner/dispatcher';
import { asksForSafety, doubtsAbout, scenariosInScope, withSafetyRequests } from './dialogues';
import type { Listener } from './events';
import type { CaseAdder } from './save-drafts';
import { DEFAULT_SEED, type Scope } from './scope';
import type { Subject } from './subject';

/** What the command line or the editor wants run. Each decides for itself which tools to draft cases for. */
export interface RunJob {
  subject: Subject;
  scope: Scope;
  drafting?: DraftJob;
  addCases?: CaseAdder;
}

/** The drafter also plays a scenario's user and its emulated tools. */
export function needsDrafter({ subject, scope, drafting }: RunJob): boolean {
  return drafting !== undefined || subject.scenarioFile !== undefined || asksForSafety(scope);
}

/** Named cases are asked afresh. Keeping those replies would retry only failures, and so flatter every later run. */
export function cacheModeOf({ caseIds }: Scope, afresh: boolean | { since: number } = false): CacheMode {
  if (caseIds) return 'off';
  if (typeof afresh === 'object') return afresh;
  return afresh ? 'refresh' : 'use';
}

export async function tellDoubts({ subject, scope }: RunJob, listen: Listener): Promise<void> {
  const scenarios = scenariosInScope(subject, { ...scope, seed: scope.seed ?? DEFAULT_SEED });
  const doubts = await doubtsAbout(subject, new Set(scenarios.map(({ id }) => id)));
  if (doubts.length > 0) listen({ type: 'doubts', doubts });
}

/** All that comes before the first trial. Gives the subject with what was drafted for it. */
export async function readyToRun(job: RunJob, drafter: Dispatcher | undefined, listen: Listener): Promise<Subject> {
  const { subject, scope, drafting } = job;
  await tellDoubts(job, listen);
  if (!drafter) return subject;
  const drafted = drafting
    ? await (await import('./drafting')).draftInto(subject, drafting, drafter, listen, job.addCases)
    : subject;
  return withSafetyRequests(drafted, scope, drafter, listen);
}
