import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { isConfined } from '../../base/confine';
import { InputError } from '../../base/errors';
import { withFile } from '../../base/files';
import { parseSource } from '../../base/syntax/parse';
import { isSource, readFromDisk, type SourceFile } from '../../base/syntax/source';
import { addWorkspace } from '../readers/code/allowed-imports';
import { mayLeadToTools, toolFilesIn } from './discover';
import type { LeftOut } from './own-files';
import { Importers, type WiringAround } from '../together/importers';
import { ToolReader } from '../readers/read';
import type { ToolFile } from '../toolset';
import { unreadToolFile } from '../readers/unread';

interface LoadedFiles {
  /** Every file that was named, and those with tools in the folders that were named. */
  files: ToolFile[];
  /** The links that may lead to tools outside those folders. They are not followed. */
  links: string[];
  /** The files with tools in those folders that are not the project's own. */
  leftOut: LeftOut[];
  wiringAround: WiringAround;
}

/** `onFound` is told of every file that is read in a folder, with tools or not. */
export async function loadToolFiles(
  paths: readonly string[],
  onFound?: (source: SourceFile, folder: string) => void,
): Promise<LoadedFiles> {
  const files = new Map<string, ToolFile>();
  const links: string[] = [];
  const leftOut = new Map<string, LeftOut>();
  const importers = new Importers(readFromDisk);
  const searched = new Set<string>();
  const noted = (file: ToolFile | undefined): ToolFile | undefined => {
    if (file) importers.note(file.source);
    if (file) searched.add(file.source.path);
    return file;
  };
  for (const path of paths.map((each) => resolve(each))) {
    if (!withFile('read', path, () => statSync(path)).isDirectory()) {
      files.set(path, await loadNamedFile(path));
      noted(files.get(path));
      continue;
    }
    addWorkspace(path);
    const onLink = (link: string): void => {
      if (mayLeadToTools(link) && !isConfined(path, link)) links.push(link);
    };
    const onLeftOut = (file: LeftOut): void => void leftOut.set(file.path, file);
    const read = async (each: string): Promise<ToolFile | undefined> => {
      const file = await loadFoundFile(each);
      if (file) onFound?.(file.source, path);
      return noted(file);
    };
    for (const file of await toolFilesIn(path, read, { importedBy: importers.importedBy, onLink, onLeftOut }))
      files.set(file.source.path, file);
  }
  for (const path of files.keys()) leftOut.delete(path);
  const own = [...searched].filter((path) => !leftOut.has(path));
  return { files: [...files.values()], links, leftOut: [...leftOut.values()], wiringAround: importers.among(own) };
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
    file.problems.length > 0 || isSource(file.source.language) ? file.problems : parseSource(file.source).problems;
  if (problem) throw file.source.errorAt(problem, problem.message);
  return file;
}
