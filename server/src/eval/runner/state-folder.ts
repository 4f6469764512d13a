import { randomBytes } from 'node:crypto';
import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { confined } from '../../base/confine';
import { withFile } from '../../base/files';
import { fileStem } from '../../base/text';
import type { RunHeader } from '../results/record';

const STATE_FOLDER = '.toolgauge';
type Part = 'runs' | 'cache' | 'drafts';

export function stateFolder(root: string, part: Part): string {
  return join(root, STATE_FOLDER, part);
}

/** Makes the folder, which git then ignores. */
export function makeStateFolder(root: string, part: Part): string {
  const [folder, ignore] = [confined(root, stateFolder(root, part)), join(root, STATE_FOLDER, '.gitignore')];
  withFile('write', folder, () => {
    mkdirSync(folder, { recursive: true });
    if (!lstatSync(ignore, { throwIfNoEntry: false })) writeFileSync(ignore, '*\n');
  });
  return folder;
}

/** Makes the folder of a run file, wherever that is to be. */
export function makeFolderOfRun(path: string): void {
  const folder = dirname(path);
  if (basename(dirname(folder)) === STATE_FOLDER && basename(folder) === 'runs')
    makeStateFolder(dirname(dirname(folder)), 'runs');
  else withFile('write', path, () => mkdirSync(folder, { recursive: true }));
}

function newName(at: string, toolset: string): string {
  const time = at.slice(0, 19).replaceAll(':', '-');
  return `${time}-${fileStem(toolset)}-${randomBytes(2).toString('hex')}`;
}

/** A new path in the project's runs folder, which sorts by time. */
export function newRunPath(root: string, { startedAt, toolset }: RunHeader): string {
  return join(makeStateFolder(root, 'runs'), `${newName(startedAt, toolset.name)}.jsonl`);
}

/** A new path for drafts that their own file could not take. */
export function newDraftsPath(root: string, toolset: string): string {
  return join(makeStateFolder(root, 'drafts'), `${newName(new Date().toISOString(), toolset)}.yaml`);
}
