import { groupBy } from '../../base/collections';
import type { Reviewer, Run, RunHeader } from './record';

/** A case that a model doubts. It counts in no figure until the user settles it. */
export interface Dispute {
  case: string;
  /** Empty where the case file says only `disputed: true`. */
  reasons: string[];
  /** The model that blamed the case after this run. Absent where the case file had the mark already. */
  by?: string;
}

/** A reviewer that lets planted bad drafts through may not excuse a failure. */
export const isHeeded = ({ planted, caught }: Reviewer): boolean => caught >= planted;

/** A run of version 1 counted its disputed cases, and keeps its figures. */
export const countsDisputed = ({ version }: RunHeader): boolean => version === 1;

/** In the order of the cases. */
export function disputesOf({ header, trials }: Run): Dispute[] {
  if (countsDisputed(header)) return [];
  const { cases, reviewer } = header;
  const blamed = trials.filter(({ review }) => review?.disputed !== undefined && (!reviewer || isHeeded(reviewer)));
  const byCase = groupBy(blamed, (trial) => trial.case);
  return cases.flatMap(({ id, disputed = false }): Dispute[] => {
    if (disputed !== false) return [{ case: id, reasons: disputed === true ? [] : [disputed] }];
    const reasons = [...new Set(byCase.get(id)?.flatMap(({ review }) => review?.disputed ?? []))];
    return reasons.length > 0 ? [{ case: id, reasons, ...(reviewer && { by: reviewer.model }) }] : [];
  });
}

export const disputedCaseIds = (run: Run): Set<string> => new Set(disputesOf(run).map((each) => each.case));
