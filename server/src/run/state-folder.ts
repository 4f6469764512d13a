import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withFile } from '../base/files';
import type { RunHeader } from './record';

const STATE_FOLDER = '.toolgauge';
type Part = 'runs' | 'cache';

export function stateFolder(root: string, part: Part): string {
  return join(root, STATE_FOLDER, part);
}

/** Makes the folder, which git then ignores. */
export function makeStateFolder(root: string, part: Part): string {
  const [folder, ignore] = [stateFolder(root, part), join(root, STATE_FOLDER, '.gitignore')];
  withFile('write', folder, () => {
    mkdirSync(folder, { recursive: true });
    if (!existsSync(ignore)) writeFileSync(ignore, '*\n');
  });
  return folder;
}

/** A new path in the project's runs folder, which sorts by time. */
export function newRunPath(root: string, { startedAt, toolset }: RunHeader): string {
  const time = startedAt.slice(0, 19).replaceAll(':', '-');
  const name = toolset.name.replace(/[^\p{L}\p{N}.-]+/gu, '-').slice(0, 60);
  return join(makeStateFolder(root, 'runs'), `${time}-${name}-${randomBytes(2).toString('hex')}.jsonl`);
}
