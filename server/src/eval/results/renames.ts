import { groupBy } from '../../base/collections';
import {
  canonical,
  entriesOf,
  fromPointer,
  isObject,
  itemsOf,
  member,
  tryParseJson,
  valueAt,
  type Json,
  type JsonObject,
} from '../../base/json';
import { messagesOf, type Case } from '../cases/case';
import type { RunHeader } from './record';
import type { Names } from './rename-cases';

export interface Rename {
  /** The tool, by its new name, whose parameter was renamed. Null where `from` and `to` name a tool. */
  tool: string | null;
  /** A nested parameter is written as `filter.limit`. */
  from: string;
  to: string;
}

type Both<T> = [before: T, after: T];
/** Names in their declared order, each with its description. */
type Declared = Map<string, Json | undefined>;
/** In one case, an old name and the new ones that could stand in its place. */
type Sighting = [from: string, to: string[]];
interface Call {
  tool: string;
  args?: Json;
}

/** What each tool and parameter of the earlier run is called in the later one. */
export function namesBetween(before: RunHeader, after: RunHeader): Names {
  const current = new Map(after.cases.map((each) => [each.id, each]));
  const calls = before.cases.flatMap((old) => {
    const now = current.get(old.id);
    return now && requestOf(old) === requestOf(now) ? callsSideBySide(old, now) : [];
  });
  const toolsOf = ({ toolset }: RunHeader): Declared =>
    new Map(toolset.tools.map(({ name, description }) => [name, description]));
  const schemaOf = ({ toolset }: RunHeader, tool: string): JsonObject =>
    toolset.tools.find(({ name }) => name === tool)?.parameters ?? {};
  const byTool = groupBy(calls, ([old]) => old.tool);
  const sightings = calls.map(([old, now]): Sighting => [old.tool, [now.tool]]);
  return new Map(
    successors([toolsOf(before), toolsOf(after)], sightings).map(([from, to]) => {
      const roots: Both<JsonObject> = [schemaOf(before, from), schemaOf(after, to)];
      const values = (byTool.get(from) ?? [])
        .filter(([, now]) => now.tool === to)
        .map(([old, now]): Both<Json | undefined> => [old.args, now.args]);
      return [from, { to, inner: parameterNames(roots, [[roots[0]], [roots[1]]], values) }];
    }),
  );
}

export function renamesIn(names: Names): Rename[] {
  const within = (tool: string, level: Names, [old, now]: Both<string>): Rename[] =>
    [...level].flatMap(([from, { to, inner }]) => [
      ...(from === to ? [] : [{ tool, from: old + from, to: now + to }]),
      ...within(tool, inner, [`${old}${from}.`, `${now}${to}.`]),
    ]);
  return [...names].flatMap(([from, { to, inner }]) => [
    ...(from === to ? [] : [{ tool: null, from, to }]),
    ...within(to, inner, ['', '']),
  ]);
}

const requestOf = (each: Case): string => canonical(messagesOf(each).map(({ role, content }) => [role, content]));

function zip<T>(before: readonly T[], after: readonly T[]): Both<T>[] {
  return before.slice(0, after.length).map((each, index) => [each, after[index] as T]);
}

function callsSideBySide(before: Case, after: Case): Both<Call>[] {
  const listsOf = ({
    messages = [],
    via = [],
    before: steps = [],
    results = {},
    expect,
    also = [],
  }: Case): Call[][] => [
    messages
      .flatMap(({ tool_calls: calls = [] }) => calls)
      .map(({ function: { name, arguments: text } }) => ({ tool: name, args: tryParseJson(text) })),
    ...[via, steps, Object.keys(results)].map((names) => names.map((tool) => ({ tool }))),
    expect,
    ...also,
  ];
  return zip(listsOf(before), listsOf(after)).flatMap(([old, now]) => (old.length === now.length ? zip(old, now) : []));
}

/**
 * The names that stayed, and each that went with the one that came in its place: the one with its description, or else
 * the one that all its cases agree on. A split or a merge is no rename.
 */
function successors([before, after]: Both<Declared>, sightings: readonly Sighting[]): Both<string>[] {
  const gone = [...before.keys()].filter((name) => !after.has(name));
  const came = [...after.keys()].filter((name) => !before.has(name));
  const described = oneToOne(
    gone.flatMap((from) =>
      came.filter((to) => before.get(from) && before.get(from) === after.get(to)).map((to): Both<string> => [from, to]),
    ),
  );
  const left = gone.filter((name) => !described.some(([from]) => from === name));
  const free = came.filter((name) => !described.some(([, to]) => to === name));
  const seen = left.flatMap((from, position) => {
    const options = sightings
      .filter(([name]) => name === from)
      .map(([, names]) => names.filter((name) => free.includes(name)))
      .filter((names) => names.length > 0);
    const agreed = options[0]?.filter((name) => options.every((names) => names.includes(name))) ?? [];
    // Parameters whose values are always equal differ only in their order.
    const chosen = agreed.length > 1 ? agreed.filter((name) => name === free[position]) : agreed;
    return chosen.map((to): Both<string> => [from, to]);
  });
  const stayed = [...before.keys()].filter((name) => after.has(name));
  return [...zip(stayed, stayed), ...described, ...oneToOne(seen)];
}

function oneToOne(pairs: readonly Both<string>[]): Both<string>[] {
  return pairs.filter(([from, to]) => pairs.filter((other) => other[0] === from || other[1] === to).length === 1);
}

/** It goes only as deep as the cases do, so a schema that contains itself ends too. */
function parameterNames(
  roots: Both<JsonObject>,
  schemas: Both<Json[]>,
  values: readonly Both<Json | undefined>[],
): Names {
  const [before, after] = [propertiesOf(roots[0], schemas[0]), propertiesOf(roots[1], schemas[1])];
  const objects = values.flatMap(([old, now]) => zip(objectsIn(old), objectsIn(now)));
  // In arguments that were edited too, a value may equal another's by chance.
  const sightings = objects
    .filter(([old, now]) => hasSameLeaves(old, now))
    .flatMap(([old, now]) =>
      entriesOf(old)
        .filter(([from]) => !after.has(from))
        .map(([from, value]): Sighting => [from, Object.keys(now).filter((to) => hasSameLeaves(value, now[to]))]),
    );
  const declared = (properties: Map<string, Json[]>): Declared =>
    new Map([...properties].map(([name, [schema]]) => [name, member(schema, 'description')]));
  return new Map(
    successors([declared(before), declared(after)], sightings).map(([from, to]) => {
      const own = objects
        .map(([old, now]): Both<Json | undefined> => [member(old, from), member(now, to)])
        .filter(([old]) => objectsIn(old).length > 0);
      const inner: Both<Json[]> = [before.get(from) ?? [], after.get(to) ?? []];
      return [from, { to, inner: own.length > 0 ? parameterNames(roots, inner, own) : (new Map() as Names) }];
    }),
  );
}

/** The schemas of each property, through references, branches and lists. The panel cannot load toolset/schema. */
function propertiesOf(root: JsonObject, schemas: readonly Json[]): Map<string, Json[]> {
  const reached = new Set(schemas.filter(isObject));
  for (const schema of reached) {
    const { $ref: ref, items } = schema;
    const target = typeof ref === 'string' && ref.startsWith('#') ? valueAt(root, fromPointer(ref.slice(1))) : null;
    const branches = ['anyOf', 'oneOf', 'allOf', 'prefixItems'].flatMap((keyword) => itemsOf(schema[keyword]));
    for (const next of [target, items, ...branches].filter(isObject)) reached.add(next);
  }
  const properties = [...reached].flatMap((schema) => entriesOf(schema.properties));
  return new Map([...groupBy(properties, ([name]) => name)].map(([name, own]) => [name, own.map(([, each]) => each)]));
}

/** The objects of arguments that a value holds, through lists and matchers. */
function objectsIn(value: Json | undefined): JsonObject[] {
  if (!isObject(value)) return itemsOf(value).flatMap(objectsIn);
  return Object.keys(value).some((key) => key.startsWith('$')) ? Object.values(value).flatMap(objectsIn) : [value];
}

const hasSameLeaves = (a: Json, b: Json | undefined): boolean => sortedLeaves(a).join() === sortedLeaves(b).join();

/** A value without its keys, which may have been renamed too. */
function sortedLeaves(value: Json | undefined): string[] {
  return typeof value === 'object' && value !== null
    ? Object.values(value).flatMap(sortedLeaves).sort()
    : [JSON.stringify(value)];
}
