import type { CodeLens } from 'vscode-languageserver';
import { COMMANDS, type Selection } from '../protocol';
import { locate, locateList, type Place } from '../toolset/locate';
import type { Tool, ToolFile } from '../toolset/toolset';

function lens(
  { source, span }: Pick<Place, 'source' | 'span'>,
  title: string,
  command: string,
  selection: Selection,
): CodeLens {
  return { range: source.rangeOf(span), command: { title, command, arguments: [selection] } };
}

/** A tool in code may take its name from anywhere, so its lens stands above the whole of it. */
const startOf = ({ list, node }: Tool): Pick<Place, 'source' | 'span'> => ({
  source: list.source,
  span: { offset: node.offset, length: 0 },
});

export function lensesOf({ tools }: ToolFile, uri: string): CodeLens[] {
  const [first] = tools;
  if (!first) return [];
  return [
    lens(first.code ? startOf(first) : locateList(first), 'Benchmark toolset', COMMANDS.benchmark, { uri }),
    ...tools
      .filter((tool) => tool.spec.name !== '')
      .map((tool) =>
        lens(tool.code ? startOf(tool) : locate(tool, ['name']), 'Probe this tool', COMMANDS.probeTool, {
          uri,
          tool: tool.spec.name,
        }),
      ),
  ];
}
