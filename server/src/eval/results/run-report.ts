import type { Run, RunHeader } from './record';
import { isReused } from './reused';
import { onCachedReplies, regressionGate } from './gates';
import { compareRuns, type Comparison } from './compare';
import { summarize, type Summary } from './summary';
import { modelLabel } from './view/wording';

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
    const gates = { ...summary.gates, ...(baseline && { regression: regressionGate(baseline) }) };
    return {
      ...summary,
      header,
      label: isShared ? `${modelLabel(header)} (run ${index + 1})` : modelLabel(header),
      ...(baseline && { baseline, gates: run.trials.some(isReused) ? onCachedReplies(gates) : gates }),
      ...(first && index > 0 && { againstFirst: compareRuns(first, run, runs.length - 1) }),
    };
  });
}
