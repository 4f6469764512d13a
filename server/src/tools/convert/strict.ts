import { entriesOf, isObject, itemsOf, type Json, type JsonObject } from '../../base/json';
import { code, literal } from '../../base/text';
import { OPENAI_STRICT_FORMATS, OPENAI_STRICT_REFUSES } from '../keyword-support';
import { spellOutNullable } from '../portable';
import { propertyNames, requiredNames, rewriteSchema, typesOf, type SchemaNode } from '../../base/schema/schema';
import { absorbBranches, withRefsToDefinitions } from './merge';
import type { Note } from './notes';
import { forOpenAi } from './schemas';

const ANNOTATIONS = ['title', 'description'];

/** The nearest schema that OpenAI's strict mode takes. */
export function forOpenAiStrict(written: JsonObject, note: Note): JsonObject {
  const plain = withRefsToDefinitions(forOpenAi(written, note));
  const merged = rewriteSchema(plain, (schema, node) => mergeBranches(plain, schema, node, note));
  const pruned = rewriteSchema(merged, (schema, node) => leaveOutRefused(schema, node, note));
  return rewriteSchema(pruned, (schema, node) => {
    if (typesOf(schema).includes('object') || isObject(schema.properties)) close(schema, node, note);
  });
}

function mergeBranches(root: JsonObject, schema: JsonObject, node: SchemaNode, note: Note): void {
  const [only, ...others] = itemsOf(schema.allOf);
  if (isObject(only) && others.length === 0 && Object.keys(only).every((keyword) => !(keyword in schema))) {
    delete schema.allOf;
    Object.assign(schema, only);
  }
  // An object and its branches cannot each be closed: each would refuse the other's properties.
  const spread = ['anyOf', 'oneOf', '$ref'].filter((keyword) => keyword in schema);
  if (schema.allOf !== undefined || (spread.length > 0 && propertyNames(schema).length > 0)) {
    absorbBranches(root, schema);
    for (const part of itemsOf(schema.allOf).filter(isObject))
      for (const [keyword, value] of entriesOf(part)) if (!(keyword in schema)) schema[keyword] = value;
    if (propertyNames(schema).length > 0)
      for (const keyword of ['anyOf', 'oneOf', '$ref']) Reflect.deleteProperty(schema, keyword);
    delete schema.allOf;
    note('Merged the branches of a schema into one, which may take more values', node);
  }
  if (schema.oneOf !== undefined && schema.anyOf === undefined) {
    schema.anyOf = schema.oneOf;
    delete schema.oneOf;
    note('Wrote `oneOf` as `anyOf`', node);
  }
  if (schema.anyOf !== undefined && schema.type === 'object') delete schema.type;
  if (Array.isArray(schema.prefixItems)) {
    const rest = isObject(schema.items) && Object.keys(schema.items).length > 0 ? [schema.items] : [];
    schema.items = structuredClone({ anyOf: [...schema.prefixItems, ...rest] });
  }
}

function leaveOutRefused(schema: JsonObject, node: SchemaNode, note: Note): void {
  const leaveOut = (keyword: string, what = code(keyword)): void => {
    Reflect.deleteProperty(schema, keyword);
    note(`Left out ${what}, which strict mode refuses`, node);
  };
  spellOutNullable(schema);
  for (const keyword of OPENAI_STRICT_REFUSES) if (keyword in schema) leaveOut(keyword);
  if (typeof schema.format === 'string' && !OPENAI_STRICT_FORMATS.has(schema.format))
    leaveOut('format', `the format ${literal(schema.format)}`);
  if (typeof schema.pattern === 'string' && /\(\?<?[=!]/.test(schema.pattern))
    leaveOut('pattern', 'a `pattern` with lookaround');
  if (schema.$ref === undefined) return;
  for (const keyword of Object.keys(schema))
    if (keyword !== '$ref' && !ANNOTATIONS.includes(keyword)) leaveOut(keyword, `${code(keyword)} beside \`$ref\``);
  if (Object.keys(schema).length > 1) {
    schema.anyOf = [{ $ref: schema.$ref }];
    delete schema.$ref;
  }
}

function close(schema: JsonObject, node: SchemaNode, note: Note): void {
  const { additionalProperties: further } = schema;
  const isMap = further === undefined ? node.parent && propertyNames(schema).length === 0 : further !== false;
  if (isMap) note('Closed an object that took any keys, so a model can no longer send undeclared ones', node);
  else if (further === undefined) note('Set `additionalProperties` to false', node);
  const required = new Set(requiredNames(schema));
  schema.type ??= 'object';
  schema.properties = Object.fromEntries(
    entriesOf(schema.properties).map(([name, property]) => {
      if (required.has(name)) return [name, property];
      note('Made optional parameters required and nullable, so your code must read null as absent', node);
      return [name, orNull(property)];
    }),
  );
  schema.required = propertyNames(schema);
  schema.additionalProperties = false;
}

function orNull(schema: Json): Json {
  if (!isObject(schema)) return schema;
  const types = typesOf(schema);
  if (types.length === 0 && Array.isArray(schema.anyOf) && !('enum' in schema || 'const' in schema)) {
    const takesNull = schema.anyOf.some((branch) => isObject(branch) && typesOf(branch).includes('null'));
    return takesNull ? schema : { ...schema, anyOf: [...schema.anyOf, { type: 'null' }] };
  }
  if (types.length === 0 || 'const' in schema || 'anyOf' in schema) {
    const { description, ...rest } = schema;
    return { ...(description !== undefined && { description }), anyOf: [rest, { type: 'null' }] };
  }
  return {
    ...schema,
    ...(!types.includes('null') && { type: [...types, 'null'] }),
    ...(Array.isArray(schema.enum) && !schema.enum.includes(null) && { enum: [...schema.enum, null] }),
  };
}
