import { basename, dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { InputError } from '../base/errors';
import { caseFilePath } from '../cases/file';
import { configuredToolset, type Project } from '../config/project';
import { toolsetOf } from '../toolset/load';
import type { ToolFile, Toolset } from '../toolset/toolset';
import { isOnDisk, uriOf, type Workspace } from './workspace';

const CASES_SUFFIX = '.cases.yaml';
const EXTENSIONS = ['json', 'jsonc', 'yaml', 'yml'];

/** A toolset, and where its cases are or would be. */
export interface Pair {
  toolset: Toolset;
  casePath: string;
}

/** A file that cannot be read, or a toolset without tools, only means that there is no pair. */
function ifUsable<T>(read: () => T): T[] {
  try {
    return [read()];
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

function readAll(workspace: Workspace, paths: readonly string[]): ToolFile[] {
  return paths.flatMap((path) => ifUsable(() => workspace.toolFile(uriOf(path))));
}

function pairOf(project: Project, files: readonly ToolFile[], name?: string): Pair[] {
  return ifUsable(() => {
    const toolset = toolsetOf(files, name);
    return { toolset, casePath: caseFilePath(toolset, project) };
  });
}

function configuredPair(workspace: Workspace, project: Project, name: string): Pair[] {
  const found = globSync(project.config.toolsets?.[name]?.files ?? [], {
    cwd: project.root,
    ignore: ['**/node_modules/**'],
    followSymbolicLinks: false,
  });
  const paths = found
    .filter((path) => EXTENSIONS.some((extension) => path.endsWith(`.${extension}`)))
    .map((path) => resolve(project.root, path));
  return pairOf(project, readAll(workspace, paths.sort()), name);
}

/** The toolsets that a file is benchmarked in, widest first: the one that the config names, and the file alone. */
export function pairsOfTools(workspace: Workspace, file: ToolFile): Pair[] {
  const { path } = file.source;
  if (!isOnDisk(path)) return [];
  const project = workspace.projectOf(path);
  const name = configuredToolset(project, path)?.name;
  const named = name === undefined ? [] : configuredPair(workspace, project, name);
  return [...named, ...pairOf(project, [file]).filter(({ casePath }) => casePath !== named[0]?.casePath)];
}

/** Undefined for a document that is no case file. A case file whose tools cannot be found has no `toolset`. */
export function pairOfCases(workspace: Workspace, path: string): Partial<Pair> | undefined {
  if (!isOnDisk(path)) return undefined;
  const project = workspace.projectOf(path);
  const names = Object.entries(project.config.toolsets ?? {})
    .filter(([name, { cases }]) => resolve(project.root, cases ?? name + CASES_SUFFIX) === path)
    .map(([name]) => name);
  if (names.length === 0 && !path.endsWith(CASES_SUFFIX)) return undefined;

  const stem = join(dirname(path), basename(path, CASES_SUFFIX));
  const beside = EXTENSIONS.map((extension) => `${stem}.${extension}`);
  const pair = [
    ...names.flatMap((name) => configuredPair(workspace, project, name)),
    ...readAll(workspace, beside).flatMap((file) => pairsOfTools(workspace, file)),
  ].find(({ casePath }) => casePath === path);
  if (pair) return pair;
  // Other programs keep files of this name too.
  const { text } = workspace.read(path);
  const isOurs = names.length > 0 || [/^cases:/m, /\b(?:user|messages):/, /\bexpect:/].every((key) => key.test(text));
  return isOurs ? { casePath: path } : undefined;
}
