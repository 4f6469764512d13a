import { isObject, itemsOf, type Json, type JsonObject } from '../base/json';
import { hasType, JSON_TYPES, typesOf, walkSchema } from './schema';

// ajv takes milliseconds to compile a schema, and a tenth of a second for a meta-schema. These tests never pass what
// it would refuse, and settle the ordinary case without it. All that they do not pass goes to ajv.

const ANNOTATIONS = new Set(['title', 'description', 'default', 'examples', 'example', 'deprecated', 'nullable']);

function holds(schema: JsonObject, keyword: string, value: Json): boolean {
  const demand = schema[keyword];
  const limit = typeof demand === 'number' ? demand : NaN;
  switch (keyword) {
    case 'type':
      return hasType(value, typesOf(schema));
    case 'const':
      return demand === value;
    case 'enum':
      return itemsOf(demand).includes(value);
    case 'anyOf':
      return itemsOf(demand).some((branch) => isPlainlyValid(branch, value));
    case 'items':
      return itemsOf(value).every((item) => isPlainlyValid(demand, item));
    case 'minimum':
      return typeof value !== 'number' || value >= limit;
    case 'exclusiveMinimum':
      return typeof value !== 'number' || value > limit;
    case 'maximum':
      return typeof value !== 'number' || value <= limit;
    case 'minLength':
      return typeof value !== 'string' || Array.from(value).length >= limit;
    case 'maxLength':
      return typeof value !== 'string' || value.length <= limit;
    default:
      return ANNOTATIONS.has(keyword);
  }
}

export function isPlainlyValid(schema: Json | undefined, value: Json): boolean {
  return isObject(schema) && Object.keys(schema).every((keyword) => holds(schema, keyword, value));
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
      return isSetOf(value, (item) => typeof item !== 'object') && itemsOf(value).length > 0;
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
