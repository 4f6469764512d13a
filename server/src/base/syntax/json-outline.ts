import { jsonType, tryParseJson, type Json, type JsonObject } from '../json';
import { MAX_NESTING, type SyntaxNode } from './tree';

const MARK = /["[\]{}:]/g;
const VALUE_START = /[^\s,:]/g;
const WORD_END = /[\s,\]}]/g;

function find(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex - 1 : text.length;
}

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); ; quote = text.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (text[quote - slashes - 1] === '\\') slashes++;
    if (slashes % 2 === 0) return quote + 1;
  }
}

/** Where each object and array ends, by where it starts. */
type Ends = ReadonlyMap<number, number>;

/** The children of an object or array are read when they are first asked for, which for most is never. */
function nodeAt(text: string, ends: Ends, from: number, value: Json): SyntaxNode {
  const offset = find(VALUE_START, text, from);
  const type = jsonType(value);
  const end = ends.get(offset) ?? (type === 'string' ? endOfString(text, offset) : find(WORD_END, text, offset));
  if (typeof value !== 'object' || value === null) return { type, offset, length: end - offset, value };
  let children: SyntaxNode[] | undefined;
  return {
    type,
    offset,
    length: end - offset,
    parsed: value,
    get children() {
      return (children ??= childrenAt(text, ends, offset + 1, value));
    },
  };
}

function childrenAt(text: string, ends: Ends, from: number, parent: Json[] | JsonObject): SyntaxNode[] {
  const next = (value: Json = null): SyntaxNode => {
    const node = nodeAt(text, ends, from, value);
    from = node.offset + node.length;
    return node;
  };
  if (Array.isArray(parent)) return parent.map(next);
  // Keys that look like indexes are not in the order of the text.
  return Object.keys(parent).map(() => {
    const key = next('');
    key.value = JSON.parse(text.slice(key.offset, from)) as string;
    const children = [key, next(parent[key.value])];
    return { type: 'property', offset: key.offset, length: from - key.offset, children };
  });
}

function keysIn(value: Json | undefined): number {
  if (typeof value !== 'object' || value === null) return 0;
  const members = Object.values(value);
  return members.reduce((sum: number, each) => sum + keysIn(each), Array.isArray(value) ? 0 : members.length);
}

/** The tree that `readJson` gives, at a fraction of its cost. Only for strict JSON in which no key stands twice. */
export function outlineJson(text: string): SyntaxNode | undefined {
  const value = tryParseJson(text);
  if (value === undefined) return undefined;
  const ends = new Map<number, number>();
  const open: number[] = [];
  let keys = 0;
  for (let at = find(MARK, text, 0); at < text.length; at = find(MARK, text, at + 1)) {
    const mark = text[at];
    if (mark === '"') at = endOfString(text, at) - 1;
    else if (mark === ':') keys++;
    else if (mark === '}' || mark === ']') ends.set(open.pop() ?? 0, at + 1);
    else if (open.push(at) > MAX_NESTING) return undefined;
  }
  return keys === keysIn(value) ? nodeAt(text, ends, 0, value) : undefined;
}
