import { existsSync, readdirSync, statSync, type Dirent } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { library } from '../../base/libraries';
import { flatMapAsync, groupBy } from '../../base/collections';
import { isConfined } from '../../base/confine';
import { InputError, unlessInputError } from '../../base/errors';
import { isInside, portablePath, withFile } from '../../base/files';
import { code } from '../../base/text';
import { CONFIG_FILE, nearestProject, type Project } from '../../config/project';
import { FILE_EXTENSIONS, isCode } from '../../base/syntax/source';
import { problemAt } from '../../base/syntax/typed';
import { hasTools, isToolFile, type ToolFile } from '../toolset';
import { unreadFile } from '../readers/unread';
import { copiesAmong, isRecording, kindsAmong, type Kind, type LeftOut, type Reason } from './own-files';

const SEARCHED = `**/*.{${FILE_EXTENSIONS.join()}}`;
const NEVER = [
  '**/{node_modules,site-packages,venv,__pycache__}/**',
  '**/*.{cases,scenarios}.yaml',
  '**/*.d.{ts,mts,cts}',
  '**/*.min.js',
];

export interface SearchHooks {
  /** Those of `targets` that one of `paths` imports, by what `read` has seen. */
  importedBy(paths: readonly string[], targets: readonly string[]): string[];
  onLink?(path: string): void;
  onLeftOut?(file: LeftOut): void;
}

/** The files and folders that the configs in a search, or the one above it, list for their toolsets. */
function listedIn(folder: string, found: readonly string[]): string[] {
  const homes = found.filter((path) => basename(path) === CONFIG_FILE).map((path) => resolve(folder, dirname(path)));
  return [...new Set([folder, ...homes])].flatMap(
    (home) =>
      // What is wrong with a config is said where it is used.
      unlessInputError(() => {
        const project = nearestProject(home, home);
        return Object.keys(project.config.toolsets ?? {}).flatMap((name) => configuredPaths(project, name));
      }) ?? [],
  );
}

/**
 * The files with the project's own tools in a folder, as `read` gives them. Tests, mocks, evals, recordings and copies are
 * left out unless a config lists them. So is built code, unless no other code has tools, as in a package from a registry.
 */
export async function toolFilesIn(
  folder: string,
  read: (path: string) => Promise<ToolFile | undefined>,
  hooks: SearchHooks,
): Promise<ToolFile[]> {
  const closed: ToolFile[] = [];
  // The search itself passes over links, and folders that it may not list, without a word.
  const list = (path: string): Dirent[] => {
    try {
      const entries = withFile('read', path, () => readdirSync(path, { withFileTypes: true }));
      for (const entry of entries) if (entry.isSymbolicLink()) hooks.onLink?.(resolve(path, entry.name));
      return entries;
    } catch (error) {
      if (error instanceof InputError && existsSync(path)) closed.push(unreadFile(resolve(path), error));
      return [];
    }
  };
  const found = library('tinyglobby')
    .globSync(SEARCHED, {
      cwd: folder,
      ignore: NEVER,
      followSymbolicLinks: false,
      caseSensitiveMatch: false,
      fs: { readdirSync: list as unknown as typeof readdirSync },
    })
    .sort();
  const listed = new Set(listedIn(folder, found));
  const listedFolders = [...listed]
    .filter((path) => isInside(folder, path) && isFolder(path))
    .sort()
    .reverse();
  const kindOf = kindsAmong(folder, found);
  const kinds = groupBy(found, (path) => {
    const kind = kindOf(path);
    if (kind === 'written' || listed.has(resolve(folder, path))) return 'written';
    const home = listedFolders.find((each) => isInside(each, resolve(folder, path)));
    return home === undefined ? kind : kindOf(portablePath(home, resolve(folder, path)));
  });
  const pathsOf = (kind: Kind): string[] => kinds.get(kind)?.map((path) => resolve(folder, path)) ?? [];
  const withTools = async (paths: string[]): Promise<ToolFile[]> =>
    (await flatMapAsync(paths, async (path) => (await read(path)) ?? [])).filter(isToolFile);
  const leaveOut = (files: readonly ToolFile[], reason: Reason): void => {
    for (const { source } of files.filter(hasTools)) hooks.onLeftOut?.({ path: source.path, reason });
  };
  const written = await withTools(pathsOf('written'));
  // What the product imports is part of it, whatever its folder is called.
  const mocks = await withTools(pathsOf('mock'));
  const aside = new Set([
    ...pathsOf('beside tests'),
    ...pathsOf('evaluation'),
    ...mocks.map(({ source }) => source.path),
  ]);
  let reached = pathsOf('written');
  while (reached.length > 0 && aside.size > 0) {
    reached = hooks.importedBy(reached, [...aside]);
    for (const path of reached) aside.delete(path);
    written.push(...(await withTools(reached)));
  }
  const built = written.some((file) => isCode(file.source.language) && hasTools(file))
    ? []
    : await withTools(pathsOf('built'));
  const isUnlisted = ({ source }: ToolFile): boolean => !listed.has(source.path);
  const recordings = written.filter(isRecording).filter(isUnlisted);
  const copies = copiesAmong(folder, written).filter((file) => isUnlisted(file) && !recordings.includes(file));
  leaveOut(copies, 'copy');
  leaveOut(recordings, 'recording');
  leaveOut(
    mocks.filter(({ source }) => aside.has(source.path)),
    'mock',
  );
  // These are read only to say which have tools.
  for (const reason of hooks.onLeftOut ? (['recording', 'test data'] as const) : [])
    leaveOut(await withTools(pathsOf(reason)), reason);
  if (hooks.onLeftOut) leaveOut(await withTools(pathsOf('evaluation').filter((path) => aside.has(path))), 'evaluation');
  return [...written.filter((file) => !copies.includes(file) && !recordings.includes(file)), ...built, ...closed];
}

/** The files and folders that the config gives for a toolset. Throws an `InputError` if one leaves the project. */
export function configuredPaths({ root, config, file }: Project, name: string): string[] {
  const patterns = config.toolsets?.[name]?.files ?? [];
  const check = (path: string): string => {
    if (isConfined(root, path)) return resolve(root, path);
    const message = `${code(path)} must be inside the project, and so must what a link there leads to. To reach a sibling package, move this file up to a folder that holds both.`;
    const place = problemAt(file?.root, ['toolsets', name, 'files'], message);
    throw file?.source.errorAt(place, message) ?? new InputError(message);
  };
  // Before the search too, which would walk wherever a pattern leads.
  patterns.forEach(check);
  const options = {
    cwd: root,
    ignore: ['**/node_modules/**'],
    onlyFiles: false,
    expandDirectories: false,
    followSymbolicLinks: false,
  };
  return library('tinyglobby')
    .globSync(patterns, options)
    .map(check)
    .filter(
      (path) => isFolder(path) || FILE_EXTENSIONS.some((extension) => path.toLowerCase().endsWith(`.${extension}`)),
    )
    .sort();
}

/** Whether a search would look at what a link leads to, if it followed links. */
export function mayLeadToTools(link: string): boolean {
  const name = basename(link);
  if (name.startsWith('.') || library('picomatch').isMatch(name, NEVER) || !existsSync(link)) return false;
  return isFolder(link) || library('picomatch').isMatch(name, SEARCHED, { nocase: true });
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
