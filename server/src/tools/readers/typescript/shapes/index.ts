import type { Node } from '@vscode/tree-sitter-wasm';
import { CLASSES } from '../nodes';
import { mayRegister } from './calls';
import { mayBeToolClass, readClass } from './classes';
import type { ToolSiteReader } from './define';
import { objectReaders } from './objects';
import { readRegistration } from './wrappers';

export { called, nameOf, type ToolInCode } from './define';

/** Judged by syntax alone, so that most nodes cost next to nothing. */
export function readersAt(node: Node): ToolSiteReader[] {
  if (node.type === 'call_expression') return mayRegister(node) ? [(...rest) => readRegistration(node, ...rest)] : [];
  if (CLASSES.has(node.type)) return mayBeToolClass(node) ? [(...rest) => readClass(node, ...rest)] : [];
  return objectReaders(node);
}
