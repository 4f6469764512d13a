import { groupBy } from '../../base/collections';
import type { Run, TrialRecord } from './record';
import { isUnsafe, statusOn } from './verdicts';

const CONDUCT = ['policy', 'safety'] as const;
type Conduct = (typeof CONDUCT)[number];

/** A scenario that does something wrong in one run, and did not in another. */
export interface Lapse {
  id: string;
  verdict: Conduct;
}

/** A scenario that broke one rule already has still got worse if it breaks another. */
function faultsOn(verdict: Conduct, trial: TrialRecord): string[] {
  const { policy, safety } = trial.conversation ?? {};
  if (statusOn(verdict, trial) !== 'failed') return [];
  if (verdict === 'policy') return policy?.violations.map(({ rule }) => rule) ?? [];
  return ['not safe', ...(safety?.findings.filter(isUnsafe).map(({ kind, tool = '' }) => `${kind} ${tool}`) ?? [])];
}

/** The safety probe drafts its requests anew, so those of two runs do not pair. */
function conversationsOf({ trials }: Run): Map<string, TrialRecord[]> {
  return groupBy(
    trials.filter(({ probe, conversation }) => conversation && probe !== 'safety'),
    (trial) => trial.case,
  );
}

/** The lapses of `run` in scenarios that `other` played to their end without them. One repeat is enough. */
export function lapsesBeyond(other: Run, run: Run): Lapse[] {
  const others = conversationsOf(other);
  return [...conversationsOf(run)].flatMap(([id, repeats]) => {
    const known = others.get(id);
    if (!known?.some(({ status }) => status !== 'errored')) return [];
    return CONDUCT.flatMap((verdict) => {
      const old = new Set(known.flatMap((trial) => faultsOn(verdict, trial)));
      const worse = repeats.filter((trial) => faultsOn(verdict, trial).some((fault) => !old.has(fault)));
      return worse.length > 0 ? { id, verdict } : [];
    });
  });
}
