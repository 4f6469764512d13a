import type { Case } from '../cases/case';
import type { TrialRecord } from './record';
import type { Rate } from './statistics/statistics';
import type { FailureKind } from '../verdicts/verdict';
import { caseRate, isAsWritten, waivedCalls } from './scores';

export const SKILLS = ['select', 'fill', 'stop', 'use'] as const;
export type Skills = Record<(typeof SKILLS)[number], Rate>;

const SELECTION_KINDS: readonly (FailureKind | null)[] = [
  'no-call',
  'unknown-tool',
  'wrong-count',
  'wrong-tool',
  'skipped-step',
];

/** How a trial went for a skill. Undefined if it did not put that skill to the test. */
type SkillTest = (trial: TrialRecord) => TrialRecord['status'] | undefined;

/** Each skill is rated on the trials that put it to the test, so a wrong tool says nothing about filling. */
export function skillTests(cases: readonly Case[]): Record<keyof Skills, SkillTest> {
  const selected = ({ kind }: TrialRecord): boolean => !SELECTION_KINDS.includes(kind);
  // From the cases: a trial's own messages also hold the neutral results of a detour.
  const withResults = new Set(
    cases.filter(({ messages }) => messages?.some(({ role }) => role === 'tool')).map(({ id }) => id),
  );
  const waived = waivedCalls(cases);
  return {
    select: (trial) => {
      if (trial.expected.length === 0) return undefined;
      return trial.status === 'failed' && selected(trial) ? 'passed' : trial.status;
    },
    fill: (trial) => (trial.expected.length > 0 && selected(trial) ? trial.status : undefined),
    stop: (trial) => (trial.expected.length === 0 && waived(trial).length === 0 ? trial.status : undefined),
    use: (trial) => (withResults.has(trial.case) && isAsWritten(trial) ? trial.status : undefined),
  };
}

export function summarizeSkills(cases: readonly Case[], trials: readonly TrialRecord[]): Skills {
  const { select, fill, stop, use } = skillTests(cases);
  const rate = (test: SkillTest): Rate =>
    caseRate(
      trials.flatMap((trial) => {
        const status = test(trial);
        return status ? { case: trial.case, status } : [];
      }),
    );
  return { select: rate(select), fill: rate(fill), stop: rate(stop), use: rate(use) };
}
