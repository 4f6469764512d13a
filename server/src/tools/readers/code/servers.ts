import type { Node } from '@vscode/tree-sitter-wasm';
import type { SourceFile } from '../../../base/syntax/source';
import type { Instructions } from '../../instructions';
import type { CodeContext } from './extraction';

/** The end of a name that makes an MCP server, where it is called: `McpServer(`, `FastMCP[State](`, `createMcpHandler(`. */
const MAKES_SERVER =
  /(?:(?:MCP|Mcp)(?:Server|App|Handler)?|\bServer|\bInitializationOptions)(?=(?:<[^()\n]{1,100}>|\[[^()\n]{1,100}\])?\()/g;

export type InstructionsReader = (source: SourceFile, context: CodeContext) => Instructions[];

const offsetsIn = (text: string): number[] =>
  /mcp|modelcontextprotocol/i.test(text) ? Array.from(text.matchAll(MAKES_SERVER), ({ index }) => index) : [];

export const mayMakeServer = (text: string): boolean => offsetsIn(text).length > 0;

/** A cheap test for a file without tools. */
export const mayGiveInstructions = (text: string): boolean =>
  (text.includes('nstructions') || text.includes('INSTRUCTIONS')) && mayMakeServer(text);

/** The calls that make a server. They are found from the text, so the tree is not walked. */
export function serverCalls(root: Node, text: string): Node[] {
  return offsetsIn(text).flatMap((offset) => {
    let node = root.descendantForIndex(offset, offset + 1);
    if (!node?.type.endsWith('identifier')) return [];
    while (node && /identifier$|^(?:member_expression|attribute|subscript)$/.test(node.type)) node = node.parent;
    return node && /^(?:call|call_expression|new_expression)$/.test(node.type) ? node : [];
  });
}
