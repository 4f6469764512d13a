import { flatMapAsync } from '../base/collections';
import { unlessInputError } from '../base/errors';
import { isOnDisk } from '../base/files';
import { isSource, languageOf, type SourceFile } from '../base/syntax/source';
import { configuredToolset, isIgnored, type Project } from '../config/project';
import { placeTools } from '../tools/placing/place';
import { withLists } from '../tools/placing/saved-list';
import { configuredPaths, isFolder } from '../tools/search/discover';
import type { FileGroup } from '../tools/search/group';
import { isOwnSource } from '../tools/search/own-files';
import type { ToolFile } from '../tools/toolset';
import { configuredGroup } from './pairing';
import { listingAt, serverOfToolset } from './servers';
import type { Workspace } from './workspace';

/** A toolset of the config. */
export interface Named {
  project: Project;
  name: string;
}

/** The toolset under whose `files` a source file is. */
export function toolsetOfSource(workspace: Workspace, path: string): Named | undefined {
  if (!isOnDisk(path) || !isSource(languageOf(path))) return undefined;
  const project = workspace.projectOf(path);
  const name = configuredToolset(project, path)?.name;
  return name === undefined || isIgnored(project, path) ? undefined : { project, name };
}

/** The source in which a toolset's listed tools are looked for. */
export async function searchedFor({ files }: Workspace, { project, name }: Named): Promise<SourceFile[]> {
  const paths = await flatMapAsync(unlessInputError(() => configuredPaths(project, name)) ?? [], async (path) =>
    isFolder(path)
      ? (await files.pathsIn(path)).filter((each) => isOwnSource(path, each))
      : [path].filter((each) => isOwnSource(project.root, each)),
  );
  return [...new Set(paths)].filter((path) => !isIgnored(project, path)).flatMap((path) => files.textOf(path) ?? []);
}

const lastPlaced = new WeakMap<ToolFile, { inputs: readonly object[]; files: ToolFile[] }>();

/** Searches once for each version of a list and of the other inputs, so that the findings are kept too. */
function placedOnce(list: ToolFile, inputs: readonly object[], place: () => ToolFile[]): ToolFile[] {
  const known = lastPlaced.get(list);
  if (known?.inputs.length === inputs.length && inputs.every((each, at) => each === known.inputs[at]))
    return known.files;
  const files = place();
  lastPlaced.set(list, { inputs, files });
  return files;
}

/** The files of a group, with the tools of its saved lists shown in its source. */
export async function placedGroup(workspace: Workspace, { files, name }: FileGroup): Promise<ToolFile[]> {
  const lists = files.filter(({ source, tools }) => !isSource(source.language) && tools.length > 0);
  if (name === undefined || !lists[0]) return files;
  const sources = await searchedFor(workspace, { project: workspace.projectOf(lists[0].source.path), name });
  return placedOnce(lists[0], [...files, ...sources], () => withLists(files, lists, sources));
}

/** The same as a group. Only a named one is ever changed, and its tools are all together. */
export async function groupAsPlaced(workspace: Workspace, group: FileGroup): Promise<FileGroup> {
  return group.name === undefined ? group : { name: group.name, files: await placedGroup(workspace, group) };
}

/** What a toolset's server has listed, if it has, with the tools that its `files` lack shown in its source. */
export async function placedListing(
  workspace: Workspace,
  toolset: Named,
  files: readonly ToolFile[],
): Promise<ToolFile[]> {
  const [server] = serverOfToolset(toolset.project, toolset.name);
  const listing = server && listingAt(workspace, server.uri);
  if (!listing) return [];
  const sources = await searchedFor(workspace, toolset);
  return placedOnce(listing, [...files, ...sources], () => {
    const known = new Set(files.flatMap(({ tools }) => tools.map(({ spec }) => spec.name)));
    const missed = listing.tools.filter(({ spec }) => !known.has(spec.name));
    const placed = new Map(placeTools(missed, sources).map((tool, index) => [missed[index], tool]));
    return [{ ...listing, tools: listing.tools.map((tool) => placed.get(tool) ?? tool) }];
  });
}

/** The groups whose listed tools may be shown in a source file: that of its saved lists, and that of its server. */
export async function listsAround(workspace: Workspace, path: string): Promise<FileGroup[]> {
  const toolset = toolsetOfSource(workspace, path);
  if (!toolset) return [];
  const group = await configuredGroup(workspace, toolset.project, toolset.name);
  return [await placedGroup(workspace, group), await placedListing(workspace, toolset, group.files)]
    .filter((files) => files.some(({ tools }) => tools.some(({ found }) => found)))
    .map((files) => ({ name: toolset.name, files }));
}
