import { parseArguments } from '../../base/arguments';
import { memoize } from '../../base/collections';
import { childEntriesOf, itemsOf, toPointer, valueAt, type Json, type JsonObject, type Path } from '../../base/json';
import { code, didYouMean, listOf, literal } from '../../base/text';
import { isMatcher, mismatches, optionsOf, type Mismatch } from '../cases/matchers';
import type { ToolCall } from '../../models/model';
import { demandOf, typedValue } from '../../base/schema/breach-words';
import {
  admitsName,
  argumentFacets,
  argumentName,
  facetsOf,
  memberFacets,
  propertyNames,
  surelyMatches,
  typesOf,
} from '../../base/schema/schema';
import { validatorFor, type Breach } from '../../base/schema/validator';
import { convertsToOneOf, convertsToType } from './coercion';
import { byPrecedence, type Problem } from './verdict';

type ArgumentProblem = Omit<Problem, 'tool' | 'call'>;
type Facets = ReturnType<typeof facetsOf>;

const MAX_SHARED_START = 60;
const CONTEXT_LENGTH = 20;

/** Shared among all who judge one call, so it must not be changed. */
export const argumentsOf = memoize((call: ToolCall) => parseArguments(call.arguments));

/** What is wrong with a call's arguments, in order of precedence and with one problem for each place. */
export function argumentProblems(
  schema: JsonObject,
  args: JsonObject,
  expected: JsonObject = {},
  barred: readonly Mismatch[] = [],
): ArgumentProblem[] {
  const invalid = [
    ...undeclared(schema, facetsOf(schema, { schema, path: [] }), args, []),
    ...validatorFor(schema)
      .breaches(args)
      .map((breach) => breachProblem(schema, breach)),
  ].sort(byPrecedence);

  const problems = new Map<string | undefined, ArgumentProblem>();
  for (const problem of invalid) if (!problems.has(problem.parameter)) problems.set(problem.parameter, problem);
  const faulty = [...problems.keys()].filter(Boolean);
  for (const mismatch of [...mismatches(expected, args), ...barred]) {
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
  return childEntriesOf(value).flatMap(([key, child]) => {
    if (typeof key === 'string' && !admitsName(facets, key, surelyMatches))
      return [unknownParameter(facets, [...path, key], child)];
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
    (keyword === 'type' && convertsToType(value, demand as string[], itemTypes)) ||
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
  const mayBeAbsent = optionsOf(expected).some((option) => valueAt(option, ['$absent']));
  const options = optionsOf(expected).filter(
    (option) => !mayBeAbsent || !(valueAt(option, ['$absent']) || option === null || option === ''),
  );
  const shown = contrasting([...options, actual ?? null]);
  const wanted = options.some(isMatcher)
    ? `match ${literal(expected)}`
    : `be ${listOf([...options.map(shown), ...(mayBeAbsent ? ['left out'] : [])], 'or')}`;
  const sent = actual === undefined ? 'was left out' : `${shown(actual)} was sent`;
  return {
    kind: 'wrong-value',
    parameter: toPointer(path),
    message: `${subject(path)} should ${wanted}, and ${sent}.`,
    expected,
    actual,
  };
}

/** A message cuts long values short, so those that begin alike are shown from just before they part. */
function contrasting(values: Json[]): (value: Json) => string {
  const [first = '', ...others] = values.map((value) => JSON.stringify(value));
  let shared = 0;
  while (others.length > 0 && shared < first.length && others.every((other) => other[shared] === first[shared]))
    shared++;
  if (shared <= MAX_SHARED_START) return literal;
  return (value) => code(`…${JSON.stringify(value).slice(shared - CONTEXT_LENGTH)}`);
}
