import { cheapestPairs } from '../../base/assignment';
import { groupBy } from '../../base/collections';
import {
  canonical,
  childEntriesOf,
  entriesOf,
  fromPointer,
  itemsOf,
  member,
  valueAt,
  type Json,
  type JsonObject,
  type Path,
} from '../../base/json';
import { isMatcher, matches } from '../cases/matchers';
import type { Conversation, StateChange } from '../verdicts/conversation';
import { changeAt, diff, type Exception } from './diff';
import { ScenarioFault } from './fault';
import type { Expectation, ScenarioSet } from './scenario';
import { EditError, StateEditor } from './state';
import { behaviourOf, World } from './world';

type StateMismatch = NonNullable<Conversation['outcome']>['mismatches'][number];

/** The state after the reference path, and the error of each of its calls. */
interface Replay {
  state: JsonObject;
  errors: (string | undefined)[];
}

/** Enough to see what went wrong, and few enough for a line of a run file. */
const MAX_MISMATCHES = 100;
/** Pairing items at their best takes cubic time. Longer leftovers of an unordered list pair up in order. */
const MAX_PAIRED = 200;

/** By identity, since a state may have `$` keys of its own. */
const matchers = new WeakSet<object>();
const replays = new WeakMap<Expectation, { set: ScenarioSet; replayed: Promise<Replay> }>();

/** Where the final state is not the expected one. With neither `diff` nor `actions`, nothing may change. */
export async function stateMismatches(
  set: ScenarioSet,
  expect: Expectation,
  finalState: JsonObject,
): Promise<StateMismatch[]> {
  return diff(await expectedState(set, expect), finalState, exceptionsOf(expect))
    .slice(0, MAX_MISMATCHES)
    .map(({ path, before, after }) => ({
      path,
      ...(before !== undefined && { expected: before }),
      ...(after !== undefined && { actual: after }),
    }));
}

async function expectedState(set: ScenarioSet, expect: Expectation): Promise<JsonObject> {
  if (!expect.diff) return (await replay(set, expect)).state;
  const index = set.scenarios.findIndex((scenario) => scenario.expect === expect);
  return patched(set.state, expect.diff, ['scenarios', index, 'expect', 'diff']);
}

/** Runs once for each scenario. A tool with no behaviour changes nothing. */
export function replay(set: ScenarioSet, expect: Expectation): Promise<Replay> {
  const known = replays.get(expect);
  const replayed = known?.set === set ? known.replayed : follow(set, expect);
  replays.set(expect, { set, replayed });
  return replayed;
}

async function follow(set: ScenarioSet, { actions = [] }: Expectation): Promise<Replay> {
  const world = new World(set);
  const errors: (string | undefined)[] = [];
  for (const { tool, args = {} } of actions)
    errors.push(behaviourOf(set, tool) ? (await world.call(tool, args)).error : undefined);
  return { state: world.state, errors };
}

/** The state with the values and matchers of a `diff` in their places. */
export function patched(state: JsonObject, changes: Record<string, Json>, at: Path): JsonObject {
  const editor = new StateEditor(state);
  // Parents come before their members, and positions in their order.
  const entries = entriesOf(changes).sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
  const isGone = ([, value]: [string, Json]): boolean => member(value, '$absent') === true;
  for (const [pointer, value] of entries.filter((entry) => !isGone(entry))) {
    const path = fromPointer(pointer);
    markMatchers(value);
    try {
      if (path.at(-1) === '-' && Array.isArray(valueAt(editor.state, path.slice(0, -1)) ?? []))
        editor.append(path.slice(0, -1), value);
      else editor.replace(path, value);
    } catch (error) {
      throw error instanceof EditError ? new ScenarioFault([...at, pointer], error.message) : error;
    }
  }
  // From the back, so that every position means the one in the first state.
  for (const [pointer] of entries.filter(isGone).reverse()) editor.remove(fromPointer(pointer));
  return editor.state;
}

function markMatchers(value: Json | undefined): void {
  if (typeof value !== 'object' || value === null) return;
  if (isMatcher(value)) matchers.add(value);
  for (const [key, child] of Object.entries(value)) if (key !== '$exact') markMatchers(child);
}

function exceptionsOf({ ignore = [], unordered = [] }: Expectation): Exception {
  const [isIgnored, isUnordered] = [anyOf(ignore), anyOf(unordered)];
  const exception: Exception = (expected, actual, path) => {
    if (isIgnored(path)) return [];
    if (matchers.has(expected as object)) {
      const isMet = entriesOf(expected).every(([name, operand]) => accepts(name, operand, actual, path));
      return isMet ? [] : [changeAt(path, expected, actual)];
    }
    if (Array.isArray(expected) && Array.isArray(actual) && isUnordered(path))
      return unorderedDiff(expected, actual, exception, path);
    // An object that was made only to hold what is ignored is ignored with it.
    const holdsOnlyIgnored = (value: Json, at: Path): boolean =>
      isIgnored(at) ||
      (childEntriesOf(value).length > 0 &&
        childEntriesOf(value).every(([key, child]) => holdsOnlyIgnored(child, [...at, key])));
    const lone = expected === undefined ? actual : actual === undefined ? expected : undefined;
    return ignore.length > 0 && lone !== undefined && holdsOnlyIgnored(lone, path) ? [] : undefined;
  };
  // The matchers that hold values compare them exactly here, where a case's would overlook capitals and other keys.
  const accepts = (name: string, operand: Json, actual: Json | undefined, path: Path): boolean => {
    if (name === '$oneOf') return itemsOf(operand).some((option) => diff(option, actual, exception, path).length === 0);
    if (name === '$unordered')
      return Array.isArray(actual) && unorderedDiff(itemsOf(operand), actual, exception, path).length === 0;
    return matches({ [name]: operand }, actual);
  };
  return exception;
}

function anyOf(pointers: readonly string[]): (path: Path) => boolean {
  const patterns = pointers.map(fromPointer);
  return (path) =>
    patterns.some(
      (keys) => keys.length === path.length && keys.every((key, index) => key === '*' || key === String(path[index])),
    );
}

type Placed = [index: number, item: Json];

function unorderedDiff(expected: Json[], actual: Json[], exception: Exception, path: Path): StateChange[] {
  let sides: [Placed[], Placed[]] = [[...expected.entries()], [...actual.entries()]];
  sides = withoutShared(...sides, (item) => item);
  if (sides[0].length > MAX_PAIRED) sides = withoutShared(...sides, canonical);
  const [wanted, found] = sides;
  const compare = (want: Placed | undefined, have: Placed | undefined): StateChange[] =>
    diff(want?.[1], have?.[1], exception, [...path, (have ?? want)?.[0] ?? 0]);

  const size = Math.max(wanted.length, found.length);
  const places = Array.from({ length: size }, (_, index) => index);
  const cost = (row: number, column: number): number => {
    const count = compare(wanted[row], found[column]).length;
    // Any pairing without a fault costs least, and after it the one with the most items that are right.
    return count && 1000 + Math.min(count, 1000 / size);
  };
  const pairs =
    size > MAX_PAIRED
      ? places.map((index) => [index, index] as const)
      : cheapestPairs(places.map((row) => places.map((column) => cost(row, column))));
  return pairs.flatMap(([row, column]) => compare(wanted[row], found[column]));
}

function withoutShared(wanted: Placed[], found: Placed[], keyOf: (item: Json) => unknown): [Placed[], Placed[]] {
  const spare = groupBy(found, ([, item]) => keyOf(item));
  const missing = wanted.filter(([, item]) => !spare.get(keyOf(item))?.pop());
  return [missing, [...spare.values()].flat()];
}
