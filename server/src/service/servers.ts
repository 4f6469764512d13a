import { join } from 'node:path';
import { InputError, unlessInputError } from '../base/errors';
import { CONFIG_FILE, type Project } from '../config/project';
import type { Requests, ServerItem } from '../protocol';
import { listingOf, listingUri } from '../tools/mcp/listing';
import { declaredServers, declareServer, SERVER_FILES } from '../tools/mcp/declared';
import type { DeclaredServer } from '../tools/mcp/server';
import type { ToolFile } from '../tools/toolset';
import { pathOf, type Workspace } from './workspace';

/** A server that the workspace declares, by the URI of its document. */
interface KnownServer {
  uri: string;
  declared: DeclaredServer;
  project: Project;
}

export function serverOfToolset(project: Project, name: string): KnownServer[] {
  const text = project.config.toolsets?.[name]?.mcp;
  const declared = text === undefined ? undefined : unlessInputError(() => declareServer(text, project.root));
  const uri = listingUri(name, join(project.root, CONFIG_FILE));
  return declared ? [{ uri, declared: { ...declared, name }, project }] : [];
}

function configuredServers(project: Project): KnownServer[] {
  return Object.keys(project.config.toolsets ?? {}).flatMap((name) => serverOfToolset(project, name));
}

/** A file that is broken declares nothing; the editor marks it. */
export function serversOf(workspace: Workspace): KnownServer[] {
  return workspace.folders.flatMap((folder) => {
    const project = workspace.projectOf(join(folder, CONFIG_FILE));
    const inFiles = SERVER_FILES.map((name) => join(folder, name))
      .filter((path) => workspace.host.exists(path))
      .flatMap((path) =>
        (unlessInputError(() => declaredServers(workspace.read(path), folder)) ?? []).map((declared) => ({
          uri: listingUri(declared.name, `${path}\n${declared.name}`),
          declared,
          project,
        })),
      );
    return [...configuredServers(project), ...inFiles];
  });
}

export function serverAt(workspace: Workspace, uri: string): KnownServer | undefined {
  const known = [...serversOf(workspace), ...workspace.projects().flatMap(configuredServers)];
  return known.find((server) => pathOf(server.uri) === pathOf(uri));
}

/** What a server listed. A server whose entry has since changed or gone is another, so that listing is dropped. */
export function listingAt(workspace: Workspace, uri: string): ToolFile | undefined {
  const path = pathOf(uri);
  const listing = workspace.listings.get(path);
  if (listing && listing.written !== serverAt(workspace, uri)?.declared.written) workspace.listings.delete(path);
  return workspace.listings.get(path)?.file;
}

export function serverItemOf(
  workspace: Workspace,
  { uri, declared: { name, written, inputs } }: KnownServer,
): ServerItem {
  return { uri, name, shown: written, inputs, isListed: listingAt(workspace, uri) !== undefined };
}

export async function listServer(
  workspace: Workspace,
  { uri, shown, inputs }: Requests['toolgauge/listServer']['params'],
  signal: AbortSignal,
): Promise<{ tools: number }> {
  const declared = serverAt(workspace, uri)?.declared;
  if (declared?.written !== shown)
    throw new InputError("The server's declaration has changed since it was shown, so it was not started. Try again.");
  const listing = listingOf(pathOf(uri), await workspace.host.listServerTools(declared, inputs, signal));
  workspace.listings.set(pathOf(uri), { file: listing, written: shown });
  return { tools: listing.tools.length };
}

/** It also names the files of its cases and scenarios, so it holds no slash. */
export function toolsetNameOf({ declared }: KnownServer): string {
  return declared.name.replace(/[/\\]/g, '-');
}
