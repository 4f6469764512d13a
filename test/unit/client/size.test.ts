import { expect, it } from 'vitest';
import { describeCost, isLarge, sampleSize } from '../../../client/src/run/size';

const estimate = { cases: 25, requests: 100, draftRequests: 0, cached: 0, tokens: 200_000 };

it('asks about a run of many requests or of many tokens', () => {
  expect(isLarge(estimate)).toBe(false);
  expect(isLarge({ ...estimate, requests: 101 })).toBe(true);
  expect(isLarge({ ...estimate, tokens: 200_001 })).toBe(true);
});

it('offers a sample that fits the tighter limit', () => {
  expect(sampleSize({ ...estimate, cases: 100, requests: 400 })).toBe(25);
  expect(sampleSize({ ...estimate, cases: 100, requests: 400, tokens: 2_000_000 })).toBe(10);
  expect(sampleSize({ ...estimate, cases: 26, requests: 104 })).toBe(13);
  expect(sampleSize({ ...estimate, cases: 2, tokens: 9_000_000 })).toBe(1);
  expect(sampleSize({ ...estimate, cases: 1, tokens: 9_000_000 })).toBeUndefined();
});

it('states the cost without false precision', () => {
  expect(describeCost({ ...estimate, requests: 1250, draftRequests: 50, tokens: 1_234_567 })).toBe(
    '1,250 requests (50 to draft cases), about 1,200,000 tokens',
  );
});

it('states the price where it is known, and what the cache saves', () => {
  expect(describeCost({ ...estimate, cost: 1.234, cached: 8 })).toBe(
    '100 requests, about 200,000 tokens, about $1.20, with 8 replies from the cache',
  );
  expect(describeCost({ ...estimate, cost: 0.0004 })).toMatch(/about \$0\.0004$/);
  expect(describeCost({ ...estimate, requests: 0, tokens: 0, cached: 1 })).toBe(
    '0 requests, with 1 reply from the cache',
  );
});
