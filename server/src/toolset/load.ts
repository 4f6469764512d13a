import { statSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { InputError } from '../base/errors';
import { displayPath, isInside, withFile } from '../base/files';
import { parseSource } from '../syntax/parse';
import { readFromDisk } from '../syntax/source';
import { ToolReader } from './read';
import type { ToolFile, Toolset } from './toolset';

const SEARCHED = '**/*.{json,jsonc,yaml,yml}';
const SKIPPED = ['**/node_modules/**', '**/*.cases.yaml', '**/*.scenarios.yaml'];

export interface LoadedFiles {
  /** Every file that was named, and those with tools in the folders that were named. */
  files: ToolFile[];
  /** Why files in those folders could not be read. */
  skipped: string[];
}

export function loadToolFiles(paths: readonly string[]): LoadedFiles {
  const files = new Map<string, ToolFile>();
  const skipped: string[] = [];
  for (const path of paths.map((each) => resolve(each))) {
    if (!withFile('read', path, () => statSync(path)).isDirectory()) {
      files.set(path, loadNamedFile(path));
      continue;
    }
    for (const found of globSync(SEARCHED, { cwd: path, ignore: SKIPPED, followSymbolicLinks: false }).sort()) {
      try {
        const file = new ToolReader().read(readFromDisk(resolve(path, found)));
        const [problem] = file.problems;
        if (file.tools.length > 0) files.set(file.source.path, file);
        else if (problem) throw file.source.errorAt(problem, problem.message);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        skipped.push(error.message);
      }
    }
  }
  return { files: [...files.values()], skipped };
}

/** A named file that is too broken to show any tool must not pass for one that has none. */
function loadNamedFile(path: string): ToolFile {
  const file = new ToolReader().read(readFromDisk(path));
  if (file.tools.length > 0) return file;
  const [problem] = file.problems.length > 0 ? file.problems : parseSource(file.source).problems;
  if (problem) throw file.source.errorAt(problem, problem.message);
  return file;
}

export function toolsetOf(files: readonly ToolFile[], name?: string): Toolset {
  const withTools = files.filter((file) => file.tools.length > 0);
  const [first] = withTools;
  if (!first) {
    const where = files.length === 1 && files[0] ? displayPath(files[0].source.path) : 'the given source';
    throw new InputError(`No tool definitions were found in ${where}.`);
  }
  const paths = withTools.map((file) => file.source.path);
  return {
    name: name ?? nameOf(first.source.path, paths),
    files: withTools,
    tools: withTools.flatMap((file) => file.tools),
  };
}

/** One file gives its stem; several give the folder that holds them all, in whatever order they come. */
function nameOf(first: string, paths: readonly string[]): string {
  if (paths.length === 1) return basename(first, extname(first));
  let folder = dirname(first);
  while (dirname(folder) !== folder && !paths.every((path) => isInside(folder, path))) folder = dirname(folder);
  return basename(folder) || 'tools';
}
