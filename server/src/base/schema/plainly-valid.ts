import { fullFormats, type FormatName } from 'ajv-formats/dist/formats.js';
import { isObject, itemsOf, member, type Json, type JsonObject, type Path } from '../json';
import { compilePattern, patternFault } from '../pattern';
import { hasType, JSON_TYPES, propertyNames, requiredNames, typesOf, walkSchema } from './schema';

// ajv takes milliseconds to compile a schema, and a tenth of a second for a meta-schema. These tests settle the
// ordinary case without it, as it would. All that they cannot settle goes to ajv.

/** One way in which a value fails a schema. */
export interface Breach {
  keyword: string;
  /** Into the value. For a missing or surplus property, the path of that property. */
  path: Path;
  value: Json | undefined;
  /** What the keyword asks for. Under a union, `type` and `enum` list what any branch would take. */
  demand: Json;
}

const ANNOTATIONS = new Set(['title', 'description', 'default', 'examples', 'example', 'deprecated', 'nullable']);

const length = (value: Json): number | undefined => (typeof value === 'string' ? Array.from(value).length : undefined);

/** Keywords that limit a value of one type, in the order of ajv's errors. */
const LIMITS: Record<string, (value: Json, demand: never) => boolean> = {
  maximum: (value, limit: number) => typeof value !== 'number' || value <= limit,
  minimum: (value, limit: number) => typeof value !== 'number' || value >= limit,
  exclusiveMinimum: (value, limit: number) => typeof value !== 'number' || value > limit,
  maxLength: (value, limit: number) => (length(value) ?? limit) <= limit,
  minLength: (value, limit: number) => (length(value) ?? limit) >= limit,
  pattern: (value, source: string) => typeof value !== 'string' || compilePattern(source).test(value),
  format: hasFormat,
  maxItems: (value, limit: number) => !Array.isArray(value) || value.length <= limit,
  minItems: (value, limit: number) => !Array.isArray(value) || value.length >= limit,
};

const STRUCTURE = ['type', 'const', 'enum', 'anyOf', 'items', 'properties', 'required', 'additionalProperties'];
const CHECKED = new Set([...STRUCTURE, ...Object.keys(LIMITS)]);

type FormatTest = RegExp | boolean | ((value: Json) => boolean);

function hasFormat(value: Json, name: string): boolean {
  if (!Object.hasOwn(fullFormats, name)) return true;
  const format = fullFormats[name as FormatName] as FormatTest | { type?: string; validate: FormatTest };
  const { type = 'string', validate } =
    typeof format === 'object' && 'validate' in format ? format : { validate: format };
  if (typeof value !== type || typeof validate === 'boolean') return true;
  return validate instanceof RegExp ? validate.test(value as string) : validate(value);
}

/** Leaving its subschemas aside. */
function isOrdinary(schema: Json | undefined): schema is JsonObject {
  if (!isObject(schema) || isObject(schema.additionalProperties)) return false;
  if (typeof schema.const === 'object' && schema.const !== null) return false;
  for (const keyword in schema)
    if (!ANNOTATIONS.has(keyword) && !(CHECKED.has(keyword) && isWellFormed(keyword, schema[keyword]))) return false;
  return typeof schema.pattern !== 'string' || !patternFault(schema.pattern);
}

function isOrdinaryThroughout(schema: Json | undefined): boolean {
  if (!isOrdinary(schema)) return false;
  const { properties, items, anyOf } = schema;
  return (
    (items === undefined || isOrdinaryThroughout(items)) &&
    itemsOf(anyOf).every(isOrdinaryThroughout) &&
    (!isObject(properties) || Object.values(properties).every(isOrdinaryThroughout))
  );
}

/** The breaches that ajv would find, or undefined if it takes ajv to tell. */
export function plainBreaches(schema: Json | undefined, value: Json): Breach[] | undefined {
  const breaches: Breach[] = [];
  return collect(schema, value, [], breaches) ? breaches : undefined;
}

/** Adds to `breaches`, and says whether those are all. */
function collect(schema: Json | undefined, value: Json, path: Path, breaches: Breach[]): boolean {
  if (!isOrdinary(schema)) return false;
  if (schema.anyOf && !itemsOf(schema.anyOf).some((branch) => plainBreaches(branch, value)?.length === 0)) return false;

  const types = typesOf(schema);
  if (types.length > 0 && !hasType(value, types)) breaches.push({ keyword: 'type', path, value, demand: types });
  if (schema.const !== undefined && schema.const !== value)
    breaches.push({ keyword: 'enum', path, value, demand: [schema.const] });
  if (Array.isArray(schema.enum) && !schema.enum.includes(value))
    breaches.push({ keyword: 'enum', path, value, demand: schema.enum });
  if (Object.keys(schema).some((keyword) => keyword in LIMITS))
    for (const [keyword, holds] of Object.entries(LIMITS)) {
      const demand = schema[keyword];
      if (demand !== undefined && !holds(value, demand as never)) breaches.push({ keyword, path, value, demand });
    }

  if (isObject(value)) return collectMembers(schema, value, path, breaches);
  return (
    schema.items === undefined ||
    itemsOf(value).every((item, index) => collect(schema.items, item, [...path, String(index)], breaches))
  );
}

function collectMembers(schema: JsonObject, object: JsonObject, path: Path, breaches: Breach[]): boolean {
  const [declared, required] = [propertyNames(schema), requiredNames(schema)];
  for (const name of required)
    if (member(object, name) === undefined)
      breaches.push({ keyword: 'required', path: [...path, name], value: undefined, demand: required });
  if (schema.additionalProperties === false)
    for (const name of Object.keys(object).filter((each) => !declared.includes(each)))
      breaches.push({ keyword: 'additionalProperties', path: [...path, name], value: object[name], demand: false });
  return declared.every((name) => {
    const [property, value] = [member(schema.properties, name), member(object, name)];
    // A property that ajv cannot compile makes the schema unusable, even for a value without it.
    return value === undefined ? isOrdinaryThroughout(property) : collect(property, value, [...path, name], breaches);
  });
}

const isText = (value: Json | undefined): boolean => typeof value === 'string';
const isType = (value: Json | undefined): boolean => JSON_TYPES.includes(value as string);
const isSetOf = (value: Json | undefined, isItem: (item: Json) => boolean): boolean =>
  Array.isArray(value) && value.every(isItem) && new Set(value).size === value.length;

function isWellFormed(keyword: string, value: Json | undefined): boolean {
  switch (keyword) {
    case 'type':
      return isType(value) || (isSetOf(value, isType) && itemsOf(value).length > 0);
    case 'description':
    case 'title':
    case 'format':
    case 'pattern':
    case '$schema':
    case '$ref':
      return isText(value);
    case 'default':
    case 'const':
      return true;
    case 'properties':
    case '$defs':
      return isObject(value) && Object.values(value).every(isObject);
    case 'required':
      return isSetOf(value, isText);
    case 'enum':
      return isSetOf(value, (item) => item === null || typeof item !== 'object') && itemsOf(value).length > 0;
    case 'examples':
      return Array.isArray(value);
    case 'items':
    case 'propertyNames':
      return isObject(value);
    case 'additionalProperties':
      return isObject(value) || typeof value === 'boolean';
    case 'anyOf':
    case 'oneOf':
      return isSetOf(value, isObject) && itemsOf(value).length > 0;
    case 'minimum':
    case 'maximum':
    case 'exclusiveMinimum':
      return typeof value === 'number';
    case 'minLength':
    case 'maxLength':
    case 'minItems':
    case 'maxItems':
      return Number.isInteger(value) && (value as number) >= 0;
    default:
      return false;
  }
}

/** For draft-07 and later. */
export function isPlainlySchema(root: JsonObject): boolean {
  for (const { schema } of walkSchema(root))
    for (const keyword in schema) if (!isWellFormed(keyword, schema[keyword])) return false;
  return true;
}
