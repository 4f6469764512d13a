import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isConfined } from '../../base/confine';
import { InputError } from '../../base/errors';
import { isInside, isOnDisk } from '../../base/files';
import { code, listOf } from '../../base/text';
import { openSubject, type Subject } from '../../eval/jobs/subject';
import type { RunHeader } from '../../eval/results/record';
import { stateFolder } from '../../eval/runner/state-folder';
import { projectHere, projectOf } from '../project';
import { toolsetFrom, type Live, type SourceOptions } from '../source';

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
  if (isConfined(root, named)) return resolve(root, named);
  throw new InputError(
    `This run names ${code(named)}, which is outside the project. Run the toolset again from its own folder, naming it by a relative path.`,
  );
}

/** The toolset and the cases that a run was of, as they are now. */
export async function subjectOfRun(
  file: string,
  header: RunHeader,
  options: SourceOptions,
): Promise<{ subject: Subject; live?: Live }> {
  const { toolset, caseFile } = header;
  const files = toolset.files.filter(isOnDisk);
  if (files.length === 0 && options.mcp === undefined)
    throw new InputError('The tools of this run came from a server. Give its command or URL with --mcp.');
  const here = projectHere().root;
  const found = rootsFor(resolve(file), here).find((folder) =>
    (files.length > 0 ? files : [caseFile]).every(
      (path) => !isConfined(folder, path) || existsSync(resolve(folder, path)),
    ),
  );
  if (found === undefined && files.length > 0)
    throw new InputError(`This run is of ${listOf(files)}, which is not here. Give the command in that project.`);
  const root = found ?? here;
  const casePath = inProject(root, caseFile);
  const {
    toolset: current,
    project,
    live,
  } = await toolsetFrom(
    files.map((path) => inProject(root, path)),
    options,
  );
  const named = { ...current, name: toolset.name };
  return { subject: openSubject(named, project, existsSync(casePath) ? casePath : undefined), live };
}
