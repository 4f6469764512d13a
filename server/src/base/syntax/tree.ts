import type { Json, Path } from '../json';
import type { Span } from './source';

export const MAX_NESTING = 200;
export const TOO_DEEP = `This file nests more than ${MAX_NESTING} levels deep, which is the limit.`;

/** A value with its place in the text. Every language is read into this one shape, which is jsonc-parser's. */
export interface SyntaxNode extends Span {
  type: 'object' | 'array' | 'property' | 'string' | 'number' | 'boolean' | 'null';
  value?: Json;
  /** An array's items, an object's properties, or a property's key and (unless half typed) value. */
  children?: SyntaxNode[];
  /** The value of an object or array that is known without reading its children. No key in it stands twice. */
  parsed?: Json;
  /** On an entry of a list that has a syntax error, and so may have been misread. */
  broken?: boolean;
}

/** The lists whose entries are read one by one, so that a syntax error in one entry spares the others. */
export interface Lists {
  /** The keys that hold them. The root may be one too. */
  keys: readonly string[];
  /** Whether a node is surely an entry, and not a part of one. */
  isEntry(node: SyntaxNode): boolean;
  /** Otherwise, several YAML documents are read as a list of them. */
  isOneDocument?: boolean;
}

export interface SyntaxProblem extends Span {
  message: string;
  /** An error, unless it says otherwise. */
  severity?: 'error' | 'warning';
}

/** As much of a file as could be read, and what was wrong with the rest. */
export interface SyntaxTree {
  root: SyntaxNode | undefined;
  problems: SyntaxProblem[];
}

/** The text is past a limit, and is not read at all. */
export class OverLimit extends Error {}

export function unlessRefused(parse: () => SyntaxTree): SyntaxTree {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof OverLimit)) throw error;
    return { root: undefined, problems: [{ offset: 0, length: 1, message: error.message }] };
  }
}

export interface Member {
  name: string | number;
  key?: SyntaxNode;
  value: SyntaxNode;
}

export function membersOf(node: SyntaxNode | undefined): Member[] {
  const children = node?.children ?? [];
  if (node?.type === 'array') return children.map((value, name) => ({ name, value }));
  const members: Member[] = [];
  for (const property of children) {
    const [key, value] = property.children ?? [];
    if (key && value) members.push({ name: key.value as string, key, value });
  }
  return members;
}

/** Of duplicate keys the last counts, as in `JSON.parse`. */
export function memberOf(node: SyntaxNode | undefined, name: string | number): Member | undefined {
  if (node?.type !== 'array') {
    const wanted = String(name);
    const property = node?.children?.findLast(({ children }) => children?.[0]?.value === wanted && children[1]);
    const [key, value] = property?.children ?? [];
    return value && { name: wanted, key, value };
  }
  const value = node.children?.[Number(name)];
  return value && { name, value };
}

export function valueOf(node: SyntaxNode): Json {
  if (node.type === 'array') return (node.children ?? []).map(valueOf);
  if (node.type !== 'object') return node.value ?? null;
  return Object.fromEntries(membersOf(node).map(({ name, value }) => [name, valueOf(value)]));
}

export type Part = 'key' | 'value';

/**
 * The token to mark for `path`, and how many of its steps exist. A missing node is marked at its nearest parent, and
 * an object at its key, so that a mark never covers a whole block.
 */
export function findSpan(root: SyntaxNode, path: Path, part: Part): { span: Span; depth: number } {
  let found: Member = { name: '', value: root };
  let depth = 0;
  for (const name of path) {
    const next = memberOf(found.value, name);
    if (!next) break;
    found = next;
    depth++;
  }
  const { key, value } = found;
  const isBlock = value.type === 'object' || (value.type === 'array' && value.length > 120);
  if (key && (part === 'key' || isBlock || depth < path.length || value.length === 0)) return { span: key, depth };
  return { span: isBlock ? { offset: value.offset, length: 1 } : value, depth };
}
