import type { CodeLens } from 'vscode-languageserver';
import { COMMANDS, type Selection } from '../protocol';
import { locate, locateList, type Place } from '../toolset/locate';
import type { ToolFile } from '../toolset/toolset';

function lens({ source, span }: Place, title: string, command: string, selection: Selection): CodeLens {
  return { range: source.rangeOf(span), command: { title, command, arguments: [selection] } };
}

export function lensesOf({ tools }: ToolFile, uri: string): CodeLens[] {
  const [first] = tools;
  if (!first) return [];
  return [
    lens(locateList(first.list), 'Benchmark toolset', COMMANDS.benchmark, { uri }),
    ...tools
      .filter((tool) => tool.spec.name !== '')
      .map((tool) =>
        lens(locate(tool, ['name']), 'Probe this tool', COMMANDS.probeTool, { uri, tool: tool.spec.name }),
      ),
  ];
}
