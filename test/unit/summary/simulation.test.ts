import { expect, test } from 'vitest';
import { simulate } from './simulation';

test.each([
  { cases: 10, correlation: 0, variants: 3 },
  { cases: 30, correlation: 0.5, variants: 4, before: 0.95, after: 0.95 },
  { cases: 15, correlation: 0, variants: 3, repeats: 3, deterministic: true },
  { cases: 50, correlation: 0.8, variants: 0 },
])('an indifferent model is flagged in at most 5% of runs: %j', (design) => {
  const { better, worse, anyVariant } = simulate({ before: 0.85, after: 0.85, ...design }, 200);
  expect(better + worse).toBeLessThanOrEqual(0.05);
  expect(anyVariant).toBeLessThanOrEqual(0.05);
});

test.each([3, 0])(
  'a fall from 0.85 to 0.70 on 100 cases is found in 80% of runs, with %i format changes',
  (variants) => {
    const design = { cases: 100, correlation: 0.8, before: 0.85, after: 0.7, variants };
    expect(simulate(design, 100).worse).toBeGreaterThanOrEqual(0.8);
  },
);

test('a fall of the size that runs say they can show is found about four times in five', () => {
  const { worse, detectable } = simulate(
    { cases: 100, correlation: 0.8, before: 0.85, after: 0.735, variants: 0 },
    200,
  );
  expect(detectable).toBeCloseTo(0.115, 2);
  expect(worse).toBeCloseTo(0.82, 1);
});

test.each([
  { cases: 30, correlation: 1, before: 1, variants: 4 },
  { cases: 60, correlation: 0.8, before: 0.85, variants: 3 },
])('so is one under pooled format changes, and half of it is not: %j', (design) => {
  const { detectable } = simulate({ ...design, after: design.before }, 30);
  const found = (fall: number) => simulate({ ...design, after: design.before - fall }, 100).worse;
  expect(found(detectable)).toBeGreaterThan(0.7);
  expect(found(detectable / 2)).toBeLessThan(0.55);
});
