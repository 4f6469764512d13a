import type { Case } from '../cases/case';
import type { TrialRecord } from '../run/record';
import type { Rate } from '../score/statistics';
import type { FailureKind } from '../score/verdict';
import { caseRate, isAsWritten, waivedCalls } from './scores';

export const SKILLS = ['select', 'fill', 'stop', 'use'] as const;
export type Skills = Record<(typeof SKILLS)[number], Rate>;

const SELECTION_KINDS: readonly (FailureKind | null)[] = ['no-call', 'unknown-tool', 'wrong-count', 'wrong-tool'];

/** Each skill is rated on the trials that put it to the test, so a wrong tool says nothing about filling. */
export function summarizeSkills(cases: readonly Case[], trials: readonly TrialRecord[]): Skills {
  const calling = trials.filter(({ expected }) => expected.length > 0);
  const selected = ({ kind }: TrialRecord): boolean => !SELECTION_KINDS.includes(kind);
  // From the cases: a trial's own messages also hold the stand-in results of a detour.
  const withResults = new Set(
    cases.filter(({ messages }) => messages?.some(({ role }) => role === 'tool')).map(({ id }) => id),
  );
  const waived = waivedCalls(cases);
  return {
    select: caseRate(calling, selected),
    fill: caseRate(calling.filter(selected)),
    stop: caseRate(trials.filter((trial) => trial.expected.length === 0 && waived(trial).length === 0)),
    use: caseRate(trials.filter((trial) => withResults.has(trial.case) && isAsWritten(trial))),
  };
}
