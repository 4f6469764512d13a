import { isObject, type Json, type JsonObject } from '../../base/json';
import { hasType, JSON_TYPES } from '../../base/schema/schema';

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
  const schema = { ...parameters };
  const { type, properties, patternProperties, additionalProperties, items, required, enum: options } = parameters;
  if (typeof type === 'string') {
    const name = TYPE_NAMES.get(type) ?? TYPE_NAMES.get(type.toLowerCase());
    if (name) schema.type = name;
    else delete schema.type;
  }
  if ('optional' in schema) delete schema.optional;
  if (isObject(properties)) schema.properties = plainProperties(properties);
  if (isObject(items)) schema.items = plainSchema(items);
  if (isObject(patternProperties)) schema.patternProperties = plainProperties(patternProperties);
  if (isObject(additionalProperties)) schema.additionalProperties = plainSchema(additionalProperties);
  if (Array.isArray(required)) schema.required = [...new Set(required)];
  if (Array.isArray(options)) placeEnum(schema, [...new Set(options)]);
  return schema;
}

function plainProperties(written: JsonObject): JsonObject {
  const properties = { ...written };
  for (const name in properties) {
    const property = properties[name];
    properties[name] = isObject(property) ? plainSchema(property) : {};
  }
  return properties;
}

/** Docs put the options of a list's items on the list, and give options that their own type rules out. */
function placeEnum(schema: JsonObject, options: Json[]): void {
  const { type, items } = schema;
  schema.enum = options;
  if (options.some((option) => typeof type !== 'string' || hasType(option, [type]))) return;
  delete schema.enum;
  if (type === 'array') schema.items = plainSchema({ enum: options, ...(isObject(items) && items) });
}
