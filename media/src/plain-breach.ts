import { entriesOf, isObject, itemsOf, jsonType, member, type Json, type JsonObject } from '../../server/src/base/json';

/** Each may admit names besides those in `properties`. */
const OPENERS = ['additionalProperties', 'patternProperties', '$ref', 'allOf', 'anyOf', 'oneOf', 'if'];

function isRuledOut(schema: JsonObject, value: Json): boolean {
  const types = [schema.type ?? []].flat();
  const isOfType = (type: Json): boolean => type === jsonType(value) || (type === 'integer' && Number.isInteger(value));
  if (types.length > 0 && !types.some(isOfType)) return true;
  return schema.enum !== undefined && typeof value !== 'object' && !itemsOf(schema.enum).includes(value);
}

/**
 * A parameter that certainly breaks a schema, by a name, a type or an enum at its top level. The panel's CSP lets no
 * validator be compiled; the server checks an answer further before it is written.
 */
export function plainBreach(schema: JsonObject, args: JsonObject): string | undefined {
  const isClosed = entriesOf(schema.properties).length > 0 && !OPENERS.some((keyword) => schema[keyword]);
  const required = itemsOf(schema.required).filter((name) => typeof name === 'string');
  return (
    required.find((name) => member(args, name) === undefined) ??
    entriesOf(args).find(([name, value]) => {
      const declared = member(schema.properties, name);
      return declared === undefined ? isClosed : isObject(declared) && isRuledOut(declared, value);
    })?.[0]
  );
}
