import { isObject, type JsonObject } from '../../base/json';
import { code } from '../../base/text';
import { COMBINATORS, rewriteSchema, typesOf } from '../../base/schema/schema';
import { absorbBranches, withRefsToDefinitions } from './merge';
import type { Note } from './notes';

const BOUNDS = { exclusiveMinimum: 'minimum', exclusiveMaximum: 'maximum' };

/** The same schema in JSON Schema 2020-12. */
export function inCurrentDialect(written: JsonObject): JsonObject {
  return rewriteSchema(written, (schema) => {
    if (typeof schema.$schema === 'string' && !schema.$schema.includes('2020-12')) delete schema.$schema;
    if (Array.isArray(schema.items)) {
      if (schema.items.length > 0) schema.prefixItems = schema.items;
      schema.items = schema.additionalItems ?? {};
      delete schema.additionalItems;
    }
    for (const [exclusive, inclusive] of Object.entries(BOUNDS)) {
      if (typeof schema[exclusive] !== 'boolean') continue;
      const isExclusive = schema[exclusive] && schema[inclusive] !== undefined;
      schema[exclusive] = schema[inclusive];
      Reflect.deleteProperty(schema, isExclusive ? inclusive : exclusive);
    }
  });
}

/** A root that is plainly an object, which is all that OpenAI, Anthropic and Bedrock take. */
export function withPlainRoot(written: JsonObject, note: Note): JsonObject {
  const refused = [...COMBINATORS, '$ref', 'not', 'enum'].filter((keyword) => keyword in written);
  if (refused.length === 0) return { type: 'object', ...written };
  const root = structuredClone(withRefsToDefinitions(written));
  absorbBranches(root, root);
  for (const keyword of refused) {
    Reflect.deleteProperty(root, keyword);
    note(`Left out ${code(keyword)} at the root, where it is refused, and kept the properties that it declared`);
  }
  return { type: 'object', ...root };
}

export function forOpenAi(written: JsonObject, note: Note): JsonObject {
  return rewriteSchema(withPlainRoot(written, note), (schema, node) => {
    if (!node.parent && !isObject(schema.properties)) schema.properties = {};
    if (typesOf(schema).includes('array')) schema.items ??= {};
    if (typeof schema.pattern === 'string' && /\\p\{/i.test(schema.pattern)) {
      delete schema.pattern;
      note('Left out a `pattern` with a Unicode property, which OpenAI refuses', node);
    }
  });
}
