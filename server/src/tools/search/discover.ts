import { existsSync, readdirSync, statSync, type Dirent } from 'node:fs';
import { basename, resolve } from 'node:path';
import { library } from '../../base/libraries';
import { flatMapAsync, groupBy } from '../../base/collections';
import { isConfined } from '../../base/confine';
import { InputError } from '../../base/errors';
import { withFile } from '../../base/files';
import { code } from '../../base/text';
import type { Project } from '../../config/project';
import { FILE_EXTENSIONS, isCode, languageOf } from '../../base/syntax/source';
import { problemAt } from '../../base/syntax/typed';
import { isToolFile, type ToolFile } from '../toolset';
import { unreadFile } from '../readers/unread';

const SEARCHED = `**/*.{${FILE_EXTENSIONS.join()}}`;
const NEVER = [
  '**/{node_modules,site-packages,venv,__pycache__}/**',
  '**/*.{cases,scenarios}.yaml',
  '**/*.d.{ts,mts,cts}',
  '**/*.min.js',
];
// Among a server's tools, `test` and `build` are subjects like any other.
const TEST = /(?:^|\/)(?<!\btools?\/.*)(?:tests?\/|test_[^/]*$)|\b__(?:tests|mocks)__\/|[._](?:test|spec)\.\w+$/;
const BUILT = /(?:^|\/)(?<!\b(?:src|tools?)\/.*)(?:dist|build|out)\//;

/**
 * The files with tools in a folder, as `read` gives them. The code of tests is left out, and so is built code unless
 * no other code has tools, as in a package from a registry.
 */
export async function toolFilesIn(
  folder: string,
  read: (path: string) => Promise<ToolFile | undefined>,
  onLink?: (path: string) => void,
): Promise<ToolFile[]> {
  const closed: ToolFile[] = [];
  // The search itself passes over links, and folders that it may not list, without a word.
  const list = (path: string): Dirent[] => {
    try {
      const entries = withFile('read', path, () => readdirSync(path, { withFileTypes: true }));
      for (const entry of entries) if (entry.isSymbolicLink()) onLink?.(resolve(path, entry.name));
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
  const kinds = groupBy(found, (path) => {
    if (!isCode(languageOf(path))) return 'written';
    return TEST.test(path) ? 'test' : BUILT.test(path) ? 'built' : 'written';
  });
  const withTools = async (paths: string[] = []): Promise<ToolFile[]> =>
    (await flatMapAsync(paths, async (path) => (await read(resolve(folder, path))) ?? [])).filter(isToolFile);
  const written = await withTools(kinds.get('written'));
  const built = written.some((file) => isCode(file.source.language)) ? [] : await withTools(kinds.get('built'));
  return [...written, ...built, ...closed];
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
