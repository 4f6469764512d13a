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

const QUOTES = ['"', "'"];
const DECIMAL = pythonic(/^-?\d+(?:\.\d+)?$/);
const BIGINT = pythonic(/^-?\d+n$/);
const ARRAY = pythonic(/^(?:\[([^\]\n]*)\]|new\s+Array\(([^)\n]*)\))/);
const TABLE = pythonic(/^(?:\[\s*\[([^]*?)\]\s*\]|new\s+Array\(\s*\[([^]*?)\]\s*\))/);
const BETWEEN_ROWS = pythonic(/\]\s*,\s*\[/g);
const ROW = /\[([^\]\n]*)\]/g;
const OBJECT = /^\{([^}\n]*)\}/;
const NEXT_KEY = pythonic(/,\s*(?=[^,]+:)/);
const ENTRY = pythonic(/^:*([^:]+):\s*/);

/** JavaScript source text as the official checker reads it for a declared type. What does not fit stays text. */
export function fromJavaScript(text: string, type: string, itemType?: string): PythonValue {
  switch (type) {
    case 'String':
      return isQuoted(text, QUOTES) ? withoutEnds(text) : text;
    case 'integer':
      return numberIn(text, WHOLE_NUMBER, 'int') ?? text;
    case 'Bigint':
      return numberIn(text, BIGINT, 'int') ?? text;
    case 'float':
      return numberIn(text, DECIMAL, 'float') ?? text;
    case 'Boolean':
      return booleanOf(text) ?? text;
    case 'array':
      return table(strip(text)) ?? array(strip(text), itemType) ?? strip(text);
    case 'dict':
      return object(strip(text)) ?? strip(text);
    default:
      return text;
  }
}

/** An array of arrays, whose lines may break only between its rows. */
function table(text: string): PythonValue[] | undefined {
  const match = TABLE.exec(text);
  if (!match || (match[1] ?? match[2])?.replace(BETWEEN_ROWS, '').includes('\n')) return undefined;
  return Array.from(match[0].matchAll(ROW), ([, row = ''], index) =>
    commaParts(index === 0 ? strip(row).replace(/^\[/, '') : row).map(guess),
  );
}

function array(text: string, itemType?: string): PythonValue[] | undefined {
  const match = ARRAY.exec(text);
  if (!match) return undefined;
  const items = strip(match[1] ?? match[2] ?? '');
  return items ? commaParts(items).map((item) => (itemType ? fromJavaScript(item, itemType) : guess(item))) : [];
}

function object(text: string): Dict | undefined {
  let rest = OBJECT.exec(text)?.[1];
  if (rest === undefined) return undefined;
  const entries: Dict = new Map();
  for (let key = ENTRY.exec(rest); key; key = ENTRY.exec(rest)) {
    rest = rest.slice(key[0].length);
    const next = NEXT_KEY.exec(rest);
    const value = strip(rest.slice(0, next?.index));
    const isArray = value.startsWith('[') && value.endsWith(']');
    entries.set(unquoted(key[1] ?? ''), isArray ? fromJavaScript(value, 'array') : guess(strip(unquoted(value))));
    rest = next ? rest.slice(next.index + next[0].length) : '';
  }
  return entries;
}

function unquoted(text: string): string {
  return strip(text).replace(/^['"]+|['"]+$/g, '');
}

function guess(text: string): PythonValue {
  return isQuoted(text, QUOTES) ? withoutEnds(text) : (booleanOf(text) ?? numberOf(text) ?? text);
}
