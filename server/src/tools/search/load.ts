import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { isConfined } from '../../base/confine';
import { InputError } from '../../base/errors';
import { withFile } from '../../base/files';
import { parseSource } from '../../base/syntax/parse';
import { isSource, readFromDisk, type SourceFile } from '../../base/syntax/source';
import { addWorkspace } from '../readers/code/allowed-imports';
import { mayLeadToTools, toolFilesIn } from './discover';
import { ToolReader } from '../readers/read';
import type { ToolFile } from '../toolset';
import { unreadToolFile } from '../readers/unread';

interface LoadedFiles {
  /** Every file that was named, and those with tools in the folders that were named. */
  files: ToolFile[];
  /** The links that may lead to tools outside those folders. They are not followed. */
  links: string[];
}

/** `onFound` is told of every file that is read in a folder, with tools or not. */
export async function loadToolFiles(
  paths: readonly string[],
  onFound?: (source: SourceFile, folder: string) => void,
): Promise<LoadedFiles> {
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
    const read = async (each: string): Promise<ToolFile | undefined> => {
      const file = await loadFoundFile(each);
      if (file) onFound?.(file.source, path);
      return file;
    };
    for (const file of await toolFilesIn(path, read, onLink)) files.set(file.source.path, file);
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
    file.problems.length > 0 || isSource(file.source.language) ? file.problems : parseSource(file.source).problems;
  if (problem) throw file.source.errorAt(problem, problem.message);
  return file;
}
