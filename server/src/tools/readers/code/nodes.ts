import type { Node } from '@vscode/tree-sitter-wasm';
import type { SourceFile } from '../../../base/syntax/source';
import type { Token } from './extraction';

export function childNodes(node: Node | null | undefined): Node[] {
  return (node?.namedChildren ?? []).filter(
    (child): child is Node => child !== null && child.type !== 'comment' && child.type !== 'line_continuation',
  );
}

export const tokenOfNode = (node: Node, source: SourceFile): Token => ({
  source,
  offset: node.startIndex,
  length: node.endIndex - node.startIndex,
});

export function field(node: Node | null | undefined, name: string): Node | undefined {
  return node?.childForFieldName(name) ?? undefined;
}

export function descendantsOf(node: Node, types: string[]): Node[] {
  return node.descendantsOfType(types).filter((found) => found !== null);
}
