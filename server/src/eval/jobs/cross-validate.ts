import { normalize } from '../../base/text';
import { toolsOf, type Case } from '../cases/case';
import { markDisputed } from '../cases/disputed';
import { caseFileSchema } from '../cases/format';
import { caseTrial } from '../probes/case-trial';
import type { Trial } from '../conversation/trial';
import type { Dispatcher } from '../runner/dispatcher';
import { findDisputes, type CrossValidation } from '../runner/disputes';
import type { TrialRecord } from '../results/record';
import type { Listener } from './events';
import { checkJudgeable, type Subject } from './subject';

/** A case without `origin` is the user's word, and one that is disputed already waits for theirs. */
export const isUnchecked = ({ origin, disputed }: Pick<Case, 'origin' | 'disputed'>): boolean =>
  origin === 'drafted' && disputed === undefined;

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
  const result = await findDisputes(validationTrials(cases, subject), { validators }, dissentOf, (progress) =>
    listen({ type: 'progress', progress }),
  );
  markDisputed(subject.casePath, caseFileSchema, 'cases', result.disputed);
  return result;
}
