import { isObject, member, toPointer, type Json, type Path } from '../../base/json';
import type { StateChange } from '../verdicts/conversation';
import { keysToCompare } from './state';

/** The differences at a place that is not to be compared in the plain way, and otherwise undefined. */
export type Exception = (before: Json | undefined, after: Json | undefined, path: Path) => StateChange[] | undefined;

/** The innermost places at which two values differ. What they share is not looked into. */
export function diff(
  before: Json | undefined,
  after: Json | undefined,
  exception?: Exception,
  path: Path = [],
): StateChange[] {
  if (before === after) return [];
  const excepted = exception?.(before, after, path);
  if (excepted) return excepted;
  if (isObject(before) && isObject(after)) {
    return [...keysToCompare(before, after)].flatMap((key) =>
      diff(member(before, key), member(after, key), exception, [...path, key]),
    );
  }
  if (Array.isArray(before) && Array.isArray(after)) return listDiff(before, after, exception, path);
  return [changeAt(path, before, after)];
}

export function changeAt(path: Path, before: Json | undefined, after: Json | undefined): StateChange {
  return { path: toPointer(path), ...(before !== undefined && { before }), ...(after !== undefined && { after }) };
}

/** A removed item is named by the position that it had, and the items that only moved up are no change. */
function listDiff(before: Json[], after: Json[], exception: Exception | undefined, path: Path): StateChange[] {
  const changes: StateChange[][] = [];
  const compare = (old: Json | undefined, item: Json | undefined, index: number): void => {
    if (old !== item) changes.push(diff(old, item, exception, [...path, index]));
  };
  const [known, kept] = before.length > after.length ? [new Set<unknown>(before), new Set(after)] : [];
  let next = 0;
  before.forEach((old, index) => {
    const item = after[next];
    const isSurplus = before.length - index > after.length - next && old !== item;
    // An edited item is also missing from `after`, but then what stands in its place is new.
    const isGone = (): boolean => item === undefined || (kept?.has(old) === false && known?.has(item) === true);
    const isRemoved = isSurplus && (before[index + 1] === item || isGone());
    compare(old, isRemoved ? undefined : after[next++], index);
  });
  for (let index = before.length; next < after.length; index++) compare(undefined, after[next++], index);
  return changes.flat();
}
