import { entriesOf, isObject, itemsOf, jsonType, member, type Json, type JsonObject } from '../base/json';
import { isMatcher, matches } from '../cases/matchers';
import { hasType, propertyNames, requiredNames, typesOf } from '../toolset/schema';
import { validatorFor } from '../toolset/validator';

/** A schema that also admits what an official answer holds: the two disagree in places, and the model is not to blame. */
export function widened(schema: JsonObject, expected: Json): JsonObject {
  if (isMatcher(expected)) return itemsOf(member(expected, '$oneOf')).reduce(widened, schema);
  const types = typesOf(schema);
  const typed =
    types.length === 0 || hasType(expected, types) ? schema : { ...schema, type: [...types, jsonType(expected)] };
  if (isObject(expected)) return withMembers(typed, expected);
  if (!Array.isArray(expected)) return withValue(typed, expected);
  return isObject(typed.items) ? { ...typed, items: expected.reduce(widened, typed.items) } : typed;
}

function withMembers(schema: JsonObject, expected: JsonObject): JsonObject {
  const required = requiredNames(schema).filter((name) => {
    const value = member(expected, name);
    return value !== undefined && !matches(value, undefined);
  });
  if (propertyNames(schema).length === 0) return { ...schema, required };
  const listed = entriesOf(expected).map(([name, value]): [string, Json] => {
    const property = member(schema.properties, name);
    return [name, widened(isObject(property) ? property : {}, value)];
  });
  return { ...schema, required, properties: Object.fromEntries([...entriesOf(schema.properties), ...listed]) };
}

function withValue(schema: JsonObject, value: Json): JsonObject {
  const wider = { ...schema };
  for (const { keyword, demand } of validatorFor(schema).breaches(value)) {
    if (keyword === 'enum') wider.enum = [...itemsOf(demand), value];
    else Reflect.deleteProperty(wider, keyword);
  }
  return wider;
}
