import { asText, entriesOf, isObject, isSameJson, itemsOf, member, toPointer } from '../../base/json';
import type { Json, JsonObject, Path } from '../../base/json';
import { argumentFacets, declares } from '../../base/schema/schema';
import { listOf } from '../../base/text';
import type { ToolDefinition } from '../../tools/definition';
import { digestOfAmbiguous } from '../cases/ambiguity';
import type { Ambiguity, ExpectedCall } from '../cases/case';
import { caseFaults } from '../cases/faults';
import { matcherFaults } from '../cases/matchers';
import { controlsOf } from '../probes/controls';
import { hasMatcherKey } from '../verdicts/case-from-call';
import { userTextOf, type Brief } from './brief';
import { textsIn } from './check';
import { demand } from './kind';
import { parameterNamesOf, requiredOf } from './kinds';
import type { Draft } from './shown';
import { statesValue } from './stated';

const ABSENT = { $absent: true };
/** Longer text than this is seldom copied whole and alone. */
const MAX_COPIED_WORDS = 3;

/** Models write a place as a name, a JSON Pointer or `edits[0].line`. It ends where the schema knows no more. */
function pathIn({ parameters }: ToolDefinition, written: string): Path {
  if (declares(parameters, written)) return [written];
  let path: Path = [];
  for (const key of written.split(/[/.[\]*]+/).filter(Boolean)) {
    const steps: Path[] = [[/^\d+$/.test(key) ? Number(key) : key], [0, key]];
    const next = steps.map((step) => [...path, ...step]).find((each) => argumentFacets(parameters, each).length > 0);
    path = next ?? path;
  }
  return path;
}

const defaultAt = ({ parameters }: ToolDefinition, path: Path): Json | undefined =>
  argumentFacets(parameters, path).find(({ schema }) => 'default' in schema)?.schema.default;

/** A call that takes the drafted values, those that `accept` lists for a place, and any for what is `free`. */
function expectedCall(tool: ToolDefinition, args: JsonObject, free: string[], accept?: Json): ExpectedCall {
  const others = new Map(
    entriesOf(accept).map(([place, options]) => [
      toPointer(pathIn(tool, place)),
      Array.isArray(options) ? options : [options],
    ]),
  );
  const isImplied = (value: Json, path: Path): boolean =>
    value === null || isSameJson(value, defaultAt(tool, path) ?? null);
  const expected = (value: Json, path: Path): Json => {
    let own = value;
    if (Array.isArray(value)) own = value.map((item, index) => expected(item, [...path, index]));
    else if (isObject(value)) own = hasMatcherKey(value) ? { $exact: value } : membersOf(value, path);
    const options = [
      ...(own === null ? [] : [own]),
      ...(others.get(toPointer(path)) ?? []),
      ...(isImplied(value, path) ? [ABSENT] : []),
    ];
    const distinct = options.filter((each, index) => options.findIndex((other) => isSameJson(each, other)) === index);
    return distinct.length > 1 ? { $oneOf: distinct } : (distinct[0] ?? own);
  };
  const membersOf = (object: JsonObject, path: Path): Record<string, Json> =>
    Object.fromEntries(entriesOf(object).map(([key, value]) => [key, expected(value, [...path, key])]));

  // A case has no way to name a parameter that starts with `$`.
  const isFree = (name: string): boolean => free.includes(name) || (name.startsWith('$') && name in args);
  const bound = [...new Set([...Object.keys(args), ...parameterNamesOf(tool)])].flatMap((name): [string, Json][] => {
    const value = member(args, name) ?? null;
    const isLeftOut = isImplied(value, [name]) && !requiredOf(tool).includes(name) && !others.has(toPointer([name]));
    return isFree(name) || isLeftOut ? [] : [[name, value]];
  });
  return {
    tool: tool.name,
    ...(bound.length > 0 && { args: membersOf(Object.fromEntries(bound), []) }),
    free: parameterNamesOf(tool).filter(isFree),
  };
}

/** Refuses a case that the case file would, that a careful agent cannot pass, or that a wrong call can. */
function demandSound(draft: Draft, { tools, risks = {} }: Brief): void {
  const writes = Object.keys(risks).filter((name) => risks[name] !== 'read');
  const testCase = { id: '', ...draft };
  const [fault] = [
    ...draft.expect.flatMap(({ args = {} }) => matcherFaults(args)),
    ...caseFaults([testCase], tools, [], writes, risks),
  ];
  demand(!fault, fault?.message ?? '');
  const { isPlayed, missed, kinds } = controlsOf(testCase, tools, risks);
  demand(isPlayed, 'no careful play passes it.');
  // Whether a flag is harmless is for the review to say.
  demand(
    kinds.every((kind) => kind === 'flag'),
    `it would pass ${listOf(missed)}.`,
  );
}

/** The case that a trusted reviewer's verdict makes of a draft. */
export function settled(draft: Draft, verdict: Json | undefined, brief: Brief): Draft {
  const { tool } = brief;
  const reason = asText(member(verdict, 'reason') ?? 'it gave no verdict.');
  demand(member(verdict, 'fair') === true, `the review refused it: ${reason}`);
  const accept = member(verdict, 'accept');
  const withFree = (free: string[]): Draft => ({
    ...draft,
    expect: draft.expect.map(({ args = {} }, index) =>
      expectedCall(tool, args, free, isObject(accept) ? accept : itemsOf(accept)[index]),
    ),
  });
  // A required value that the user gives matters, whatever the reviewer says.
  const isGiven = (name: string): boolean =>
    draft.expect.some(({ args }) => statesValue(userTextOf(draft), args?.[name]));
  const isRequired = (name: string): boolean => requiredOf(tool).includes(name);
  const free = textsIn(member(verdict, 'free'))
    .map((name) => name.replace(/^\//, ''))
    .filter((name) => !(isRequired(name) && isGiven(name)));
  // One that does not matter would count as a mistake let through, so it is freed only after the controls.
  demandSound(withFree(free.filter((name) => !isRequired(name))), brief);
  return withFree(free);
}

/** Without a review, a case expects only what the request states. All else is free, but for a flag with a default. */
export function settledByCode(draft: Draft, brief: Brief): Draft {
  const { tool } = brief;
  const expect = draft.expect.map(({ args = {} }) => {
    const stated = entriesOf(args).filter(([, value]) => statesValue(userTextOf(draft), value));
    const isBound = (name: string): boolean =>
      name in args ? stated.some(([key]) => key === name) : typeof defaultAt(tool, [name]) === 'boolean';
    const accept = stated.flatMap(([name, value]): [string, Json][] => {
      if (Array.isArray(value) && value.length > 1 && !value.some(isObject)) return [[name, { $unordered: value }]];
      return typeof value === 'string' && value.split(' ').length > MAX_COPIED_WORDS
        ? [[name, { $contains: value }]]
        : [];
    });
    const free = parameterNamesOf(tool).filter((name) => !isBound(name));
    return expectedCall(tool, Object.fromEntries(stated), free, Object.fromEntries(accept));
  });
  demandSound({ ...draft, expect }, brief);
  return { ...draft, expect };
}

/** What a reviewer wrote of an ambiguity, if it has two readings and a request on which they part. */
export function ambiguityIn(
  written: Json | undefined,
  request: string,
  brief: Brief,
  by: string,
): Ambiguity | undefined {
  const toolAt = (key: string): ToolDefinition | undefined =>
    brief.tools.find(({ name }) => name === member(written, key));
  const [first, second] = new Set(textsIn(member(written, 'readings')));
  if (first === undefined || second === undefined || request.trim() === '') return undefined;
  const [tool = brief.tool, sibling] = [toolAt('tool'), toolAt('sibling')];
  const path = pathIn(tool, asText(member(written, 'parameter') ?? ''));
  const place = {
    tool: tool.name,
    ...(path.length > 0 && { parameter: toPointer(path) }),
    ...(sibling && sibling !== tool && { sibling: sibling.name }),
  };
  return { ...place, request, readings: [first, second], by, digest: digestOfAmbiguous(place, brief.tools) };
}
