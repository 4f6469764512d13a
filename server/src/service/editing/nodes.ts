import type { Path } from '../../base/json';
import type { Span } from '../../base/syntax/source';
import { memberOf, membersOf, type Member, type Part, type SyntaxNode } from '../../base/syntax/tree';

interface TokenAtCursor {
  node: SyntaxNode;
  path: Path;
  part: Part;
}

export function covers(span: Span, offset: number): boolean {
  return span.offset <= offset && offset <= span.offset + span.length;
}

export function memberAtPath(root: SyntaxNode | undefined, path: Path): Member | undefined {
  return path.reduce<Member | undefined>(
    (found, step) => memberOf(found?.value, step),
    root && { name: '', value: root },
  );
}

export function nodeAt(root: SyntaxNode | undefined, ...path: Path): SyntaxNode | undefined {
  return memberAtPath(root, path)?.value;
}

export function itemsAt(root: SyntaxNode | undefined, ...path: Path): SyntaxNode[] {
  const list = nodeAt(root, ...path);
  return list?.type === 'array' ? (list.children ?? []) : [];
}

/** The key or plain value at an offset. Text that YAML aliases share is reached by the first way to it. */
export function tokenAt(node: SyntaxNode, offset: number, path: Path = []): TokenAtCursor | undefined {
  if (!node.children) return covers(node, offset) ? { node, path, part: 'value' } : undefined;
  for (const { name, key, value } of membersOf(node)) {
    if (key && covers(key, offset)) return { node: key, path: [...path, name], part: 'key' };
    const token = tokenAt(value, offset, [...path, name]);
    if (token) return token;
  }
  return undefined;
}
