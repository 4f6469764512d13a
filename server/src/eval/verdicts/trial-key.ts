import type { ProbeId } from '../../config/probes';

export interface TrialKey {
  case: string;
  probe: ProbeId;
  variant: string | null;
  repeat: number;
}

export const idOf = (key: TrialKey): string => JSON.stringify([key.case, key.probe, key.variant, key.repeat]);

/** The key alone, of a record that has one. */
export function keyOf({ case: id, probe, variant, repeat }: TrialKey): TrialKey {
  return { case: id, probe, variant, repeat };
}

export const isSameTrial = (a: TrialKey, b: TrialKey): boolean => idOf(a) === idOf(b);
