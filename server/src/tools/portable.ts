import { memoize } from '../base/collections';
import { isObject, type Json, type JsonObject } from '../base/json';
import type { ToolDefinition } from './definition';
import { nativeOf } from './native';
import { rewriteSchema } from '../base/schema/schema';
import type { ToolSpec } from './toolset';

/** Gemini's API is protobuf, whose JSON form writes 64-bit integers as strings. */
const GEMINI_COUNTS = /^(min|max)(Items|Length|Properties)$/;

/** Whether the schema is in Gemini's subset of OpenAPI rather than JSON Schema. */
export function isGeminiSubset({ envelope, schemaPath }: ToolSpec): boolean {
  return envelope.id === 'gemini' && schemaPath[0] === 'parameters';
}

/** The input schema as JSON Schema, with every subschema at the path that it has in the file. */
export const jsonSchemaOf = memoize((spec: ToolSpec): JsonObject | undefined => {
  if (!isObject(spec.parameters)) return undefined;
  return isGeminiSubset(spec) ? fromSubset(spec.parameters) : spec.parameters;
});

function fromSubset(root: JsonObject): JsonObject {
  return rewriteSchema(root, (schema) => {
    if (typeof schema.type === 'string') schema.type = schema.type.toLowerCase();
    for (const [keyword, value] of Object.entries(schema)) {
      if (GEMINI_COUNTS.test(keyword) && typeof value === 'string' && /^\d+$/.test(value))
        schema[keyword] = Number(value);
    }
    // The subset's enums hold only strings, so a numeric one is written ["33", "45"].
    if ((schema.type === 'integer' || schema.type === 'number') && Array.isArray(schema.enum))
      schema.enum = schema.enum.map(asNumber);
  });
}

function asNumber(value: Json): Json {
  return typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value;
}

export function definitionOf(spec: ToolSpec): ToolDefinition {
  const { name, description, fields, envelope } = spec;
  const schema = jsonSchemaOf(spec) ?? { type: 'object', properties: {} };
  const native = nativeOf(spec, (output) => rewriteSchema(fromSubset(output), spellOutNullable));
  if (isGeminiSubset(spec)) native.geminiKey = 'parameters';
  return {
    name,
    ...(description !== undefined && { description }),
    parameters: isGeminiSubset(spec) ? rewriteSchema(schema, spellOutNullable) : schema,
    ...(typeof fields.strict === 'boolean'
      ? { strict: fields.strict }
      : envelope.id === 'openai-responses' && { strictByDefault: true }),
    ...(Object.keys(native).length > 0 && { native }),
  };
}

export function spellOutNullable(schema: JsonObject): void {
  if (schema.nullable === true && typeof schema.type === 'string') {
    schema.type = [schema.type, 'null'];
    if (Array.isArray(schema.enum) && !schema.enum.includes(null)) schema.enum.push(null);
  }
  delete schema.nullable;
}
