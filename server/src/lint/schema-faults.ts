import type { ErrorObject } from 'ajv';
import { groupBy } from '../base/collections';
import { fromPointer, itemsOf, startsWith, valueAt, type Json, type JsonObject, type Path } from '../base/json';
import { patternFault } from '../base/pattern';
import { code, likelyMeant, listOf, literal } from '../base/text';
import { typedValue, typeList } from '../base/schema/breach-words';
import type { Dialect } from '../base/schema/dialects';
import { metaErrors } from '../base/schema/meta-schema';
import { JSON_TYPES, walkSchema, type SchemaNode } from '../base/schema/schema';

/** What programming languages call JSON's types. */
const TYPE_ALIASES: Record<string, RegExp> = {
  string: /^(str|text|char|date|datetime|uuid|enum)$/,
  number: /^(float|double|decimal|numeric|real)\d*$/,
  integer: /^(u?int|long|short|bigint)\d*$/,
  boolean: /^bool$/,
  array: /^(list|tuple|set|vec|array)\b|\[\]$/,
  object: /^(dict|dictionary|map|hashmap|record|struct|json)\b/,
  null: /^(none|nil)$/,
};

export interface SchemaFault {
  path: Path;
  message: string;
}

export function intendedType(written: string): string | undefined {
  return (
    Object.entries(TYPE_ALIASES).find(([, alias]) => alias.test(written.toLowerCase()))?.[0] ??
    likelyMeant(written, JSON_TYPES)
  );
}

/** Why `root` is not JSON Schema of that dialect, in plain words and once for each mistake. */
export function schemaFaults(root: JsonObject, dialect: Dialect): SchemaFault[] {
  const errors = groupBy(metaErrors(root, dialect), (error) => error.instancePath);
  // One mistake also fails each union of the meta-schema that encloses it.
  const enclosing = new Set(
    [...errors.keys()].flatMap((pointer) => [...pointer.matchAll(/\//g)].map(({ index }) => pointer.slice(0, index))),
  );
  const faults = [...errors]
    .filter(([pointer]) => !enclosing.has(pointer))
    .map(([pointer, same]) => ({
      path: fromPointer(pointer),
      message: explain(root, fromPointer(pointer), same, dialect),
    }));
  return [
    ...faults,
    ...walkSchema(root)
      .filter(({ schema }) => (schema.pattern ?? schema.$id) !== undefined)
      .flatMap(textFaults),
  ];
}

/** The meta-schema takes any string for these. */
function textFaults({ schema: { pattern, $id }, path }: SchemaNode): SchemaFault[] {
  const fault = typeof pattern === 'string' && patternFault(pattern);
  const faults = fault ? [{ path: [...path, 'pattern'], message: `This is not a regular expression: ${fault}.` }] : [];
  if (typeof $id === 'string' && /[\s<>"{}|\\^`]/.test($id)) {
    faults.push({
      path: [...path, '$id'],
      message: '`$id` must be a URI reference, without spaces. Use `title` for a label.',
    });
  }
  return faults;
}

function explain(root: JsonObject, path: string[], errors: ErrorObject[], dialect: Dialect): string {
  const value = valueAt(root, path) ?? null;
  const owner = walkSchema(root).findLast((node) => node.path.length < path.length && startsWith(path, node.path));
  const [keyword = '', inner] = path.slice(owner?.path.length);
  const subject =
    inner === undefined ? code(keyword) : /^\d+$/.test(inner) ? `Each item of ${code(keyword)}` : code(inner);
  const failed = (name: string): ErrorObject | undefined => errors.find((error) => error.keyword === name);

  if (failed('uniqueItems'))
    return `${subject} lists ${literal(itemsOf(value)[failed('uniqueItems')?.params.i as number] ?? null)} twice.`;
  if (failed('minItems')) return `${subject} must not be empty.`;
  if (keyword === 'type') return explainType(value);
  if (keyword === 'required' && typeof value === 'boolean') {
    return '`required` is a list of names on the parent object, not true or false on a property.';
  }
  if (keyword.startsWith('exclusiveM') && typeof value === 'boolean') {
    return `${subject} takes the limit itself in JSON Schema ${dialect}; true and false belong to draft-04.`;
  }
  if (keyword === 'items' && Array.isArray(value)) {
    return `\`items\` takes one schema in JSON Schema ${dialect}. For a tuple, use \`prefixItems\`.`;
  }
  if (keyword === 'properties' && inner !== undefined && ['required', 'type', 'additionalProperties'].includes(inner)) {
    return `${subject} stands inside \`properties\`, where it would be a parameter. Move it up one level.`;
  }
  const types = [failed('type')?.params.type as Json | undefined].flat().filter((type) => type !== undefined);
  if (types.length > 0)
    return `${subject} must be ${types.includes('object') && types.includes('boolean') ? 'a schema such as `{"type": "string"}`' : typeList(types)}, not ${typedValue(value)}.`;
  const bound = failed('minimum') ?? failed('exclusiveMinimum');
  if (bound)
    return `${subject} must be ${bound.params.comparison === '>' ? 'above' : 'at least'} ${String(bound.params.limit)}.`;
  return `${literal(value)} is not a valid ${code(keyword)} in JSON Schema ${dialect}.`;
}

function explainType(value: Json): string {
  const meant = value === null ? 'null' : typeof value === 'string' ? intendedType(value) : undefined;
  return `${literal(value)} is not a JSON Schema type. Use ${meant ? literal(meant) : listOf(JSON_TYPES, 'or')}.`;
}
