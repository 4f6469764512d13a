import { unlessThrown } from '../errors';
import { PythonCallReader } from './reader';
import { Misread } from './scanner';
import { type Node, unparse } from './syntax';
import { dictOf, type PythonCall, type PythonValue, Tuple } from './value';

/**
 * The suites' decoders differ twice. BFCL's takes a call that stands in no list, and ACEBench's does not. A nested call
 * without keywords is its source text to BFCL, and `{name: {}}` to ACEBench.
 */
export type Decoder = 'acebench' | 'bfcl';

/** The whole text as a list, tuple or set of calls. Nothing is evaluated, so arithmetic in a value is refused. */
export function parseCalls(text: string, decoder: Decoder = 'acebench'): PythonCall[] | undefined {
  return parsed(text, (node) => {
    if ('items' in node) return node.items.map((item) => callOf(item, decoder));
    return decoder === 'bfcl' ? [callOf(node, decoder)] : refuse();
  });
}

/** Python's `ast.literal_eval`, without sets and complex numbers. */
export function parseLiteral(text: string): PythonValue | undefined {
  return parsed(text.replace(/^[ \t]+/, ''), literalOf);
}

function parsed<T>(text: string, resolve: (node: Node) => T): T | undefined {
  const source = text.replace(/\r\n?/g, '\n').replace(/^(?:[ \t\f]*(?:#[^\n]*)?\n)+/, '');
  // Python refuses an indented expression, a null, and half a surrogate pair.
  if (/^[ \t]/.test(source) || source.includes('\0') || /\p{Cs}/u.test(source)) return undefined;
  return unlessThrown(Misread, () => resolve(new PythonCallReader(source, 'python').whole()));
}

/** Positional arguments are dropped, and the name is the dotted names that stand right before the arguments. */
function callOf(node: Node, decoder: Decoder): PythonCall {
  const last = node.type === 'chain' ? node.trailers.at(-1) : undefined;
  if (node.type !== 'chain' || !last || !('keywords' in last)) return refuse();
  const steps = [
    node.head.type === 'name' ? node.head.name : undefined,
    ...node.trailers.slice(0, -1).map((trailer) => ('attribute' in trailer ? trailer.attribute : undefined)),
  ];
  return {
    name: steps.slice(steps.lastIndexOf(undefined) + 1).join('.'),
    args: new Map(last.keywords.map(([name, value]) => [name, argumentOf(value, decoder)])),
  };
}

function argumentOf(node: Node, decoder: Decoder): PythonValue {
  if (node.type === 'name') return node.name;
  if (node.type === 'unary') {
    // The suites take every unary operator for a minus.
    const value = node.operand.type === 'constant' ? node.operand.value : null;
    return negative(typeof value === 'boolean' ? BigInt(value) : value);
  }
  if (node.type !== 'chain') return dataOf(node, (each) => argumentOf(each, decoder));
  const last = node.trailers.at(-1);
  if (!last || 'attribute' in last) return refuse();
  if ('index' in last) return `${unparse({ ...node, trailers: node.trailers.slice(0, -1) })}[${unparse(last.index)}]`;
  if (last.keywords.length === 0 && decoder === 'bfcl') return unparse(node);
  const { name, args } = callOf(node, decoder);
  return new Map([[name, args]]);
}

function literalOf(node: Node): PythonValue {
  if (node.type !== 'unary') return dataOf(node, literalOf);
  const negated = negative(node.operand.type === 'constant' ? node.operand.value : null);
  if (node.operator === '+') return negative(negated);
  return node.operator === '-' ? negated : refuse();
}

function dataOf(node: Node, resolve: (node: Node) => PythonValue): PythonValue {
  switch (node.type) {
    case 'constant':
      return node.value;
    case 'ellipsis':
      return '...';
    case 'bytes':
      // Bytes are a fixed row of integers. What matters to a verdict is that they are not a string.
      return new Tuple(Array.from(node.text, (byte) => BigInt(byte.charCodeAt(0) & 0xff)));
    case 'list':
      return node.items.map(resolve);
    case 'tuple':
      return new Tuple(node.items.map(resolve));
    case 'dict':
      return dictOf(node.entries.map(([key, value]) => [hashable(resolve(key)), resolve(value)]));
    default:
      return refuse();
  }
}

function hashable(key: PythonValue): PythonValue {
  if (key instanceof Tuple) key.items.forEach(hashable);
  return Array.isArray(key) || key instanceof Map ? refuse() : key;
}

function negative(value: PythonValue): PythonValue {
  return typeof value === 'bigint' || typeof value === 'number' ? -value : refuse();
}

function refuse(): never {
  throw new Misread();
}
