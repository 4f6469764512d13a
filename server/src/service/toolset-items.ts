import { basename } from 'node:path';
import { flatMapAsync, groupBy } from '../base/collections';
import { isInside, portablePath } from '../base/files';
import { plural } from '../base/text';
import type { Finding } from '../lint/engine';
import type { FindingItem, ToolsetItem } from '../protocol';
import { toolsetOf, type FileGroup } from '../tools/search/group';
import { locate } from '../tools/locate';
import { hasTools, toolsIn } from '../tools/toolset';
import { findingsOfGroup } from './diagnostics';
import { groupsIn } from './pairing';
import { groupAsPlaced, placedListing } from './placing';
import { serverItemOf, listingAt, serverOfToolset, serversOf } from './servers';
import { locationOf, uriOf, type Workspace } from './workspace';

function findingItem({ rule, severity, message, source, range }: Finding): FindingItem {
  return { rule, severity, message, location: { uri: uriOf(source.path), range } };
}

function contentsOf(workspace: Workspace, group: FileGroup): Pick<ToolsetItem, 'tools' | 'findings'> {
  const byTool = groupBy(findingsOfGroup(workspace, group), (finding) => finding.tool);
  return {
    tools: toolsIn(group.files).map((tool) => ({
      name: tool.spec.name,
      location: locationOf(locate(tool, ['name'])),
      isPartial: tool.spec.unknown !== undefined,
      findings: (byTool.get(tool) ?? []).map(findingItem),
    })),
    findings: (byTool.get(undefined) ?? []).map(findingItem),
  };
}

/** Toolsets of several roots may have the same name and path. */
function inRoot(workspace: Workspace, folder: string | undefined, detail: string): string {
  return folder !== undefined && workspace.folders.length > 1 ? `${workspace.folderName(folder)} · ${detail}` : detail;
}

/** Every toolset of the workspace. A server that the config pairs with files is part of their toolset. */
export async function toolsetItems(workspace: Workspace): Promise<ToolsetItem[]> {
  const paired = new Set<string>();
  const inFiles = await flatMapAsync(workspace.folders, async (folder) =>
    flatMapAsync(await groupsIn(workspace, folder), async (group): Promise<ToolsetItem[]> => {
      const { files, name } = group;
      const first = files.find(({ tools }) => tools.length > 0) ?? files.find(hasTools);
      if (!first) return [];
      const { path } = first.source;
      const [server] = name === undefined ? [] : serverOfToolset(workspace.projectOf(path), name);
      if (server) paired.add(server.uri);
      const place = files.length === 1 ? portablePath(folder, path) : plural(files.length, 'file');
      return [
        {
          name: first.tools.length > 0 ? toolsetOf(files, name).name : (name ?? basename(path)),
          uri: uriOf(path),
          detail: inRoot(workspace, folder, server ? `${place} and its server` : place),
          ...(server && { isPaired: true }),
          ...contentsOf(workspace, await groupAsPlaced(workspace, group)),
        },
      ];
    }),
  );
  const onServers = await flatMapAsync(
    serversOf(workspace).filter(({ uri }) => !paired.has(uri)),
    async (server): Promise<ToolsetItem> => {
      const folder = workspace.folders.find((each) => isInside(each, server.project.root));
      const listing = listingAt(workspace, server.uri);
      const { project, declared } = server;
      const isConfigured = serverOfToolset(project, declared.name)[0]?.uri === server.uri;
      const placed = isConfigured ? await placedListing(workspace, { project, name: declared.name }, []) : undefined;
      return {
        name: declared.name,
        uri: server.uri,
        detail: inRoot(workspace, folder, 'MCP server'),
        server: serverItemOf(workspace, server),
        ...contentsOf(workspace, { files: placed ?? (listing ? [listing] : []) }),
      };
    },
  );
  // One workspace folder may lie inside another.
  return [...new Map([...inFiles, ...onServers].map((item) => [item.uri, item])).values()];
}
