import { dirname } from 'node:path';
import { isInside, isOnDisk } from '../base/files';
import { isIgnored } from '../config/project';
import { firstDefinition } from '../tools/placing/signs';
import { pathsWithTools } from '../tools/placing/sources';
import type { Token } from '../tools/readers/code/extraction';
import { isOwnSource } from '../tools/search/own-files';
import { hasTools } from '../tools/toolset';
import { importersOf } from './pairing';
import { listsAround } from './placing';
import { pathOf, type Workspace } from './workspace';

export const UNREAD_ADVICE =
  'Tools seem to be defined here, and none was read. To check them, give a toolset in toolgauge.json this file under `files`, with its server as `mcp` or a saved list of its tools under `files`. On the command line, add --mcp.';

/** Where a document seems to define tools, if none was read or found in it. */
export async function unreadAt(workspace: Workspace, uri: string): Promise<Token | undefined> {
  const path = pathOf(uri);
  const folder = workspace.folders.find((each) => isInside(each, path)) ?? dirname(path);
  if (!isOnDisk(path) || !isOwnSource(folder, path)) return undefined;
  const file = await workspace.toolFile(uri);
  const sign = hasTools(file) ? undefined : firstDefinition(file.source);
  if (!sign || isIgnored(workspace.projectOf(path), path)) return undefined;
  const around = [
    ...(await importersOf(workspace, file)),
    ...(await listsAround(workspace, path)).flatMap(({ files }) => files),
  ];
  return pathsWithTools(around).has(path) ? undefined : sign;
}
