import { basename, dirname, extname, join } from 'node:path';
import { InputError } from '../base/errors';
import { isInside, isOnDisk } from '../base/files';
import { caseFilePath } from '../eval/cases/file';
import { COMPANION_KINDS, COMPANIONS, companionKindOf, looksLike, type CompanionKind } from '../config/companions';
import { configuredToolset, isIgnored, type Project } from '../config/project';
import { scenarioFilePath } from '../eval/scenarios/file';
import { FILE_EXTENSIONS, isCode } from '../base/syntax/source';
import { mayHoldTools } from '../tools/readers/candidate';
import { configuredPaths, groupFiles, isFolder, packageOf, type FileGroup } from '../tools/search/discover';
import { toolsetOf } from '../tools/search/load';
import type { Tool, ToolFile, Toolset } from '../tools/toolset';
import { toolsetsNaming, type Workspace } from './workspace';

export const COMPANION_PATHS = { cases: caseFilePath, scenarios: scenarioFilePath };

/** A toolset, and where its cases or its scenarios are or would be. */
export interface PairedToolset {
  toolset: Toolset;
  path: string;
}

/** A toolset without tools, or with such a file outside the project, only means that there is no pair. */
function pairOf(project: Project, { files, name }: FileGroup, kind: CompanionKind): PairedToolset[] {
  try {
    const toolset = toolsetOf(files, name);
    return [{ toolset, path: COMPANION_PATHS[kind](toolset, project) }];
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** A toolset that leads out of the project has no files here. The CLI says why. */
function pathsOf(project: Project, name: string): string[] {
  try {
    return configuredPaths(project, name);
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

function configuredGroup(workspace: Workspace, project: Project, name: string): FileGroup {
  const files = pathsOf(project, name).flatMap((path) =>
    isFolder(path) ? workspace.toolFilesIn(path) : (workspace.files.find(path) ?? []),
  );
  return { name, files: [...new Set(files)] };
}

/** The toolsets of a folder. */
export function groupsIn(workspace: Workspace, folder: string): FileGroup[] {
  const projectOf = (path: string): Project => workspace.projectOf(path);
  return groupFiles(
    workspace.toolFilesIn(folder).filter(({ source: { path } }) => !isIgnored(projectOf(path), path)),
    projectOf,
  );
}

/** The files with tools whose code imports this one. A file that may define tools has its package searched for them. */
export function importersOf(workspace: Workspace, { source, tools }: ToolFile): ToolFile[] {
  const { path, text, language } = source;
  if (!isCode(language) || !isOnDisk(path)) return [];
  const home = tools.length === 0 && mayHoldTools(text, language) ? searchableHome(workspace, path) : undefined;
  if (home !== undefined) workspace.toolFilesIn(home);
  return workspace.files.importersOf(path).flatMap((each) => workspace.files.find(each) ?? []);
}

/** A loose file may lie in a folder of any size, so only the workspace is searched. */
function searchableHome(workspace: Workspace, path: string): string | undefined {
  const home = packageOf(path, workspace.projectOf(path));
  return workspace.folders.some((folder) => isInside(folder, home)) ? home : undefined;
}

/** The tools that are defined in a file, though another file names or registers them. */
export function toolsDefinedIn(workspace: Workspace, file: ToolFile): Tool[] {
  const tools = importersOf(workspace, file).flatMap((importer) => importer.tools);
  return tools.filter(
    ({ code, spec }) =>
      code?.origins.get('')?.value.source.path === file.source.path &&
      !file.tools.some((own) => own.spec.name === spec.name),
  );
}

/** The files whose tools are offered together with those of this one. */
export function groupAround(workspace: Workspace, file: ToolFile): FileGroup {
  const { path, language } = file.source;
  const alone = { files: [file] };
  if (!isOnDisk(path) || file.tools.length === 0) return alone;
  const project = workspace.projectOf(path);
  const name = configuredToolset(project, path)?.name;
  const home = isCode(language) ? searchableHome(workspace, path) : undefined;
  const groups =
    name !== undefined
      ? [configuredGroup(workspace, project, name)]
      : home === undefined
        ? []
        : groupsIn(workspace, home);
  return groups.find(({ files }) => files.includes(file)) ?? alone;
}

/** The toolsets that a file is benchmarked in, widest first: with its group, and alone. */
export function pairsOfTools(workspace: Workspace, file: ToolFile, kind: CompanionKind): PairedToolset[] {
  if (!isOnDisk(file.source.path)) return [];
  const project = workspace.projectOf(file.source.path);
  const together = pairOf(project, groupAround(workspace, file), kind);
  return [...together, ...pairOf(project, { files: [file] }, kind).filter(({ path }) => path !== together[0]?.path)];
}

/** Undefined for a document that is no case file and no scenario file. One whose tools cannot be found has no `toolset`. */
export function companionAt(
  workspace: Workspace,
  path: string,
): { kind: CompanionKind; toolset?: Toolset } | undefined {
  if (!isOnDisk(path)) return undefined;
  const project = workspace.projectOf(path);
  const kind = COMPANION_KINDS.find((each) => toolsetsNaming(project, path, each).length > 0) ?? companionKindOf(path);
  if (!kind) return undefined;

  const names = toolsetsNaming(project, path, kind);
  const stem = join(dirname(path), basename(path, COMPANIONS[kind].suffix));
  const sources = [stem, ...FILE_EXTENSIONS.map((extension) => `${stem}.${extension}`)];
  const beside = sources.flatMap((each) =>
    FILE_EXTENSIONS.includes(extname(each).slice(1)) ? (workspace.files.find(each) ?? []) : [],
  );
  const isIt = (pair: PairedToolset): boolean => pair.path === path;
  const inPackage = (): FileGroup[] => {
    const home = searchableHome(workspace, path);
    return home === undefined ? [] : groupsIn(workspace, home);
  };
  const pair =
    [
      ...names.flatMap((name) => pairOf(project, configuredGroup(workspace, project, name), kind)),
      ...beside.flatMap((file) => pairsOfTools(workspace, file, kind)),
    ].find(isIt) ??
    inPackage()
      .flatMap((group) => pairOf(project, group, kind))
      .find(isIt);
  if (pair) return { kind, toolset: pair.toolset };
  return names.length > 0 || looksLike(kind, workspace.read(path).text) ? { kind } : undefined;
}
