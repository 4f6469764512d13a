import { entriesOf, fromPointer, isObject, itemsOf, member, toPointer, type Json, type Path } from '../../base/json';

/** In an entry of `free`, it stands for every item of a list. */
export const EVERY = '*';

/** An entry of `free` is a parameter's name, or a JSON Pointer into the arguments. */
export const pathOfEntry = (entry: string): string[] => (entry.startsWith('/') ? fromPointer(entry) : [entry]);

export function entryFor(path: Path): string {
  const name = String(path[0]);
  return path.length === 1 && !name.startsWith('/') ? name : toPointer(path);
}

export const inEveryItem = (path: Path): Path =>
  path.map((step, index) => (index > 0 && /^\d+$/.test(String(step)) ? EVERY : step));

/** A path by which the schema of an entry's place is found. */
export const inFirstItem = (path: Path): Path => path.map((step, index) => (index > 0 && step === EVERY ? 0 : step));

/** Whether the two go the same way, for as long as both go on. */
const agree = (steps: Path, path: Path): boolean =>
  steps.slice(0, path.length).every((step, index) => (index > 0 && step === EVERY) || step === String(path[index]));

/** Whether `free` names the place, or something that holds it. */
export const isFreed = (free: readonly string[] | undefined, path: Path): boolean =>
  (free ?? []).map(pathOfEntry).some((steps) => steps.length <= path.length && agree(steps, path));

export const freesInside = (free: readonly string[] | undefined, path: Path): boolean =>
  (free ?? []).map(pathOfEntry).some((steps) => steps.length > path.length && agree(steps, path));

/** Whether an expected value, in any of its options, says something of the place. */
export function isListed(expected: Json | undefined, path: Path): boolean {
  const [step, ...rest] = path;
  if (expected === undefined || step === undefined) return expected !== undefined;
  const inMatcher = ([name, operand]: [string, Json]): boolean => {
    if (name === '$oneOf' || name === '$allOf') return itemsOf(operand).some((each) => isListed(each, path));
    if (name === '$exact') return true;
    const items = name === '$contains' ? [operand] : name === '$unordered' ? itemsOf(operand) : [];
    return items.length > 0 && items.every((item) => isListed(item, rest));
  };
  return isListed(member(expected, step), rest) || entriesOf(expected).some(inMatcher);
}

/** Arguments without the members that `isDropped` picks, and without the objects that held nothing else. */
export function withoutMembers(
  args: Json | undefined,
  isDropped: (path: Path, value: Json) => boolean,
  outer: Path = [],
): Record<string, Json> {
  const pruned = (value: Json, path: Path): Json => {
    if (Array.isArray(value)) return value.map((item, index) => pruned(item, [...path, index]));
    const isPlain = isObject(value) && !Object.keys(value).some((key) => key.startsWith('$'));
    return isPlain ? withoutMembers(value, isDropped, path) : value;
  };
  return Object.fromEntries(
    entriesOf(args).flatMap(([key, value]): [string, Json][] => {
      if (isDropped([...outer, key], value)) return [];
      const kept = pruned(value, [...outer, key]);
      return entriesOf(value).length > 0 && entriesOf(kept).length === 0 ? [] : [[key, kept]];
    }),
  );
}
