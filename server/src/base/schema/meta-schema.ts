import type { ErrorObject } from 'ajv';
import type AjvCore from 'ajv/dist/core';
import { isObject, itemsOf, type Json, type JsonObject } from '../json';
import { library } from '../libraries';
import type { Dialect } from './dialects';
import { JSON_TYPES, walkSchema } from './schema';

const LIBRARIES = {
  'draft-04': 'ajv-draft-04',
  'draft-07': 'ajv',
  '2019-09': 'ajv/dist/2019',
  '2020-12': 'ajv/dist/2020',
} as const;
const OPTIONS = { strict: false, allErrors: true, verbose: true, messages: false, ownProperties: true };
const engines = new Map<Dialect, AjvCore>();

/** What the dialect's meta-schema has against `schema`. */
export function metaErrors(schema: JsonObject, dialect: Dialect): ErrorObject[] {
  // ajv takes a tenth of a second to load and to compile a meta-schema, which most schemas can be spared.
  if (dialect !== 'draft-04' && isPlainlySchema(schema)) return [];
  const ajv =
    engines.get(dialect) ??
    new (library(LIBRARIES[dialect]))({ ...OPTIONS, logger: false, validateFormats: false, code: { optimize: false } });
  engines.set(dialect, ajv);
  return ajv.validate(ajv.defaultMeta() as string, schema) ? [] : (ajv.errors ?? []);
}

const isText = (value: Json | undefined): boolean => typeof value === 'string';
const isType = (value: Json | undefined): boolean => JSON_TYPES.includes(value as string);
const isSetOf = (value: Json | undefined, isItem: (item: Json) => boolean): boolean =>
  Array.isArray(value) && value.every(isItem) && new Set(value).size === value.length;

function isWellFormed(keyword: string, value: Json | undefined): boolean {
  switch (keyword) {
    case 'type':
      return isType(value) || (isSetOf(value, isType) && itemsOf(value).length > 0);
    case 'description':
    case 'title':
    case 'format':
    case 'pattern':
    case '$schema':
    case '$ref':
      return isText(value);
    case 'default':
    case 'const':
      return true;
    case 'properties':
    case '$defs':
      return isObject(value) && Object.values(value).every(isObject);
    case 'required':
      return isSetOf(value, isText);
    case 'enum':
      return isSetOf(value, (item) => item === null || typeof item !== 'object') && itemsOf(value).length > 0;
    case 'examples':
      return Array.isArray(value);
    case 'items':
    case 'propertyNames':
      return isObject(value);
    case 'additionalProperties':
      return isObject(value) || typeof value === 'boolean';
    case 'anyOf':
    case 'oneOf':
      return isSetOf(value, isObject) && itemsOf(value).length > 0;
    case 'minimum':
    case 'maximum':
    case 'exclusiveMinimum':
      return typeof value === 'number';
    case 'minLength':
    case 'maxLength':
    case 'minItems':
    case 'maxItems':
      return Number.isInteger(value) && (value as number) >= 0;
    default:
      return false;
  }
}

/** For draft-07 and later. */
export function isPlainlySchema(root: JsonObject): boolean {
  for (const { schema } of walkSchema(root))
    for (const keyword in schema) if (!isWellFormed(keyword, schema[keyword])) return false;
  return true;
}
