import type { Run, TrialRecord } from './record';

/** Whether a trial rests on a reply that an earlier command got, and so says nothing of the model as it is now. */
export function isReused({ reused, cached = false }: TrialRecord): boolean {
  return reused ?? cached;
}

/** The run as if those trials were still to be asked. */
export function withoutReused({ header, trials }: Run): Run {
  return { header, trials: trials.filter((trial) => !isReused(trial)) };
}
