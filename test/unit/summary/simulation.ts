import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { compareRuns } from '../../../server/src/eval/results/compare';
import { summarize } from '../../../server/src/eval/results/summary';
import { NO_CALL, runOf, trial } from './runs';

export interface Design {
  cases: number;
  /** Of two results of one case at the same pass rate. */
  correlation: number;
  before: number;
  after: number;
  repeats?: number;
  /** The same request always gets the same reply, as at temperature 0, so that repeats tell nothing new. */
  deterministic?: boolean;
  /** Format changes. With none, a second run is compared with the first. */
  variants: number;
}

/** The share of seeded runs with each outcome, and the mean of the smallest change that they say they can show. */
export function simulate(design: Design, runs: number) {
  const { cases, correlation, before, after, repeats = 1, deterministic, variants } = design;
  const generator = xoroshiro128plus(1);
  generator.jump();
  const uniform = () => uniformFloat64(generator);

  const shares = { better: 0, worse: 0, inconclusive: 0, anyVariant: 0, detectable: 0 };
  for (let round = 0; round < runs; round++) {
    const difficulties = Array.from({ length: cases }, uniform);
    const play = (rate: number, probe = 'baseline', variant: string | null = null) =>
      difficulties.flatMap((difficulty, index) => {
        // Two results both use their case's number with a chance of `correlation`, and are otherwise independent.
        const passes = () => (uniform() < Math.sqrt(correlation) ? difficulty : uniform()) < rate;
        const fixed = deterministic ? passes() : undefined;
        return Array.from({ length: repeats }, (_, repeat) =>
          trial(`c${index}`, { probe, variant, repeat, problems: (fixed ?? passes()) ? [] : [NO_CALL] }),
        );
      });
    const changed = Array.from({ length: variants }, (_, index) => play(after, 'format', `change-${index}`));
    const run = runOf([...play(before), ...changed.flat()]);
    const summary = variants > 0 ? summarize(run) : undefined;
    const change = (summary ? summary.sensitivity : compareRuns(run, runOf(play(after))).change)!;
    shares[change.outcome] += 1 / runs;
    shares.detectable += (change.detectable ?? 1) / runs;
    if (summary?.format.some((each) => each.change?.outcome !== 'inconclusive')) shares.anyVariant += 1 / runs;
  }
  return shares;
}
