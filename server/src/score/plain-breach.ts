import { entriesOf, isObject, itemsOf, member, type Json, type JsonObject } from '../base/json';
import { admitsName, argumentFacets, hasType, typesOf } from '../toolset/schema';

function isRuledOut(schema: Json | undefined, value: Json): boolean {
  if (!isObject(schema)) return false;
  if (schema.type !== undefined && !hasType(value, typesOf(schema))) return true;
  return schema.enum !== undefined && typeof value !== 'object' && !itemsOf(schema.enum).includes(value);
}

/**
 * Whether the arguments certainly break the schema, by a name, a type or an enum at its top level. It is for the
 * panel, whose CSP lets ajv compile nothing.
 */
export function isPlainBreach(schema: JsonObject, args: JsonObject): boolean {
  const facets = argumentFacets(schema, []);
  return (
    itemsOf(schema.required).some((name) => typeof name === 'string' && member(args, name) === undefined) ||
    entriesOf(args).some(
      ([name, value]) => !admitsName(facets, name) || isRuledOut(member(schema.properties, name), value),
    )
  );
}
