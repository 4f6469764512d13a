import { munkres } from 'munkres';

/** Pairs rows with columns, each at most once, as many as the shorter side has and at the least total cost. */
export function cheapestPairs(costs: number[][]): [row: number, column: number][] {
  if (!costs[0]?.length) return [];
  return munkres(costs).sort((a, b) => a[0] - b[0]);
}
