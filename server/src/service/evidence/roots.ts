import { dirname, join } from 'node:path';
import { flatMapAsync } from '../../base/collections';
import { isInside } from '../../base/files';
import { CONFIG_FILE } from '../../config/project';
import { groupsIn } from '../pairing';
import type { Workspace } from '../workspace';

/** The folders of the workspace that hold `path`, the nearest first. */
export function foldersAbove(workspace: Workspace, path: string): string[] {
  const folder = dirname(path);
  const isOurs = folder !== path && workspace.folders.some((each) => isInside(each, folder));
  return isOurs ? [folder, ...foldersAbove(workspace, folder)] : [];
}

/**
 * Where runs may be kept: the root of every project, and each folder above a tool file, since the command line takes
 * the folder that it is started in for the root.
 */
export async function rootsOf(workspace: Workspace): Promise<string[]> {
  // Looking for tools meets the nested projects.
  const files = (await flatMapAsync(workspace.folders, (folder) => groupsIn(workspace, folder))).flatMap(
    ({ files }) => files,
  );
  const outermost = workspace.folders.map((folder) => workspace.projectOf(join(folder, CONFIG_FILE)));
  const projects = [...outermost, ...workspace.projects()].map(({ root }) => root);
  return [...new Set([...projects, ...files.flatMap(({ source }) => foldersAbove(workspace, source.path))])];
}
