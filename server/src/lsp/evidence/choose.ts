import type { StoredRun } from '../run-store';
import type { Digest } from './digest';

/** A run with a few errored trials still covers its cases. */
const ENOUGH_JUDGED = 0.8;
/** Bounds the work in a folder full of runs that were cut short. */
const MAX_READS_PER_TOOL = 10;

/**
 * For each tool, the newest of the `runs` that no older one outdoes in how many of its cases it covers. So a run of
 * one tool leaves the others alone, and a rerun of one case replaces no rate. A case that is gone counts for no run.
 */
export async function chooseRuns(
  runs: readonly StoredRun[],
  exists: (id: string) => boolean,
): Promise<Map<string, Digest>> {
  const best = new Map<string, { digest?: Digest; covered: number; reads: number }>();
  for (const run of runs) {
    for (const [tool, ids] of run.planned) {
      const own = best.get(tool) ?? { covered: -1, reads: 0 };
      best.set(tool, own);
      const planned = ids.filter(exists);
      if (planned.length <= own.covered || own.reads++ >= MAX_READS_PER_TOOL) continue;
      const digest = await run.digest();
      if (!digest?.rates.has(tool)) continue;
      const judged = planned.filter((id) => digest.judged.has(id)).length;
      const covered = judged >= planned.length * ENOUGH_JUDGED ? planned.length : judged;
      if (covered > own.covered) Object.assign(own, { digest, covered });
    }
  }
  const chosen = new Map([...best].flatMap(([tool, { digest }]) => (digest ? [[tool, digest] as const] : [])));
  // A tool without a case of its own can still be called where it should not be.
  for (const digest of new Set(chosen.values()))
    for (const tool of digest.rates.keys()) if (!chosen.has(tool)) chosen.set(tool, digest);
  return chosen;
}
