import type { Usage } from '../../models/model';
import type { RunHeader, TrialRecord } from './record';
import { quantile, sum } from './statistics/statistics';

/** What the trials took when they were really sent, be it in this run or in the one that filled the cache. */
export interface RunUsage extends Usage {
  /** The part of `cost` that the cache saved. */
  saved?: number;
  /** Without those that called a live server, whose calls were made again. */
  cachedTrials: number;
  /** Those of the simulated user and the emulated tools, and of the reviewer. They count nowhere else here. */
  simulator?: Usage;
  reviewer?: Usage;
  /** Of judged trials. */
  latencyMs: { median: number; p95: number } | null;
}

/** Undefined if there is none. A part is left out unless some usage has it. */
export function totalUsage(usages: readonly (Usage | undefined)[]): Usage | undefined {
  const given = usages.filter((usage) => usage !== undefined);
  if (given.length === 0) return undefined;
  const total: Usage = { input: sum(given.map(({ input }) => input)), output: sum(given.map(({ output }) => output)) };
  for (const part of ['cachedInput', 'cacheWrite', 'cost'] as const) {
    const values = given.flatMap((usage) => usage[part] ?? []);
    if (values.length > 0) total[part] = sum(values);
  }
  return total;
}

export function summarizeUsage(trials: readonly TrialRecord[], header?: RunHeader): RunUsage {
  const usagesOf = (some: readonly TrialRecord[]): Usage[] =>
    some.flatMap(({ usage, reply }) => usage ?? reply?.usage ?? []);
  const total = totalUsage(usagesOf(trials)) ?? { input: 0, output: 0 };
  const simulator = totalUsage(trials.map((trial) => trial.simulatorUsage));
  const cached = trials.filter((trial) => trial.cached);
  const latencies = trials
    .flatMap(({ status, latencyMs }) => (status === 'errored' ? [] : (latencyMs ?? [])))
    .sort((a, b) => a - b);
  return {
    ...total,
    ...(total.cost !== undefined && { saved: sum(usagesOf(cached).map(({ cost = 0 }) => cost)) }),
    ...(simulator && { simulator }),
    ...(header?.reviewerUsage && { reviewer: header.reviewerUsage }),
    cachedTrials: cached.filter(({ served }) => !served?.length).length,
    latencyMs: latencies.length > 0 ? { median: quantile(latencies, 0.5), p95: quantile(latencies, 0.95) } : null,
  };
}
