import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { findProject, isIgnored, type Project } from '../config/project';
import { loadToolFiles, toolsetOf } from '../toolset/load';
import type { ToolFile, Toolset } from '../toolset/toolset';
import { tell } from './output';

export function projectOf(path: string): Project {
  return findProject(dirname(path), process.cwd());
}

/** The files of the config's toolset of this name, unless it is also a path. */
function filesOfNamed(source: string): string[] | undefined {
  if (existsSync(source)) return undefined;
  const { root, config } = findProject(process.cwd(), process.cwd());
  const toolset = new Map(Object.entries(config.toolsets ?? {})).get(source);
  return (
    toolset && globSync(toolset.files, { cwd: root, absolute: true, onlyFiles: false, expandDirectories: false }).sort()
  );
}

/** A source is a file, a folder or a toolset's name. `ignore` applies to the files that were not named one by one. */
export function filesOf(sources: readonly string[]): ToolFile[] {
  const { files, skipped } = loadToolFiles(sources.flatMap((source) => filesOfNamed(source) ?? source));
  for (const reason of skipped) tell(`Skipped: ${reason}`);
  const named = new Set(sources.map((source) => resolve(source)));
  return files.filter(({ source: { path } }) => named.has(path) || !isIgnored(projectOf(path), path));
}

export function toolsetFrom(sources: readonly string[]): { toolset: Toolset; project: Project } {
  const [only = '', ...others] = sources;
  const toolset = toolsetOf(filesOf(sources), others.length === 0 && filesOfNamed(only) ? only : undefined);
  return { toolset, project: projectOf(toolset.files[0]?.source.path ?? '') };
}
