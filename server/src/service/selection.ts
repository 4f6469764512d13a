import { basename } from 'node:path';
import { InputError } from '../base/errors';
import { isOnDisk } from '../base/files';
import type { Project } from '../config/project';
import type { Selection, Sources } from '../protocol';
import { liveToolset } from '../tools/mcp/listing';
import { toolsetOf } from '../tools/search/group';
import { partialTools, type Toolset } from '../tools/toolset';
import { checkAllRead } from '../tools/readers/unread';
import { groupAround, importersOf } from './pairing';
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
  const { files, name } = await groupAround(workspace, file);
  checkAllRead(files);
  return { toolset: toolsetOf(files, name), project: workspace.projectOf(file.source.path), name };
}

/** The toolset that a selection means: its source, its server, or the server's definitions placed in that source. */
export async function selectedToolset(
  workspace: Workspace,
  { uri, server }: Picked,
): Promise<{ toolset: Toolset; project: Project }> {
  const source = isListingUri(uri) ? undefined : await sourceOf(workspace, uri);
  if (source && server === undefined) return source;
  const known = serverAt(workspace, server ?? uri);
  const listing = listingAt(workspace, server ?? uri);
  if (!known || !listing) throw new InputError("List the server's tools first, from the Toolsets view.");
  if (listing.tools.length === 0) throw new InputError('The server lists no tools.');
  return {
    toolset: liveToolset(listing, toolsetNameOf(known), source?.toolset),
    project: source?.project ?? known.project,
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

export async function sourcesOf(workspace: Workspace, { uri }: Picked): Promise<Sources> {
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
