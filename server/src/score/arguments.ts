import {
  entriesOf,
  isObject,
  itemsOf,
  nestsDeeper,
  toPointer,
  tryParseJson,
  valueAt,
  type Json,
  type JsonObject,
  type Path,
} from '../base/json';
import { code, didYouMean, listOf, literal } from '../base/text';
import { isMatcher, mismatches, optionsOf, type Mismatch } from '../cases/matchers';
import { demandOf, typedValue } from '../toolset/breach-words';
import {
  admitsName,
  argumentFacets,
  argumentName,
  facetsOf,
  memberFacets,
  propertyNames,
  typesOf,
} from '../toolset/schema';
import { validatorFor, type Breach } from '../toolset/validator';
import { convertsToOneOf, convertsToType } from './coercion';
import { byPrecedence, type Problem } from './verdict';

export type ArgumentProblem = Omit<Problem, 'tool' | 'call'>;
type Facets = ReturnType<typeof facetsOf>;

const MAX_ARGUMENT_NESTING = 100;

/** A call's arguments, or undefined if they are no JSON object. Providers write "no arguments" as `""` or null. */
export function parseArguments(text: string): JsonObject | undefined {
  const parsed = text.trim() === '' ? null : tryParseJson(text);
  if (parsed === null || parsed === '') return {};
  return isObject(parsed) && !nestsDeeper(parsed, MAX_ARGUMENT_NESTING) ? parsed : undefined;
}

/** What is wrong with a call's arguments, in order of precedence and with one problem for each place. */
export function argumentProblems(schema: JsonObject, args: JsonObject, expected: JsonObject = {}): ArgumentProblem[] {
  const invalid = [
    ...undeclared(schema, facetsOf(schema, { schema, path: [] }), args, []),
    ...validatorFor(schema)
      .breaches(args)
      .map((breach) => breachProblem(schema, breach)),
  ].sort(byPrecedence);

  const problems = new Map<string | undefined, ArgumentProblem>();
  for (const problem of invalid) if (!problems.has(problem.parameter)) problems.set(problem.parameter, problem);
  const faulty = [...problems.keys()].filter(Boolean);
  for (const mismatch of mismatches(expected, args)) {
    const pointer = toPointer(mismatch.path);
    const known = problems.get(pointer);
    // A value that is already at fault is not also the wrong one.
    if (known) known.expected = mismatch.expected;
    else if (!faulty.some((other = '') => pointer.startsWith(`${other}/`) || other.startsWith(`${pointer}/`))) {
      problems.set(pointer, valueProblem(mismatch));
    }
  }
  return [...problems.values()];
}

function subject(path: Path): string {
  return path.length > 0 ? code(argumentName(path)) : 'The arguments';
}

function undeclared(root: JsonObject, facets: Facets, value: Json, path: Path): ArgumentProblem[] {
  if (typeof value !== 'object' || facets.length === 0) return [];
  const members: [string | number, Json][] = Array.isArray(value) ? [...value.entries()] : entriesOf(value);
  return members.flatMap(([key, child]) => {
    if (typeof key === 'string' && !admitsName(facets, key)) return [unknownParameter(facets, [...path, key], child)];
    return typeof child === 'object' ? undeclared(root, memberFacets(root, facets, key), child, [...path, key]) : [];
  });
}

function unknownParameter(facets: Facets, path: Path, actual: Json | undefined): ArgumentProblem {
  const hint = didYouMean(
    String(path.at(-1)),
    facets.flatMap(({ schema }) => propertyNames(schema)),
  );
  return {
    kind: 'unknown-parameter',
    parameter: toPointer(path),
    message: `${subject(path)} is not a parameter.${hint}`,
    actual,
  };
}

function breachProblem(root: JsonObject, breach: Breach): ArgumentProblem {
  const { keyword, path, value, demand } = breach;
  const parameter = toPointer(path);
  if (value === undefined)
    return { kind: 'missing-required', parameter, message: `${subject(path)} is required, and was left out.` };
  if (keyword === 'additionalProperties' || keyword === 'unevaluatedProperties') {
    return unknownParameter(argumentFacets(root, path.slice(0, -1)), path, value);
  }
  const itemTypes = (): string[] => argumentFacets(root, [...path, 0]).flatMap(({ schema }) => typesOf(schema));
  const isCoercion =
    (keyword === 'type' && convertsToType(value, demand as string[], itemTypes())) ||
    (keyword === 'enum' && convertsToOneOf(value, itemsOf(demand)));
  const sent = keyword === 'type' || isCoercion ? typedValue(value) : literal(value);
  return {
    kind: isCoercion ? 'type-coercion' : 'schema-violation',
    parameter,
    message: `${subject(path)} must ${demandOf(breach)}, and ${sent} was sent.`,
    actual: value,
  };
}

function valueProblem({ path, expected, actual }: Mismatch): ArgumentProblem {
  const options = optionsOf(expected).map((option) =>
    valueAt(option, ['$absent']) ? 'left out' : isMatcher(option) ? undefined : literal(option),
  );
  const wanted = options.every((option) => option !== undefined)
    ? `be ${listOf(options, 'or')}`
    : `match ${literal(expected)}`;
  const sent = actual === undefined ? 'was left out' : `${literal(actual)} was sent`;
  return {
    kind: 'wrong-value',
    parameter: toPointer(path),
    message: `${subject(path)} should ${wanted}, and ${sent}.`,
    expected,
    actual,
  };
}
