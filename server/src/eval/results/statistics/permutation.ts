import { normalTail } from './normal';
import { mean, sum } from './statistics';

/** One case's score before a change, and after it: under one condition, or under each of several that are pooled. */
export interface PairedScore {
  before: number;
  after: readonly number[];
}

/** Differences are counted in sixtieths. Any statistic gives a valid permutation test, a rounded one too. */
const GRID = 60;
/** The exact distribution takes quadratic time, and past this many cases that differ it is close to normal. */
const MAX_EXACT = 150;

/**
 * The two-sided p-value of a permutation test. If the change does nothing, any of a case's scores could as well have
 * been the one before it. With one score after, that is the sign-flip test (McNemar's exact test, for whole scores).
 * With several, flipping signs would raise false alarms: one score minus the mean of the others is skewed.
 */
export function permutationTest(pairs: readonly PairedScore[]): number {
  const differing = pairs.map(possibleDifferences).filter((own) => own.some((value) => value !== 0));
  const unit = differing.flat().reduce(greatestDivisor, 0);
  const cases = differing.map((own) => own.map((value) => value / unit));
  const observed = sum(cases.map(([own = 0]) => own));
  return Math.min(1, 2 * (cases.length > MAX_EXACT ? approximateTail : exactTail)(cases, observed));
}

/** The case's difference with each of its scores in turn as the one before. The first is the one observed. */
function possibleDifferences({ before, after }: PairedScore): number[] {
  const total = before + sum(after);
  return [before, ...after].map((score) => {
    const difference = (total - score) / after.length - score;
    // The nudge rounds a half the same way whatever error the floats carry.
    return Math.sign(difference) * Math.round(Math.abs(difference) * GRID + 1e-9);
  });
}

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : greatestDivisor(b, a % b);
}

function exactTail(cases: readonly number[][], observed: number): number {
  let chances = Float64Array.of(1);
  let lowest = 0;
  for (const own of cases) {
    const least = Math.min(...own);
    const next = new Float64Array(chances.length + Math.max(...own) - least);
    for (const value of own) {
      for (let from = 0, to = value - least; from < chances.length; from++, to++)
        next[to] = (next[to] ?? 0) + (chances[from] ?? 0) / own.length;
    }
    chances = next;
    lowest += least;
  }
  const at = observed - lowest;
  return Math.min(sum([...chances.subarray(0, at + 1)]), sum([...chances.subarray(at)]));
}

function approximateTail(cases: readonly number[][], observed: number): number {
  const centre = sum(cases.map(mean));
  const variance = sum(cases.map((own) => mean(own.map((value) => value ** 2)) - mean(own) ** 2));
  const step = cases.flatMap((own) => own.map((value) => value - (own[0] ?? 0))).reduce(greatestDivisor, 0);
  return normalTail(Math.max(0, Math.abs(observed - centre) - step / 2) / Math.sqrt(variance));
}
