import { getOrInsert } from '../../base/collections';
import { canonical, childEntriesOf, entriesOf, isObject, leavesOf, valueAt } from '../../base/json';
import type { Json, JsonObject, Path } from '../../base/json';
import { requiredNames } from '../../base/schema/schema';
import { refusalIn } from '../verdicts/served';
import type { Exchange } from './environments/live';
import type { LiveSession, ServerAnswer } from './live';

/** No data holds it. */
const NONSENSE = 'zqxjkvwq';
const MAX_SPOILT = 4;

type Read = (args: JsonObject) => Promise<ServerAnswer | undefined>;

/** Whether a read got the result that the `expected` arguments get, and one that holds something. */
export type SameEffect = (made: Exchange, expected: JsonObject, schema: JsonObject) => Promise<boolean>;

/** For one trial, in which it makes no call twice. */
export function sameEffectOn(session: LiveSession, signal?: AbortSignal): SameEffect {
  const answers = new Map<string, ReturnType<Read>>();
  return async (made, expected, schema) => {
    const { tool, answer } = made;
    if (!isWhole(answer) || isBlank(answer.value)) return false;
    const read: Read = (args) => getOrInsert(answers, canonical([tool, args]), () => session.call(tool, args, signal));
    const wanted = await read(expected);
    if (!wanted || !isWhole(wanted) || !isSameResult(wanted, answer)) return false;
    return differsFromNonsense(made, expected, schema, read);
  };
}

/** Whether a read's answer is neither an error nor empty, in whatever words. It may make further reads. */
export async function findsSomething(
  session: LiveSession,
  tool: string,
  args: JsonObject,
  answer: ServerAnswer,
  schema: JsonObject,
  signal?: AbortSignal,
): Promise<boolean> {
  if (isRefusal(answer) || isBlank(answer.value)) return false;
  return differsFromNonsense({ args, answer }, args, schema, (other) => session.call(tool, other, signal));
}

const isBlank = (value: Json): boolean => leavesOf(value).every((leaf) => String(leaf).trim() === '');
const isRefusal = (answer: ServerAnswer): boolean => refusalIn(answer) !== undefined;
export const isSameResult = (one: ServerAnswer, other: ServerAnswer): boolean => one.digest === other.digest;
const isWhole = (answer: ServerAnswer): boolean => !isRefusal(answer) && answer.isCut !== true;

/**
 * "No matches found" is empty too, in whatever words. It is known by being what nonsense gets, so the call is made
 * again with one text at a time spoilt, first those in which the two calls differ.
 */
async function differsFromNonsense(
  made: Pick<Exchange, 'args' | 'answer'>,
  expected: JsonObject,
  schema: JsonObject,
  read: Read,
): Promise<boolean> {
  const { args, answer } = made;
  const texts = [
    ...textsIn(expected).map((each) => ({ ...each, within: expected })),
    ...textsIn(args).flatMap((each) => (valueAt(expected, each.path) === undefined ? { ...each, within: args } : [])),
  ]
    .map((each) => ({ ...each, differs: valueAt(args, each.path) !== valueAt(expected, each.path) }))
    .sort((a, b) => Number(b.differs) - Number(a.differs));

  let [nonsenseGetsIt, nonsenseIsRefused] = [false, false];
  for (const { path, text, within, differs } of texts.slice(0, MAX_SPOILT)) {
    const other = await read(spoilt(within, path) as JsonObject);
    if (!other) continue;
    // That a date or an id is checked does not show that two valid ones found something.
    if (isRefusal(other)) nonsenseIsRefused ||= args === expected;
    else if (!isSameButForEcho(other.value, answer.value, text)) return true;
    else if (differs && requiredNames(schema).includes(String(path[0]))) return false;
    else nonsenseGetsIt = true;
  }
  return !nonsenseGetsIt && (nonsenseIsRefused || isMoreThanAMessage(answer.value));
}

/** A server may repeat what was sought: "Nothing found for kettle". */
function isSameButForEcho(ofNonsense: Json, value: Json, text: string): boolean {
  const echoed = canonical(ofNonsense).replaceAll(NONSENSE, () => JSON.stringify(text).slice(1, -1));
  return echoed.toLowerCase() === canonical(value).toLowerCase();
}

/** Decides where nonsense shows nothing, as when the calls differ in a number or an option. */
function isMoreThanAMessage(value: Json): boolean {
  if (isEmptyPage(value)) return false;
  const lines = leavesOf(value).flatMap((leaf) => (typeof leaf === 'boolean' || !leaf ? [] : String(leaf).split('\n')));
  return lines.filter((line) => line.trim() !== '').length > 1;
}

const listsIn = (value: Json): Json[][] =>
  Array.isArray(value) ? [value] : entriesOf(value).flatMap(([, inner]) => listsIn(inner));

/** It has lists, and all are empty. What stands beside them is paging. */
export function isEmptyPage(value: Json): boolean {
  const lists = listsIn(value);
  return lists.length > 0 && lists.every(({ length }) => length === 0);
}

function textsIn(value: Json, path: Path = []): { path: Path; text: string }[] {
  if (typeof value === 'string') return [{ path, text: value }];
  return childEntriesOf(value).flatMap(([key, inner]) => textsIn(inner, [...path, key]));
}

function spoilt(value: Json, [first, ...rest]: Path): Json {
  if (first === undefined) return NONSENSE;
  const entries = childEntriesOf(value).map(
    ([key, inner]) => [key, key === first ? spoilt(inner, rest) : inner] as const,
  );
  return isObject(value) ? Object.fromEntries(entries) : entries.map(([, item]) => item);
}
