import { existsSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { library } from '../base/libraries';
import { portablePath } from '../base/files';
import { readFromDisk, type SourceReader } from '../base/syntax/source';
import { parseTyped, valueOrThrow, type TypedFile } from '../base/syntax/typed';
import { configSchema, type Config, type ToolsetConfig } from './config';

export const CONFIG_FILE = 'toolgauge.json';

export interface Project {
  /** Where runs are kept, and what stored paths are relative to. */
  root: string;
  config: Config;
  /** The toolgauge.json, if there is one. */
  file?: TypedFile<Config>;
}

const NO_CONFIG: Config = {};
/** A config keeps its identity while its text is unchanged, so that findings can be cached by it. */
const parsed = new Map<string, TypedFile<Config>>();

/**
 * The project of the nearest toolgauge.json at or above `folder`; without one, `workspace` with no settings. A config
 * with problems gives no settings either.
 */
export function nearestProject(folder: string, workspace: string, read: SourceReader = readFromDisk): Project {
  for (let root = folder; ; root = dirname(root)) {
    const path = join(root, CONFIG_FILE);
    if (existsSync(path)) {
      const source = read(path);
      const known = parsed.get(path);
      const file = known?.source.text === source.text ? known : parseTyped(source, configSchema);
      parsed.set(path, file);
      return { root, config: file.value ?? NO_CONFIG, file };
    }
    if (dirname(root) === root) return { root: workspace, config: NO_CONFIG };
  }
}

/** The same, but a config with problems is an error. */
export function findProject(folder: string, workspace: string, read: SourceReader = readFromDisk): Project {
  const project = nearestProject(folder, workspace, read);
  if (project.file) valueOrThrow(project.file);
  return project;
}

/** A pattern that names a folder takes in all below it. */
function matchesAny(patterns: readonly string[], root: string, path: string): boolean {
  const globs = patterns
    .map((pattern) => posix.normalize(pattern).replace(/\/$/, ''))
    .flatMap((glob) => [glob, `${glob}/**`]);
  return globs.length > 0 && library('picomatch').isMatch(portablePath(root, path), globs, { dot: true });
}

export function isIgnored({ root, config }: Project, path: string): boolean {
  return matchesAny(config.ignore?.filter((entry) => typeof entry === 'string') ?? [], root, path);
}

/** The toolset of the config that a file belongs to. */
export function configuredToolset(
  { root, config }: Project,
  path: string,
): (ToolsetConfig & { name: string }) | undefined {
  const [name, toolset] =
    Object.entries(config.toolsets ?? {}).find(([, { files = [] }]) => matchesAny(files, root, path)) ?? [];
  return name === undefined || !toolset ? undefined : { name, ...toolset };
}

/** Whether a file is of the toolset that an entry of `ignore` gives, by its name or by a path. */
export function isOfToolset(project: Project, toolset: string, path: string): boolean {
  return Object.hasOwn(project.config.toolsets ?? {}, toolset)
    ? configuredToolset(project, path)?.name === toolset
    : matchesAny([toolset], project.root, path);
}
