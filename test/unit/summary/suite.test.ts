import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ACEBENCH_CATEGORIES as ACEBENCH } from '../../../server/src/eval/suites/acebench/categories';
import { compareRuns } from '../../../server/src/eval/results/compare';
import { evidenceOf } from '../../../server/src/eval/results/evidence';
import { trialsMatching, type TrialFilter } from '../../../server/src/eval/results/filter';
import { orderedTrials } from '../../../server/src/eval/results/order';
import { summarizeSuite } from '../../../server/src/eval/results/suite';
import { categoriesOf, rounded, SUITE_WEIGHTS } from '../../../server/src/eval/results/suite-weights';
import { runOf } from './runs';
import { category, suiteRun } from './suite-runs';

const all = (marks: Record<string, string>) => Object.entries(marks).flatMap(([name, own]) => category(name, own));
const bfcl = (...args: [Parameters<typeof suiteRun>[1], Record<string, number>?, object?]) =>
  summarizeSuite(suiteRun({ name: 'bfcl' }, ...args))!;

const LIVE = { live_simple: '+-', live_multiple: '++++', live_parallel: '-', live_parallel_multiple: '+' };
const WHOLE = {
  ...{ simple_python: '++++', simple_java: '+-', simple_javascript: 'q' },
  ...{ multiple: '+l', parallel: '+---', parallel_multiple: '+++-' },
  ...LIVE,
  ...{ irrelevance: '+', live_irrelevance: '+---', live_relevance: '-' },
};

test('the weights of a suite add up, and name the categories that it has', () => {
  for (const { groups, unsupported } of Object.values(SUITE_WEIGHTS))
    expect([...groups, ...unsupported].reduce((total, { weight }) => total + weight, 0)).toBeCloseTo(1, 3);
  expect(categoriesOf('acebench')).toEqual(ACEBENCH);
});

test('BFCL averages the simple categories first, pools Live by case, and gives no overall score', () => {
  const suite = bfcl(all(WHOLE));
  // ((1 + 1/2 + 0) / 3 + 1 + 1/4 + 3/4) / 4, then 6 of 8, then (1 + 1/4) / 2.
  expect(suite.groups).toMatchObject([
    { name: 'Non-live', rate: expect.closeTo(0.625), strict: { rate: expect.closeTo(0.5) }, n: 17, partial: [] },
    { name: 'Live', rate: expect.closeTo(0.75), n: 8 },
    { name: 'Irrelevance', rate: expect.closeTo(0.625) },
  ]);
  expect(suite).toMatchObject({ overall: null, failed: 12, quirks: 1, lenient: 1, failures: { 'wrong-value': 11 } });
  expect(suite.notRun).toEqual([
    { name: 'Multi-turn', weight: 0.3 },
    { name: 'Agentic', weight: 0.4 },
    { name: 'format_sensitivity', weight: 0 },
  ]);
  expect(suite.officialErrors).toEqual([
    { type: 'value_error', count: 11 },
    { type: 'type_error', count: 1 },
  ]);
  expect(summarizeSuite(runOf([]))).toBeUndefined();
});

test('a group’s interval joins those of its categories', () => {
  // Wilson's margin for 2 of 4 is 0.34996 each way, and the mean of two such has that over √2.
  const [group] = bfcl(all({ irrelevance: '++--', live_irrelevance: '++--' })).groups;
  expect(group?.interval).toEqual([expect.closeTo(0.2525, 3), expect.closeTo(0.7475, 3)]);
});

test('a sample weighs Live by the size of its categories, and says that it is one', () => {
  const sizes = { live_simple: 20, live_multiple: 70, live_parallel: 9 };
  const suite = summarizeSuite(suiteRun({ name: 'bfcl', sample: 8 }, all(LIVE), sizes))!;
  expect(suite.groups).toMatchObject([{ rate: expect.closeTo((10 + 70 + 0 + 1) / 100), partial: ['sample'] }]);
  expect(suite.notRun.slice(0, 2).map(({ name }) => name)).toEqual(['Non-live', 'Irrelevance']);
});

test('a group has no score without all its categories, and names what else it lacks', () => {
  expect(bfcl(all({ irrelevance: '+' })).groups).toMatchObject([{ rate: null, missing: ['live_irrelevance'] }]);
  expect(bfcl(all({ irrelevance: '+', live_irrelevance: 'e' })).groups[0]?.rate).toBeNull();
  const trials = all({ irrelevance: '+', live_irrelevance: '+e' });
  expect(bfcl(trials).groups).toMatchObject([{ rate: 1, partial: ['errored'] }]);
  expect(bfcl(trials, { irrelevance: 2 }).groups[0]?.partial).toEqual(['errored', 'missing']);
  const shard = { index: 1, count: 2, total: 4 };
  expect(bfcl(trials, { irrelevance: 2 }, { shard }).groups[0]?.partial).toEqual(['shard', 'errored']);
});

test('the case is the unit under repeats', () => {
  const trials = [...category('multiple', '++'), ...category('multiple', '-', { repeat: 1 })];
  expect(bfcl(trials).categories).toMatchObject([{ rate: 0.75, n: 2, passed: 2, failed: 1 }]);
});

test('ACEBench scores whole dialogues, by language, and rounds at each stage', () => {
  const marks = (name: string) => (name.includes('multi_turn') ? '+++-+l+' : '+--');
  const english = ACEBENCH.flatMap((name) =>
    category(name, marks(name), { language: 'en', steps: name.includes('multi_turn') ? 2 : undefined }),
  );
  const chinese = category('special_irrelevant', '+', { language: 'zh' });
  const suite = summarizeSuite(suiteRun({ name: 'acebench' }, [...chinese, ...english]))!;
  // The last dialogue lacks a step. Of the others, two are right throughout, and 5 of 6 steps.
  expect(suite.categories[2]).toMatchObject({ rate: 0.667, n: 3, cases: 7, strict: { rate: 0.333 } });
  expect(suite.categories[2]?.dialogues?.process).toBe(0.833);
  expect(suite.categories[12]?.rate).toBe(1 / 3);
  // (10 × 0.333 + 2 × 0.667) / 12 = 0.38867.
  expect(suite.groups.map(({ name, language, rate }) => [name, language, rate])).toEqual([
    ['Normal', 'en', 0.389],
    ['Special', 'en', 0.333],
    ['Special', 'zh', null],
  ]);
  expect(suite.notRun).toEqual([
    { name: 'Normal', language: 'zh', weight: 0.578 },
    { name: 'Agent', weight: 0.1545 },
  ]);
});

test('rounding is Python’s', () => {
  expect([0.0625, 0.1875, 0.0005, 0.6665, 1].map((value) => rounded(value, 3))).toEqual([
    0.062, 0.188, 0.001, 0.666, 1,
  ]);
});

test('format sensitivity has its spread in points, and counts in no category', () => {
  const trials = Object.entries({ a: '++--', b: '++++', c: '+---' }).flatMap(([variant, marks]) =>
    category('format_sensitivity', marks, { probe: 'prompt', variant }),
  );
  const { formatSensitivity, categories } = bfcl(trials);
  // 50, 100 and 25 have the mean 58.33, and squares that add up to 2916.67.
  expect(formatSensitivity?.spread).toEqual({ maxDelta: 75, variance: 1458.33, deviation: 38.19 });
  expect(formatSensitivity?.configurations.map(({ name }) => name)).toEqual(['b', 'a', 'c']);
  expect(formatSensitivity?.partial).toEqual(['missing']);
  expect(categories).toEqual([]);
  const run = suiteRun({ name: 'bfcl' }, trials);
  expect(compareRuns(run, run).change?.n).toBe(4);
});

test('trials come in natural order, or in that of their rows, whatever order they ended in', () => {
  const trials = all({ simple_python: '+'.repeat(12), multiple: '+-' });
  const rows = trials.toReversed().map((each, row) => ({ ...each, entry: { ...each.entry!, row } }));
  for (const sorted of [trials, rows])
    fc.assert(
      fc.property(fc.shuffledSubarray(sorted, { minLength: sorted.length }), (shuffled) => {
        expect(orderedTrials(suiteRun({ name: 'bfcl' }, shuffled))).toEqual(sorted);
      }),
      { seed: 1, numRuns: 20 },
    );
});

test('each figure leads to as many trials as it counts', () => {
  const run = suiteRun({ name: 'bfcl' }, all(WHOLE));
  const filters: TrialFilter[] = [
    { group: 'Non-live' },
    { category: 'parallel' },
    { kind: 'wrong-value' },
    { official: 'type_error' },
    { differs: 'quirk', tool: 'find' },
    { differs: 'lenient', status: 'passed' },
    { search: 'wants 1.0' },
  ];
  expect(filters.map((filter) => trialsMatching(run, filter).length)).toEqual([6, 3, 11, 1, 1, 1, 1]);
  expect(evidenceOf(run)).toEqual([]);
});

test('two runs are compared apart on the cases that want a call and on those that want none', () => {
  const before = suiteRun({ name: 'bfcl' }, all({ multiple: '++++++++', irrelevance: '--------' }));
  const after = suiteRun({ name: 'bfcl' }, all({ multiple: '--------', irrelevance: '++++++++' }));
  expect(compareRuns(before, after)).toMatchObject({ calls: { outcome: 'worse' }, noCalls: { outcome: 'better' } });
});
