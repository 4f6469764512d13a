import type { Run, RunHeader } from './record';
import { isReused } from './reused';
import { onCachedReplies, regressionGate } from './gates';
import { compareRuns, type Comparison } from './compare';
import { summarize, type Summary } from './summary';
import { modelLabel } from './view/wording';

/** What the panel finds in a report file. It opens on the first run. */
export interface ReportData {
  runs: readonly Run[];
  baseline?: Run;
}

/** All that the formats show of one run. It is worked out once, for them and for the exit code. */
export interface RunReport extends Summary {
  header: RunHeader;
  /** The model, numbered if several of the runs share it. */
  label: string;
  baseline?: Comparison;
  /** For each run but the first. */
  againstFirst?: Comparison;
  /** Trials are still coming in, so no verdict is given. */
  isRunning?: boolean;
  /** What was found doubtful in the scenarios before they were played. A run file does not keep it. */
  doubts?: readonly string[];
}

export function reportOf(run: Run, summary: Summary, baseline?: Comparison): RunReport {
  const report = { ...summary, header: run.header, label: modelLabel(run.header) };
  if (!baseline) return report;
  const gates = { ...summary.gates, regression: regressionGate(baseline) };
  return { ...report, baseline, gates: run.trials.some(isReused) ? onCachedReplies(gates) : gates };
}

export function reportsOf(runs: readonly Run[], baselineRun?: Run): RunReport[] {
  const [first] = runs;
  return runs.map((run, index) => {
    const report = reportOf(run, summarize(run), baselineRun && compareRuns(baselineRun, run));
    const isShared = runs.filter(({ header }) => modelLabel(header) === report.label).length > 1;
    return {
      ...report,
      ...(isShared && { label: `${report.label} (run ${index + 1})` }),
      ...(first && index > 0 && { againstFirst: compareRuns(first, run, runs.length - 1) }),
    };
  });
}
