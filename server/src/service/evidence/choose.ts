import { toolsOf } from '../../eval/cases/case';
import { LIVE } from '../../eval/results/live/evidence';
import { sum } from '../../eval/results/statistics/statistics';
import { TOOL_PROBES } from '../../eval/results/scores';
import type { Digest } from './digest';
import type { StoredRun } from './stored-run';

/** A run with a few errored trials still covers its cases. */
const ENOUGH_JUDGED = 0.8;
/** Bounds the work in a folder full of runs that were cut short. */
const MAX_READS = 10;
/** Those that leave marks, and that a run may go without. */
const OPTIONAL_PROBES = [...TOOL_PROBES.filter((probe) => probe !== 'baseline'), 'format'];

export interface ChosenRuns {
  /** The run that speaks for each tool. */
  runs: ReadonlyMap<string, Digest>;
  /** The run that speaks for the toolset, and so for the requests where no call is right. */
  whole?: Digest;
  /** The runs that speak for one probe, where those above measured less of it, or for the live server. Without `tool`, for the toolset. */
  ofProbes: readonly { tool?: string; probe: string; run: Digest }[];
  /** The newest run of logs. It speaks beside the others, and replaces none. */
  logs?: Digest;
}

export function distinctRuns({ runs, whole, ofProbes }: ChosenRuns): Digest[] {
  return [...new Set([...runs.values(), ...(whole ? [whole] : []), ...ofProbes.map(({ run }) => run)])];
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

/** For each probe, the newest run that no older one outdoes in how much of it was judged, unless that is `chosen`. */
async function runsOfProbes(
  all: readonly StoredRun[],
  casesOf: (run: StoredRun) => string[],
  chosen: Digest | undefined,
): Promise<{ probe: string; run: Digest }[]> {
  const found = [];
  for (const probe of OPTIONAL_PROBES) {
    let best: Digest | undefined;
    let [most, settled, reads] = [0, 0, 0];
    for (const run of all.filter(({ probes }) => probes.includes(probe))) {
      const planned = casesOf(run);
      if (planned.length <= settled) continue;
      if (++reads > MAX_READS) break;
      const digest = await run.digest();
      const judged = sum(planned.map((id) => digest?.probed.get(probe)?.get(id) ?? 0));
      if (judged * ENOUGH_JUDGED > most || (digest === chosen && judged > most)) [best, most] = [digest, judged];
      if (digest?.item.complete) settled = planned.length;
    }
    if (best && best !== chosen) found.push({ probe, run: best });
  }
  return found;
}

async function newestReadable(runs: readonly StoredRun[]): Promise<Digest | undefined> {
  for (const run of runs.slice(0, MAX_READS)) {
    const digest = await run.digest();
    if (digest) return digest;
  }
  return undefined;
}

/**
 * `stored` is newest first. A run of one tool leaves the others alone, and a rerun of one case replaces no rate. A case
 * that is gone counts for no run.
 */
export async function chooseRuns(stored: readonly StoredRun[], exists: (id: string) => boolean): Promise<ChosenRuns> {
  const all = stored.filter(({ isOfLogs }) => !isOfLogs);
  const allCases = ({ caseIds }: StoredRun): string[] => caseIds.filter(exists);
  const whole = await bestRun(all, allCases, ({ judged }) => judged.size > 0);
  const ofProbes: ChosenRuns['ofProbes'][number][] = await runsOfProbes(all, allCases, whole);
  // A tool without a case of its own can still be called where it should not be.
  const runs = new Map(whole && [...whole.rates.keys()].map((tool) => [tool, whole]));
  for (const tool of new Set(all.flatMap(({ planned }) => [...planned.keys()]))) {
    const ownCases = ({ planned }: StoredRun): string[] => planned.get(tool)?.filter(exists) ?? [];
    const digest = await bestRun(
      all.filter(({ planned }) => planned.get(tool)?.some(exists)),
      ownCases,
      // Or an older run would bring back the marks of cases that are now disputed.
      ({ rates, cases, disputed }) =>
        rates.has(tool) || cases.some((each) => disputed.has(each.id) && toolsOf(each).includes(tool)),
    );
    if (digest) runs.set(tool, digest);
    ofProbes.push(...(await runsOfProbes(all, ownCases, digest)).map((each) => ({ ...each, tool })));
  }
  // A run without the server leaves what is known of it alone.
  for (const tool of new Set(all.flatMap(({ liveTools }) => liveTools))) {
    const run = await bestRun(
      all.filter(({ liveTools }) => liveTools.includes(tool)),
      (each) => each.planned.get(tool)?.filter(exists) ?? [],
      ({ served }) => served.has(tool),
    );
    if (run) ofProbes.push({ tool, probe: LIVE, run });
  }
  return { runs, whole, ofProbes, logs: await newestReadable(stored.filter(({ isOfLogs }) => isOfLogs)) };
}
