import {
  entriesOf,
  isObject,
  isSameJson,
  member,
  toPointer,
  type Json,
  type JsonObject,
  type Path,
} from '../../base/json';
import type { ExpectedCall } from '../cases/case';
import { withoutMembers } from '../cases/free';
import { isMatcher, optionsOf } from '../cases/matchers';
import { withValue } from '../drafting/planted';
import { isSameResult } from '../conversation/same-effect';
import { refusalIn } from '../verdicts/served';
import type { Read, Reads } from './reads';

const holdsMatcher = (value: Json | undefined): boolean =>
  typeof value === 'object' && value !== null && (isMatcher(value) || Object.values(value).some(holdsMatcher));

/** The arguments with `option` at `path`, unless it stands for no one value. A `$contains` passes its own text. */
function spelt(args: JsonObject, path: Path, option: Json): JsonObject | undefined {
  if (member(option, '$absent') === true) return withoutMembers(args, (place) => toPointer(place) === toPointer(path));
  const part = member(option, '$contains');
  const value = typeof part === 'string' ? part : (member(option, '$unordered') ?? option);
  return holdsMatcher(value) ? undefined : (withValue(args, path, value) as JsonObject);
}

/** `call` without the other spellings to which the server gives another result than to `read`, as it was drafted. */
export async function withTrueSpellings(call: ExpectedCall, read: Read, reads: Reads): Promise<ExpectedCall> {
  const right = await reads.make(read);
  if (!right || !call.args) return call;
  let again: ReturnType<Reads['make']> | undefined;
  const differs = async (args: JsonObject | undefined): Promise<boolean> => {
    const other = args && !isSameJson(args, read.args) ? await reads.make({ ...read, args }) : undefined;
    if (!other || isSameResult(other, right)) return false;
    if (refusalIn(other) !== undefined) return true;
    // A result that changes by itself, such as the time, tells nothing.
    const repeated = await (again ??= reads.makeAgain(read));
    return repeated !== undefined && isSameResult(repeated, right);
  };
  const narrowed = async (expected: Json, path: Path): Promise<Json> => {
    if (Array.isArray(expected)) return Promise.all(expected.map((item, index) => narrowed(item, [...path, index])));
    if (!isObject(expected)) return expected;
    if (!isMatcher(expected)) return membersOf(expected, path);
    const options = optionsOf(expected);
    if (options.length < 2) return expected;
    const kept: Json[] = [];
    for (const option of options.flatMap(optionsOf))
      if (!(await differs(spelt(read.args, path, option)))) kept.push(await narrowed(option, path));
    return kept.length > 1 ? { $oneOf: kept } : (kept[0] ?? expected);
  };
  const membersOf = async (object: JsonObject, path: Path): Promise<Record<string, Json>> =>
    Object.fromEntries(
      await Promise.all(
        entriesOf(object).map(async ([name, value]) => [name, await narrowed(value, [...path, name])] as const),
      ),
    );
  return { ...call, args: await membersOf(call.args, []) };
}
