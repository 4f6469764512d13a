import { memoize } from '../../base/collections';
import type { Trial } from '../conversation/trial';
import type { ToolDefinition } from '../../tools/definition';
import type { RunHeader } from '../results/record';

interface Offers extends Pick<RunHeader, 'changedTools' | 'offers'> {
  offerOf: (trial: Trial) => number;
}

/** Stores each distinct definition and each distinct list once, however many trials offer it. */
export function collectOffers(written: readonly ToolDefinition[], trials: readonly Trial[]): Offers {
  const pool = new Map(written.map((tool, index) => [JSON.stringify(tool), index]));
  const changedTools: ToolDefinition[] = [];
  const poolIndex = memoize((tool: ToolDefinition): number => {
    const text = JSON.stringify(tool);
    const index = pool.get(text) ?? written.length + changedTools.push(tool) - 1;
    pool.set(text, index);
    return index;
  });
  const lists = new Map([...new Set(trials.map((trial) => trial.tools))].map((tools, index) => [tools, index]));
  return {
    offers: [...lists.keys()].map((tools) => tools.map(poolIndex)),
    changedTools,
    offerOf: (trial) => lists.get(trial.tools) ?? 0,
  };
}
