export type Interval = [low: number, high: number];

/** A share of cases, with its 95% interval. Both are null when no case was judged. */
export interface Rate {
  rate: number | null;
  n: number;
  interval: Interval | null;
}

/** A mean of paired differences between rates, with its 95% interval. */
export interface Difference {
  mean: number;
  n: number;
  interval: Interval;
}

export const Z_95 = 1.959963984540054;

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** Interpolates between the two nearest of the `sorted` values, of which there must be one at least. */
export function quantile(sorted: readonly number[], share: number): number {
  const place = (sorted.length - 1) * share;
  const [below = NaN, above = below] = sorted.slice(Math.floor(place), Math.floor(place) + 2);
  return below + (above - below) * (place % 1);
}

export function wilson(rate: number, n: number): Interval {
  const pull = (Z_95 * Z_95) / n;
  const centre = (rate + pull / 2) / (1 + pull);
  const half = (Z_95 * Math.sqrt((rate * (1 - rate)) / n + pull / (4 * n))) / (1 + pull);
  return [rate === 0 ? 0 : centre - half, rate === 1 ? 1 : centre + half];
}

/** `scores` holds one number per case: the share of its trials that passed. */
export function rateOf(scores: readonly number[]): Rate {
  if (scores.length === 0) return { rate: null, n: 0, interval: null };
  const rate = mean(scores);
  return { rate, n: scores.length, interval: wilson(rate, scores.length) };
}

/**
 * `differences` holds one number from -1 to 1 per case. The interval is Bonett and Price's: one made-up case each
 * way keeps it from collapsing to a point when a few cases happen to agree.
 */
export function pairedDifference(differences: readonly number[]): Difference | null {
  if (differences.length === 0) return null;
  const padded = [...differences, 1, -1];
  const centre = mean(padded);
  const half = Z_95 * Math.sqrt(mean(padded.map((value) => (value - centre) ** 2)) / padded.length);
  const observed = mean(differences);
  return {
    mean: observed,
    n: differences.length,
    interval: [Math.min(observed, Math.max(-1, centre - half)), Math.max(observed, Math.min(1, centre + half))],
  };
}
