import { statSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { groupBy } from '../base/collections';
import { InputError } from '../base/errors';
import { displayPath, isInside, withFile } from '../base/files';
import { parseSource } from '../syntax/parse';
import { isCode, readFromDisk } from '../syntax/source';
import { addWorkspace } from './code/reach';
import { toolFilesIn } from './discover';
import { ToolReader } from './read';
import type { Tool, ToolFile, Toolset } from './toolset';

export interface LoadedFiles {
  /** Every file that was named, and those with tools in the folders that were named. */
  files: ToolFile[];
  /** Why files in those folders could not be read. */
  skipped: string[];
}

/** Where code may be among them, call it within `withParsers`. */
export function loadToolFiles(paths: readonly string[]): LoadedFiles {
  const files = new Map<string, ToolFile>();
  const skipped: string[] = [];
  const readOrSkip = (path: string): ToolFile | undefined => {
    try {
      const file = new ToolReader().read(readFromDisk(path));
      const [problem] = file.problems;
      if (problem && file.tools.length === 0) throw file.source.errorAt(problem, problem.message);
      return file;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      skipped.push(error.message);
      return undefined;
    }
  };
  for (const path of paths.map((each) => resolve(each))) {
    if (!withFile('read', path, () => statSync(path)).isDirectory()) {
      files.set(path, loadNamedFile(path));
      continue;
    }
    addWorkspace(path);
    for (const file of toolFilesIn(path, readOrSkip)) files.set(file.source.path, file);
  }
  return { files: [...files.values()], skipped };
}

/** A named file that is too broken to show any tool must not pass for one that has none. */
function loadNamedFile(path: string): ToolFile {
  const file = new ToolReader().read(readFromDisk(path));
  if (file.tools.length > 0) return file;
  const [problem] =
    file.problems.length > 0 || isCode(file.source.language) ? file.problems : parseSource(file.source).problems;
  if (problem) throw file.source.errorAt(problem, problem.message);
  return file;
}

export function toolsetOf(files: readonly ToolFile[], name?: string): Toolset {
  const withTools = files.filter((file) => file.tools.length > 0);
  const [first] = withTools;
  if (!first) {
    const where = files.length === 1 && files[0] ? displayPath(files[0].source.path) : 'the given source';
    const hint = files.some(({ source }) => isCode(source.language))
      ? ' If another file names or registers them, give the folder.'
      : '';
    throw new InputError(`No tool definitions were found in ${where}.${hint}`);
  }
  const paths = withTools.map((file) => file.source.path);
  return {
    name: name ?? nameOf(first.source.path, paths),
    files: withTools,
    tools: toolsIn(withTools),
    unnamed: files.reduce((sum, file) => sum + (file.unnamed ?? 0), 0),
  };
}

/** Code may define a tool in one file and register it in others. It is then one tool, and belongs where its name is. */
export function toolsIn(files: readonly ToolFile[]): Tool[] {
  const tools = files.flatMap((file) => file.tools);
  const sightings = groupBy(tools, (tool) => {
    const name = tool.code?.origins.get('/name')?.value;
    return name ? JSON.stringify([name.source.path, name.offset, tool.spec.name]) : tool;
  });
  const isAtHome = ({ code, list }: Tool): boolean =>
    code?.origins.get('/name')?.value.source.path === list.source.path;
  return [...sightings.values()].flatMap((same) => same.find(isAtHome) ?? same[0] ?? []);
}

/** One file gives its stem; several give the folder that holds them all, in whatever order they come. */
function nameOf(first: string, paths: readonly string[]): string {
  if (paths.length === 1) return basename(first, extname(first));
  return basename(commonFolder(paths)) || 'tools';
}

export function commonFolder(paths: readonly string[]): string {
  let folder = dirname(paths[0] ?? '');
  while (dirname(folder) !== folder && !paths.every((path) => isInside(folder, path))) folder = dirname(folder);
  return folder;
}
