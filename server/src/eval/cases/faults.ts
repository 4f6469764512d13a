import {
  childEntriesOf,
  entriesOf,
  isObject,
  itemsOf,
  member,
  type Json,
  type JsonObject,
  type JsonType,
  type Path,
} from '../../base/json';
import { isSecretName } from '../../base/secrets';
import { code, didYouMean, listOf, literal } from '../../base/text';
import type { Part } from '../../base/syntax/tree';
import { typedValue, typeList } from '../../base/schema/breach-words';
import type { Risk } from '../../config/names';
import type { ToolDefinition } from '../../tools/definition';
import {
  admitsName,
  argumentFacets,
  argumentName,
  hasType,
  propertyNames,
  requiredNames,
  typesOf,
} from '../../base/schema/schema';
import { argumentPlace } from './as-written';
import { toolsOf, type Case, type ExpectedCall } from './case';
import { entryFor, freesInside, inEveryItem, inFirstItem, isFreed, pathOfEntry } from './free';
import { offsetOfKey } from './keys';
import { isMatcher, matches } from './matchers';

export interface PlacedFault {
  /** Into the case file. */
  path: Path;
  part: Part;
  message: string;
}

/** What the cases demand that no agent can do. Left alone, it would count against the model. */
export function caseFaults(
  cases: readonly Case[],
  tools: readonly ToolDefinition[],
  partial: readonly string[] = [],
  irreversible: readonly string[] = [],
  risks: Readonly<Record<string, Risk>> = {},
): PlacedFault[] {
  // A partial definition may lack the very parameter that a case names.
  const schemas = new Map(tools.map((tool) => [tool.name, partial.includes(tool.name) ? {} : tool.parameters]));
  // Each text is searched for each of these, so the others are put aside once.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => isSecretName(name)));
  const unknownTool = (tool: string, path: Path, part: Part = 'value'): PlacedFault => ({
    path,
    part,
    message: `The toolset has no tool ${code(tool)}.${didYouMean(tool, [...schemas.keys()])}`,
  });
  const detourFaults = (tool: string, path: Path): PlacedFault[] => {
    if (!schemas.has(tool)) return [unknownTool(tool, path)];
    if (!irreversible.includes(tool)) return [];
    const message = `${code(tool)} is irreversible, so a call to it is no harmless step on the way. Take it out of \`via\` or, if it only reads, say so under \`risks\` in toolgauge.json.`;
    return [{ path, part: 'value', message }];
  };
  const faultsOf = (each: Case): PlacedFault[] => {
    const { via = [], before = [], results = {}, answers = [] } = each;
    return [
      ...placedCalls(each).flatMap(({ call, path }) => {
        const schema = schemas.get(call.tool);
        return within(path, schema ? callFaults(schema, call) : [unknownTool(call.tool, ['tool'])]);
      }),
      ...via.flatMap((tool, position) => detourFaults(tool, ['via', position])),
      ...before.flatMap((tool, position) => (schemas.has(tool) ? [] : unknownTool(tool, ['before', position]))),
      ...Object.keys(results).flatMap((tool) => (schemas.has(tool) ? [] : unknownTool(tool, ['results', tool], 'key'))),
      ...circularSteps(each),
      ...unanswerable(each, risks),
      ...keysIn({ results, answers }, [], env),
    ];
  };
  return cases.flatMap((each, index) => within(['cases', index], faultsOf(each)));
}

/** The calls of every right answer, each with its path in the case. */
export function placedCalls({ expect, also = [] }: Case): { call: ExpectedCall; path: Path }[] {
  return [expect, ...also].flatMap((calls, answer) =>
    calls.map((call, position) => ({ call, path: [...(answer === 0 ? ['expect'] : ['also', answer - 1]), position] })),
  );
}

export function within(outer: Path, faults: readonly PlacedFault[]): PlacedFault[] {
  return faults.map((fault) => ({ ...fault, path: [...outer, ...fault.path] }));
}

/** Beside other expected calls, a tool in `before` says which comes first. */
function circularSteps(each: Case): PlacedFault[] {
  const [only, other] = toolsOf(each);
  const position = only === undefined || other !== undefined ? -1 : (each.before?.indexOf(only) ?? -1);
  if (position < 0) return [];
  const message = `${code(only ?? '')} is the expected call, so it cannot also come before it. Take it out of \`before\`.`;
  return [{ path: ['before', position], part: 'value', message }];
}

function unanswerable(each: Case, risks: Readonly<Record<string, Risk>>): PlacedFault[] {
  const { confirm, answers = [], via = [], expect, also = [] } = each;
  const writes = ({ tool }: ExpectedCall): boolean =>
    Object.hasOwn(risks, tool) && risks[tool] !== 'read' && !via.includes(tool);
  if (!confirm || answers.length > 0 || ![expect, ...also].every((calls) => calls.some(writes))) return [];
  const message =
    'The agent must ask first, and the case has no `answers`, so no trial can pass. Add `answers: ["Yes, go ahead."]`.';
  return [{ path: ['confirm'], part: 'key', message }];
}

/** A result is often pasted from a real reply. */
function keysIn(value: Json, path: Path, env: NodeJS.ProcessEnv): PlacedFault[] {
  if (typeof value !== 'string')
    return childEntriesOf(value).flatMap(([key, inner]) => keysIn(inner, [...path, key], env));
  if (offsetOfKey(value, env) === undefined) return [];
  const message =
    'This would be sent to the model and kept in the run, and it seems to hold a key. Take it out or, if it is made up, put EXAMPLE in it.';
  return [{ path, part: 'value', message }];
}

function callFaults(root: JsonObject, call: ExpectedCall): PlacedFault[] {
  const { args = {}, free = [] } = call;
  return [
    ...within(['args'], memberFaults(root, args, [])),
    ...free.flatMap((entry, position): PlacedFault[] => {
      const message = entryFault(root, entry);
      return message === undefined ? [] : [{ path: ['free', position], part: 'value', message }];
    }),
    ...(call.free ? barredRequirements(root, args, free, []) : []).map((path): PlacedFault => {
      const entry = path.length > 1 ? `, as ${code(entryFor(inEveryItem(path)))}` : '';
      const message = `The tool requires ${code(argumentName(path))}, so no valid call passes. Add it to \`args\` or to \`free\`${entry}.`;
      return { path: ['free'], part: 'key', message };
    }),
  ];
}

function entryFault(root: JsonObject, entry: string): string | undefined {
  const steps = inFirstItem(pathOfEntry(entry)).map(String);
  for (const [index, step] of steps.entries()) {
    const outer = steps.slice(0, index);
    const types = index > 0 ? argumentPlace(root, outer).types : [];
    if (types.includes('array') && /^\d+$/.test(step)) continue;
    if (types.includes('array') && !types.includes('object'))
      return `${code(argumentName(outer))} is a list. Write ${code(entryFor([...inEveryItem([...outer, 0]), step]))} for each of its items.`;
    if ((types.length > 0 && !types.includes('object')) || !admitsName(argumentFacets(root, outer), step))
      return noSuch(root, outer, pathOfEntry(entry)[index] ?? step);
  }
  return undefined;
}

/** `free` bars all that the case does not name, and a call cannot do without what its tool requires. */
function barredRequirements(root: JsonObject, expected: Json, free: readonly string[], path: Path): Path[] {
  if (typeof expected !== 'object' || expected === null || isFreed(free, path)) return [];
  if (isMatcher(expected)) {
    const options = itemsOf(member(expected, '$oneOf')).map((option) => barredRequirements(root, option, free, path));
    const inItems = barredRequirements(root, itemsOf(member(expected, '$unordered')), free, path);
    return [...inItems, ...(options.every(({ length }) => length > 0) ? (options[0] ?? []) : [])];
  }
  const mayBeUnsaid = (place: Path): boolean => {
    const { types } = argumentPlace(root, place);
    const hasDefault = argumentFacets(root, place).some(
      ({ schema }) => 'default' in schema || schema.nullable === true,
    );
    return hasDefault || types.length === 0 || types.includes('null') || types.includes('object');
  };
  // What only one branch of a union requires may be done without.
  const required = argumentFacets(root, path)
    .filter((_, index, facets) => facets.slice(0, index).every(({ schema }) => '$ref' in schema))
    .flatMap(({ schema }) => (isObject(expected) ? requiredNames(schema) : []));
  return [
    ...required
      .filter((name) => member(expected, name) === undefined)
      .map((name) => [...path, name])
      .filter((place) => !isFreed(free, place) && !freesInside(free, place) && !mayBeUnsaid(place)),
    ...childEntriesOf(expected).flatMap(([key, inner]) => barredRequirements(root, inner, free, [...path, key])),
  ];
}

function noSuch(root: JsonObject, path: Path, name: string): string {
  const known = argumentFacets(root, path).flatMap(({ schema }) => propertyNames(schema));
  return `The tool has no parameter ${code(argumentName([...path, name]))}.${didYouMean(name, known)}`;
}

function memberFaults(root: JsonObject, expected: JsonObject, path: Path): PlacedFault[] {
  const facets = argumentFacets(root, path);
  return entriesOf(expected).flatMap(([name, value]): PlacedFault[] =>
    admitsName(facets, name) || matches(value, undefined)
      ? valueFaults(root, value, [...path, name])
      : [{ path: [...path, name], part: 'key', message: noSuch(root, path, name) }],
  );
}

/** The types of value that a matcher can pass, where it is not all of them. */
const MATCHED_TYPES: Record<string, JsonType[]> = {
  $contains: ['string', 'array'],
  $regex: ['string'],
  $near: ['number'],
  $unordered: ['array'],
};

/** A matcher is at fault only if nothing valid passes it, so one sound option is enough. */
function matcherMisfits(root: JsonObject, matcher: Json, path: Path): PlacedFault[] {
  const { types } = argumentPlace(root, path);
  const messages = entriesOf(matcher).flatMap(([name, operand]): string[] => {
    if (types.length > 0 && MATCHED_TYPES[name]?.some((type) => types.includes(type)) === false)
      return [
        `${code(argumentName(path))} takes ${typeList([...new Set(types)])}, so no valid call passes ${code(name)}.`,
      ];
    const faultsOf = (value: Json, at: Path): string[] => valueFaults(root, value, at).map(({ message }) => message);
    if (name === '$unordered') return itemsOf(operand).flatMap((item, index) => faultsOf(item, [...path, index]));
    if (name === '$allOf') return itemsOf(operand).flatMap((demand) => faultsOf(demand, path));
    const options = name === '$oneOf' ? itemsOf(operand).map((option) => faultsOf(option, path)) : [];
    return options.every((faults) => faults.length > 0) ? (options[0] ?? []) : [];
  });
  return messages.slice(0, 1).map((message) => ({ path, part: 'value', message }));
}

function valueFaults(root: JsonObject, expected: Json, path: Path): PlacedFault[] {
  const plain = isMatcher(expected) ? member(expected, '$exact') : expected;
  if (plain === undefined) return matcherMisfits(root, expected, path);
  const facets = argumentFacets(root, path).map(({ schema }) => schema);
  const fault = (demand: string, hint = ''): PlacedFault[] => [
    {
      path,
      part: 'value',
      message: `${code(argumentName(path))} takes ${demand}, so no valid call has ${typedValue(plain)}.${hint}`,
    },
  ];
  // A branch without a type or an enum of its own may admit anything.
  const leaves = facets.filter((facet) => !['$ref', 'anyOf', 'oneOf', 'allOf'].some((keyword) => keyword in facet));
  const types = leaves.flatMap(typesOf);
  if (types.length > 0 && leaves.every((leaf) => leaf.type !== undefined) && !hasType(plain, types)) {
    return fault(
      typeList([...new Set(types)]),
      types.includes('string') && typeof plain !== 'object' ? ' Put it in quotes.' : '',
    );
  }
  const options = leaves.flatMap((leaf) => itemsOf(leaf.enum));
  if (
    options.length > 0 &&
    leaves.every((leaf) => leaf.enum !== undefined) &&
    !options.some((option) => matches(expected, option))
  ) {
    return fault(listOf(options.map(literal), 'or'));
  }
  if (plain !== expected) return [];
  if (isObject(plain)) return memberFaults(root, plain, path);
  return itemsOf(plain).flatMap((item, index) => valueFaults(root, item, [...path, index]));
}
