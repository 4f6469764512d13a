import { once } from 'node:events';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { readRun } from '../../eval/runner/read';
import { digestOfRun, type Digest } from '../evidence/digest';

/** Reading more takes long enough to be felt while typing, and so is worth starting a thread. */
const MAX_INLINE_BYTES = 512 * 1024;

/** Rejects if the file is damaged. */
export async function readDigest(file: string, size: number): Promise<Digest> {
  if (size <= MAX_INLINE_BYTES) return digestOfRun(file, readRun(file));
  // This module is only ever imported on demand, so the build keeps it a file of its own.
  const [digest] = (await once(new Worker(new URL(import.meta.url), { workerData: file }), 'message')) as [Digest];
  return digest;
}

if (typeof workerData === 'string') parentPort?.postMessage(digestOfRun(workerData, readRun(workerData)));
