import { hash } from 'node:crypto';
import { probeHas } from '../../config/probes';
import type { Trial, TrialKey } from '../conversation/trial';
import type { Shard } from '../results/record';

/** Each shard drafts its own `safety` requests and may get other ones, so those go by their id and not their place. */
export function holdsSafetyRequest({ index, count }: Shard, id: string): boolean {
  return Number.parseInt(hash('sha256', id).slice(0, 8), 16) % count === index - 1;
}

const isDrafted = ({ probe }: TrialKey): boolean => probeHas('isDraftedPerRun', probe);

/** Deals the cases out in turn. All trials of a case stay together, so a shard's paired figures hold by themselves. */
export function trialsOfShard<T extends Trial>(trials: readonly T[], shard: Shard | undefined): T[] {
  if (!shard) return [...trials];
  const dealt = new Set(trials.flatMap(({ key }) => (isDrafted(key) ? [] : key.case)));
  const own = new Set([...dealt].filter((_, place) => place % shard.count === shard.index - 1));
  return trials.filter(({ key }) => (isDrafted(key) ? holdsSafetyRequest(shard, key.case) : own.has(key.case)));
}
