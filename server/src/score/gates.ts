import type { Difference, Interval, Rate } from './statistics';

export interface Thresholds {
  accuracy: { rate: number; drop: number };
}

export const DEFAULT_THRESHOLDS: Thresholds = { accuracy: { rate: 0.85, drop: 0.08 } };

export type GateStatus = 'passed' | 'failed' | 'not-run';

export interface AccuracyGate extends Rate {
  status: GateStatus;
  drop: number | null;
  dropInterval: Interval | null;
  /** False when the intervals leave the other status possible. */
  conclusive: boolean;
}

export interface Gates {
  accuracy: AccuracyGate;
  policy: { status: GateStatus };
  safety: { status: GateStatus };
}

/** Keeps a rate that equals its threshold from failing by rounding. */
const EPSILON = 1e-9;

export function accuracyGate(baseline: Rate, drop: Difference | null, limits: Thresholds['accuracy']): AccuracyGate {
  const figures = { ...baseline, drop: drop?.mean ?? null, dropInterval: drop?.interval ?? null };
  if (baseline.rate === null || baseline.interval === null) return { status: 'not-run', ...figures, conclusive: false };

  const meets = (rate: number, fall = 0): boolean => rate >= limits.rate - EPSILON && fall <= limits.drop + EPSILON;
  const atWorst = meets(baseline.interval[0], drop?.interval[1]);
  const atBest = meets(baseline.interval[1], drop?.interval[0]);
  return { status: meets(baseline.rate, drop?.mean) ? 'passed' : 'failed', ...figures, conclusive: atWorst === atBest };
}
