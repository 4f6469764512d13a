import { validate, type OutputUnit } from '@cfworker/json-schema';
import { memoize } from '../collections';
import { messageOf } from '../errors';
import {
  entriesOf,
  fromPointer,
  isObject,
  isSameJson,
  itemsOf,
  member,
  valueAt,
  type Json,
  type JsonObject,
  type Path,
} from '../json';
import { figure } from '../text';
import { TimeLimit, TooSlow } from '../time-limit';
import { Adapter, failedByText, UnusableSchema, type Adapted } from './adapt';
import { declaredDialect, type Dialect } from './dialects';
import { referenceFault } from './reference-fault';
import { declares, facetsOf, requiredNames, typesOf, UNION_KEYWORDS, walkSchema } from './schema';

export { UnusableSchema };

/** One way in which a value fails a schema. */
export interface Breach {
  keyword: string;
  /** Into the value. For a missing or surplus property, the path of that property. */
  path: Path;
  value: Json | undefined;
  /** What the keyword asks for. Under a union, `type` and `enum` list what any branch would take. */
  demand: Json;
}

const MAX_SUBSCHEMAS = 20_000;
/** Longer than a pattern's, so that a pattern that runs away is named. */
const LIMIT_MS = 4000;
/** An error of one of these only says that those of a subschema follow. */
const HEADING = /^(?:allOf|if|dependentSchemas|(?:pattern|additional|unevaluated|prefix)?(?:properties|items))$/i;

const pathOf = (location: string): string[] => fromPointer(decodeURIComponent(location));

class Validator {
  private readonly dialect: Dialect;
  private readonly fault: string | undefined;
  private readonly adapter: Adapter;
  /** References that lead to further ones can multiply the work without bound. */
  private readonly limit: TimeLimit | undefined;

  constructor(private readonly root: JsonObject) {
    const nodes = walkSchema(root);
    this.fault = referenceFault(root)?.reason;
    if (nodes.length > MAX_SUBSCHEMAS)
      this.fault ??= `it has more than ${figure(MAX_SUBSCHEMAS)} subschemas, with all that its aliases add`;
    const hasTuple = nodes.some(({ schema }) => Array.isArray(schema.items));
    this.dialect = declaredDialect(root) ?? (hasTuple ? 'draft-07' : '2020-12');
    this.adapter = new Adapter(root, this.dialect);
    if (nodes.filter(({ schema }) => '$ref' in schema).length > 1) this.limit = new TimeLimit(LIMIT_MS);
  }

  /** Checks `value` against the schema, or the subschema at `at`. Throws `UnusableSchema` or `TooSlow`. */
  breaches(value: Json, at: Path = []): Breach[] {
    if (this.fault) throw new UnusableSchema(this.fault);
    try {
      const schema = this.adapter.adapt(valueAt(this.root, at));
      this.adapter.subject = { value };
      const breaches = this.limit ? this.limit.run(() => this.check(schema, value)) : this.check(schema, value);
      if (breaches) return breaches;
    } catch (error) {
      if (error instanceof TooSlow) throw error;
      if (error instanceof URIError) {
        // The library cannot spell a path with half of a character in it, and a value must not escape its check so.
        const mended = withWholeNames(value);
        if (!isSameJson(mended, value)) return this.breaches(mended, at);
        throw new UnusableSchema('a name holds half of a character');
      }
      throw new UnusableSchema(
        error instanceof RangeError ? 'its references lead too deep to be followed' : messageOf(error),
      );
    }
    throw new TooSlow('Following the references of the schema takes too long, so the value was not checked.');
  }

  private check(schema: Adapted | true, value: Json): Breach[] {
    const { errors } = validate(value, schema, this.dialect === 'draft-04' ? '4' : '2020-12', {}, false);
    if (errors.length === 0) return [];
    const breaches: Breach[] = [];
    let last: OutputUnit | undefined;
    errors.forEach((error, index) => {
      // `explain` gives all that a keyword has against a value at once.
      if (HEADING.test(error.keyword) || (last && isPartOf(error, last))) return;
      last = error;
      breaches.push(...this.explain(schema as Adapted, value, error, errors[index + 1]));
    });
    // The library takes a property that fails its own schema for one that has none.
    const causes = breaches.filter(({ keyword, demand }) => keyword !== 'unevaluatedProperties' || demand !== true);
    return causes.length > 0 ? causes : breaches;
  }

  private explain(top: Adapted, whole: Json, error: OutputUnit, next = error): Breach[] {
    const { keyword } = error;
    const [path, way] = [pathOf(error.instanceLocation), pathOf(error.keywordLocation).slice(0, -1)];
    const subschemaAt = (steps: Path): Adapted => valueAt(top, steps) as Adapted;
    const [schema, value] = [subschemaAt(way), valueAt(whole, path) ?? null];
    const { written } = schema;
    const breach = (failed: string, demand: Json = null, at = path): Breach => ({
      keyword: failed,
      path: at,
      value: valueAt(whole, at),
      demand,
    });
    if (written === 'unevaluatedProperties') {
      const facets = facetsOf(this.root, { schema: subschemaAt(way.slice(0, -1)).written as JsonObject, path: [] });
      return [
        breach(
          written,
          facets.some((facet) => declares(facet.schema, path.at(-1) ?? '')),
        ),
      ];
    }
    if (typeof written === 'string') return [breach(written, false, /items/i.test(written) ? path.slice(0, -1) : path)];
    if (keyword === 'type') return [breach(keyword, typesOf(written))];
    if (keyword === 'const') return [breach('enum', [written.const ?? null])];
    if (keyword === 'format') return failedByText(written, value as string).map((each) => breach(each, written[each]));
    if (keyword === 'propertyNames') return [breach(keyword, written[keyword], pathOf(next.instanceLocation))];
    if (keyword === 'required')
      return requiredNames(written)
        .filter((name) => member(value, name) === undefined)
        .map((name) => breach(keyword, written.required, [...path, name]));
    if (schema.isNumberFormat) return [breach('format', written.format)];
    if (!UNION_KEYWORDS.includes(keyword)) return [breach(keyword, written[keyword])];
    // Of the branches that a value fails, only the one that was meant is worth telling.
    const branches = (schema[keyword] as (Adapted | true)[]).map((branch) => this.check(branch, value));
    const meant = branches.some(({ length }) => length === 0) ? [] : closestBranch(branches);
    return meant.length > 0
      ? meant.map((each) => ({ ...each, path: [...path, ...each.path] }))
      : [breach(keyword, written[keyword])];
  }
}

export const validatorFor = memoize((schema: JsonObject): Pick<Validator, 'breaches'> => new Validator(schema));

function withWholeNames(value: Json): Json {
  if (Array.isArray(value)) return value.map(withWholeNames);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    entriesOf(value).map(([name, each]) => [name.replace(/\p{Cs}/gu, '\uFFFD'), withWholeNames(each)]),
  );
}

function isPartOf(error: OutputUnit, { keyword, keywordLocation, instanceLocation }: OutputUnit): boolean {
  if (keyword === 'required')
    return error.keywordLocation === keywordLocation && error.instanceLocation === instanceLocation;
  return error.keywordLocation.startsWith(`${keywordLocation}/`);
}

function closestBranch(branches: Breach[][]): Breach[] {
  const atTop = (branch: Breach[], keyword: string): Breach | undefined =>
    branch.find((each) => each.keyword === keyword && each.path.length === 0);
  const merged = (among: Breach[][], keyword: string): Breach[] | undefined => {
    const all = among.flatMap((branch) => atTop(branch, keyword) ?? []);
    return all[0] && all.length === among.length
      ? [{ ...all[0], demand: [...new Set(all.flatMap((each) => itemsOf(each.demand)))] }]
      : undefined;
  };
  const ofItsType = branches.filter((branch) => !atTop(branch, 'type'));
  // A branch whose fixed value is missed is another variant of a tagged union.
  const distance = (branch: Breach[]): number =>
    branch.length +
    100 * branch.filter(({ keyword, demand }) => keyword === 'enum' && (demand as Json[]).length === 1).length;
  return (
    merged(branches, 'type') ??
    merged(ofItsType, 'enum') ??
    ofItsType.toSorted((a, b) => distance(a) - distance(b))[0] ??
    []
  );
}
