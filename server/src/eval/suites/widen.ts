import { entriesOf, isObject, itemsOf, jsonType, member, type Json, type JsonObject } from '../../base/json';
import { isMatcher, matches } from '../cases/matchers';
import { hasType, propertyNames, requiredNames, typesOf } from '../../base/schema/schema';
import { validatorFor } from '../../base/schema/validator';

/**
 * A schema that also admits what an official answer holds, for where the two disagree the model is not to blame.
 * It is the same object if they agree.
 */
export function widened(schema: JsonObject, expected: Json): JsonObject {
  if (isMatcher(expected)) return itemsOf(member(expected, '$oneOf')).reduce(widened, schema);
  const types = typesOf(schema);
  const typed =
    types.length === 0 || hasType(expected, types) ? schema : { ...schema, type: [...types, jsonType(expected)] };
  if (isObject(expected)) return withMembers(typed, expected);
  if (!Array.isArray(expected)) return withValue(typed, expected);
  if (!isObject(typed.items)) return typed;
  const items = expected.reduce(widened, typed.items);
  return items === typed.items ? typed : { ...typed, items };
}

function withMembers(schema: JsonObject, expected: JsonObject): JsonObject {
  const required = requiredNames(schema).filter((name) => {
    const value = member(expected, name);
    return value !== undefined && !matches(value, undefined);
  });
  const listed = propertyNames(schema).length === 0 ? [] : entriesOf(expected);
  const changed = listed.flatMap(([name, value]): [string, Json][] => {
    const property = member(schema.properties, name);
    const wider = isObject(property) ? widened(property, value) : {};
    return wider === property ? [] : [[name, wider]];
  });
  if (changed.length === 0 && required.length === requiredNames(schema).length) return schema;
  return { ...schema, required, properties: Object.fromEntries([...entriesOf(schema.properties), ...changed]) };
}

function withValue(schema: JsonObject, value: Json): JsonObject {
  const breaches = validatorFor(schema).breaches(value);
  if (breaches.length === 0) return schema;
  const wider = { ...schema };
  for (const { keyword, demand } of breaches) {
    if (keyword === 'enum') wider.enum = [...itemsOf(demand), value];
    else Reflect.deleteProperty(wider, keyword);
  }
  return wider;
}
