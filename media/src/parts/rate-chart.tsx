import type { ComponentChildren, VNode } from 'preact';
import { percent } from '../../../server/src/eval/results/view/wording';
import type { Interval } from '../../../server/src/eval/results/statistics/statistics';

/** `x` runs from 0 to 1. */
interface Point {
  x: number;
  rate: number;
  interval: Interval;
}

interface Props<P extends Point> {
  points: readonly P[];
  ticks: readonly { x: number; label: string }[];
  /** What `x` measures. */
  axis: string;
  isJoined?: boolean;
  /** A point's button, of the class `chart-point`, placed by `style`. */
  children: (point: P, style: Record<string, string>) => ComponentChildren;
}

const LEVELS = [0, 0.25, 0.5, 0.75, 1];
const share = (part: number): string => `${100 * part}%`;

/** Pass rates with their intervals. Its text and points are HTML, so that they keep their size at any width. */
export function RateChart<P extends Point>({ points, ticks, axis, isJoined, children }: Props<P>): VNode {
  // Good models crowd the top, so the axis leaves out the quarters that no interval reaches.
  const floor = Math.min(0.5, Math.floor(4 * Math.min(...points.map(({ interval: [low] }) => low))) / 4);
  const y = (rate: number): number => (rate - floor) / (1 - floor);
  return (
    <div class="chart">
      <div class="chart-area">
        <div aria-hidden="true">
          {LEVELS.filter((level) => level >= floor).map((level) => (
            <span class="chart-level" style={{ bottom: share(y(level)) }}>
              <span>{percent(level)}</span>
            </span>
          ))}
          {ticks.map(({ x, label }) => (
            <span class="chart-tick" style={{ left: share(x) }}>
              {label}
            </span>
          ))}
          {isJoined && (
            <svg viewBox="0 0 1 1" preserveAspectRatio="none">
              <polyline points={points.map(({ x, rate }) => `${x},${1 - y(rate)}`).join(' ')} />
            </svg>
          )}
          {points.map(({ x, interval: [low, high] }) => (
            <span
              class="chart-range"
              style={{ left: share(x), bottom: share(y(low)), height: share(y(high) - y(low)) }}
            />
          ))}
        </div>
        {points.map((point) => children(point, { left: share(point.x), bottom: share(y(point.rate)) }))}
      </div>
      <p class="chart-axis">{axis}</p>
    </div>
  );
}
