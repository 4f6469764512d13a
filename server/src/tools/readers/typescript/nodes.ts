import type { Node } from '@vscode/tree-sitter-wasm';
import { childNodes, field } from '../code/nodes';

export * from '../code/nodes';

export const FUNCTIONS = new Set([
  'arrow_function',
  'function_expression',
  'function_declaration',
  'generator_function',
  'generator_function_declaration',
  'method_definition',
]);
export const CLASSES = new Set(['class', 'class_declaration', 'abstract_class_declaration']);

/** Syntax that leaves the value inside it as it is. */
const WRAPPERS = new Set([
  'parenthesized_expression',
  'as_expression',
  'satisfies_expression',
  'non_null_expression',
  'await_expression',
  'type_assertion',
  'sequence_expression',
]);

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v', 0: '\0' };

/** The nearest comes first. */
export function ancestorsOf(node: Node): Node[] {
  const ancestors: Node[] = [];
  for (let at: Node | null = node.tree.rootNode; at && at.id !== node.id; at = at.childWithDescendant(node)) {
    ancestors.push(at);
  }
  return ancestors.reverse();
}

export function isBroken(node: Node): boolean {
  return node.hasError && (node.isError || node.isMissing || node.children.some((c) => c?.isError || c?.isMissing));
}

export function unwrapped(node: Node | undefined): Node | undefined {
  while (node && WRAPPERS.has(node.type) && !isBroken(node)) {
    node = childNodes(node).at(node.type === 'type_assertion' || node.type === 'sequence_expression' ? -1 : 0);
  }
  return node;
}

export function parentOf(node: Node | undefined): Node | undefined {
  return node && ancestorsOf(node).find(({ type }) => !WRAPPERS.has(type));
}

export const argumentNodes = (call: Node): Node[] => childNodes(field(call, 'arguments'));

/** The last name of what a call or a `new` calls: `tool` for `server.tool(…)`. */
export function jsCallee(call: Node): string {
  const callee = unwrapped(field(call, 'function') ?? field(call, 'constructor'));
  return (callee?.type === 'identifier' ? callee.text : field(callee, 'property')?.text) ?? '';
}

/** The text that stands between the quotes of a literal, with its escapes undone. */
export function cooked(raw: string): string {
  return raw
    .replace(/\r\n?/g, '\n')
    .replace(
      /\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|([^]))/gi,
      (_, ...groups: (string | undefined)[]) => {
        const [long, short, byte, letter] = groups;
        if (letter === undefined) return String.fromCodePoint(parseInt(long ?? short ?? byte ?? '', 16));
        return letter === '\n' ? '' : (ESCAPES[letter] ?? letter);
      },
    );
}

/** What an identifier, a key or a string literal spells. Undefined for a computed key. */
export function spellingOf(node: Node | undefined): string | undefined {
  if (node?.type === 'string') return cooked(node.text.slice(1, -1));
  return node && /identifier|^number$|^default$/.test(node.type) ? node.text : undefined;
}

/** The key of a member of an object literal or a class. */
export function keyNodeOf(member: Node): Node | undefined {
  return member.type === 'shorthand_property_identifier' ? member : (field(member, 'key') ?? field(member, 'name'));
}
