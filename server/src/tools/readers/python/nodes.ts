import type { Node } from '@vscode/tree-sitter-wasm';
import { childNodes, field } from '../code/nodes';

export * from '../code/nodes';

/** The last name of `a.b.c` or `c`. */
export const lastName = (node: Node | undefined): string =>
  (node?.type === 'identifier' ? node : node?.type === 'attribute' ? field(node, 'attribute') : undefined)?.text ?? '';

/** The expressions after each `@` of a decorated definition. */
export function decoratorsOf(decorated: Node | null): Node[] {
  if (decorated?.type !== 'decorated_definition') return [];
  return childNodes(decorated).flatMap((child) => (child.type === 'decorator' ? childNodes(child) : []));
}

/** `f` for both `f` and `f(…)`. */
export const pythonCallee = (node: Node): Node | undefined => (node.type === 'call' ? field(node, 'function') : node);

export const isDecorated = (definition: Node, name: string): boolean =>
  decoratorsOf(definition.parent).some((node) => lastName(pythonCallee(node)) === name);

/** The string that makes up a statement, as a docstring does. */
export function stringIn(statement: Node | undefined): Node | undefined {
  const [first] = statement?.type === 'expression_statement' ? childNodes(statement) : [];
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
export function parameterNodes(definition: Node, withSplats = false): ParameterNode[] {
  return childNodes(field(definition, 'parameters')).flatMap((node) => {
    const head = node.type === 'typed_parameter' ? childNodes(node)[0] : (field(node, 'name') ?? node);
    const name = withSplats && head?.type.endsWith('_splat_pattern') ? childNodes(head)[0] : head;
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
