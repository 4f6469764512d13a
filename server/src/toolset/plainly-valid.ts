import { isObject, itemsOf, type Json, type JsonObject } from '../base/json';
import { hasType, typesOf } from './schema';

const ANNOTATIONS = new Set(['title', 'description', 'default', 'examples', 'example', 'deprecated', 'nullable']);

function holds(schema: JsonObject, keyword: string, value: Json): boolean {
  const demand = schema[keyword];
  const limit = typeof demand === 'number' ? demand : NaN;
  switch (keyword) {
    case 'type':
      return hasType(value, typesOf(schema));
    case 'enum':
      return itemsOf(demand).includes(value);
    case 'anyOf':
      return itemsOf(demand).some((branch) => isPlainlyValid(branch, value));
    case 'items':
      return itemsOf(value).every((item) => isPlainlyValid(demand, item));
    case 'minimum':
      return typeof value !== 'number' || value >= limit;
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

/** True only if `value` is valid. It settles most defaults, which spares the milliseconds of compiling a schema. */
export function isPlainlyValid(schema: Json | undefined, value: Json): boolean {
  return isObject(schema) && Object.keys(schema).every((keyword) => holds(schema, keyword, value));
}
