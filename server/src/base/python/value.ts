import type { Json } from '../json';

export class Tuple {
  constructor(readonly items: PythonValue[]) {}
}

/** Keeps its keys in the order written, even those that look like numbers. */
export type Dict = Map<PythonValue, PythonValue>;

/** A value as Python tells its kinds apart: an `int` is a bigint, and a `float` a number. */
export type PythonValue = null | boolean | string | bigint | number | PythonValue[] | Tuple | Dict;

export type PythonType = 'null' | 'bool' | 'str' | 'int' | 'float' | 'list' | 'tuple' | 'dict';

export interface PythonCall {
  name: string;
  args: Map<string, PythonValue>;
}

/** Python itself refuses brackets nested deeper. */
export const MAX_DEPTH = 200;

export function kindOf(value: PythonValue): PythonType {
  switch (typeof value) {
    case 'boolean':
      return 'bool';
    case 'string':
      return 'str';
    case 'bigint':
      return 'int';
    case 'number':
      return 'float';
    default:
      if (value === null) return 'null';
      if (value instanceof Tuple) return 'tuple';
      return Array.isArray(value) ? 'list' : 'dict';
  }
}

/** Python's `==`: deep, blind to the order of keys, and with 1 = 1.0 = True. */
export function equals(a: PythonValue, b: PythonValue): boolean {
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => equals(item, b[index] ?? null));
  if (a instanceof Tuple) return b instanceof Tuple && equals(a.items, b.items);
  if (!(a instanceof Map)) return simplified(a) === simplified(b);
  if (!(b instanceof Map) || a.size !== b.size) return false;
  const others = new Map([...b].map(([key, value]) => [hashOf(key), value]));
  return [...a].every(([key, value]) => {
    const other = others.get(hashOf(key));
    return other !== undefined && equals(value, other);
  });
}

/** As Python builds a dict: of equal keys, the first stays, with the last value. */
export function dictOf(entries: Iterable<[PythonValue, PythonValue]>): Dict {
  const byHash = new Map<string, [PythonValue, PythonValue]>();
  for (const [key, value] of entries) {
    const hash = hashOf(key);
    const [first = key] = byHash.get(hash) ?? [];
    byHash.set(hash, [first, value]);
  }
  return new Map(byHash.values());
}

/** The same text for equal keys. */
function hashOf(key: PythonValue): string {
  if (typeof key === 'string') return JSON.stringify(key);
  return key instanceof Tuple ? `(${key.items.map(hashOf).join()})` : repr(simplified(key));
}

/** A whole number as an `int`, whatever its kind. */
function simplified(value: PythonValue): PythonValue {
  return typeof value === 'boolean' || (typeof value === 'number' && Number.isInteger(value)) ? BigInt(value) : value;
}

export function str(value: PythonValue): string {
  return typeof value === 'string' ? value : repr(value);
}

export function repr(value: PythonValue): string {
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'string') return quoted(value);
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'number') return floatText(value);
  if (Array.isArray(value)) return `[${value.map(repr).join(', ')}]`;
  if (value instanceof Tuple) return `(${value.items.map(repr).join(', ')}${value.items.length === 1 ? ',' : ''})`;
  return `{${[...value].map(([key, each]) => `${repr(key)}: ${repr(each)}`).join(', ')}}`;
}

function floatText(value: number): string {
  if (Number.isNaN(value)) return 'nan';
  if (value < 0 || Object.is(value, -0)) return `-${floatText(-value)}`;
  if (value === Infinity) return 'inf';
  if (value >= 1e16 || (value > 0 && value < 1e-4)) return value.toExponential().replace(/(?<=e[+-])\d$/, '0$&');
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function quoted(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(/(?! )[\\\p{C}\p{Z}]/gu, (character) => {
    const hex = (character.codePointAt(0) ?? 0).toString(16);
    if (hex.length > 4) return `\\U${hex.padStart(8, '0')}`;
    return ESCAPES[character] ?? (hex.length > 2 ? `\\u${hex.padStart(4, '0')}` : `\\x${hex.padStart(2, '0')}`);
  });
  return quote + escaped.replaceAll(quote, `\\${quote}`) + quote;
}

/** Keeps the order of keys, every digit of an integer, and 5.0 apart from 5. JSON has no NaN, so that becomes `nan`. */
export function toJsonText(value: PythonValue, nan = 'null'): string {
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'number') return Number.isNaN(value) ? nan : floatText(value).replace('inf', '1e999');
  if (value instanceof Tuple) return toJsonText(value.items, nan);
  if (Array.isArray(value)) return `[${value.map((item) => toJsonText(item, nan)).join()}]`;
  if (!(value instanceof Map)) return JSON.stringify(value);
  return `{${[...value].map(([key, each]) => `${JSON.stringify(jsonKey(key))}:${toJsonText(each, nan)}`).join()}}`;
}

export function pythonToJson(value: PythonValue): Json {
  if (typeof value === 'bigint') return Number(value);
  if (value instanceof Tuple) return pythonToJson(value.items);
  if (Array.isArray(value)) return value.map(pythonToJson);
  if (!(value instanceof Map)) return Number.isNaN(value) ? null : value;
  return Object.fromEntries([...value].map(([key, each]) => [jsonKey(key), pythonToJson(each)]));
}

function jsonKey(key: PythonValue): string {
  return typeof key === 'string' ? key : toJsonText(key);
}
