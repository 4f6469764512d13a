import { member, valueAt, type Json } from '../../../base/json';
import { stringOf } from '../../../models/content';
import { kindOf, Tuple, type PythonType, type PythonValue } from '../../../base/python/value';
import type { BfclLanguage } from './categories';
import { fromJava } from './java';
import { fromJavaScript } from './javascript';

/** The alternative that says that a value may be left out. */
export const OMITTED = '';

export interface Typed {
  value: PythonValue;
  itemKind?: PythonType;
  /** The answer is not of the declared kind, as when it names a variable, so only an equal value passes. */
  isLoose: boolean;
}

const TYPE_NAMES: [PythonType, string[]][] = [
  ['int', ['integer', 'byte', 'short', 'long', 'Bigint']],
  ['float', ['float', 'double']],
  ['bool', ['boolean', 'Boolean']],
  ['list', ['array', 'tuple', 'Array', 'ArrayList']],
  ['dict', ['dict', 'HashMap']],
];
const KINDS = new Map(TYPE_NAMES.flatMap(([kind, names]) => names.map((name) => [name, kind] as const)));

/** An argument read by its declared type, or the official error type. */
export function typed(
  given: PythonValue,
  schema: Json,
  allowed: PythonValue[],
  language: BfclLanguage,
): Typed | string {
  const type = stringOf(member(schema, 'type'));
  const itemType = stringOf(valueAt(schema, ['items', 'type']));
  const value = converted(given, type, itemType, language);
  if (value === undefined) return language === 'java' ? 'type_error:java' : 'type_error:js';

  const kind = KINDS.get(type) ?? 'str';
  const itemKind = kind === 'list' && itemType ? (KINDS.get(itemType) ?? 'str') : undefined;
  if (!isOfKind(value, kind, allowed)) return 'type_error:simple';
  if (itemKind && Array.isArray(value) && !allowed.some((option) => itemsFit(value, itemKind, option)))
    return allowed.length > 0 ? 'type_error:nested' : 'type_error:simple';
  return { value, itemKind, isLoose: (answerKind(allowed) ?? kind) !== kind };
}

function converted(
  value: PythonValue,
  type: string,
  itemType: string,
  language: BfclLanguage,
): PythonValue | undefined {
  if (language !== 'python') {
    if (typeof value !== 'string') return undefined;
    return (language === 'java' ? fromJava : fromJavaScript)(value, type, itemType);
  }
  if (type === 'tuple' && value instanceof Tuple) return value.items;
  return type === 'float' && typeof value === 'bigint' ? Number(value) : value;
}

function itemsFit(items: PythonValue[], kind: PythonType, option: PythonValue): boolean {
  return !Array.isArray(option) || items.every((item) => isOfKind(item, kind, option));
}

function isOfKind(value: PythonValue, declared: PythonType, allowed: PythonValue[]): boolean {
  return kindOf(value) === declared || kindOf(value) === answerKind(allowed);
}

function answerKind(allowed: PythonValue[]): PythonType | undefined {
  const first = allowed.find((option) => option !== OMITTED);
  return first === undefined ? undefined : kindOf(first);
}
