import type { Case, ExpectedCall } from '../cases/case';
import type { TrialRecord } from './record';
import type { Rate } from './statistics/statistics';
import { FAILURE_KINDS, type FailureKind } from '../verdicts/verdict';
import {
  caseRate,
  countStatuses,
  failsByQuirk,
  passesLeniently,
  TOOL_PROBES,
  waivedCalls,
  type Counts,
} from './scores';
import { passesAtFirstTry } from './tried-first';

export interface ToolSummary extends Counts, Rate {
  name: string;
  /** Failed trials, each under the first kind of problem that this tool had in it. An official quirk has none. */
  failures: Record<FailureKind, number>;
  /** The rate of passes with nothing tried first. Absent where the run cannot tell. */
  firstTry?: Rate;
}

type Outcome = Pick<TrialRecord, 'case' | 'status' | 'kind' | 'triedFirst'>;

const UNJUDGED_LAST = 2;
const NO_FAILURES = Object.fromEntries(FAILURE_KINDS.map((kind) => [kind, 0])) as Record<FailureKind, number>;

/** A look around for want of the right tool is no fault of the tool that was used for it. */
export function countsForTools({ probe, variant, lookup }: TrialRecord): boolean {
  return TOOL_PROBES.includes(probe) && !(variant === 'removed' && lookup);
}

/** The tools that a trial counts for, each with the kind of its first problem, or null if it had none. */
export function toolOutcomes(trial: TrialRecord, waived: readonly ExpectedCall[]): Map<string, FailureKind | null> {
  const outcomes = new Map<string, FailureKind | null>([...trial.expected, ...waived].map((call) => [call.tool, null]));
  for (const { tool, kind } of passesLeniently(trial) ? [] : trial.problems) {
    if (tool !== null && !outcomes.get(tool)) outcomes.set(tool, kind);
  }
  return outcomes;
}

export function countKinds(items: readonly { kind: FailureKind | null }[]): Record<FailureKind, number> {
  const counts = { ...NO_FAILURES };
  for (const { kind } of items) if (kind) counts[kind]++;
  return counts;
}

/** One row for each of `names`, and for any other tool that the trials count for, from worst to best. */
export function summarizeTools(
  names: readonly string[],
  trials: readonly TrialRecord[],
  cases: readonly Case[],
  withFirstTry = false,
): ToolSummary[] {
  const waived = waivedCalls(cases);
  const outcomes = new Map<string, Outcome[]>(names.map((name) => [name, []]));
  for (const trial of trials) {
    if (!countsForTools(trial)) continue;
    for (const [name, kind] of toolOutcomes(trial, waived(trial))) {
      if (!outcomes.has(name)) outcomes.set(name, []);
      const judged = kind || failsByQuirk(trial) ? 'failed' : 'passed';
      const status = trial.status === 'errored' ? 'errored' : judged;
      outcomes.get(name)?.push({ case: trial.case, status, kind, triedFirst: trial.triedFirst });
    }
  }
  return [...outcomes]
    .map(([name, own]) => ({
      name,
      ...countStatuses(own),
      failures: countKinds(own),
      ...caseRate(own),
      ...(withFirstTry && { firstTry: caseRate(own, passesAtFirstTry) }),
    }))
    .sort((a, b) => (a.rate ?? UNJUDGED_LAST) - (b.rate ?? UNJUDGED_LAST));
}
