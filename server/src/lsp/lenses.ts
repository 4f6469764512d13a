import type { CodeLens } from 'vscode-languageserver';
import { COMMANDS, type Selection } from '../protocol';
import { locate, locateList, type Place } from '../toolset/locate';
import type { Tool } from '../toolset/toolset';
import { toolsDefinedIn } from './pairing';
import type { Workspace } from './workspace';

type Anchor = Pick<Place, 'source' | 'span'>;

function lens({ source, span }: Anchor, title: string, command: string, selection: Selection): CodeLens {
  return { range: source.rangeOf(span), command: { title, command, arguments: [selection] } };
}

/** A tool in code may take its name from anywhere, so its lens stands above the whole of it. */
function startInCode({ code }: Tool, path: string): Anchor | undefined {
  const token = [code?.whole, code?.origins.get('')?.value].find((each) => each?.source.path === path);
  return token && { source: token.source, span: { offset: token.offset, length: 0 } };
}

export function lensesOf(workspace: Workspace, uri: string): CodeLens[] {
  const file = workspace.toolFile(uri);
  const { path } = file.source;
  const elsewhere = new Map(toolsDefinedIn(workspace, file).map((tool) => [tool.spec.name, tool]));
  const tools = [...file.tools, ...elsewhere.values()];
  const [first] = tools;
  if (!first) return [];
  return [
    lens(startInCode(first, path) ?? locateList(first), 'Benchmark toolset', COMMANDS.benchmark, { uri }),
    ...tools
      .filter((tool) => tool.spec.name !== '')
      .map((tool) =>
        lens(startInCode(tool, path) ?? locate(tool, ['name']), 'Probe this tool', COMMANDS.probeTool, {
          uri,
          tool: tool.spec.name,
        }),
      ),
  ];
}
