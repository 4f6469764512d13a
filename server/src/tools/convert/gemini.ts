import { entriesOf, isObject, itemsOf, type JsonObject } from '../../base/json';
import { GEMINI_KEYWORDS, GEMINI_PARAMETER_NAME } from '../keyword-support';
import { declares, propertyNames, requiredNames, rewriteSchema, walkSchema } from '../../base/schema/schema';
import type { Note } from './notes';

function fitsSubset(schema: JsonObject): boolean {
  const { type, properties } = schema;
  return (
    Object.keys(schema).every((keyword) => GEMINI_KEYWORDS.has(keyword)) &&
    (typeof type === 'string' ? type !== 'null' : type === undefined && 'anyOf' in schema) &&
    (!('enum' in schema) || type === 'string') &&
    itemsOf(schema.enum).every((option) => typeof option === 'string' && option !== '') &&
    itemsOf(schema.anyOf).every(isObject) &&
    (type === 'array' ? isObject(schema.items) : !('items' in schema)) &&
    (type === 'object' ? propertyNames(schema).length > 0 : properties === undefined) &&
    entriesOf(properties).every(([name, property]) => GEMINI_PARAMETER_NAME.test(name) && isObject(property)) &&
    requiredNames(schema).every((name) => declares(schema, name))
  );
}

/** `parameters` where Gemini's subset holds the schema without loss, and otherwise `parametersJsonSchema`. */
export function geminiParameters(written: JsonObject, note: Note): JsonObject {
  const root = { type: 'object', ...written };
  const subset = rewriteSchema(root, (schema) => {
    delete schema.$schema;
    const [type, ...others] = itemsOf(schema.type).filter((each) => each !== 'null');
    if (type === undefined || others.length > 0) return;
    const takesNull = itemsOf(schema.type).includes('null');
    if (takesNull && (!Array.isArray(schema.enum) || schema.enum.includes(null))) schema.nullable = true;
    if (Array.isArray(schema.enum)) schema.enum = schema.enum.filter((option) => option !== null);
    schema.type = type;
  });
  const saysNothing = Object.keys(subset).every((keyword) => ['type', 'properties', 'required'].includes(keyword));
  if (saysNothing && subset.type === 'object' && propertyNames(subset).length + requiredNames(subset).length === 0)
    return {};
  if (!('anyOf' in subset) && walkSchema(subset).every(({ schema }) => fitsSubset(schema)))
    return { parameters: subset };
  note("Used `parametersJsonSchema`, since Gemini's `parameters` cannot hold the schema");
  return { parametersJsonSchema: root };
}
