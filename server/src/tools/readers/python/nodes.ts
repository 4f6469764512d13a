import type { Node } from '@vscode/tree-sitter-wasm';
import type { SourceFile } from '../../../base/syntax/source';
import type { Token } from '../code/extraction';
import { descendantsOf, field } from '../code/nodes';

export { descendantsOf, field };

export function pythonChildren(node: Node | null | undefined): Node[] {
  return (node?.namedChildren ?? []).filter(
    (child): child is Node => child !== null && child.type !== 'comment' && child.type !== 'line_continuation',
  );
}

export const tokenOfNode = (node: Node, source: SourceFile): Token => ({
  source,
  offset: node.startIndex,
  length: node.endIndex - node.startIndex,
});

/** The last name of `a.b.c` or `c`. */
export const lastName = (node: Node | undefined): string =>
  (node?.type === 'identifier' ? node : node?.type === 'attribute' ? field(node, 'attribute') : undefined)?.text ?? '';

/** The expressions after each `@` of a decorated definition. */
export function decoratorsOf(decorated: Node | null): Node[] {
  if (decorated?.type !== 'decorated_definition') return [];
  return pythonChildren(decorated).flatMap((child) => (child.type === 'decorator' ? pythonChildren(child) : []));
}

/** `f` for both `f` and `f(…)`. */
export const pythonCallee = (node: Node): Node | undefined => (node.type === 'call' ? field(node, 'function') : node);

export const isDecorated = (definition: Node, name: string): boolean =>
  decoratorsOf(definition.parent).some((node) => lastName(pythonCallee(node)) === name);

/** The string that makes up a statement, as a docstring does. */
export function stringIn(statement: Node | undefined): Node | undefined {
  const [first] = statement?.type === 'expression_statement' ? pythonChildren(statement) : [];
  const isString = first?.type === 'string' || first?.type === 'concatenated_string';
  return isString && /^[ru]?["']/i.test(first.text) ? first : undefined;
}

export interface ParameterNode {
  node: Node;
  name: Node;
  type?: Node;
  default?: Node;
}

/** The named parameters of a function or lambda: not `*args` or `**options`. */
export function parameterNodes(definition: Node): ParameterNode[] {
  return pythonChildren(field(definition, 'parameters')).flatMap((node) => {
    const name = node.type === 'typed_parameter' ? pythonChildren(node)[0] : (field(node, 'name') ?? node);
    return name?.type === 'identifier'
      ? [{ node, name, type: field(node, 'type'), default: field(node, 'value') }]
      : [];
  });
}

export function enclosing(node: Node, type: string): Node | undefined {
  let outer = node.parent;
  while (outer && outer.type !== type) outer = outer.parent;
  return outer ?? undefined;
}

export const spansOffset = (outer: Node, offset: number): boolean =>
  outer.startIndex <= offset && offset < outer.endIndex;
