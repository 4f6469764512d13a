import { rmSync, writeFileSync } from 'node:fs';
import { ifPossible, InputError } from '../../base/errors';
import { displayPath, readText } from '../../base/files';

const held = new Set<string>();

function release(lock: string): void {
  held.delete(lock);
  if (held.size === 0) process.off('exit', releaseAll);
  rmSync(lock, { force: true });
}

/** An editor that closes ends its server in the middle of a run. */
function releaseAll(): void {
  held.forEach(release);
}

function isRunning(pid: number): boolean {
  try {
    // In a container, a process that was killed often had the id that this one has now.
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** False for the lock of a process that was killed. */
export function isLocked(path: string): boolean {
  const lock = `${path}.lock`;
  return held.has(lock) || (ifPossible(() => isRunning(Number(readText(lock)))) ?? false);
}

/**
 * Keeps other processes from writing a run file, and gives the way to let go. The lock names its process rather than
 * going stale with time, so that a run can be resumed the moment after it was killed.
 */
export function lockRun(path: string): () => void {
  const lock = `${path}.lock`;
  try {
    writeFileSync(lock, String(process.pid), { flag: 'wx' });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    const holder = Number(readText(lock));
    if (isRunning(holder)) {
      throw new InputError(
        `Process ${holder} is writing ${displayPath(path)}. Wait for it or, if it is no run, delete ${displayPath(lock)}.`,
      );
    }
    rmSync(lock, { force: true });
    return lockRun(path);
  }
  if (held.size === 0) process.on('exit', releaseAll);
  held.add(lock);
  return () => release(lock);
}
