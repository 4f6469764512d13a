import { expect, it } from 'vitest';
import { modelCosts } from '../../../media/src/model-costs';
import type { HistoryItem } from '../../../server/src/protocol';

const item = (model: string, day: number, rest: Partial<HistoryItem> = {}): HistoryItem => ({
  file: `${model}-${day}`,
  startedAt: `2026-03-0${day}T09:00:00.000Z`,
  model,
  toolset: 'shop',
  cases: 40,
  trials: 40,
  complete: true,
  accuracy: { rate: 0.9, n: 40, interval: [0.77, 0.96] },
  gate: 'passed',
  costPerTrial: day,
  tokensPerTrial: 100 * day,
  ...rest,
});

it('takes the newest full run of each model on the toolset', () => {
  const history = [
    item('a', 1),
    item('a', 3),
    item('a', 4, { complete: false }),
    item('a', 5, { accuracy: { rate: 1, n: 4, interval: [0.5, 1] } }),
    item('a', 6, { toolset: 'depot' }),
    item('b', 2),
  ];
  expect(modelCosts(history, 'shop')).toMatchObject({
    unit: 'dollars',
    models: [
      { item: { file: 'b-2' }, cost: 2 },
      { item: { file: 'a-3' }, cost: 3 },
    ],
  });
});

it('counts tokens for all when one model has no price', () => {
  const costs = modelCosts([item('a', 1), item('b', 2, { costPerTrial: undefined })], 'shop');
  expect(costs).toMatchObject({ unit: 'tokens', models: [{ cost: 100 }, { cost: 200 }] });
});

it('plots no run of the old rules beside one of the new', () => {
  const old = item('a', 1, { hasOldRules: true });
  expect(modelCosts([old, item('b', 2)], 'shop').models).toMatchObject([{ item: { file: 'b-2' } }]);
  expect(modelCosts([old], 'shop').models).toHaveLength(1);
});
