import { groupBy } from '../../base/collections';
import type { Json } from '../../base/json';
import type { TrialRecord } from './record';

/** A valid argument that the agent added, and that its case does not list. */
export interface Unasked {
  tool: string;
  /** A JSON Pointer into the arguments. */
  parameter: string;
  /** The trials that added it, out of those that expect the tool. */
  count: number;
  outOf: number;
  cases: string[];
  /** One value that was sent. A run of version 1 recorded none. */
  example?: Json;
}

/** The most frequent first. */
export function summarizeUnasked(trials: readonly TrialRecord[]): Unasked[] {
  const judged = trials.filter(({ status }) => status !== 'errored');
  const asked = groupBy(
    judged.flatMap(({ expected }) => [...new Set(expected.map(({ tool }) => tool))]),
    (tool) => tool,
  );
  const added = judged.flatMap((trial) => (trial.unasked ?? []).map((each) => ({ ...each, trial })));
  return [...groupBy(added, ({ tool, parameter }) => JSON.stringify([tool, parameter])).values()]
    .flatMap((same) => {
      if (!same[0]) return [];
      const { tool, parameter, value } = same[0];
      const count = new Set(same.map(({ trial }) => trial)).size;
      const cases = [...new Set(same.map(({ trial }) => trial.case))];
      const outOf = Math.max(count, asked.get(tool)?.length ?? 0);
      return { tool, parameter, count, outOf, cases, ...(value !== undefined && { example: value }) };
    })
    .sort((a, b) => b.count - a.count);
}
