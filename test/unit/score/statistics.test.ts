import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changeOf, changesOf, holm } from '../../../server/src/eval/results/statistics/change';
import { accuracyGate, DEFAULT_THRESHOLDS, thresholdsOf } from '../../../server/src/eval/results/gates';
import { normalTail, zAbove } from '../../../server/src/eval/results/statistics/normal';
import { permutationTest } from '../../../server/src/eval/results/statistics/permutation';
import { noiseOf, passAll } from '../../../server/src/eval/results/statistics/reliability';
import {
  mean,
  pairedDifference,
  quantile,
  rateOf,
  wilson,
} from '../../../server/src/eval/results/statistics/statistics';

const scores = (passed: number, n: number) => Array.from({ length: n }, (_, index) => Number(index < passed));

test("Wilson's interval for 36 of 40", () => {
  expect(wilson(0.9, 40)).toEqual([expect.closeTo(0.7695, 4), expect.closeTo(0.9604, 4)]);
});

test('an interval holds its estimate, stays in range and narrows with more cases', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(-1, -0.5, 0, 0.5, 1), { minLength: 1 }), (values) => {
      const { mean: estimate, interval } = pairedDifference(values)!;
      expect([-1, interval[0], estimate, interval[1], 1]).toEqual(
        [-1, interval[0], estimate, interval[1], 1].sort((a, b) => a - b),
      );
      expect(interval[1]).toBeGreaterThan(interval[0]);
      const width = (each: number[]) => rateOf(each.map(Math.abs)).interval!.reduce((low, high) => high - low);
      expect(width([...values, ...values])).toBeLessThan(width(values));
    }),
  );
});

test.each([
  [17, 20, 'passed', false],
  [200, 200, 'passed', true],
  [16, 20, 'failed', false],
  [5, 20, 'failed', true],
  [0, 0, 'not-run', false],
])('%i of %i: the gate is %s, conclusive %s', (passed, n, status, conclusive) => {
  expect(accuracyGate(rateOf(scores(passed, n)), null, DEFAULT_THRESHOLDS.accuracy)).toMatchObject({
    status,
    conclusive,
    n,
  });
});

test('configured thresholds are laid over the defaults', () => {
  expect(thresholdsOf(undefined)).toEqual(DEFAULT_THRESHOLDS);
  expect(thresholdsOf({ accuracy: { drop: 0.5 }, abstain: { rate: 0.9 } })).toEqual({
    accuracy: { rate: 0.85, drop: 0.5 },
    abstain: { rate: 0.9 },
  });
});

test('quantiles and the normal distribution', () => {
  expect([quantile([7], 0.95), quantile([1, 2, 3, 10], 0.5), quantile([0, 100], 0.95)]).toEqual([7, 2.5, 95]);
  expect(normalTail(1.959964)).toBeCloseTo(0.025, 6);
  expect(zAbove(0.2)).toBeCloseTo(0.8416, 4);
});

const moved = (broken: number, fixed: number, same = 0) => [
  ...Array(broken).fill({ before: 1, after: [0] }),
  ...Array(fixed).fill({ before: 0, after: [1] }),
  ...Array(same).fill({ before: 1, after: [1] }),
];

test.each([
  [0, 0, 1],
  [6, 0, 0.03125],
  [2, 10, 0.0386],
  [60, 40, 0.0569],
  [115, 85, 0.04],
])("with whole scores the test is McNemar's: %i broken and %i fixed give p = %f", (broken, fixed, p) => {
  expect(permutationTest(moved(broken, fixed, 20))).toBeCloseTo(p, 3);
});

test('whatever the scores, at most 5% of the ways to pick the one before the change are significant', () => {
  const scoresOfCase = fc.array(fc.constantFrom(0, 1 / 7, 1 / 3, 0.5, 1, 1, 1), { minLength: 2, maxLength: 4 });
  fc.assert(
    fc.property(fc.array(scoresOfCase, { minLength: 4, maxLength: 5 }), (cases) => {
      const ways = cases.reduce(
        (partial, own) =>
          partial.flatMap((pairs) => own.map((before, at) => [...pairs, { before, after: own.toSpliced(at, 1) }])),
        [[]],
      );
      const pValues = ways.map(permutationTest);
      for (const level of [0.05, 0.2]) expect(mean(pValues.map((p) => Number(p <= level)))).toBeLessThanOrEqual(level);
    }),
    { numRuns: 30 },
  );
});

test('six cases that each fail one variant in three are no evidence, though their differences share a sign', () => {
  expect(permutationTest(Array(6).fill({ before: 1, after: [1, 1, 0] }))).toBeCloseTo(2 * 0.75 ** 6);
});

test("Holm's correction", () => {
  expect(holm([0.04, 0.01, 0.03, 0.005])).toEqual([0.06, 0.03, 0.06, 0.02]);
  expect(holm([0.02, 0.02, 0.9])).toEqual([0.06, 0.06, 0.9]);
  expect(changesOf([moved(6, 0), []]).map((change) => change?.outcome)).toEqual(['worse', undefined]);
  expect(changesOf([moved(6, 0), moved(3, 3)])[0]?.outcome).toBe('inconclusive');
  // Five pairs can never be significant, so they take nothing from the others.
  expect(changesOf([moved(6, 0), moved(5, 0)]).map((change) => change?.outcome)).toEqual(['worse', 'inconclusive']);
});

test('a win that would do for one candidate does not for the best of five', () => {
  expect(changeOf(moved(0, 7, 50))).toMatchObject({ outcome: 'better', n: 57, after: 1 });
  expect(changeOf(moved(0, 7, 50), 5)?.outcome).toBe('inconclusive');
});

test('the smallest visible change is never zero, and grows with churn', () => {
  expect(changeOf(moved(0, 0, 5))?.detectable).toBeNull();
  expect(changeOf(moved(0, 0, 100))?.detectable).toBeCloseTo(0.088, 2);
  expect(changeOf(moved(10, 10, 80))?.detectable).toBeCloseTo(0.18, 2);
});

test('pass^k is C(c, k) / C(n, k), over the cases with k repeats', () => {
  const tallies = [
    { passed: 3, judged: 4 },
    { passed: 2, judged: 2 },
  ];
  expect(passAll(tallies).map(({ k, rate, n }) => [k, rate, n])).toEqual([
    [1, 0.875, 2],
    [2, 0.75, 2],
    [3, 0.625, 2],
    [4, 0.5, 2],
  ]);
  expect(
    passAll([
      { passed: 0, judged: 1 },
      { passed: 2, judged: 2 },
    ]).map(({ rate }) => rate),
  ).toEqual([0.5, 0.5]);
  expect(noiseOf(tallies)).toEqual({ flips: 0.25, range: expect.closeTo(0.346, 3), n: 2 });
  expect(noiseOf([{ passed: 1, judged: 1 }])).toBeNull();
});
