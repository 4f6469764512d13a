import { groupBy } from '../../server/src/base/collections';
import type { HistoryItem } from '../../server/src/protocol';

/** A run of one tool or of a sample is no full run. One from before a few cases were added still is. */
const FULL_SHARE = 0.9;

export interface ModelCosts {
  /** Dollars only when every model has a price, since one axis cannot hold both. */
  unit: 'dollars' | 'tokens';
  /** The cheapest first. `cost` is of one trial. */
  models: { item: HistoryItem; cost: number }[];
}

/** The newest full run of each model on one toolset, with what it cost. */
export function modelCosts(history: readonly HistoryItem[], toolset: string): ModelCosts {
  const all = history.filter((item) => item.toolset === toolset && item.complete && item.accuracy.n > 0);
  // Rates under different rules share no axis.
  const current = all.filter(({ hasOldRules }) => !hasOldRules);
  const judged = current.length > 0 ? current : all;
  const most = Math.max(...judged.map(({ accuracy }) => accuracy.n));
  const full = judged
    .filter(({ accuracy }) => accuracy.n >= FULL_SHARE * most)
    .sort((a, b) => b.startedAt.localeCompare(a.startedAt));
  const newest = [...groupBy(full, ({ model }) => model).values()].flatMap(([first]) => first ?? []);
  const unit = newest.every(({ costPerTrial }) => costPerTrial !== undefined) ? 'dollars' : 'tokens';
  const models = newest.flatMap((item) => {
    const cost = unit === 'dollars' ? item.costPerTrial : item.tokensPerTrial;
    return cost === undefined ? [] : { item, cost };
  });
  return { unit, models: models.sort((a, b) => a.cost - b.cost) };
}
