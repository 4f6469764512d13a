import { memberOf } from '../base/syntax/tree';
import type { Token } from './readers/code/extraction';
import type { Tool, ToolFile } from './toolset';

/** What an MCP server tells the model about all its tools. */
export interface Instructions {
  /** Undefined where it is known only when the code runs. */
  text: string | undefined;
  at: Token;
}

export const UNREAD_INSTRUCTIONS =
  'These instructions are left out, since their text is known only when the code runs. To have them, take the tools from the running server.';

/** Those that stand beside a list of MCP tools. In another API's request, the key is the agent's own prompt. */
export function instructionsBeside(tools: readonly Tool[]): Instructions[] {
  const lists = new Set(tools.filter(({ spec }) => spec.envelope.id === 'mcp').map(({ list }) => list));
  return [...lists].flatMap(({ source, root, path }) => {
    if (path.at(-1) !== 'tools') return [];
    const holder = path.slice(0, -1).reduce((node, step) => memberOf(node, step)?.value ?? node, root);
    const node = memberOf(holder, 'instructions')?.value;
    return typeof node?.value === 'string'
      ? { text: node.value, at: { source, offset: node.offset, length: node.length } }
      : [];
  });
}

export const instructionsIn = (files: readonly ToolFile[]): Instructions[] =>
  files.flatMap(({ instructions = [] }) => instructions);

/** What is sent. A toolset of several servers has the instructions of each, as a host with them all would. */
export function instructionsText(instructions: readonly Instructions[] = []): string | undefined {
  const texts = new Set(instructions.flatMap(({ text }) => (text?.trim() ? text : [])));
  return texts.size > 0 ? [...texts].join('\n\n') : undefined;
}
