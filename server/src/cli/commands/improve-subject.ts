import { existsSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from '../../base/errors';
import { isInside, isOnDisk } from '../../base/files';
import { code, listOf } from '../../base/text';
import { openSubject, type Subject } from '../../benchmark/subject';
import { caseFilePath } from '../../cases/file';
import type { RunHeader } from '../../run/record';
import { stateFolder } from '../../run/state-folder';
import { projectHere, projectOf } from '../project';
import { toolsetFrom, type SourceOptions } from '../source';

const foldersAbove = (path: string): string[] =>
  dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];

/** Where a run's paths may start: the project that the file lies in, or the current one. */
function rootsFor(file: string, here: string): string[] {
  const own = projectOf(file).root;
  const isRoot = (folder: string): boolean =>
    folder === own || isInside(here, folder) || isInside(stateFolder(folder, 'runs'), file);
  return [...foldersAbove(file).filter(isRoot), here];
}

/** A run file may be anyone's, so no path of it may lead out of the project, even through a link. */
function inProject(root: string, named: string): string {
  const path = resolve(root, named);
  if (isInside(root, path) && (!existsSync(path) || isInside(realpathSync(root), realpathSync(path)))) return path;
  throw new InputError(`This run names ${code(named)}, which is outside the project. Run the toolset again here.`);
}

/** The toolset and the cases that a run was of, as they are now. */
export async function subjectOfRun(file: string, header: RunHeader, options: SourceOptions): Promise<Subject> {
  const { toolset, caseFile } = header;
  const files = toolset.files.filter(isOnDisk);
  if (files.length === 0 && options.mcp === undefined)
    throw new InputError('The tools of this run came from a server. Give its command or URL with --mcp.');
  const here = projectHere().root;
  const found = rootsFor(resolve(file), here).find((folder) =>
    (files.length > 0 ? files : [caseFile]).every((path) => existsSync(resolve(folder, path))),
  );
  if (found === undefined && files.length > 0)
    throw new InputError(`This run is of ${listOf(files)}, which is not here. Give the command in that project.`);
  const root = found ?? here;
  const casePath = inProject(root, caseFile);
  const { toolset: current, project } = await toolsetFrom(
    files.map((path) => inProject(root, path)),
    options,
  );
  const named = { ...current, name: toolset.name };
  if (existsSync(casePath)) return openSubject(named, project, casePath);
  // The usual case file goes by the toolset's name, which is the run file's word too.
  inProject(project.root, caseFilePath(named, project));
  return openSubject(named, project);
}
