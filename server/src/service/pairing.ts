import { basename, dirname, extname, join } from 'node:path';
import { flatMapAsync } from '../base/collections';
import { unlessInputError } from '../base/errors';
import { isInside, isOnDisk } from '../base/files';
import { companionPath } from '../eval/cases/place';
import { COMPANION_KINDS, COMPANIONS, companionKindOf, looksLike, type CompanionKind } from '../config/companions';
import { configuredToolset, isIgnored, type Project } from '../config/project';
import { FILE_EXTENSIONS, isCode } from '../base/syntax/source';
import { mayHoldTools } from '../tools/readers/candidate';
import { configuredPaths, isFolder } from '../tools/search/discover';
import { groupFiles, packageOf, type FileGroup, toolsetOf } from '../tools/search/group';
import type { Tool, ToolFile, Toolset } from '../tools/toolset';
import { toolsetsNaming, type Workspace } from './workspace';

/** A toolset, and where its cases or its scenarios are or would be. */
interface PairedToolset {
  toolset: Toolset;
  path: string;
}

/** A toolset without tools, or with such a file outside the project, only means that there is no pair. */
function pairOf(project: Project, { files, name }: FileGroup, kind: CompanionKind): PairedToolset[] {
  const toolset = unlessInputError(() => toolsetOf(files, name));
  const path = toolset && unlessInputError(() => companionPath(kind, toolset, project));
  return toolset && path ? [{ toolset, path }] : [];
}

export async function configuredGroup(workspace: Workspace, project: Project, name: string): Promise<FileGroup> {
  // A toolset that leads out of the project has no files here. The CLI says why.
  const paths = unlessInputError(() => configuredPaths(project, name)) ?? [];
  const files = await flatMapAsync(paths, (path) =>
    isFolder(path) ? workspace.toolFilesIn(path) : workspace.files.findAll([path]),
  );
  return { name, files: [...new Set(files)] };
}

/** The toolsets of a folder. */
export async function groupsIn(workspace: Workspace, folder: string): Promise<FileGroup[]> {
  const projectOf = (path: string): Project => workspace.projectOf(path);
  return groupFiles(
    (await workspace.toolFilesIn(folder)).filter(({ source: { path } }) => !isIgnored(projectOf(path), path)),
    projectOf,
    workspace.files.wiringIn(folder),
  );
}

/** The files with tools whose code imports this one. A file that may define tools has its package searched for them. */
export async function importersOf(workspace: Workspace, { source, tools }: ToolFile): Promise<ToolFile[]> {
  const { path, text, language } = source;
  if (!isCode(language) || !isOnDisk(path)) return [];
  const home = tools.length === 0 && mayHoldTools(text, language) ? searchableHome(workspace, path) : undefined;
  if (home !== undefined) await workspace.toolFilesIn(home);
  return workspace.files.findAll(workspace.files.importersOf(path));
}

/** A loose file may lie in a folder of any size, so only the workspace is searched. */
export function searchableHome(workspace: Workspace, path: string): string | undefined {
  const home = packageOf(path, workspace.projectOf(path));
  return workspace.folders.some((folder) => isInside(folder, home)) ? home : undefined;
}

/** The tools that are defined in a file, though another file names or registers them. */
export async function toolsDefinedIn(workspace: Workspace, file: ToolFile): Promise<Tool[]> {
  const tools = (await importersOf(workspace, file)).flatMap((importer) => importer.tools);
  return tools.filter(
    ({ code, spec }) =>
      code?.origins.get('')?.value.source.path === file.source.path &&
      !file.tools.some((own) => own.spec.name === spec.name),
  );
}

/** The files whose tools are offered together with those of this one. */
export async function groupAround(workspace: Workspace, file: ToolFile): Promise<FileGroup> {
  const { path, language } = file.source;
  const alone = { files: [file] };
  if (!isOnDisk(path) || (file.tools.length === 0 && !file.unnamed?.length && !file.instructions)) return alone;
  const project = workspace.projectOf(path);
  const name = configuredToolset(project, path)?.name;
  const home = isCode(language) ? searchableHome(workspace, path) : undefined;
  const groups =
    name !== undefined
      ? [await configuredGroup(workspace, project, name)]
      : home === undefined
        ? []
        : await groupsIn(workspace, home);
  return groups.find(({ files }) => files.includes(file)) ?? alone;
}

/** The toolsets that a file is benchmarked in, widest first: with its group, and alone. */
export async function pairsOfTools(
  workspace: Workspace,
  file: ToolFile,
  kind: CompanionKind,
): Promise<PairedToolset[]> {
  if (!isOnDisk(file.source.path)) return [];
  const project = workspace.projectOf(file.source.path);
  const together = pairOf(project, await groupAround(workspace, file), kind);
  return [...together, ...pairOf(project, { files: [file] }, kind).filter(({ path }) => path !== together[0]?.path)];
}

/** Undefined for a document that is no case file and no scenario file. One whose tools cannot be found has no `toolset`. */
export async function companionAt(
  workspace: Workspace,
  path: string,
): Promise<{ kind: CompanionKind; toolset?: Toolset } | undefined> {
  if (!isOnDisk(path)) return undefined;
  const project = workspace.projectOf(path);
  const kind = COMPANION_KINDS.find((each) => toolsetsNaming(project, path, each).length > 0) ?? companionKindOf(path);
  if (!kind) return undefined;

  const names = toolsetsNaming(project, path, kind);
  const stem = join(dirname(path), basename(path, COMPANIONS[kind].suffix));
  const sources = [stem, ...FILE_EXTENSIONS.map((extension) => `${stem}.${extension}`)];
  const beside = await workspace.files.findAll(
    sources.filter((each) => FILE_EXTENSIONS.includes(extname(each).slice(1))),
  );
  const isIt = (pair: PairedToolset): boolean => pair.path === path;
  const inPackage = async (): Promise<FileGroup[]> => {
    const home = searchableHome(workspace, path);
    return home === undefined ? [] : groupsIn(workspace, home);
  };
  const pair =
    [
      ...(await flatMapAsync(names, async (name) =>
        pairOf(project, await configuredGroup(workspace, project, name), kind),
      )),
      ...(await flatMapAsync(beside, (file) => pairsOfTools(workspace, file, kind))),
    ].find(isIt) ?? (await inPackage()).flatMap((group) => pairOf(project, group, kind)).find(isIt);
  if (pair) return { kind, toolset: pair.toolset };
  return names.length > 0 || looksLike(kind, workspace.read(path).text) ? { kind } : undefined;
}
