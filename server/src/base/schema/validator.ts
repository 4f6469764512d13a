import type { ErrorObject, ValidateFunction } from 'ajv';
import addFormats from 'ajv-formats';
import { memoize } from '../collections';
import { messageOf } from '../errors';
import {
  fromPointer,
  isObject,
  itemsOf,
  member,
  toPointer,
  valueAt,
  type Json,
  type JsonObject,
  type Path,
} from '../json';
import { compilePattern } from '../pattern';
import { figure } from '../text';
import { TimeLimit, TooSlow } from '../time-limit';
import { createAjv, declaredDialect } from './dialects';
import { plainBreaches, type Breach } from './plainly-valid';
import { referenceFault } from './reference-fault';
import { rewriteSchema, UNION_KEYWORDS, walkSchema } from './schema';

export type { Breach };

/** The schema cannot be used to check a value. */
export class UnusableSchema extends Error {}

/** Compiling more takes minutes. */
const MAX_SUBSCHEMAS = 20_000;
const ROOT = 'tool';
const NAMES_A_PROPERTY = ['missingProperty', 'additionalProperty', 'unevaluatedProperty', 'propertyName'];

/** Longer than a pattern's, so that a pattern that runs away is named. */
const LIMIT_MS = 4000;

const regExp = Object.assign(
  (source: string) => {
    const pattern = compilePattern(source);
    return { test: (text: string) => pattern.test(text), toString: () => source };
  },
  { code: 'compilePattern' },
);

class Validator {
  private readonly ajv: ReturnType<typeof createAjv>;
  private readonly root: JsonObject;
  /** References that lead to further ones can multiply the work without bound. */
  private readonly mayRunAway: boolean;
  private readonly limit = new TimeLimit(LIMIT_MS);

  constructor(written: JsonObject) {
    if (walkSchema(written).length > MAX_SUBSCHEMAS)
      throw new UnusableSchema(`it has more than ${figure(MAX_SUBSCHEMAS)} subschemas, with all that its aliases add`);
    const hasTuple = walkSchema(written).some(({ schema }) => Array.isArray(schema.items));
    this.mayRunAway = walkSchema(written).filter(({ schema }) => '$ref' in schema).length > 1;
    const dialect = declaredDialect(written) ?? (hasTuple ? 'draft-07' : '2020-12');
    this.ajv = createAjv(dialect, { meta: false, validateSchema: false, multipleOfPrecision: 9, code: { regExp } });
    addFormats(this.ajv, { keywords: false });
    this.root = rewriteSchema(written, (schema) => {
      // ajv gives these keys a meaning of its own that no provider shares.
      for (const key of ['$async', 'id', '$schema']) Reflect.deleteProperty(schema, key);
      if (schema.type === undefined || schema.nullable !== true) delete schema.nullable;
    });
    usable(() => this.ajv.addSchema(this.root, ROOT));
  }

  /** Checks `value` against the schema, or the subschema at `at`. Throws `UnusableSchema` or `TooSlow`. */
  breaches(value: Json, at: Path = []): Breach[] {
    const check = (): Breach[] => this.explain(this.errors(value, at));
    // Compiling may be slow but always ends, so it is done outside the time limit.
    const breaches = usable(() => (this.compiled(at) && this.mayRunAway ? this.limit.run(check) : check()));
    if (!breaches)
      throw new TooSlow('Following the references of the schema takes too long, so the value was not checked.');
    return breaches;
  }

  private compiled(at: Path): ValidateFunction | undefined {
    const fragment = toPointer(at).split('/').map(encodeURIComponent).join('/');
    return this.ajv.getSchema(at.length > 0 ? `${ROOT}#${fragment}` : ROOT);
  }

  private errors(value: Json, at: Path): ErrorObject[] {
    const validate = this.compiled(at);
    return !validate || validate(value) ? [] : (validate.errors ?? []);
  }

  /** ajv lists the errors of every branch of a union, then the union's own. Keep those of the branch that was meant. */
  private explain(errors: readonly ErrorObject[]): Breach[] {
    const breaches: Breach[] = [];
    const pending = [...errors];
    for (let error = pending.pop(); error; error = pending.pop()) {
      const own = breachOf(error);
      const union =
        UNION_KEYWORDS.includes(error.keyword) &&
        walkSchema(this.root).find(({ schema }) => schema === error.parentSchema);
      if (!union) {
        if (error.keyword !== 'if' && error.propertyName === undefined) breaches.push(own);
        continue;
      }
      const passing = error.params.passingSchemas as number[] | null | undefined;
      const tried = (error.schema as Json[]).slice(0, passing ? Math.max(...passing) + 1 : undefined);
      const branches = tried.map((_, index) => this.errors(own.value ?? null, [...union.path, own.keyword, index]));
      pending.length = Math.max(0, pending.length - branches.flat().length);
      const meant = passing ? [] : closestBranch(branches.map((branch) => this.explain(branch)));
      breaches.push(
        ...(meant.length > 0 ? meant.map((each) => ({ ...each, path: [...own.path, ...each.path] })).reverse() : [own]),
      );
    }
    return breaches.reverse();
  }
}

const compilerFor = memoize((schema: JsonObject) => new Validator(schema));

export function validatorFor(schema: JsonObject): Pick<Validator, 'breaches'> {
  return {
    breaches(value, at) {
      const fault = referenceFault(schema);
      if (fault) throw new UnusableSchema(fault.reason);
      return plainBreaches(valueAt(schema, at ?? []), value) ?? compilerFor(schema).breaches(value, at);
    },
  };
}

function usable<T>(operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    if (error instanceof TooSlow) throw error;
    throw new UnusableSchema(
      error instanceof RangeError ? 'its references lead too deep to be followed' : messageOf(error),
    );
  }
}

function breachOf({ keyword, instancePath, params, data, schema, parentSchema }: ErrorObject): Breach {
  const property = NAMES_A_PROPERTY.map((key) => params[key] as string | undefined).find((name) => name !== undefined);
  const path = fromPointer(instancePath);
  const value = data as Json;
  if (property !== undefined && isObject(value))
    return { keyword, path: [...path, property], value: member(value, property), demand: schema as Json };
  if (keyword === 'const') return { keyword: 'enum', path, value, demand: [schema as Json] };
  if (keyword === 'type')
    return { keyword, path, value, demand: [schema as string | string[], parentSchema?.nullable ? 'null' : []].flat() };
  return { keyword, path, value, demand: schema as Json };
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
