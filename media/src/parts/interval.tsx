import type { VNode } from 'preact';
import type { Interval } from '../../../server/src/eval/results/statistics/statistics';

interface Props {
  scale: Interval;
  value: number;
  interval: Interval;
  /** What the value is measured against: a threshold, or no change. */
  mark?: number;
  label?: string;
}

/** A dot in its interval. Hidden from screen readers: the figures stand beside it. */
export function IntervalPlot({ scale: [min, max], value, interval: [low, high], mark, label }: Props): VNode {
  const share = (length: number): string => `${(100 * length) / (max - min)}%`;
  return (
    <span class={label ? 'plot labelled' : 'plot'} aria-hidden="true">
      <span class="plot-range" style={{ left: share(low - min), width: share(high - low) }} />
      {mark !== undefined && <span class="plot-mark" style={{ left: share(mark - min) }} />}
      <span class="plot-dot" style={{ left: share(value - min) }} />
      {label && mark !== undefined && (
        <span class="plot-label" style={{ left: share(mark - min), translate: `-${share(mark - min)}` }}>
          {label}
        </span>
      )}
    </span>
  );
}
