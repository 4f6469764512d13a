import type { Case, ExpectedCall } from '../cases/case';
import { probesThat } from '../../config/probes';
import type { RunHeader, TrialRecord } from './record';
import type { PairedScore } from './statistics/permutation';
import type { Tally } from './statistics/reliability';
import { rateOf, type Rate } from './statistics/statistics';

export interface Counts {
  passed: number;
  failed: number;
  errored: number;
}

type Outcome = Pick<TrialRecord, 'case' | 'status'>;

/** By case id, the share of its judged trials that passed. */
export type Scores = ReadonlyMap<string, number>;

/** The probes whose trials make up a tool's rate: those that offer the definitions as written. */
export const TOOL_PROBES: readonly string[] = probesThat('countsForTools');

/** The trial asks its case as the case file has it, with the whole toolset. */
export function isAsWritten({ probe, variant }: TrialRecord): boolean {
  return TOOL_PROBES.includes(probe) && variant !== 'removed';
}

/** In a public suite: the official checker fails it, and we find no fault. */
export function failsByQuirk({ status, kind, official }: TrialRecord): boolean {
  return status === 'failed' && kind === null && typeof official === 'string';
}

/** In a public suite: the official checker passes it, and we find a fault. */
export function passesLeniently({ status, kind, official }: TrialRecord): boolean {
  return status === 'passed' && kind !== null && official === null;
}

/** For a trial, the calls that its case expects and that it passed without, since `also` allows no call. */
export function waivedCalls(cases: readonly Case[]): (trial: TrialRecord) => ExpectedCall[] {
  const expects = new Map(cases.map(({ id, expect }) => [id, expect]));
  return (trial) =>
    trial.status === 'passed' && trial.expected.length === 0 && isAsWritten(trial)
      ? (expects.get(trial.case) ?? [])
      : [];
}

/** These spell out the call, so they are shown apart and count in no statistic. */
export function schemaCaseIds({ cases }: RunHeader): Set<string> {
  return new Set(cases.filter(({ origin }) => origin === 'schema').map(({ id }) => id));
}

export function countStatuses(outcomes: readonly Outcome[]): Counts {
  const counts = { passed: 0, failed: 0, errored: 0 };
  for (const { status } of outcomes) counts[status]++;
  return counts;
}

const hasPassed = ({ status }: Outcome): boolean => status === 'passed';

export function caseTallies<T extends Outcome>(
  outcomes: readonly T[],
  passes: (outcome: T) => boolean = hasPassed,
): Map<string, Tally> {
  const tallies = new Map<string, Tally>();
  for (const outcome of outcomes) {
    if (outcome.status === 'errored') continue;
    const { passed, judged } = tallies.get(outcome.case) ?? { passed: 0, judged: 0 };
    tallies.set(outcome.case, { passed: passed + Number(passes(outcome)), judged: judged + 1 });
  }
  return tallies;
}

/** The case is the statistical unit, so its repeats and variants merge into one score. */
export function caseScores<T extends Outcome>(outcomes: readonly T[], passes?: (outcome: T) => boolean): Scores {
  return new Map([...caseTallies(outcomes, passes)].map(([id, { passed, judged }]) => [id, passed / judged]));
}

export function caseRate<T extends Outcome>(outcomes: readonly T[], passes?: (outcome: T) => boolean): Rate {
  return rateOf([...caseScores(outcomes, passes).values()]);
}

/** The cases that were judged before, and under one of the conditions at least. */
export function pairsOf(before: Scores, ...conditions: Scores[]): (PairedScore & { id: string })[] {
  return [...before]
    .map(([id, score]) => ({ id, before: score, after: conditions.flatMap((scores) => scores.get(id) ?? []) }))
    .filter(({ after }) => after.length > 0);
}
