import { expect, test } from 'vitest';
import { estimateTrials, totalOf } from '../../../server/src/eval/jobs/estimate';
import { summarizeUsage } from '../../../server/src/eval/results/usage';
import { usage as usageSection } from '../../../server/src/eval/results/view/sections/facts';
import { Budget } from '../../../server/src/eval/runner/budget';
import { costOf, prefixTokens } from '../../../server/src/eval/runner/cost';
import { runTrial } from '../../../server/src/eval/runner/runner';
import { says } from '../probes/play';

const price = { input: 4, output: 20, cachedInput: 0.4 };
const usage = { input: 1e6, cachedInput: 700_000, cacheWrite: 200_000, output: 100_000 };
const request = { messages: [], tools: [] };
const key = { case: 'a', probe: 'baseline', variant: null, repeat: 0 };

test.each([
  ['a read has its price, and a write the premium', usage, price, 0.4 + 0.28 + 1 + 2],
  ['a write has its own price', usage, { ...price, cacheWrite: 8 }, 0.4 + 0.28 + 1.6 + 2],
  ['no discount is assumed', usage, { input: 4, output: 20 }, 0.4 + 2.8 + 1 + 2],
  ["the provider's figure comes first", { ...usage, cost: 9 }, price, 9],
])('%s', (_, used, given, dollars) => {
  expect(costOf(used, given)).toBeCloseTo(dollars);
});

test('a cap counts hits at their price, and keeps room for a miss', async () => {
  const budget = new Budget({ cost: 6 });
  // A hit costs $0.40, and a miss $5.
  const send = async () => ({ ...says(''), usage: { input: 1e6, cachedInput: 1e6, output: 0 } });
  for (let sent = 0; sent < 3; sent++) await budget.spend(request, price, send);
  await expect(budget.spend(request, price, send)).rejects.toMatchObject({ cause: 'budget' });
});

test('an estimate counts on no hit, and says what hits would make of it', () => {
  const long = { ...request, system: 'Be brief and kind. '.repeat(500) };
  const of = (asked, count: number, given: object = price) =>
    estimateTrials(Array(count).fill({ key, request: asked }), [{ price: given as typeof price }]);
  const { cost, costIfCached } = of(long, 10);
  expect(cost).toBe(of(long, 10, { input: 4, output: 20 }).cost);
  expect(cost! - costIfCached!).toBeCloseTo((prefixTokens(long) * (9 * 3.6 - 1)) / 1e6, 8);
  for (const other of [
    of(long, 1),
    of({ ...request, system: 'Be brief.' }, 10),
    of(long, 10, { input: 4, output: 20 }),
  ])
    expect(other.costIfCached).toBeUndefined();
  expect(totalOf([of(long, 10), of(long, 1)]).costIfCached).toBeCloseTo(costIfCached! + of(long, 1).cost!, 8);
});

test("a simulator is counted apart from the agent, at its own model's price", async () => {
  const ask = async () => ({ reply: { ...says(''), usage } });
  async function play(asking) {
    for (const who of ['simulator', 'agent', 'simulator']) await asking(who, request);
    return { status: 'passed' };
  }
  const cheap = { input: 0, output: 1 };
  const record = await runTrial({ key, play } as never, 0, { price, ask }, { price: cheap, ask });
  const summary = summarizeUsage([record]);
  expect(summary).toMatchObject({
    ...usage,
    cost: expect.closeTo(3.68),
    simulator: { input: 2e6, cachedInput: 1_400_000, cost: expect.closeTo(0.2) },
  });
  const shown = JSON.stringify(usageSection({ usage: summary } as never));
  expect(shown).toContain('700,000 read from and 200,000 written to the prompt cache');
  expect(shown).toContain('2,000,000 tokens in, 200,000 out, $0.2');
});
