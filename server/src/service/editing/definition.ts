import type { Location } from 'vscode-languageserver-types';
import type { Requests } from '../../protocol';
import { locate, locateParameter } from '../../tools/locate';
import { toolsetIfAny } from '../selection';
import { listingAt } from '../servers';
import { locationOf, type Workspace } from '../workspace';
import type { Reference } from './reference';

export function definitionAt({ tool, target }: Reference): Location {
  return locationOf(target ? locate(tool, ['parameters', ...target.path], 'key') : locate(tool, ['name']));
}

/** Where a tool that a run names, or its parameter, is declared now. */
export async function locateTool(
  workspace: Workspace,
  { uri, server, tool: name, parameter }: Requests['toolgauge/locate']['params'],
): Promise<Location | null> {
  const isListed = server !== undefined && listingAt(workspace, server) !== undefined;
  const toolset = await toolsetIfAny(workspace, { uri, server: isListed ? server : undefined });
  const tool = toolset?.tools.find((each) => each.spec.name === name);
  return tool ? locationOf(locateParameter(tool, parameter)) : null;
}
