import { isDeepStrictEqual } from 'node:util';
import type { Json, JsonObject } from '../base/json';
import { demandOf } from '../toolset/breach-words';
import { argumentName, hasType, typesOf, type SchemaNode } from '../toolset/schema';
import { UnusableSchema, validatorFor, type Breach } from '../toolset/validator';

const JSON_TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];
const BOUNDS: Record<string, (value: number, limit: number) => boolean> = {
  minimum: (value, limit) => value >= limit,
  maximum: (value, limit) => value <= limit,
  exclusiveMinimum: (value, limit) => value > limit,
};
const CHEAP_KEYWORDS = new Set([
  'type',
  'enum',
  'const',
  'nullable',
  'title',
  'description',
  'default',
  'examples',
  'example',
  ...Object.keys(BOUNDS),
]);

/** The types of a schema, or none if one of them is a mistake that another rule reports. */
export function soundTypes(schema: JsonObject): string[] {
  const types = typesOf(schema);
  return types.every((type) => JSON_TYPES.includes(type)) ? types : [];
}

/** Compiling a schema takes a millisecond or more, and most values are settled by a type, an enum and bounds. */
function firstBreach(root: JsonObject, { schema, path }: SchemaNode, value: Json): Breach | undefined {
  const breach = (keyword: string, demand: Json): Breach => ({ keyword, demand, value, path: [] });
  const types = soundTypes(schema);
  if (types.length > 0 && !hasType(value, types)) return breach('type', types);
  if (Array.isArray(schema.enum) && !schema.enum.some((option) => isDeepStrictEqual(option, value)))
    return breach('enum', schema.enum);
  if (schema.const !== undefined && !isDeepStrictEqual(schema.const, value)) return breach('enum', [schema.const]);
  for (const [keyword, holds] of Object.entries(BOUNDS)) {
    const limit = schema[keyword];
    if (typeof value === 'number' && typeof limit === 'number' && !holds(value, limit)) return breach(keyword, limit);
  }
  if (Object.keys(schema).every((keyword) => CHEAP_KEYWORDS.has(keyword))) return undefined;
  try {
    return validatorFor(root).breaches(value, path)[0];
  } catch (error) {
    if (error instanceof UnusableSchema) return undefined;
    throw error;
  }
}

/** Why a subschema refuses `value`, as a clause: "it must be at most 10". */
export function whyRefused(root: JsonObject, node: SchemaNode, value: Json): string | undefined {
  const breach = firstBreach(root, node, value);
  return breach && `${breach.path.length > 0 ? `\`${argumentName(breach.path)}\`` : 'it'} must ${demandOf(breach)}`;
}
