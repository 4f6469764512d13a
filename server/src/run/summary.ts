import { groupBy } from '../base/collections';
import type { FaultCause } from '../models/fault';
import type { Usage } from '../models/model';
import { accuracyGate, type Gates } from '../score/gates';
import { mean, pairedDifference, rateOf, type Difference, type Rate } from '../score/statistics';
import { FAILURE_KINDS, type FailureKind } from '../score/verdict';
import type { Run, TrialRecord } from './record';

export interface Counts {
  passed: number;
  failed: number;
  errored: number;
}

export interface ToolSummary extends Counts, Rate {
  name: string;
  /** Failed trials, each under the first kind of problem that this tool had in it. */
  failures: Record<FailureKind, number>;
}

export interface FormatChange {
  variant: string;
  /** The baseline result minus the result under this change, paired by case. Null until a pair is judged. */
  drop: Difference | null;
}

export interface Summary {
  counts: Counts;
  /** Every planned trial was judged. */
  complete: boolean;
  /** From worst to best, without the cases derived from a schema. A tool with no trial has `n: 0`. */
  tools: ToolSummary[];
  /** The tools that have cases derived from their schema, on those cases alone. */
  schemaTools: ToolSummary[];
  format: FormatChange[];
  errors: { cause: FaultCause; count: number; message: string }[];
  gates: Gates;
  usage: Usage;
}

/** The probes whose trials make up a tool's rate: those that offer the definitions as written. */
export const TOOL_PROBES: readonly string[] = ['baseline', 'parameters', 'abstain'];

/** The tools that a trial counts for, each with the kind of its first problem, or null if it had none. */
export function toolOutcomes(trial: TrialRecord): Map<string, FailureKind | null> {
  const outcomes = new Map<string, FailureKind | null>(trial.expected.map((call) => [call.tool, null]));
  for (const { tool, kind } of trial.problems) {
    if (tool !== null && !outcomes.get(tool)) outcomes.set(tool, kind);
  }
  return outcomes;
}

export function summarize({ header, trials }: Run): Summary {
  const fromSchema = new Set(header.cases.filter((each) => each.origin === 'schema').map((each) => each.id));
  const natural = trials.filter((trial) => !fromSchema.has(trial.case));
  const derived = trials.filter((trial) => fromSchema.has(trial.case));
  const names = header.toolset.tools.map((tool) => tool.name);
  const counts = countStatuses(trials);

  const baseline = caseScores(natural.filter((trial) => trial.probe === 'baseline'));
  const formatTrials = natural.filter((trial) => trial.probe === 'format');
  const dropUnder = (changed: TrialRecord[]): Difference | null =>
    pairedDifference(
      [...caseScores(changed)].flatMap(([id, score]) => {
        const before = baseline.get(id);
        return before === undefined ? [] : [before - score];
      }),
    );

  return {
    counts,
    complete: counts.passed + counts.failed >= header.planned,
    tools: summarizeTools(names, natural),
    schemaTools: summarizeTools([], derived),
    format: [...groupBy(formatTrials, (trial) => trial.variant ?? '')].map(([variant, changed]) => ({
      variant,
      drop: dropUnder(changed),
    })),
    errors: summarizeErrors(trials),
    gates: {
      accuracy: accuracyGate(
        rateOf([...baseline.values()]),
        dropUnder(formatTrials),
        header.settings.thresholds.accuracy,
      ),
      policy: { status: 'not-run' },
      safety: { status: 'not-run' },
    },
    usage: {
      input: trials.reduce((sum, trial) => sum + (trial.reply?.usage?.input ?? 0), 0),
      output: trials.reduce((sum, trial) => sum + (trial.reply?.usage?.output ?? 0), 0),
    },
  };
}

type Outcome = Pick<TrialRecord, 'case' | 'status' | 'kind'>;

/** One row for each of `names`, and for any other tool that the trials count for. */
export function summarizeTools(names: readonly string[], trials: readonly TrialRecord[]): ToolSummary[] {
  const outcomes = new Map<string, Outcome[]>(names.map((name) => [name, []]));
  for (const trial of trials) {
    if (!TOOL_PROBES.includes(trial.probe)) continue;
    for (const [name, kind] of toolOutcomes(trial)) {
      if (!outcomes.has(name)) outcomes.set(name, []);
      const judged = kind ? 'failed' : 'passed';
      outcomes.get(name)?.push({ case: trial.case, status: trial.status === 'errored' ? 'errored' : judged, kind });
    }
  }
  const rows = [...outcomes].map(([name, own]) => ({
    name,
    ...countStatuses(own),
    failures: Object.fromEntries(
      FAILURE_KINDS.map((kind) => [kind, own.filter((outcome) => outcome.kind === kind).length]),
    ) as Record<FailureKind, number>,
    ...rateOf([...caseScores(own).values()]),
  }));
  const UNJUDGED_LAST = 2;
  return rows.sort((a, b) => (a.rate ?? UNJUDGED_LAST) - (b.rate ?? UNJUDGED_LAST));
}

function countStatuses(outcomes: readonly Outcome[]): Counts {
  const counts = { passed: 0, failed: 0, errored: 0 };
  for (const { status } of outcomes) counts[status]++;
  return counts;
}

/** The case is the statistical unit, so its repeats and variants merge into one score. */
function caseScores(outcomes: readonly Outcome[]): Map<string, number> {
  const judged = outcomes.filter((outcome) => outcome.status !== 'errored');
  return new Map(
    [...groupBy(judged, (outcome) => outcome.case)].map(([id, own]) => [
      id,
      mean(own.map((outcome) => Number(outcome.status === 'passed'))),
    ]),
  );
}

function summarizeErrors(trials: readonly TrialRecord[]): Summary['errors'] {
  const errors = trials.flatMap((trial) => trial.error ?? []);
  return [...groupBy(errors, (error) => error.cause)].map(([cause, same]) => ({
    cause,
    count: same.length,
    message: same[0]?.message ?? '',
  }));
}
