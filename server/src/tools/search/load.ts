import { statSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { groupBy } from '../../base/collections';
import { isConfined } from '../../base/confine';
import { InputError } from '../../base/errors';
import { displayPath, isInside, withFile } from '../../base/files';
import { parseSource } from '../../base/syntax/parse';
import { isCode, readFromDisk } from '../../base/syntax/source';
import { addWorkspace } from '../readers/code/reach';
import { mayLeadToTools, toolFilesIn } from './discover';
import { ToolReader } from '../readers/read';
import type { Tool, ToolFile, Toolset } from '../toolset';
import { unreadToolFile } from '../readers/unread';

export interface LoadedFiles {
  /** Every file that was named, and those with tools in the folders that were named. */
  files: ToolFile[];
  /** The links that may lead to tools outside those folders. They are not followed. */
  links: string[];
}

export async function loadToolFiles(paths: readonly string[]): Promise<LoadedFiles> {
  const files = new Map<string, ToolFile>();
  const links: string[] = [];
  for (const path of paths.map((each) => resolve(each))) {
    if (!withFile('read', path, () => statSync(path)).isDirectory()) {
      files.set(path, await loadNamedFile(path));
      continue;
    }
    addWorkspace(path);
    const onLink = (link: string): void => {
      if (mayLeadToTools(link) && !isConfined(path, link)) links.push(link);
    };
    for (const file of await toolFilesIn(path, loadFoundFile, onLink)) files.set(file.source.path, file);
  }
  return { files: [...files.values()], links };
}

async function loadFoundFile(path: string): Promise<ToolFile | undefined> {
  try {
    return await new ToolReader().load(readFromDisk(path));
  } catch (error) {
    if (error instanceof InputError) return unreadToolFile(path, error);
    throw error;
  }
}

/** A named file that is too broken to show any tool must not pass for one that has none. */
async function loadNamedFile(path: string): Promise<ToolFile> {
  const file = await new ToolReader().load(readFromDisk(path));
  if (file.tools.length > 0) return file;
  const [problem] =
    file.problems.length > 0 || isCode(file.source.language) ? file.problems : parseSource(file.source).problems;
  if (problem) throw file.source.errorAt(problem, problem.message);
  return file;
}

export function toolsetOf(files: readonly ToolFile[], name?: string): Toolset {
  const withTools = files.filter((file) => file.tools.length > 0);
  const [first] = withTools;
  const unnamed = files.flatMap((file) => file.unnamed ?? []);
  if (!first && unnamed[0])
    throw unnamed[0].source.errorAt(
      unnamed[0],
      'Every tool here has a name that is known only when the code runs. Take the tools from the running server.',
    );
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
    unnamed,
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
