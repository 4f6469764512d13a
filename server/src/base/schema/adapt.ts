import { format as formatTests, type Schema } from '@cfworker/json-schema';
import { fullFormats, type FormatName } from 'ajv-formats/dist/formats.js';
import { memoize, tableOf } from '../collections';
import { entriesOf, isObject, itemsOf, jsonType, valueAt, type Json, type JsonObject } from '../json';
import { compilePattern, patternFault } from '../pattern';
import { code, escapeRegExp, literal } from '../text';
import { typeList } from './breach-words';
import type { Dialect } from './dialects';
import { HOLDS_NAMED, HOLDS_SCHEMAS, JSON_TYPES, resolveRef } from './schema';

/** The schema cannot be used to check a value. */
export class UnusableSchema extends Error {}

/** A subschema as the library checks it. `written` is the user's, or for a `false` the keyword that holds it. */
export type Adapted = Schema & { written: JsonObject | string };

/** The keywords that bear on a value, with the types that they take. The library would misread any other type. */
const KEYWORDS = tableOf({
  type: ['string', 'array'],
  const: JSON_TYPES,
  'pattern format $ref $dynamicRef $recursiveRef': ['string'],
  'minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength': ['number'],
  'minItems maxItems minContains maxContains minProperties maxProperties': ['number'],
  uniqueItems: ['boolean'],
  'enum required allOf anyOf oneOf prefixItems': ['array'],
  'properties patternProperties dependencies dependentRequired dependentSchemas': ['object'],
  items: ['object', 'boolean', 'array'],
  'not if then else contains propertyNames': ['object', 'boolean'],
  'additionalProperties additionalItems unevaluatedProperties unevaluatedItems': ['object', 'boolean'],
});

const SINCE_2019 = /^(?:unevaluated|dependent|m..Contains|\$dynamicRef|\$recursiveRef)/;

function isIgnored(keyword: string, schema: JsonObject, dialect: Dialect): boolean {
  if (keyword === 'type') return Array.isArray(schema.type) && schema.type.length === 0;
  if (keyword === 'additionalItems') return !Array.isArray(schema.items);
  if (keyword === 'prefixItems') return dialect !== '2020-12';
  return dialect.startsWith('draft') && SINCE_2019.test(keyword);
}

/** The library checks formats of text only. */
const NUMBER_FORMATS: Record<string, Schema> = {
  int32: { multipleOf: 1, minimum: -(2 ** 31), maximum: 2 ** 31 - 1 },
  int64: { multipleOf: 1 },
};

type FormatTest = RegExp | boolean | ((text: string) => boolean);

function hasFormat(text: string, name: string): boolean {
  if (!Object.hasOwn(fullFormats, name)) return true;
  const format = fullFormats[name as FormatName] as FormatTest | { type?: string; validate: FormatTest };
  const { type = 'string', validate } =
    typeof format === 'object' && 'validate' in format ? format : { validate: format };
  if (type !== 'string' || typeof validate === 'boolean') return true;
  return validate instanceof RegExp ? validate.test(text) : validate(text);
}

/** Which of `pattern` and `format` a text fails. Throws `TooSlow`. */
export function failedByText({ pattern, format }: JsonObject, text: string): string[] {
  return [
    ...(typeof pattern === 'string' && !compilePattern(pattern).test(text) ? ['pattern'] : []),
    ...(typeof format === 'string' && !hasFormat(text, format) ? ['format'] : []),
  ];
}

/** A format is the library's one hook for a test of our own. */
function formatFor(demands: JsonObject): string {
  const name = JSON.stringify(demands);
  formatTests[name] ??= (text) => failedByText(demands, text).length === 0;
  return name;
}

function checkPattern(source: string): void {
  const fault = patternFault(source);
  if (fault) throw new UnusableSchema(`the pattern ${code(source)} is not a regular expression: ${fault}`);
}

function namesIn(value: Json | undefined): string[] {
  return Array.isArray(value)
    ? value.flatMap(namesIn)
    : entriesOf(value).flatMap(([name, child]) => [name, ...namesIn(child)]);
}

/**
 * Rewrites a schema for the library, which has no time limit for patterns, takes only those that the `u` flag allows,
 * writes into a schema that it resolves references in, and knows nothing of `nullable`.
 */
export class Adapter {
  /** The value that is being checked. */
  subject: { value: Json } = { value: null };
  private readonly known = new Map<JsonObject, Adapted>();

  constructor(
    private readonly root: JsonObject,
    private readonly dialect: Dialect,
  ) {}

  /** Throws `UnusableSchema` for a fault anywhere that a value could reach. `base` is where references start. */
  adapt(written: Json | undefined, holder = 'false schema', base = this.root): Adapted | true {
    if (written === false) return { written: holder, not: {} };
    if (!isObject(written)) return true;
    const known = this.known.get(written);
    if (known) return known;
    const schema: Adapted = { written };
    this.known.set(written, schema);
    try {
      this.fill(schema, written, typeof written.$id === 'string' && !written.$id.startsWith('#') ? written : base);
    } catch (error) {
      // Those that lead back here are unusable too.
      this.known.clear();
      throw error;
    }
    return schema;
  }

  private fill(schema: Adapted, written: JsonObject, base: JsonObject): void {
    const further: (Schema | true)[] = [];
    for (const [keyword, value] of entriesOf(written)) {
      const takes = KEYWORDS.get(keyword);
      if (!takes || isIgnored(keyword, written, this.dialect)) continue;
      this.checkForm(keyword, value, takes);
      const child = (each: Json): Adapted | true =>
        this.adapt(each, /^(?:additional|unevaluated|items)/.test(keyword) ? keyword : undefined, base);
      const named = (adapt: typeof child): object =>
        Object.fromEntries(entriesOf(value).map(([name, each]) => [name, adapt(each)]));
      if (keyword.startsWith('$')) further.push(this.follow(value as string, base));
      else if (keyword.startsWith('depend'))
        further.push({
          dependentSchemas: named((each) => child(Array.isArray(each) ? { required: each } : each)),
        } as Schema);
      else if (HOLDS_NAMED.has(keyword)) schema[keyword] = named(child);
      else if (HOLDS_SCHEMAS.has(keyword)) schema[keyword] = Array.isArray(value) ? value.map(child) : child(value);
      else if (keyword !== 'pattern') schema[keyword] = value;
    }
    const { type, nullable, pattern, format } = written;
    if (type !== undefined && nullable === true) schema.type = [type, 'null'].flat() as Schema['type'];
    if (pattern !== undefined || format !== undefined) schema.format = formatFor({ pattern, format });
    if (typeof format === 'string' && Object.hasOwn(NUMBER_FORMATS, format))
      further.push({ written, isNumberFormat: true, ...NUMBER_FORMATS[format] });
    if (further.length > 0) schema.allOf = [...further, ...(schema.allOf ?? [])] as Schema[];
    if (schema.patternProperties) this.spellOutNames(schema, Object.entries(schema.patternProperties));
  }

  private checkForm(keyword: string, value: Json, types: readonly string[]): void {
    const takes = this.dialect === 'draft-04' && keyword.startsWith('exclusive') ? ['boolean'] : types;
    if (!takes.includes(jsonType(value))) throw new UnusableSchema(`${code(keyword)} must be ${typeList(takes)}`);
    if (keyword === 'enum' && itemsOf(value).length === 0) throw new UnusableSchema('`enum` must not be empty');
    if (
      keyword === 'type' &&
      !(Array.isArray(value) ? value : [value]).every((type) => JSON_TYPES.includes(type as string))
    )
      throw new UnusableSchema(`${literal(value)} is not a JSON Schema type`);
    if (keyword === 'pattern') checkPattern(value as string);
  }

  private follow(ref: string, base: JsonObject): Adapted | true {
    for (const start of [base, this.root]) {
      const path = resolveRef(start, ref);
      if (path) return this.adapt(valueAt(start, path), undefined, start);
    }
    throw new UnusableSchema(`the reference ${code(ref)} leads nowhere`);
  }

  /** Has each pattern of `patternProperties` stand as the list of the value's names that it matches. */
  private spellOutNames(schema: Adapted, byPattern: [string, Schema | boolean][]): void {
    for (const [source] of byPattern) checkPattern(source);
    const spelt = memoize(({ value }: { value: Json }) => {
      const names = [...new Set(namesIn(value))];
      const entries = byPattern.map(([source, subschema], index) => {
        const pattern = compilePattern(source);
        const matched = names.filter((name) => pattern.test(name)).map(escapeRegExp);
        // The first choice matches nothing, and tells apart patterns that match the same names.
        return [`^(?:${[`[]${index}`, ...matched].join('|')})$`, subschema] as const;
      });
      return Object.fromEntries(entries);
    });
    Object.defineProperty(schema, 'patternProperties', { get: () => spelt(this.subject) });
  }
}
