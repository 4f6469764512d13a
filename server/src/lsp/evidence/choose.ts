import type { StoredRun } from '../run-store';
import type { Digest } from './digest';

/** A run with a few errored trials still covers its cases. */
const ENOUGH_JUDGED = 0.8;
/** Bounds the work in a folder full of runs that were cut short. */
const MAX_READS = 10;

export interface ChosenRuns {
  /** The run that speaks for each tool. */
  runs: ReadonlyMap<string, Digest>;
  /** The run that speaks for the toolset, and so for the requests where no call is right. */
  whole?: Digest;
}

export function distinctRuns({ runs, whole }: ChosenRuns): Digest[] {
  return [...new Set([...runs.values(), ...(whole ? [whole] : [])])];
}

/** The newest run that no older one outdoes in how many of some cases it covers. */
async function bestRun(
  runs: readonly StoredRun[],
  casesOf: (run: StoredRun) => string[],
  isOfUse: (digest: Digest) => boolean,
): Promise<Digest | undefined> {
  let best: Digest | undefined;
  let [most, reads] = [-1, 0];
  for (const run of runs) {
    const planned = casesOf(run);
    if (planned.length <= most) continue;
    if (++reads > MAX_READS) break;
    const digest = await run.digest();
    if (!digest || !isOfUse(digest)) continue;
    const judged = planned.filter((id) => digest.judged.has(id)).length;
    const covered = judged >= planned.length * ENOUGH_JUDGED ? planned.length : judged;
    if (covered > most) [best, most] = [digest, covered];
  }
  return best;
}

/**
 * `all` is newest first. A run of one tool leaves the others alone, and a rerun of one case replaces no rate. A case
 * that is gone counts for no run.
 */
export async function chooseRuns(all: readonly StoredRun[], exists: (id: string) => boolean): Promise<ChosenRuns> {
  const whole = await bestRun(
    all,
    ({ caseIds }) => caseIds.filter(exists),
    ({ judged }) => judged.size > 0,
  );
  // A tool without a case of its own can still be called where it should not be.
  const runs = new Map(whole && [...whole.rates.keys()].map((tool) => [tool, whole]));
  for (const tool of new Set(all.flatMap(({ planned }) => [...planned.keys()]))) {
    const digest = await bestRun(
      all.filter(({ planned }) => planned.get(tool)?.some(exists)),
      ({ planned }) => planned.get(tool)?.filter(exists) ?? [],
      ({ rates }) => rates.has(tool),
    );
    if (digest) runs.set(tool, digest);
  }
  return { runs, whole };
}
