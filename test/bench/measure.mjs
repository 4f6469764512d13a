import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';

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

const REPORT_PEAK = 'process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

/** Runs Node with these arguments, and gives its output and the most memory that it held. */
export async function measuredNode(args, cwd) {
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    ['--import', `data:text/javascript,${REPORT_PEAK}`, ...args],
    { cwd, env: {}, maxBuffer: Infinity },
  );
  return { stdout, peakMb: Number(stderr.trim().split('\n').at(-1)) / 1024 };
}
