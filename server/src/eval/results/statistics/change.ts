import { memoize } from '../../../base/collections';
import { zAbove } from './normal';
import { permutationTest, type PairedScore } from './permutation';
import { mean, pairedDifference, sum, type Difference } from './statistics';

const SIGNIFICANCE = 0.05;
const POWER = 0.8;

/** How the pass rate of the same cases moved. `mean` is `after` minus `before`. */
export interface Change extends Difference {
  before: number;
  after: number;
  /** Two-sided, and corrected for the comparisons that were made with it. */
  p: number;
  outcome: 'better' | 'worse' | 'inconclusive';
  /** The smallest change that these cases would show four times in five. Null when they are too few for any. */
  detectable: number | null;
}

/** Null without a pair. `among` is how many such comparisons are tried, which Bonferroni's correction allows for. */
export function changeOf(pairs: readonly PairedScore[], among = 1): Change | null {
  return describe(pairs, Math.min(1, permutationTest(pairs) * among), among);
}

/**
 * The changes of one family, with Holm's correction. `among` is how many such families are tried. A member too small
 * ever to be significant can raise no false alarm, so the others are not corrected for it (Tarone).
 */
export function changesOf(family: readonly (readonly PairedScore[])[], among = 1): (Change | null)[] {
  const tested = family.filter((pairs) => pairs.length > 0);
  const capable = tested.filter(
    (pairs) => couldBeSignificant(pairs.length, 1) || pairs.some(({ after }) => after.length > 1),
  );
  const pOf = memoize(permutationTest);
  return family.map((pairs) => {
    const peers = capable.includes(pairs) ? capable : tested;
    const p = holm(peers.map(pOf))[peers.indexOf(pairs)] ?? 1;
    return describe(pairs, Math.min(1, p * among), peers.length * among);
  });
}

/** Whether so many pairs would be significant if all moved the same way, as one of `among` tests. */
export function couldBeSignificant(pairs: number, among: number): boolean {
  return 2 * 0.5 ** pairs * among <= SIGNIFICANCE;
}

/** The fewest pairs that `couldBeSignificant`. */
export function fewestPairs(among: number): number {
  return Math.ceil(Math.log2((2 * among) / SIGNIFICANCE));
}

export function holm(pValues: readonly number[]): number[] {
  const ascending = pValues.toSorted((a, b) => a - b);
  const scaled = ascending.map((p, rank) => p * (ascending.length - rank));
  return pValues.map((p) => Math.min(1, Math.max(...scaled.slice(0, ascending.indexOf(p) + 1))));
}

/** A change as the fall that it is. */
export function dropOf(change: Difference | null): Difference | null {
  // Subtracting from zero, unlike negating, never gives -0.
  return change && { mean: 0 - change.mean, n: change.n, interval: [0 - change.interval[1], 0 - change.interval[0]] };
}

function describe(pairs: readonly PairedScore[], p: number, among: number): Change | null {
  const differences = pairs.map(({ before, after }) => mean(after) - before);
  const difference = pairedDifference(differences);
  if (!difference) return null;
  const direction = difference.mean > 0 ? 'better' : 'worse';
  return {
    before: mean(pairs.map(({ before }) => before)),
    after: mean(pairs.map(({ after }) => mean(after))),
    ...difference,
    p,
    outcome: p <= SIGNIFICANCE ? direction : 'inconclusive',
    detectable: detectableChange(differences, mean(pairs.map(({ after }) => after.length)), SIGNIFICANCE / among),
  };
}

/**
 * Solves d √n = zα √(churn + d / conditions) + zβ √(churn + d). Churn is the variance from cases that moved in
 * opposite directions and cancelled out. A change of d adds d of its own, so the answer is not zero when no case moved;
 * the permutations spread that over the pooled conditions. One case is added, since an exact test is stricter than
 * this normal one.
 */
function detectableChange(differences: readonly number[], conditions: number, significance: number): number | null {
  const n = differences.length;
  const moved = sum(differences.map(Math.abs));
  const cancelled = moved === 0 ? 0 : 1 - Math.abs(sum(differences)) / moved;
  const churn = mean(differences.map((value) => value ** 2)) * cancelled;
  const [zAlpha, zBeta] = [zAbove(significance / 2), zAbove(1 - POWER)];
  let solution = 1;
  // Near the solution, each round at least halves the error.
  for (let round = 0; round < 30; round++)
    solution = (zAlpha * Math.sqrt(churn + solution / conditions) + zBeta * Math.sqrt(churn + solution)) / Math.sqrt(n);
  const change = solution + 1 / n;
  return change > 1 ? null : change;
}
