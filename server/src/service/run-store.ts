import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as turn } from 'node:timers/promises';
import { memoize } from '../base/collections';
import { isConfined } from '../base/confine';
import { isLocked } from '../eval/runner/lock';
import { stateFolder } from '../eval/runner/state-folder';
import type { Digest } from './evidence/digest';
import { readOutline, type Outline } from './evidence/outline';
import type { Workspace } from './workspace';

/** A larger run takes too much memory to read unasked. It can still be opened in the panel. */
const MAX_RUN_BYTES = 128 * 1024 * 1024;
/** A run that was killed leaves its lock behind, and another process may come to have its id. */
const MAX_SILENCE_MS = 5 * 60_000;

export interface StoredRun extends Outline {
  file: string;
  isBeingWritten: boolean;
  /** Reads the whole file, once. Undefined if it is damaged. */
  digest(): Promise<Digest | undefined>;
}

interface Entry {
  stamp: string;
  outline: Promise<Outline | undefined>;
  digest?: Promise<Digest | undefined>;
}

async function digestAt(file: string, size: number): Promise<Digest | undefined> {
  const { readDigest } = await import('./evidence/digest');
  // A small run is read synchronously, so whatever is waiting goes first.
  await turn();
  return readDigest(file, size).catch(() => undefined);
}

/** The runs in each project's folder. A file is read again only when its size or time has changed. */
export class RunStore {
  /** Counts the changes that the store was told of. */
  version = 0;
  private readonly folders = new Map<string, Map<string, Entry>>();
  private readonly listeners: (() => void)[] = [];

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  changed(): void {
    this.version++;
    for (const listener of this.listeners) listener();
  }

  /** Newest first. Only their headers are read, and a file that is no run of this version is left out. */
  async runsIn(root: string): Promise<StoredRun[]> {
    const folder = stateFolder(root, 'runs');
    if (!isConfined(root, folder)) return [];
    const names = new Set(await readdir(folder).catch(() => []));
    const entries = this.folders.get(folder) ?? new Map<string, Entry>();
    this.folders.set(folder, entries);
    for (const name of entries.keys()) if (!names.has(name)) entries.delete(name);

    const runs: StoredRun[] = [];
    for (const name of [...names].filter((each) => each.endsWith('.jsonl'))) {
      const file = join(folder, name);
      // Not through a link, which may lead anywhere.
      const stats = await lstat(file).catch(() => undefined);
      if (!stats?.isFile() || stats.size > MAX_RUN_BYTES) continue;
      const stamp = `${stats.mtimeMs} ${stats.size}`;
      const known = entries.get(name);
      const entry = known?.stamp === stamp ? known : { stamp, outline: readOutline(file) };
      entries.set(name, entry);
      const outline = await entry.outline;
      const isBeingWritten = names.has(`${name}.lock`) && Date.now() - stats.mtimeMs < MAX_SILENCE_MS && isLocked(file);
      if (outline)
        runs.push({ ...outline, file, isBeingWritten, digest: () => (entry.digest ??= digestAt(file, stats.size)) });
    }
    return runs.sort(newestFirst);
  }
}

export function newestFirst(a: StoredRun, b: StoredRun): number {
  return a.startedAt === b.startedAt ? 0 : a.startedAt < b.startedAt ? 1 : -1;
}

export const runStoreOf = memoize<Workspace, RunStore>(() => new RunStore());

/** Call it when a run has ended: an editor need not watch the folder. */
export function runsChanged(workspace: Workspace): void {
  runStoreOf(workspace).changed();
}
