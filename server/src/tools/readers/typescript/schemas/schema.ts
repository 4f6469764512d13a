import type { Node } from '@vscode/tree-sitter-wasm';
import type { Invoke } from '../builtins';
import type { Adder } from '../edits';
import {
  array,
  isAbsent,
  jsText,
  mapMembers,
  object,
  only,
  primitive,
  propertyOf,
  spread,
  UNDEFINED,
  UNKNOWN_JS,
  type ObjectValue,
  type SchemaValue,
  type Site,
  type StaticJsValue,
} from '../values';

/** A library, in the release that a file uses. */
export interface Dialect {
  library: SchemaLibrary;
  /** Undefined if it cannot be told, or makes no difference. */
  release?: string;
}

export interface SchemaCall {
  dialect: Dialect;
  site: Site;
  invoke: Invoke;
}

/** How one library's code becomes JSON Schema. */
export interface SchemaLibrary {
  /** Matches what it is imported from. */
  specifier: RegExp;
  /** Names that stand for the whole library, wherever they come from. */
  aliases?: string[];
  /** `rangesOf` gives the versions of a package that the manifests around the file ask for, the nearest first. */
  releaseOf?(specifier: string, rangesOf: (name: string) => string[]): string | undefined;
  /** A call of one of its functions, named by its path from the library, such as `coerce.number`. */
  call(name: string, given: StaticJsValue[], at: SchemaCall): StaticJsValue;
  /** A property of one of its schemas. */
  read(schema: SchemaValue, key: string): StaticJsValue;
  callMethod?(schema: SchemaValue, name: string, given: StaticJsValue[], site: Site): StaticJsValue;
  /** Adds a description to the schema that is written at `site`. */
  describer?(site: Site, release: string | undefined): Adder;
  /** The library, if these are its exports in a bundle. */
  bundledExports?(exports: ObjectValue): StaticJsValue | undefined;
  /** One of its functions, if this declares it in a bundle. */
  bundledFunction?(name: string, declaration: Node): StaticJsValue | undefined;
}

export const libraryValue = (dialect: Dialect, path: string[] = []): StaticJsValue => ({
  kind: 'library',
  path,
  dialect,
});

export function schemaOf(keywords: Record<string, StaticJsValue>, dialect: Dialect | undefined): SchemaValue {
  return { kind: 'schema', schema: object(keywords), optional: false, dialect };
}

export function asSchema(value: StaticJsValue, dialect: Dialect | undefined): SchemaValue {
  return value.kind === 'schema'
    ? { ...value, site: undefined }
    : { kind: 'schema', schema: object({}, true), optional: undefined, dialect };
}

/** The schema of an object with these properties, which is also what the MCP SDK makes of a bare shape. */
export function objectSchema(shape: StaticJsValue, dialect?: Dialect, site?: Site): SchemaValue {
  return schemaOf({ type: primitive('object', site), properties: shapeOf(shape) }, dialect);
}

export const propertiesOf = ({ schema }: SchemaValue): ObjectValue => shapeOf(propertyOf(schema, 'properties'));

export function keysOf({ members, open }: ObjectValue): StaticJsValue {
  return array(
    [...members.keys()].map((key) => primitive(key)),
    open,
  );
}

/** The texts of a list, if all of it is known. */
export function textsOf(list: StaticJsValue): string[] | undefined {
  if (list.kind !== 'array' || list.open) return undefined;
  const texts = list.items.flatMap((item) => jsText(item) ?? []);
  return texts.length === list.items.length ? texts : undefined;
}

/** The properties after a `pick`, `omit`, `partial` or `required` of `keys`, which are undefined if not known. */
export function reshaped(base: SchemaValue, change: string, keys: string[] | 'all' | undefined): StaticJsValue {
  const shape = propertiesOf(base);
  const isMeant = (key: string): boolean => keys === undefined || keys === 'all' || keys.includes(key);
  if (change === 'pick' || change === 'omit')
    return keys ? only(shape, (key) => isMeant(key) === (change === 'pick')) : UNKNOWN_JS;
  const optional = keys && change === 'partial';
  return mapMembers(shape, (value, key) => (isMeant(key) ? { ...asSchema(value, base.dialect), optional } : value));
}

export function amended(base: SchemaValue, keywords: Record<string, StaticJsValue> | StaticJsValue): SchemaValue {
  return { ...base, schema: spread(base.schema, isValue(keywords) ? keywords : object(keywords)) };
}

const isValue = (value: Record<string, StaticJsValue> | StaticJsValue): value is StaticJsValue =>
  typeof value.kind === 'string';
export const without = (base: SchemaValue, ...keys: string[]): SchemaValue => ({
  ...base,
  schema: only(base.schema, (key) => !keys.includes(key)),
});
export const shapeOf = (value: StaticJsValue): ObjectValue =>
  value.kind === 'object' ? value : object({}, !isAbsent(value));

export function valuesOf({ members, open, site }: ObjectValue): StaticJsValue {
  return {
    ...array(
      [...members.values()].map(({ value }) => value()),
      open,
    ),
    site,
  };
}

export function typeOf(values: StaticJsValue[], site: Site): StaticJsValue {
  const types = new Set(
    values.map((item) => (item.kind !== 'primitive' ? undefined : item.value === null ? 'null' : typeof item.value)),
  );
  if (types.has(undefined) || types.size === 0) return UNKNOWN_JS;
  return types.size === 1 ? primitive([...types][0], site) : UNDEFINED;
}

/** Of two bounds on one side, the tighter holds. */
export function bounded(base: SchemaValue, keyword: string, bound: StaticJsValue): SchemaValue {
  const earlier = propertyOf(base.schema, keyword);
  if (earlier.kind !== 'primitive' || bound.kind !== 'primitive' || isAbsent(earlier))
    return amended(base, { [keyword]: bound });
  const isTighter = Number(bound.value) > Number(earlier.value) === /min/i.test(keyword);
  return isTighter ? amended(base, { [keyword]: bound }) : base;
}

/** The JSON Schema that its library gives, with `required` worked out unless it is written. */
export function jsonSchemaOf({ schema }: SchemaValue): ObjectValue {
  const written = schema.members.get('properties')?.value();
  if (!written || schema.members.has('required')) return schema;
  const properties = shapeOf(written);
  const entries = [...properties.members].map(([name, { value, key, maybe }]) => {
    const parameter = value();
    const optional = parameter.kind === 'schema' ? parameter.optional : undefined;
    return { name: primitive(name, key), optional: maybe && !optional ? undefined : optional };
  });
  const required = array(
    entries.filter(({ optional }) => optional === false).map(({ name }) => name),
    properties.open || entries.some(({ optional }) => optional === undefined),
  );
  return required.open || required.items.length > 0 ? spread(schema, object({ required })) : schema;
}
