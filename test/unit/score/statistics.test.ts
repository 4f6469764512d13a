import fc from 'fast-check';
import { expect, test } from 'vitest';
import { accuracyGate, DEFAULT_THRESHOLDS } from '../../../server/src/score/gates';
import { pairedDifference, rateOf, wilson } from '../../../server/src/score/statistics';

const scores = (passed: number, n: number) => Array.from({ length: n }, (_, index) => Number(index < passed));

test("Wilson's interval for 36 of 40", () => {
  expect(wilson(0.9, 40)).toEqual([expect.closeTo(0.7695, 4), expect.closeTo(0.9604, 4)]);
});

test('an interval holds its estimate, stays in range and narrows with more cases', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(-1, -0.5, 0, 0.5, 1), { minLength: 1 }), (values) => {
      const { mean, interval } = pairedDifference(values)!;
      expect([-1, interval[0], mean, interval[1], 1]).toEqual(
        [-1, interval[0], mean, interval[1], 1].sort((a, b) => a - b),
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
