import { itemsOf, type Json, type JsonObject } from '../base/json';
import { code } from '../base/text';
import { TooSlow } from '../base/time-limit';
import { demandOf } from '../base/schema/breach-words';
import { argumentName, JSON_TYPES, typesOf, type SchemaNode } from '../base/schema/schema';
import { UnusableSchema, validatorFor, type Breach } from '../base/schema/validator';

/** The types of a schema, or none if one of them is a mistake that another rule reports. */
export function soundTypes(schema: JsonObject): string[] {
  const types = typesOf(schema);
  return types.every((type) => JSON_TYPES.includes(type)) ? types : [];
}

function firstBreach(root: JsonObject, { schema, path }: SchemaNode, value: Json): Breach | undefined {
  try {
    return validatorFor(root).breaches(value, path)[0];
  } catch (error) {
    if (!(error instanceof UnusableSchema || error instanceof TooSlow)) throw error;
    // Other rules report these. The two usual mistakes can be found all the same.
    const filled = (list: Json[]): Json[] | undefined => (list.length > 0 ? list : undefined);
    return validatorFor({ type: filled(soundTypes(schema)), enum: filled(itemsOf(schema.enum)) }).breaches(value)[0];
  }
}

/** Why a subschema refuses `value`, as a clause: "it must be at most 10". */
export function whyRefused(root: JsonObject, node: SchemaNode, value: Json): string | undefined {
  const breach = firstBreach(root, node, value);
  return breach && `${breach.path.length > 0 ? code(argumentName(breach.path)) : 'it'} must ${demandOf(breach)}`;
}
