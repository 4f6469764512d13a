import { memoize } from '../../../base/collections';
import { asText, entriesOf, isObject, itemsOf, type Json, type JsonObject, member } from '../../../base/json';
import type { ToolDefinition } from '../../../tools/definition';

/** With `$schema`, Google's SDK takes even `parameters` for JSON Schema. */
export const isSubset = ({ native, parameters }: ToolDefinition): boolean =>
  native?.geminiKey === 'parameters' && !('$schema' in parameters);

export const geminiTools = memoize((tools: readonly ToolDefinition[]) => [
  {
    functionDeclarations: tools.map((tool) => ({
      name: tool.name,
      description: tool.description,
      ...(isSubset(tool) ? { parameters: toSubset(tool.parameters) } : { parametersJsonSchema: tool.parameters }),
      responseJsonSchema: tool.native?.output_schema,
    })),
  },
]);

const isNull = (schema: Json | undefined): boolean => member(schema, 'type') === 'null';

/** JSON Schema as Google's SDK writes `parameters`. A keyword outside the subset stays, for Gemini to refuse. */
function toSubset(schema: Json): Json {
  if (!isObject(schema)) return schema;
  const { type, anyOf, items, properties, enum: options, additionalProperties, ...rest } = schema;
  const branches = itemsOf(anyOf).filter((branch) => !isNull(branch));
  const [only] = branches;
  const typeList = Array.isArray(type) ? type : type ? [type] : [];
  const types = typeList.filter((name) => name !== 'null').map((name) => asText(name).toUpperCase());
  const isNullable = types.length < typeList.length || branches.length < itemsOf(anyOf).length;
  // The SDK would lose a description beside such an `anyOf`; the author's words are kept.
  if (isNullable && branches.length === 1 && isObject(only))
    return { ...rest, ...(toSubset(only) as JsonObject), nullable: true };
  return {
    ...(types.length > 1 ? { anyOf: types.map((name) => ({ type: name })) } : { type: types[0] }),
    ...Object.fromEntries(entriesOf(rest).filter(([, value]) => value !== null)),
    ...(isNullable && { nullable: true }),
    ...(Array.isArray(anyOf) && { anyOf: branches.map(toSubset) }),
    ...(Array.isArray(options) && { enum: options.filter((option) => option !== null).map(asText) }),
    ...(items && { items: toSubset(items) }),
    ...(properties && {
      properties: Object.fromEntries(entriesOf(properties).map(([name, property]) => [name, toSubset(property)])),
    }),
  };
}
