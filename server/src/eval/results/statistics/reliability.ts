import { mean, rateOf, sum, Z_95, type Rate } from './statistics';

/** The judged repeats of one case. */
export interface Tally {
  passed: number;
  judged: number;
}

export interface Noise {
  /** The chance that two repeats of a case disagree. */
  flips: number;
  /** Two runs like this one, with nothing changed, differ in rate by no more than this 95 times in 100. */
  range: number;
  n: number;
}

const TASK_LENGTHS = [3, 5, 10];

/**
 * pass^k from k = 1: the chance that k repeats of a case all pass, C(passed, k) / C(judged, k), over the cases.
 * A case with fewer than k judged repeats counts by those it has, so that every k is over the same cases.
 */
export function passAll(tallies: readonly Tally[]): (Rate & { k: number })[] {
  const chanceOf = ({ passed, judged }: Tally, k: number): number => {
    let chance = 1;
    for (let drawn = 0; drawn < Math.min(k, judged); drawn++) chance *= Math.max(0, passed - drawn) / (judged - drawn);
    return chance;
  };
  const length = tallies.reduce((most, { judged }) => Math.max(most, judged), 0);
  return Array.from({ length }, (_, index) => ({
    k: index + 1,
    ...rateOf(tallies.map((each) => chanceOf(each, index + 1))),
  }));
}

/** Null unless some case was judged twice. */
export function noiseOf(tallies: readonly Tally[]): Noise | null {
  const repeated = tallies.filter(({ judged }) => judged > 1);
  if (repeated.length === 0) return null;
  const flips = ({ passed, judged }: Tally): number => (2 * passed * (judged - passed)) / (judged * (judged - 1));
  return {
    flips: mean(repeated.map(flips)),
    range: Math.min(1, (Z_95 * Math.sqrt(sum(repeated.map((each) => flips(each) / each.judged)))) / repeated.length),
    n: repeated.length,
  };
}

/** The success of a task whose steps each pass at this rate, independently and with no second try. */
export function projected({ rate, n, interval }: Rate): (Rate & { steps: number })[] {
  if (rate === null || interval === null) return [];
  return TASK_LENGTHS.map((steps) => ({
    steps,
    rate: rate ** steps,
    n,
    interval: [interval[0] ** steps, interval[1] ** steps],
  }));
}
