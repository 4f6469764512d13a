import { groupBy } from '../../base/collections';
import type { TrialKey } from '../verdicts/trial-key';
import { isAsWritten } from './scores';
import type { Reviewer, Run, RunHeader, TrialRecord } from './record';
import { isConversation } from './verdicts';

/** A case that a model doubts. It counts in no figure until the user settles it. */
export interface Dispute {
  case: string;
  /** Where only what a probe made of the case is doubted, and the case as written still counts. */
  only?: Pick<TrialKey, 'probe' | 'variant'>;
  /** Empty where the case file says only `disputed: true`. */
  reasons: string[];
  /** The model that blamed the case after this run. Absent where the case file had the mark already. */
  by?: string;
}

/** A reviewer that lets planted bad drafts through may not excuse a failure. */
export const isHeeded = ({ planted, caught }: Reviewer): boolean => caught >= planted;

/** A run of version 1 counted its disputed cases, and keeps its figures. */
export const countsDisputed = ({ version }: RunHeader): boolean => version === 1;

const askingOf = ({ probe, variant }: Pick<TrialKey, 'probe' | 'variant'>): string => JSON.stringify([probe, variant]);

/** In the order of the cases. */
export function disputesOf({ header, trials }: Run): Dispute[] {
  if (countsDisputed(header)) return [];
  const { cases, reviewer } = header;
  const heard = !reviewer || isHeeded(reviewer) ? trials : [];
  const blamed = groupBy(
    heard.filter((trial) => trial.review?.disputed !== undefined && !isConversation(trial)),
    (trial) => trial.case,
  );
  const saidOf = (some: readonly TrialRecord[]): Pick<Dispute, 'reasons' | 'by'> => ({
    reasons: [...new Set(some.flatMap(({ review }) => review?.disputed ?? []))],
    ...(reviewer && { by: reviewer.model }),
  });
  return cases.flatMap(({ id, disputed = false }): Dispute[] => {
    if (disputed !== false) return [{ case: id, reasons: disputed === true ? [] : [disputed] }];
    const own = blamed.get(id) ?? [];
    if (own.some(isAsWritten)) return [{ case: id, ...saidOf(own.filter(isAsWritten)) }];
    return [...groupBy(own, askingOf).values()].flatMap((same) =>
      same.slice(0, 1).map(({ probe, variant }) => ({ case: id, only: { probe, variant }, ...saidOf(same) })),
    );
  });
}

/** Those that are disputed as a whole. */
export function disputedCaseIds(run: Run): Set<string> {
  return new Set(disputesOf(run).flatMap((each) => (each.only ? [] : each.case)));
}

/** For a trial, the dispute that sets it aside. A scenario may share its id with a case. */
export function disputeLookup(disputes: readonly Dispute[]): (trial: TrialKey) => Dispute | undefined {
  const byCase = groupBy(disputes, (each) => each.case);
  return (trial) =>
    byCase.get(trial.case)?.find(({ only }) => (only ? askingOf(only) === askingOf(trial) : !isConversation(trial)));
}

/** The run with only the trials that count. */
export function withoutDisputed(run: Run): Run {
  const disputeOf = disputeLookup(disputesOf(run));
  return { ...run, trials: run.trials.filter((trial) => !disputeOf(trial)) };
}
