import { createReadStream } from 'node:fs';
import { lstat, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setImmediate as turn } from 'node:timers/promises';
import { isConfined } from '../../base/confine';
import { MAX_FILE_BYTES } from '../../base/files';
import { tryParseJson } from '../../base/json';
import { isLocked } from '../../eval/runner/lock';
import { stateFolder } from '../../eval/runner/state-folder';
import type { Digest } from '../evidence/digest';
import { newestFirst, runOutlineOf, type Outline, type StoredRun } from '../evidence/stored-run';

/** A larger run takes too much memory to read unasked. It can still be opened in the panel. */
const MAX_RUN_BYTES = 128 * 1024 * 1024;
/** A run that was killed leaves its lock behind, and another process may come to have its id. */
const MAX_SILENCE_MS = 5 * 60_000;

interface Entry {
  stamp: string;
  outline: Promise<Outline | undefined>;
  digest?: Promise<Digest | undefined>;
}

async function digestAt(file: string, size: number): Promise<Digest | undefined> {
  const { readDigest } = await import('./read-digest');
  // A small run is read synchronously, so whatever is waiting goes first.
  await turn();
  return readDigest(file, size).catch(() => undefined);
}

export async function runHeader(file: string): Promise<unknown> {
  return tryParseJson(await firstLine(file).catch(() => ''));
}

async function firstLine(file: string): Promise<string> {
  if (!(await stat(file)).isFile()) return '';
  const input = createReadStream(file, { end: MAX_FILE_BYTES });
  try {
    for await (const line of createInterface({ input })) return line;
    return '';
  } finally {
    input.destroy();
  }
}

/** By folder and name. A file is read again only when its size or time has changed. */
const folders = new Map<string, Map<string, Entry>>();

export async function runsIn(root: string): Promise<StoredRun[]> {
  const folder = stateFolder(root, 'runs');
  if (!isConfined(root, folder)) return [];
  const names = new Set(await readdir(folder).catch(() => []));
  const entries = folders.get(folder) ?? new Map<string, Entry>();
  folders.set(folder, entries);
  for (const name of entries.keys()) if (!names.has(name)) entries.delete(name);

  const runs: StoredRun[] = [];
  for (const name of [...names].filter((each) => each.endsWith('.jsonl'))) {
    const file = join(folder, name);
    // Not through a link, which may lead anywhere.
    const stats = await lstat(file).catch(() => undefined);
    if (!stats?.isFile() || stats.size > MAX_RUN_BYTES) continue;
    const stamp = `${stats.mtimeMs} ${stats.size}`;
    const known = entries.get(name);
    const entry = known?.stamp === stamp ? known : { stamp, outline: runHeader(file).then(runOutlineOf) };
    entries.set(name, entry);
    const outline = await entry.outline;
    const isBeingWritten = names.has(`${name}.lock`) && Date.now() - stats.mtimeMs < MAX_SILENCE_MS && isLocked(file);
    if (outline)
      runs.push({ ...outline, file, isBeingWritten, digest: () => (entry.digest ??= digestAt(file, stats.size)) });
  }
  return runs.sort(newestFirst);
}
