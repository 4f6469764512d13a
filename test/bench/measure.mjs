import { resolve } from 'node:path';

export const CLI = resolve(import.meta.dirname, '../../dist/cli.mjs');

export async function timed(task) {
  const start = performance.now();
  await task();
  return performance.now() - start;
}

export function percentile(times, share) {
  return times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1];
}

/** The times of each task, taken in turn so that a busy spell of the machine slows them all alike. */
export async function interleaved(rounds, tasks) {
  const times = tasks.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, task] of tasks.entries()) times[index].push(await timed(task));
  }
  return times;
}
