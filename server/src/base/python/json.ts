import { tryParsePythonJson } from '../lines';
import { type Dict, MAX_DEPTH, type PythonValue } from './value';

const TOKEN = /"[^"\\]*(?:\\[^][^"\\]*)*"|[[\]{}]|[^\s,:"[\]{}]+/g;
const WORDS = new Map<string, PythonValue>([
  ['true', true],
  ['false', false],
  ['null', null],
  ['NaN', NaN],
  ['Infinity', Infinity],
  ['-Infinity', -Infinity],
]);

/**
 * Python's `json.loads`, which knows NaN and Infinity. `JSON.parse` loses the kinds of numbers and the order of keys,
 * so it only vouches for the syntax, and the value is then built from the tokens.
 */
export function loadJson(text: string): PythonValue | undefined {
  if (tryParsePythonJson(text) === undefined) return undefined;
  const root: PythonValue[] = [];
  const open: (PythonValue[] | Dict)[] = [root];
  let key: PythonValue | undefined;
  for (const token of text.match(TOKEN) ?? []) {
    if (token === ']' || token === '}') {
      open.pop();
      continue;
    }
    const value = valueOf(token);
    const parent = open.at(-1) ?? root;
    if (Array.isArray(parent)) parent.push(value);
    else if (key === undefined) key = value;
    else {
      parent.set(key, value);
      key = undefined;
    }
    if (Array.isArray(value) || value instanceof Map) open.push(value);
    if (open.length > MAX_DEPTH + 1) return undefined;
  }
  return root[0];
}

function valueOf(token: string): PythonValue {
  if (token.startsWith('"')) return token.includes('\\') ? (JSON.parse(token) as string) : token.slice(1, -1);
  if (token === '[') return [];
  if (token === '{') return new Map();
  const word = WORDS.get(token);
  if (word !== undefined) return word;
  return /[.eE]/.test(token) ? Number(token) : BigInt(token);
}
