import { useMemo } from 'preact/hooks';
import { compareRuns, type Comparison } from '../../server/src/eval/results/compare';
import type { PanelState } from './messages';

/** Null while the run is going on: a verdict on part of it would invite stopping at a lucky moment. */
export function useComparison({ run, baseline, activity }: PanelState): Comparison | null {
  const running = activity.type === 'running';
  return useMemo(() => (run && baseline && !running ? compareRuns(baseline, run) : null), [run, baseline, running]);
}
