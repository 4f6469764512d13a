import { basename } from 'node:path';
import { InputError } from '../base/errors';
import { isOnDisk } from '../base/files';
import type { Project } from '../config/project';
import type { Selection, Sources } from '../protocol';
import { liveToolset } from '../tools/mcp/listing';
import { toolsetOf } from '../tools/search/group';
import { partialTools, type Toolset } from '../tools/toolset';
import { checkAllRead } from '../tools/readers/unread';
import { configuredGroup, groupAround, importersOf } from './pairing';
import { placedGroup, searchedFor, toolsetOfSource } from './placing';
import { serverItemOf, listingAt, serverAt, serverOfToolset, serversOf, toolsetNameOf } from './servers';
import { isListingUri, pathOf, type Workspace } from './workspace';

type Picked = Pick<Selection, 'uri' | 'server'>;

async function sourceOf(
  workspace: Workspace,
  uri: string,
): Promise<{ toolset: Toolset; project: Project; name?: string }> {
  const path = pathOf(uri);
  if (isOnDisk(path) && !workspace.isOpen(path) && !workspace.host.exists(path))
    throw new InputError(
      `${basename(path)} has been moved or deleted. If it was moved, open it and benchmark it there.`,
    );
  const own = await workspace.toolFile(uri);
  const file = own.tools.length > 0 ? own : ((await importersOf(workspace, own))[0] ?? own);
  if (!isOnDisk(file.source.path)) throw new InputError('Save this file first: its cases are kept beside it.');
  const named = file.tools.length > 0 ? undefined : toolsetOfSource(workspace, path);
  const group = await (named ? configuredGroup(workspace, named.project, named.name) : groupAround(workspace, file));
  checkAllRead(group.files);
  const { name } = group;
  return {
    toolset: toolsetOf(await placedGroup(workspace, group), name),
    project: workspace.projectOf(file.source.path),
    name,
  };
}

/** Source from which no tool is read stands for the server that the config pairs it with. */
async function meantBy(workspace: Workspace, uri: string): Promise<string> {
  const named = toolsetOfSource(workspace, pathOf(uri));
  const [server] = named ? serverOfToolset(named.project, named.name) : [];
  if (!named || !server) return uri;
  const { files } = await configuredGroup(workspace, named.project, named.name);
  return files.some(({ tools, problems }) => tools.length + problems.length > 0) ? uri : server.uri;
}

/** The toolset that a selection means: its source, its server, or the server's definitions placed in that source. */
export async function selectedToolset(
  workspace: Workspace,
  { uri: picked, server }: Picked,
): Promise<{ toolset: Toolset; project: Project }> {
  const uri = await meantBy(workspace, picked);
  const source = isListingUri(uri) ? undefined : await sourceOf(workspace, uri);
  if (source && server === undefined) return source;
  const known = serverAt(workspace, server ?? uri);
  const listing = listingAt(workspace, server ?? uri);
  if (!known || !listing) throw new InputError("List the server's tools first, from the Toolsets view.");
  if (listing.tools.length === 0) throw new InputError('The server lists no tools.');
  const project = source?.project ?? known.project;
  const searched = await searchedFor(workspace, { project, name: source?.name ?? known.declared.name });
  return {
    toolset: liveToolset(listing, toolsetNameOf(known), source?.toolset, searched),
    project,
  };
}

/** The server whose definitions a selection probes. */
export function selectedServer(
  workspace: Workspace,
  { uri, server = uri }: Picked,
): NonNullable<ReturnType<typeof serverAt>> {
  const known = serverAt(workspace, server);
  if (!known) throw new InputError('This toolset has no MCP server to call.');
  return known;
}

/** The toolset of a selection, or undefined where the selection is refused. */
export function toolsetIfAny(workspace: Workspace, selection: Picked): Promise<Toolset | undefined> {
  return selectedToolset(workspace, selection).then(
    ({ toolset }) => toolset,
    (error: unknown) => {
      if (error instanceof InputError) return undefined;
      throw error;
    },
  );
}

export async function sourcesOf(workspace: Workspace, picked: Picked): Promise<Sources> {
  const uri = await meantBy(workspace, picked.uri);
  const servers = serversOf(workspace).map((server) => serverItemOf(workspace, server));
  const source = isListingUri(uri) ? undefined : await sourceOf(workspace, uri);
  const own = source
    ? source.name === undefined
      ? undefined
      : serverOfToolset(source.project, source.name)[0]
    : serverAt(workspace, uri);
  const partial = source ? partialTools(source.toolset) : [];
  return { partial, server: own && serverItemOf(workspace, own), servers };
}
