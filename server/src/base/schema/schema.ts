import { ifPossible, unlessThrown } from '../errors';
import { memoize } from '../collections';
import {
  entriesOf,
  fromPointer,
  isObject,
  itemsOf,
  jsonType,
  member,
  valueAt,
  type Json,
  type JsonObject,
  type Path,
} from '../json';
import { compilePattern, patternFault } from '../pattern';
import { TooSlow } from '../time-limit';

export const JSON_TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];
export const UNION_KEYWORDS = ['anyOf', 'oneOf'];
export const COMBINATORS = [...UNION_KEYWORDS, 'allOf'];
export const DEFINITION_KEYWORDS = ['$defs', 'definitions'];

export const HOLDS_NAMED = new Set([
  'properties',
  'patternProperties',
  'dependentSchemas',
  'dependencies',
  ...DEFINITION_KEYWORDS,
]);
export const HOLDS_SCHEMAS = new Set([
  ...COMBINATORS,
  ...['items', 'prefixItems', 'additionalItems', 'unevaluatedItems', 'contains'],
  ...['additionalProperties', 'unevaluatedProperties', 'propertyNames', 'not', 'if', 'then', 'else', 'contentSchema'],
]);

/** Their subschemas speak of the same value, and not of a part of it. */
export const IN_PLACE = new Set([...COMBINATORS, 'not', 'if', 'then', 'else', 'dependentSchemas', 'dependencies']);
const LEADS_ON = new Set(['$ref', 'then', 'else', 'dependentSchemas', ...COMBINATORS]);

/** A schema or subschema, and where it stands. */
export interface SchemaNode {
  schema: JsonObject;
  path: Path;
  parent?: SchemaNode;
  /** The parent's keyword that holds it. */
  keyword?: string;
  /** Its name, when it is a property. */
  name?: string;
}

/** Every subschema as written, parents first. References are not followed. */
export const walkSchema = memoize((root: JsonObject): SchemaNode[] => {
  const nodes: SchemaNode[] = [];
  const visit = (schema: Json | undefined, parent: SchemaNode, keyword: string, key?: string | number): void => {
    if (!isObject(schema)) return;
    const path = key === undefined ? [...parent.path, keyword] : [...parent.path, keyword, key];
    descend({ schema, path, parent, keyword, name: keyword === 'properties' ? String(key) : undefined });
  };
  const descend = (node: SchemaNode): void => {
    nodes.push(node);
    for (const keyword of Object.keys(node.schema)) {
      const value = node.schema[keyword];
      if (HOLDS_NAMED.has(keyword)) for (const [name, child] of entriesOf(value)) visit(child, node, keyword, name);
      else if (!HOLDS_SCHEMAS.has(keyword)) continue;
      else if (Array.isArray(value)) value.forEach((child, index) => visit(child, node, keyword, index));
      else visit(value, node, keyword);
    }
  };
  descend({ schema: root, path: [] });
  return nodes;
});

/** A copy of `root` in which `change` has been applied to every subschema, children first. */
export function rewriteSchema(root: JsonObject, change: (schema: JsonObject, node: SchemaNode) => void): JsonObject {
  const copy = JSON.parse(JSON.stringify(root)) as JsonObject;
  for (const node of walkSchema({ ...copy }).toReversed()) change(node.parent ? node.schema : copy, node);
  return copy;
}

type Located = Pick<SchemaNode, 'schema' | 'path'>;

/** The path that a `$ref` within the same schema leads to, if anything is there. Other references are never fetched. */
export function resolveRef(root: JsonObject, ref: string): Path | undefined {
  const [base, fragment = ''] = ref.split('#');
  const home = base === '' ? { schema: root, path: [] } : walkSchema(root).find(({ schema }) => schema.$id === base);
  if (!home) return undefined;
  if (fragment !== '' && !fragment.startsWith('/')) {
    return walkSchema(root).find(
      ({ schema }) => (schema.$anchor ?? schema.$dynamicAnchor) === fragment || schema.$id === ref,
    )?.path;
  }
  const path = [...home.path, ...fromPointer(ifPossible(() => decodeURIComponent(fragment)) ?? fragment)];
  return valueAt(root, path) === undefined ? undefined : path;
}

/** The schemas that speak of the same value as `start`: itself, and what its references and branches lead to. */
export function facetsOf(root: JsonObject, start: Located): Located[] {
  if (!Object.keys(start.schema).some((keyword) => LEADS_ON.has(keyword))) return [start];
  const facets = new Map<JsonObject, Located>();
  const add = (schema: Json | undefined, path: Path): void => {
    if (!isObject(schema) || facets.has(schema)) return;
    facets.set(schema, { schema, path });
  };
  add(start.schema, start.path);
  for (const { schema, path } of facets.values()) {
    const target = typeof schema.$ref === 'string' ? resolveRef(root, schema.$ref) : undefined;
    if (target) add(valueAt(root, target), target);
    for (const keyword of COMBINATORS)
      itemsOf(schema[keyword]).forEach((branch, index) => add(branch, [...path, keyword, index]));
    for (const keyword of ['then', 'else']) add(schema[keyword], [...path, keyword]);
    for (const [name, dependent] of entriesOf(schema.dependentSchemas))
      add(dependent, [...path, 'dependentSchemas', name]);
  }
  return [...facets.values()];
}

/** The facets of the member `key` of a value that has these `facets`. */
export function memberFacets(root: JsonObject, facets: readonly Located[], key: string | number): Located[] {
  const isIndex = /^\d+$/.test(String(key));
  const found = facets.flatMap(({ schema, path }) => {
    const ways: Path[] = [
      ['properties', key],
      ...(isIndex ? [['prefixItems', key], ['items', key], ['items']] : []),
      ...patternsFor(schema, String(key), mayMatch).map((pattern) => ['patternProperties', pattern]),
      ['additionalProperties'],
    ];
    const way = ways.find((each) => isObject(valueAt(schema, each)));
    return way ? facetsOf(root, { schema: valueAt(schema, way) as JsonObject, path: [...path, ...way] }) : [];
  });
  // Branches that lead to one schema would otherwise double it at each level.
  return found.length < 2 ? found : [...new Map(found.map((facet) => [facet.schema, facet])).values()];
}

/** The facets of the argument at `path`. */
export function argumentFacets(root: JsonObject, path: Path): Located[] {
  return path.reduce((facets, key) => memberFacets(root, facets, key), facetsOf(root, { schema: root, path: [] }));
}

/** The path of the last property that the schema declares on the way to an argument. */
export function declarationOf(root: Json | undefined, argument: Path): Path {
  if (!isObject(root)) return [];
  for (let length = argument.length; length > 0; length--) {
    const path = argumentFacets(root, argument.slice(0, length))[0]?.path;
    if (path?.at(-2) === 'properties') return path;
  }
  return [];
}

/** The types that a schema names itself, in lower case. */
export function typesOf(schema: JsonObject): string[] {
  if (typeof schema.type === 'string' && schema.nullable !== true) return [schema.type.toLowerCase()];
  const written = Array.isArray(schema.type) ? schema.type : [schema.type];
  const types = written.filter((type) => typeof type === 'string').map((type) => type.toLowerCase());
  return schema.nullable === true && types.length > 0 ? [...types, 'null'] : types;
}

export function hasType(value: Json, types: readonly string[]): boolean {
  return types.includes(jsonType(value)) || (types.includes('integer') && Number.isInteger(value));
}

export function propertyNames(schema: JsonObject): string[] {
  return isObject(schema.properties) ? Object.keys(schema.properties) : [];
}

export function requiredNames(schema: JsonObject): string[] {
  return itemsOf(schema.required).filter((name) => typeof name === 'string');
}

export function declares(schema: JsonObject, name: string): boolean {
  return member(schema.properties, name) !== undefined;
}

/** An argument's path as people write it: `filter.tags[0]`. */
export function argumentName(path: Path): string {
  return path.map((key, index) => (/^\d+$/.test(String(key)) ? `[${key}]` : index === 0 ? key : `.${key}`)).join('');
}

type NameTest = (pattern: string, name: string) => boolean;

/** For a verdict. Throws `TooSlow`. */
export const surelyMatches: NameTest = (pattern, name) => compilePattern(pattern).test(name);

/** For finding the way through a schema, which judges nothing. */
const mayMatch: NameTest = (pattern, name) => unlessThrown(TooSlow, () => surelyMatches(pattern, name)) ?? true;

function patternsFor(schema: JsonObject, name: string, matches: NameTest): string[] {
  const patterns = entriesOf(schema.patternProperties).map(([pattern]) => pattern);
  return patterns.filter((pattern) => !patternFault(pattern) && matches(pattern, name));
}

/** Whether an object with these facets declares a name, or is open to names that it does not declare. */
export function admitsName(facets: readonly Located[], name: string, matches = mayMatch): boolean {
  const admits = ({ schema }: Located): boolean =>
    declares(schema, name) ||
    (schema.additionalProperties ?? false) !== false ||
    patternsFor(schema, name, matches).length > 0;
  return facets.some(admits) || facets.every(({ schema }) => propertyNames(schema).length === 0);
}
