import type { Dict, PythonValue } from '../../../base/python/value';
import {
  booleanOf,
  commaParts,
  isQuoted,
  numberIn,
  numberOf,
  pythonic,
  strip,
  WHOLE_NUMBER,
  withoutEnds,
} from './source-text';

const LONG = pythonic(/^-?\d+l$/i);
const DOUBLE = pythonic(/^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i);
const FLOAT = pythonic(/^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?f$/i);
const ARRAY = pythonic(/new\s+\w+\[\]\s*\{([^}\n]*)\}/);
const LIST_OF_ITEMS = pythonic(/new\s+ArrayList<\w*>\(Arrays\.asList\((.+?)\)\)/);
const LIST_WITH_BODY = pythonic(/new\s+ArrayList<\w*>\(\)\s*\{\{\s*([^]+?)\}\}/);
const EMPTY_LIST = pythonic(/new\s+ArrayList<\w*>\(\)/);
const ADD = pythonic(/add\((.+?)\)/g);
const MAP_WITH_BODY = pythonic(/new\s+HashMap<[^]*?>\s*\(\)\s*\{([^}]*)\}/);
const EMPTY_MAP = pythonic(/new\s+HashMap<.*>\s*\(\)/);
const PUT = pythonic(/put\("(.*?)",\s*([^)\n]*)\)/g);

/** Java source text as the official checker reads it for a declared type. What does not fit stays text. */
export function fromJava(text: string, type: string, itemType?: string): PythonValue {
  return read(text, type, itemType) ?? text;
}

function read(text: string, type: string, itemType?: string): PythonValue | undefined {
  const item = (source: string): PythonValue => (itemType ? fromJava(source, itemType) : guess(source));
  switch (type) {
    case 'byte':
    case 'short':
    case 'integer':
      return numberIn(text, WHOLE_NUMBER, 'int');
    case 'long':
      return numberIn(text, LONG, 'int');
    case 'float':
      return numberIn(text, FLOAT, 'float');
    case 'double':
      return numberIn(text, DOUBLE, 'float');
    case 'boolean':
      return booleanOf(text);
    case 'Array':
      return arrayItems(text)?.map(item);
    case 'ArrayList':
      return listItems(text)?.map(itemType === 'String' || itemType === 'char' ? withoutEnds : item);
    case 'HashMap':
      return hashMap(text);
    default:
      return undefined;
  }
}

function arrayItems(text: string): string[] | undefined {
  const items = ARRAY.exec(text)?.[1];
  return items === undefined ? undefined : commaParts(items).filter(Boolean);
}

function listItems(text: string): string[] | undefined {
  const items = LIST_OF_ITEMS.exec(text)?.[1];
  if (items !== undefined) return commaParts(items);
  const body = LIST_WITH_BODY.exec(text)?.[1];
  if (body !== undefined) return Array.from(body.matchAll(ADD), ([, item = '']) => strip(item));
  return EMPTY_LIST.test(text) ? [] : undefined;
}

function hashMap(text: string): Dict | undefined {
  const body = MAP_WITH_BODY.exec(text)?.[1];
  if (body === undefined) return EMPTY_MAP.test(text) ? new Map() : undefined;
  return new Map(Array.from(body.matchAll(PUT), ([, key = '', value = '']) => [key, guess(strip(value))]));
}

function guess(text: string): PythonValue {
  if (isQuoted(text, ['"'])) return withoutEnds(text);
  return booleanOf(text) ?? read(text, 'long') ?? read(text, 'float') ?? numberOf(text) ?? text;
}
