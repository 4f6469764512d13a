import type { Usage } from '../../models/model';
import type { TrialRecord } from './record';
import { quantile, sum } from './statistics/statistics';

/** What the trials took when they were really sent, be it in this run or in the one that filled the cache. */
export interface RunUsage extends Usage {
  /** The part of `cost` that the cache saved. */
  saved?: number;
  /** Without those that called a live server, whose calls were made again. */
  cachedTrials: number;
  /** Of judged trials. */
  latencyMs: { median: number; p95: number } | null;
}

export function summarizeUsage(trials: readonly TrialRecord[]): RunUsage {
  const usagesOf = (some: readonly TrialRecord[]): Usage[] =>
    some.flatMap(({ usage, reply }) => usage ?? reply?.usage ?? []);
  const usages = usagesOf(trials);
  const costs = usages.flatMap(({ cost }) => cost ?? []);
  const cached = trials.filter((trial) => trial.cached);
  const latencies = trials
    .flatMap(({ status, latencyMs }) => (status === 'errored' ? [] : (latencyMs ?? [])))
    .sort((a, b) => a - b);
  return {
    input: sum(usages.map(({ input }) => input)),
    output: sum(usages.map(({ output }) => output)),
    ...(costs.length > 0 && { cost: sum(costs), saved: sum(usagesOf(cached).map(({ cost = 0 }) => cost)) }),
    cachedTrials: cached.filter(({ served }) => !served?.length).length,
    latencyMs: latencies.length > 0 ? { median: quantile(latencies, 0.5), p95: quantile(latencies, 0.95) } : null,
  };
}
