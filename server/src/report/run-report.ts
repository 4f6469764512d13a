import type { Run, RunHeader } from '../run/record';
import { regressionGate } from '../score/gates';
import { compareRuns, type Comparison } from '../summary/compare';
import { summarize, type Summary } from '../summary/summary';
import { modelLabel } from './wording';

/** All that the formats show of one run. It is worked out once, for them and for the exit code. */
export interface RunReport extends Summary {
  header: RunHeader;
  /** The model, numbered if several of the runs share it. */
  label: string;
  baseline?: Comparison;
  /** For each run but the first. */
  againstFirst?: Comparison;
}

export function reportsOf(runs: readonly Run[], baselineRun?: Run): RunReport[] {
  const [first] = runs;
  return runs.map((run, index) => {
    const { header } = run;
    const summary = summarize(run);
    const isShared = runs.filter((other) => modelLabel(other.header) === modelLabel(header)).length > 1;
    const baseline = baselineRun && compareRuns(baselineRun, run);
    return {
      ...summary,
      header,
      label: isShared ? `${modelLabel(header)} (run ${index + 1})` : modelLabel(header),
      ...(baseline && { baseline, gates: { ...summary.gates, regression: regressionGate(baseline) } }),
      ...(first && index > 0 && { againstFirst: compareRuns(first, run, runs.length - 1) }),
    };
  });
}
