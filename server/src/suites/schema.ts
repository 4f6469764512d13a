import { entriesOf, isObject, type Json, type JsonObject } from '../base/json';
import { hasType, JSON_TYPES } from '../toolset/schema';

/** The names that Python, Java and JavaScript docs give to JSON's types, in lower case. */
const TYPE_NAMES = new Map([
  ...JSON_TYPES.map((type): [string, string] => [type, type]),
  ...Object.entries({
    dict: 'object',
    hashmap: 'object',
    hashtable: 'object',
    tuple: 'array',
    list: 'array',
    arraylist: 'array',
    float: 'number',
    double: 'number',
    long: 'integer',
    bool: 'boolean',
    char: 'string',
  }),
]);

/** A suite's parameter doc as valid JSON Schema. A type that JSON has no name for, such as `any`, allows every value. */
export function plainSchema(parameters: JsonObject): JsonObject {
  const schema: JsonObject = {};
  for (const keyword in parameters) {
    const value = plainValue(keyword, parameters[keyword]);
    if (value !== undefined) schema[keyword] = value;
  }
  if (Array.isArray(schema.enum)) placeEnum(schema, schema.enum);
  return schema;
}

function plainValue(keyword: string, value: Json | undefined): Json | undefined {
  switch (keyword) {
    case 'type':
      return typeof value === 'string' ? TYPE_NAMES.get(value.toLowerCase()) : value;
    case 'properties':
    case 'patternProperties':
      return Object.fromEntries(
        entriesOf(value).flatMap(([name, each]) => (isObject(each) ? [[name, plainSchema(each)]] : [])),
      );
    case 'items':
    case 'additionalProperties':
      return isObject(value) ? plainSchema(value) : value;
    case 'required':
    case 'enum':
      return Array.isArray(value) ? [...new Set(value)] : undefined;
    case 'optional':
      return undefined;
    default:
      return value;
  }
}

/** Docs put the options of a list's items on the list, and give options that their own type rules out. */
function placeEnum(schema: JsonObject, options: Json[]): void {
  const { type, items } = schema;
  if (options.some((option) => typeof type !== 'string' || hasType(option, [type]))) return;
  delete schema.enum;
  if (type === 'array') schema.items = plainSchema({ enum: options, ...(isObject(items) && items) });
}
