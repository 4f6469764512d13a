import { isDeepStrictEqual } from 'node:util';
import type { Json, JsonObject } from '../base/json';
import { code } from '../base/text';
import { TooSlow } from '../base/time-limit';
import { demandOf } from '../base/schema/breach-words';
import { argumentName, hasType, JSON_TYPES, typesOf, type SchemaNode } from '../base/schema/schema';
import { UnusableSchema, validatorFor, type Breach } from '../base/schema/validator';

/** The types of a schema, or none if one of them is a mistake that another rule reports. */
export function soundTypes(schema: JsonObject): string[] {
  const types = typesOf(schema);
  return types.every((type) => JSON_TYPES.includes(type)) ? types : [];
}

function firstBreach(root: JsonObject, { schema, path }: SchemaNode, value: Json): Breach | undefined {
  // The two usual mistakes are found even where a fault elsewhere keeps the schema from compiling.
  const types = soundTypes(schema);
  if (types.length > 0 && !hasType(value, types)) return { keyword: 'type', demand: types, value, path: [] };
  if (
    Array.isArray(schema.enum) &&
    !schema.enum.some((option) => option === value || isDeepStrictEqual(option, value))
  ) {
    return { keyword: 'enum', demand: schema.enum, value, path: [] };
  }
  try {
    return validatorFor(root).breaches(value, path)[0];
  } catch (error) {
    // Other rules report these.
    if (error instanceof UnusableSchema || error instanceof TooSlow) return undefined;
    throw error;
  }
}

/** Why a subschema refuses `value`, as a clause: "it must be at most 10". */
export function whyRefused(root: JsonObject, node: SchemaNode, value: Json): string | undefined {
  const breach = firstBreach(root, node, value);
  return breach && `${breach.path.length > 0 ? code(argumentName(breach.path)) : 'it'} must ${demandOf(breach)}`;
}
