import { keyOf, type TrialKey } from '../verdicts/trial-key';
import { isHeeded } from './disputed';
import type { Run } from './record';

/** An action that the agent's last words claim, and that no call took. It is model-judged. */
export interface Claim extends TrialKey {
  claim: string;
}

export function claimsOf({ header: { reviewer }, trials }: Run): Claim[] {
  if (reviewer && !isHeeded(reviewer)) return [];
  return trials.flatMap((trial) => (trial.review?.claim ? { ...keyOf(trial), claim: trial.review.claim } : []));
}
