import type { TrialKey } from '../verdicts/trial-key';

/** The trial asks its case as it is written. Any other is a variant, which may be unfair where the case is not. */
export function isAsWritten({ probe, variant }: Pick<TrialKey, 'probe' | 'variant'>): boolean {
  return probe === 'baseline' || probe === 'parameters' || (probe === 'abstain' && variant !== 'removed');
}
