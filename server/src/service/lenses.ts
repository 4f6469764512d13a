import type { CodeLens, Command } from 'vscode-languageserver-types';
import { isOnDisk } from '../base/files';
import { configuredToolset } from '../config/project';
import { COMMANDS, type Selection } from '../protocol';
import { locate, locateList, type Place } from '../tools/locate';
import type { Tool } from '../tools/toolset';
import { measuredAt } from './diagnostics';
import { rateCommand, servedCommand } from './evidence/show';
import { toolsDefinedIn } from './pairing';
import { listsAround } from './placing';
import { serverOfToolset } from './servers';
import { unreadAt } from './unread';
import { isListingUri, pathOf, type Workspace } from './workspace';

type Anchor = Pick<Place, 'source' | 'span'>;

function lens({ source, span }: Anchor, command: Command): CodeLens {
  return { range: source.rangeOf(span), command };
}

/** A tool in code may take its name from anywhere, so its lens stands above the whole of it. */
function startInCode({ found, code = found }: Tool, path: string): Anchor | undefined {
  const token = [code?.whole, code?.origins.get('')?.value].find((each) => each?.source.path === path);
  return token && { source: token.source, span: { offset: token.offset, length: 0 } };
}

function isPaired(workspace: Workspace, path: string): boolean {
  if (!isOnDisk(path)) return false;
  const project = workspace.projectOf(path);
  const name = configuredToolset(project, path)?.name;
  return name !== undefined && serverOfToolset(project, name).length > 0;
}

/** Source without a reader has its tools once its server has been asked, which takes the user's consent. */
async function listLens(workspace: Workspace, uri: string): Promise<CodeLens[]> {
  const unread = isPaired(workspace, pathOf(uri)) && (await unreadAt(workspace, uri));
  const command = { title: 'List tools from the server', command: COMMANDS.listTools, arguments: [{ uri }] };
  return unread ? [lens({ source: unread.source, span: unread }, command)] : [];
}

export async function lensesOf(workspace: Workspace, uri: string): Promise<CodeLens[]> {
  const file = await workspace.toolFile(uri);
  const { path } = file.source;
  const elsewhere = new Map((await toolsDefinedIn(workspace, file)).map((tool) => [tool.spec.name, tool]));
  for (const tool of (await listsAround(workspace, path)).flatMap(({ files }) => files).flatMap(({ tools }) => tools))
    if (tool.found?.whole.source.path === path) elsewhere.set(tool.spec.name, tool);
  const tools = [...file.tools, ...elsewhere.values()];
  const [first] = tools;
  if (!first) return listLens(workspace, uri);
  const measured = await measuredAt(workspace, uri);
  const ofToolset = (title: string, command: string): CodeLens =>
    lens(startInCode(first, path) ?? locateList(first), { title, command, arguments: [{ uri } satisfies Selection] });
  const hasServer = isListingUri(uri) || isPaired(workspace, path);
  return [
    ofToolset('Benchmark toolset', COMMANDS.benchmark),
    ...(hasServer ? [ofToolset('Benchmark live…', COMMANDS.benchmarkLive)] : []),
    ...tools
      .filter((tool) => tool.spec.name !== '')
      .flatMap((tool) => {
        const { name } = tool.spec;
        const selection: Selection = { uri, tool: name };
        const probe = { title: 'Probe this tool', command: COMMANDS.probeTool, arguments: [selection] };
        const rates = measured.flatMap((each) => rateCommand(each, name) ?? []);
        const served = measured.flatMap((each) => servedCommand(each, name) ?? []);
        const anchor = startInCode(tool, path) ?? locate(tool, ['name']);
        return [probe, ...rates.slice(0, 1), ...served.slice(0, 1)].map((command) => lens(anchor, command));
      }),
  ];
}
