import { normalize } from '../base/text';
import { toolsOf, type Case } from '../cases/case';
import { markDisputed } from '../cases/write';
import { caseTrial } from '../probes/case-trial';
import type { Trial } from '../probes/trial';
import type { Dispatcher } from '../run/dispatcher';
import type { TrialRecord } from '../run/record';
import { runTrial } from '../run/runner';
import type { Listener } from './events';
import { checkJudgeable, type Subject } from './subject';

export interface CrossValidation {
  checked: number;
  /** The ids of the cases that were marked. */
  disputed: string[];
  /** How many cases some model gave no answer to. */
  unanswered: number;
}

/** A case without `origin` is the user's word, and one that is disputed already waits for theirs. */
export const isUnchecked = ({ origin, disputed }: Case): boolean => origin === 'drafted' && disputed === undefined;

export function validationTrials(cases: readonly Case[], subject: Subject): Trial[] {
  return cases.map((testCase) =>
    caseTrial(
      { case: testCase.id, probe: testCase.probe ?? 'baseline', variant: null, repeat: 0 },
      { testCase, tools: subject.tools },
      subject,
    ),
  );
}

/** How an answer departs from its case, where that casts doubt on the case. An invalid call casts none. */
function dissentOf({ status, problems, recovered, lookup }: TrialRecord): string | undefined {
  const doubts = ['unwanted-call', 'no-call', 'wrong-count', 'wrong-tool', 'wrong-value'];
  if (status !== 'failed' || recovered || lookup || !problems.every(({ kind }) => doubts.includes(kind)))
    return undefined;
  return problems
    .map(({ kind, tool, called, parameter, actual }) =>
      normalize(JSON.stringify([kind, tool, called, parameter, actual])),
    )
    .sort()
    .join();
}

/** Runs the drafted cases on each model, and marks those on which all agree with each other and not with the case. */
export async function crossValidate(
  subject: Subject,
  validators: readonly Dispatcher[],
  listen: Listener,
): Promise<CrossValidation> {
  const cases = subject.cases.filter(isUnchecked);
  checkJudgeable(subject, new Set(cases.flatMap(toolsOf)));
  const trials = validationTrials(cases, subject);
  const records = new Map(cases.map(({ id }): [string, TrialRecord[]] => [id, []]));
  const total = trials.length * validators.length;
  let done = 0;
  for (const dispatcher of validators) {
    await dispatcher.forEach(trials, async (trial) => {
      const record = await runTrial(trial, 0, dispatcher);
      records.get(record.case)?.push(record);
      listen({ type: 'progress', progress: { phase: 'run', message: 'Cross-validating', done: ++done, total } });
    });
  }

  const disputed = [...records].flatMap(([id, answers]) => {
    const dissents = new Set(answers.map(dissentOf));
    return dissents.size === 1 && !dissents.has(undefined) ? [id] : [];
  });
  if (disputed.length > 0) markDisputed(subject.casePath, new Set(disputed));
  const unanswered = [...records.values()].filter((answers) => answers.some(({ status }) => status === 'errored'));
  return { checked: cases.length - unanswered.length, disputed, unanswered: unanswered.length };
}
