import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { holdsCredentials, isConfined } from '../../../base/confine';
import { InputError } from '../../../base/errors';
import { displayPath, isInside } from '../../../base/files';
import { CONFIG_FILE } from '../../../config/project';
import type { SourceReader } from '../../../base/syntax/source';

export const MANIFESTS = ['package.json', 'pyproject.toml', 'setup.py'];
const PROJECT_SIGNS = [...MANIFESTS, CONFIG_FILE, '__init__.py'];

const workspaces = new Set([process.cwd()]);

/** Lets the code in a folder that the user has opened or named import from anywhere in it. */
export function addWorkspace(folder: string): void {
  workspaces.add(folder);
}

function has(names: string[]): (folder: string) => boolean {
  return (folder) => names.some((name) => existsSync(join(folder, name)));
}

/** The nearest first. The home folder is a project only where it is an open package, as on some build machines. */
function foldersAround(path: string): string[] {
  const folder = dirname(path);
  if (folder === homedir() && workspaces.has(folder) && has(MANIFESTS)(folder)) return [folder];
  return dirname(folder) === folder || isInside(folder, homedir()) ? [] : [folder, ...foldersAround(folder)];
}

/** The wider of a file's workspace and its repository. Without a repository, its outermost package counts as one. */
function reachOf(path: string): string {
  const folders = foldersAround(path);
  const project = folders.find(has(['.git'])) ?? folders.findLast(has(PROJECT_SIGNS));
  return folders.findLast((folder) => folder === project || workspaces.has(folder)) ?? dirname(path);
}

/** Reads what the code at `importer` may import. That ends up in descriptions, which are sent to models. */
export function importReader(importer: string, read: SourceReader): SourceReader {
  let root: string | undefined;
  return (path) => {
    root ??= reachOf(importer);
    if (isAbsolute(path) && isConfined(root, path) && !holdsCredentials(root, path)) return read(path);
    throw new InputError(`${displayPath(importer)} may not import ${displayPath(path)}.`);
  };
}
