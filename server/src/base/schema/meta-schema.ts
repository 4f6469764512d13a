import type { ErrorObject } from 'ajv';
import type AjvCore from 'ajv/dist/core';
import { tableOf } from '../collections';
import { isObject, type Json, type JsonObject } from '../json';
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

type Form = (value: Json | undefined) => boolean;

const isText: Form = (value) => typeof value === 'string';
const isType: Form = (value) => JSON_TYPES.includes(value as string);
const isSetOf = (value: Json | undefined, isItem: Form, least = 1): boolean =>
  Array.isArray(value) && value.length >= least && value.every(isItem) && new Set(value).size === value.length;

/** The usual keywords, with values that every dialect since draft-07 takes. */
const FORMS = tableOf<Form>({
  type: (value) => isType(value) || isSetOf(value, isType),
  'description title format pattern $schema $ref': isText,
  'default const': () => true,
  'properties $defs': (value) => isObject(value) && Object.values(value).every(isObject),
  required: (value) => isSetOf(value, isText, 0),
  enum: (value) => isSetOf(value, (item) => item === null || typeof item !== 'object'),
  examples: Array.isArray,
  'items propertyNames': isObject,
  additionalProperties: (value) => isObject(value) || typeof value === 'boolean',
  'anyOf oneOf': (value) => isSetOf(value, isObject),
  'minimum maximum exclusiveMinimum': (value) => typeof value === 'number',
  'minLength maxLength minItems maxItems': (value) => Number.isInteger(value) && (value as number) >= 0,
});

export function isPlainlySchema(root: JsonObject): boolean {
  for (const { schema } of walkSchema(root))
    for (const keyword in schema) if (!FORMS.get(keyword)?.(schema[keyword])) return false;
  return true;
}
