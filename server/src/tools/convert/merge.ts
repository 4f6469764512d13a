import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../base/collections';
import { entriesOf, isObject, itemsOf, valueAt, type Json, type JsonObject } from '../../base/json';
import { facetsOf, requiredNames, resolveRef, walkSchema } from '../../base/schema/schema';

/** The names that every valid value has. */
function alwaysRequired(root: JsonObject, schema: Json | undefined, known = new Map<Json, string[]>()): string[] {
  if (!isObject(schema)) return [];
  const found = known.get(schema);
  if (found) return found;
  known.set(schema, []);
  const inEach = (keyword: string): string[][] =>
    itemsOf(schema[keyword]).map((branch) => alwaysRequired(root, branch, known));
  const inAll = ([first = [], ...rest]: string[][]): string[] =>
    first.filter((name) => rest.every((names) => names.includes(name)));
  const target = typeof schema.$ref === 'string' ? resolveRef(root, schema.$ref) : undefined;
  const names = new Set([
    ...requiredNames(schema),
    ...(target ? alwaysRequired(root, valueAt(root, target), known) : []),
    ...inEach('allOf').flat(),
    ...inAll(inEach('anyOf')),
    ...inAll(inEach('oneOf')),
  ]);
  known.set(schema, [...names]);
  return [...names];
}

/**
 * Gives `schema` the properties of its branches and references, so that those can be left out. It still takes every
 * value that it took: a property that the branches declare differently takes any of their forms.
 */
export function absorbBranches(root: JsonObject, schema: JsonObject): void {
  const facets = facetsOf(root, { schema, path: [] });
  const declared = groupBy(
    facets.flatMap((facet) => entriesOf(facet.schema.properties)),
    ([name]) => name,
  );
  if (declared.size === 0) return;
  const own = new Map(entriesOf(schema.properties));
  const required = alwaysRequired(root, schema).filter((name) => declared.has(name));
  schema.type ??= 'object';
  schema.properties = Object.fromEntries(
    [...declared].map(([name, entries]) => {
      const forms = entries
        .map(([, form]) => form)
        .filter((form, index, all) => all.findIndex((other) => isDeepStrictEqual(form, other)) === index);
      return [name, own.get(name) ?? structuredClone(forms.length === 1 ? forms[0] : { anyOf: forms })];
    }),
  );
  if (required.length > 0) schema.required = required;
}

/** A copy in which every reference leads to the root or a definition, so that other subschemas are free to move. */
export function withRefsToDefinitions(written: JsonObject): JsonObject {
  const root = structuredClone(written);
  const moved = new Map<Json | undefined, string>();
  for (const { schema } of walkSchema(root)) {
    const path = typeof schema.$ref === 'string' ? resolveRef(written, schema.$ref) : undefined;
    if (!path || /^#(\/(\$defs|definitions)\/[^/]+)?$/.test(schema.$ref as string)) continue;
    const target = valueAt(root, path);
    let name = moved.get(target) ?? String(path.at(-1) ?? 'root').replace(/\W/g, '_');
    while (!moved.has(target) && (valueAt(root, ['$defs', name]) !== undefined || [...moved.values()].includes(name)))
      name += '_';
    moved.set(target, name);
    schema.$ref = `#/$defs/${name}`;
  }
  if (moved.size === 0) return written;
  const definitions = [...moved].map(([target, name]): [string, Json | undefined] => [name, structuredClone(target)]);
  return { ...root, $defs: Object.fromEntries([...entriesOf(root.$defs), ...definitions]) };
}
