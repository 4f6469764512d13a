import { existsSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { holdsCredentials, isConfined } from '../../base/confine';
import { InputError } from '../../base/errors';
import { displayPath, isInside, isOnDisk } from '../../base/files';
import { COMPANIONS, type CompanionKind } from '../../config/companions';
import { CONFIG_FILE, configuredToolset, type Project } from '../../config/project';
import { packageOf, commonFolder } from '../../tools/search/group';
import type { Toolset } from '../../tools/toolset';
import { familyOf, isOfNamesake } from './namesakes';

/** Where a toolset's files of tests may be, each without its suffix. */
interface Stems {
  usual: string;
  /** For when a toolset of the same name has the usual one. */
  apart: string;
  /** The project's root also serves a package below it. */
  atRoot?: string;
}

function stemsOf({ name, files }: Toolset, project: Project): Stems {
  const paths = files.map(({ source }) => source.path).filter(isOnDisk);
  const [first] = paths;
  const atRoot = join(project.root, name);
  if (first === undefined) return { usual: atRoot, apart: `${atRoot}.mcp` };
  if (paths.length === 1) return { usual: join(dirname(first), basename(first, extname(first))), apart: first };
  const folder = commonFolder(paths);
  if (configuredToolset(project, first)?.name === name || !isInside(project.root, folder))
    return { usual: atRoot, apart: `${atRoot}.${familyOf(first)}` };
  const inside = join(folder, name);
  return { usual: join(packageOf(inside, project), name), apart: `${inside}.${familyOf(first)}`, atRoot };
}

/** Where a toolset's case file or scenario file is, whether or not it exists. */
export function companionPath(kind: CompanionKind, toolset: Toolset, project: Project): string {
  const [first, ...others] = toolset.files.map(({ source }) => source.path).filter(isOnDisk);
  const settings = first === undefined ? project.config.toolsets?.[toolset.name] : configuredToolset(project, first);
  const configured = settings?.[kind];
  const what = `The ${kind === 'cases' ? 'case' : 'scenario'} file`;
  if (configured !== undefined) {
    const path = resolve(project.root, configured);
    return guarded([project.root], path, `${what} ${configured} in ${CONFIG_FILE}`);
  }
  // The user may name a tool file anywhere, and its folder is then as good as the project.
  const roots = first !== undefined && others.length === 0 ? [project.root, dirname(first)] : [project.root];
  const fileAt = (stem: string): string => stem + COMPANIONS[kind].suffix;
  const checked = (stem: string): string => guarded(roots, fileAt(stem), `${what} ${displayPath(fileAt(stem))}`);
  const exists = (stem: string): boolean => existsSync(fileAt(stem));
  const isOwn = (stem: string): boolean => !isOfNamesake(checked(stem), basename(stem), toolset);

  const { usual, apart, atRoot } = stemsOf(toolset, project);
  if (exists(apart)) return checked(apart);
  if (exists(usual)) return checked(isOwn(usual) ? usual : apart);
  return checked(atRoot !== undefined && exists(atRoot) && isOwn(atRoot) ? atRoot : usual);
}

/** What these files hold is sent to the model and kept in the run. */
export function guarded(roots: readonly string[], path: string, what: string): string {
  const root = roots.find((each) => isConfined(each, path));
  if (root === undefined)
    throw new InputError(`${what} must be a file inside the project, and so must what a link there leads to.`);
  if (holdsCredentials(root, path))
    throw new InputError(`${what} would be sent to the model, so it cannot be a file in which keys are usually kept.`);
  return path;
}
