import { asText, entriesOf, isObject, isSameJson, itemsOf, leavesOf, member, toPointer } from '../../base/json';
import type { Json, JsonObject, Path } from '../../base/json';
import { argumentFacets, declares, propertyNames, requiredNames } from '../../base/schema/schema';
import { listOf } from '../../base/text';
import type { ToolDefinition } from '../../tools/definition';
import { digestOfAmbiguous } from '../cases/ambiguity';
import type { Ambiguity, ExpectedCall } from '../cases/case';
import { caseFaults } from '../cases/faults';
import { entryFor, EVERY, inEveryItem, inFirstItem, isFreed, pathOfEntry, withoutMembers } from '../cases/free';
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

/** As an entry of `free`, unless the schema lacks its end: what holds that would free too much. */
function entryIn(tool: ToolDefinition, written: string): string[] {
  const path = pathIn(tool, written);
  if (path.length === 0 || !written.replace(/[/.[\]*]+$/, '').endsWith(String(path.at(-1)))) return [];
  return [entryFor(/[/.[]\d+\b/.test(written) ? path : inEveryItem(path))];
}

const namesAt = ({ parameters }: ToolDefinition, path: Path, namesOf = propertyNames): string[] =>
  argumentFacets(parameters, path).flatMap(({ schema }) => namesOf(schema));

const defaultAt = ({ parameters }: ToolDefinition, path: Path): Json | undefined =>
  argumentFacets(parameters, path).find(({ schema }) => 'default' in schema)?.schema.default;

/** A call that takes the values in `args`, those that `accept` lists for a place, and any for what is `free`. */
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
  const membersOf = (object: JsonObject, path: Path): Record<string, Json> => {
    const accepted = namesAt(tool, path).filter(
      (name) => others.has(toPointer([...path, name])) && !isFreed(free, [...path, name]),
    );
    const names = new Set([...Object.keys(object), ...accepted]);
    return Object.fromEntries(
      [...names].map((name) => [name, expected(member(object, name) ?? null, [...path, name])]),
    );
  };

  // A case has no way to name a parameter that starts with `$`.
  const unnamed = Object.keys(args).filter((name) => name.startsWith('$'));
  const isLeftOut = (name: string, value: Json): boolean =>
    isImplied(value, [name]) && !requiredOf(tool).includes(name) && !others.has(toPointer([name]));
  const bound = entriesOf(args).filter(([name, value]) => !unnamed.includes(name) && !isLeftOut(name, value));
  const members = membersOf(Object.fromEntries(bound), []);
  const entries = new Set([...free, ...unnamed]);
  return {
    tool: tool.name,
    ...(Object.keys(members).length > 0 && { args: members }),
    free: [
      ...parameterNamesOf(tool).filter((name) => entries.has(name)),
      ...[...entries].filter((entry) => entry.startsWith('/')),
    ],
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

function valuesAt(value: Json | undefined, [step, ...rest]: Path): (Json | undefined)[] {
  if (step === undefined) return [value];
  return (step === EVERY ? itemsOf(value) : [member(value, step)]).flatMap((inner) => valuesAt(inner, rest));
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
      expectedCall(
        tool,
        withoutMembers(args, (path) => isFreed(free, path)),
        free,
        isObject(accept) ? accept : itemsOf(accept)[index],
      ),
    ),
  });
  // A required value that the user gives matters, whatever the reviewer says.
  const isGiven = (entry: string): boolean =>
    draft.expect.some(({ args }) =>
      valuesAt(args, pathOfEntry(entry)).some((value) => statesValue(userTextOf(draft), value)),
    );
  const isRequired = (entry: string): boolean => {
    const path = inFirstItem(pathOfEntry(entry));
    return namesAt(tool, path.slice(0, -1), requiredNames).includes(String(path.at(-1)));
  };
  const free = textsIn(member(verdict, 'free'))
    .flatMap((written) => entryIn(tool, written))
    .filter((entry) => !(isRequired(entry) && isGiven(entry)));
  // One that does not matter would count as a mistake let through, so it is freed only after the controls.
  demandSound(withFree(free.filter((entry) => !isRequired(entry))), brief);
  return withFree(free);
}

/** Without a review, a case expects only what the request states. All else is free, but for a flag with a default. */
export function settledByCode(draft: Draft, brief: Brief): Draft {
  const { tool } = brief;
  const isStated = (value: Json): boolean => statesValue(userTextOf(draft), value);
  const holdsStated = (value: Json): boolean => leavesOf(value).some(isStated);
  const unstated = (value: Json | undefined, path: Path): Path[] => {
    if (value === undefined) return typeof defaultAt(tool, path) === 'boolean' ? [] : [path];
    if (path.length > 0 && !holdsStated(value)) return [path];
    if (Array.isArray(value) && value.every(isObject))
      return value.flatMap((item, index) => unstated(item, [...path, index]));
    const names = isObject(value) ? namesAt(tool, path) : [];
    if (path.length > 0 && names.length === 0) return isStated(value) && !isObject(value) ? [] : [path];
    return [...new Set(names)].flatMap((name) => unstated(member(value, name), [...path, name]));
  };
  const expect = draft.expect.map(({ args = {} }) => {
    const free = unstated(args, []).map(entryFor);
    const stated = withoutMembers(args, (path, value) => isFreed(free, path) && !isStated(value));
    const accept = entriesOf(stated).flatMap(([name, value]): [string, Json][] => {
      if (Array.isArray(value) && value.length > 1 && !value.some(isObject)) return [[name, { $unordered: value }]];
      return typeof value === 'string' && value.split(' ').length > MAX_COPIED_WORDS
        ? [[name, { $contains: value }]]
        : [];
    });
    return expectedCall(tool, stated, free, Object.fromEntries(accept));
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
