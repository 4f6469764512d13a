import { folded } from '../folded';
import { member, valueAt, type Json } from '../../../base/json';
import { stringOf } from '../../../models/content';
import { equals, kindOf, str, type Dict, type PythonType, type PythonValue } from '../../../base/python/value';

/** `number` is no slip: the official checker takes it for an integer. */
const KINDS = new Map<string, PythonType>([
  ['string', 'str'],
  ['integer', 'int'],
  ['number', 'int'],
  ['float', 'float'],
  ['boolean', 'bool'],
  ['array', 'list'],
  ['object', 'dict'],
  ['dict', 'dict'],
]);

/** The official error type of one argument, or null. Numbers and booleans are checked for their type alone. */
export function checkArgument(given: PythonValue, expected: PythonValue, schema: Json): string | null {
  const type = stringOf(member(schema, 'type'));
  const declared = KINDS.get(type);
  const itemKind = KINDS.get(stringOf(valueAt(schema, ['items', 'type'])) || 'object');
  const value = type === 'float' && typeof given === 'bigint' ? Number(given) : withBoolean(given);
  const expectedKind = expected === '' ? undefined : kindOf(expected);

  // Where the declared kind, the answer's and the reply's are not all one, the value goes unchecked.
  if (kindOf(value) !== declared) {
    return expectedKind && (kindOf(value) === expectedKind || equals(value, expected)) ? null : 'type_error';
  }
  if ((type === 'array' || type === 'object') && !membersFit(value, expected, itemKind)) return 'type_error';
  if (expectedKind !== declared) return null;

  if (typeof value === 'string') return holdsText(value, expected) ? null : 'value_error:string';
  if (value instanceof Map) return dictFits(value, expected) ? null : 'value_error';
  return Array.isArray(value) ? checkList(value, expected as PythonValue[], itemKind) : null;
}

/** An empty answer fits nothing, not even itself. Items are looked at only when the answer is a list of lists. */
function membersFit(value: PythonValue, expected: PythonValue, itemKind: PythonType | undefined): boolean {
  if (!Array.isArray(expected)) return expected instanceof Map ? expected.size > 0 : expected !== '';
  const itemFits = (item: PythonValue): boolean => Array.isArray(item) || kindOf(withBoolean(item)) === itemKind;
  return expected.some((each) => !Array.isArray(each) || (Array.isArray(value) && value.every(itemFits)));
}

function checkList(items: PythonValue[], expected: PythonValue[], itemKind: PythonType | undefined): string | null {
  if (itemKind !== 'dict') return equals(items.map(folded), expected.map(folded)) ? null : 'value_error:list/tuple';
  if (items.length !== expected.length) return 'value_error:list_dict_count';
  return items.every((item, index) => dictFits(item, expected[index] ?? null)) ? null : 'value_error';
}

function dictFits(value: PythonValue, expected: PythonValue): boolean {
  if (!isDict(value) || !isDict(expected) || value.size !== expected.size) return false;
  return [...value].every(([key, given]) => {
    const wanted = expected.get(key);
    if (wanted === undefined) return false;
    return isDict(wanted) ? dictFits(given, wanted) : holdsText(withBoolean(given), wanted);
  });
}

/** Both are compared as printed, so 50 passes for 5. */
function holdsText(value: PythonValue, expected: PythonValue): boolean {
  return str(folded(value)).includes(str(folded(expected)));
}

function withBoolean(value: PythonValue): PythonValue {
  return value === 'true' || value === 'false' ? value === 'true' : value;
}

function isDict(value: PythonValue): value is Dict {
  return value instanceof Map;
}
