import { repr } from './value';

export type Constant = null | boolean | string | bigint | number;

/** `**x` is a keyword of this name. */
export const UNPACKED = '**';

export type Keyword = [name: string, value: Node];

export interface ArgumentNodes {
  positional: Node[];
  keywords: Keyword[];
}

/** What may follow a value: `.name`, `[index]` or `(arguments)`. */
export type Trailer = { attribute: string } | { index: Node } | ArgumentNodes;

/** Operators are kept in a row with their operands: nothing is evaluated, so their precedence does not matter. */
export type NodeParts = (Node | string)[];

export type Node =
  | { type: 'constant'; value: Constant; json?: string }
  | { type: 'ellipsis' }
  | { type: 'bytes'; text: string }
  | { type: 'name'; name: string }
  | { type: 'list' | 'tuple' | 'set'; items: Node[] }
  | { type: 'dict'; entries: [key: Node, value: Node][] }
  | { type: 'chain'; head: Node; trailers: Trailer[] }
  | { type: 'unary'; operator: string; operand: Node }
  | { type: 'group'; inner: Node }
  | { type: 'other'; parts: NodeParts };

/** Python's `ast.unparse`, except that parentheses around an operation stay even where they are not needed. */
export function unparse(node: Node | string): string {
  if (typeof node === 'string') return node;
  switch (node.type) {
    case 'constant':
      return node.value === Infinity ? '1e309' : repr(node.value);
    case 'ellipsis':
      return '...';
    case 'bytes':
      return `b${repr(node.text)}`;
    case 'name':
      return node.name;
    case 'list':
      return `[${listed(node.items)}]`;
    case 'tuple':
      return `(${tupleItems(node.items)})`;
    case 'set':
      return `{${listed(node.items)}}`;
    case 'dict':
      return `{${listed(node.entries.map((entry) => entry.map(unparse).join(': ')))}}`;
    case 'chain':
      return unparse(node.head) + node.trailers.map(trailerText).join('');
    case 'unary':
      return node.operator + unparse(node.operand);
    case 'group':
      return `(${unparse(node.inner)})`;
    case 'other':
      return node.parts.map(unparse).join('');
  }
}

function trailerText(trailer: Trailer): string {
  if ('attribute' in trailer) return `.${trailer.attribute}`;
  if ('index' in trailer) {
    const { index } = trailer;
    return `[${index.type === 'tuple' && index.items.length > 0 ? tupleItems(index.items) : unparse(index)}]`;
  }
  const keywords = trailer.keywords.map(([name, value]) => (name === UNPACKED ? name : `${name}=`) + unparse(value));
  return `(${listed([...trailer.positional, ...keywords])})`;
}

function tupleItems(items: Node[]): string {
  return listed(items) + (items.length === 1 ? ',' : '');
}

function listed(items: NodeParts): string {
  return items.map(unparse).join(', ');
}
