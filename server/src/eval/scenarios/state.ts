import { memoize } from '../../base/collections';
import { entriesOf, isObject, member, toPointer, type Json, type JsonObject, type Path } from '../../base/json';
import { code } from '../../base/text';

export const MAX_STATE_NESTING = 100;

/** An object with more keys is overlaid, since a copy of it would cost more than all the rest of a trial. */
const MAX_COPIED_KEYS = 1000;

type Edits = Map<string, Json | undefined>;
type Container = JsonObject | Json[];

/** For each edited copy of an object, the object that it goes back to and what has been set or removed since. */
const lineage = new WeakMap<JsonObject, { origin: JsonObject; edits: Edits }>();

/** The keys at which two objects may differ. For two versions of one table, these are few however large it is. */
export function keysToCompare(a: JsonObject, b: JsonObject): Set<string> {
  const [first, second] = [lineage.get(a), lineage.get(b)];
  return (first?.origin ?? a) === (second?.origin ?? b)
    ? new Set([...(first?.edits.keys() ?? []), ...(second?.edits.keys() ?? [])])
    : new Set([...Object.keys(a), ...Object.keys(b)]);
}

/** An edit that the shape of the state does not allow. */
export class EditError extends Error {}

/** Edits a state without touching it: what lies on the way to an edit is copied once, and all else is shared. */
export class StateEditor {
  private readonly copies = new Set<Json | undefined>();

  constructor(public state: JsonObject) {}

  /** Objects are merged key by key, at any depth. Anything else is replaced. */
  merge(path: Path, value: Json): void {
    this.release(value);
    const merged = (old: Json | undefined, given: Json): Json => {
      if (!isObject(old) || !isObject(given)) return given;
      const copy = this.own(old);
      for (const [key, child] of entriesOf(given)) put(copy, key, merged(member(copy, key), child));
      return copy;
    };
    this.edit(path, (old) => merged(old, value));
  }

  append(path: Path, value: Json): void {
    this.release(value);
    this.edit(path, (old) => {
      const list = old ?? [];
      if (!Array.isArray(list)) throw new EditError(`${placeOf(path)} is not a list.`);
      const copy = this.own(list);
      copy.push(value);
      return copy;
    });
  }

  replace(path: Path, value: Json): void {
    this.release(value);
    this.edit(path, () => value);
  }

  remove(path: Path): void {
    const exists = path.reduce<Json | undefined>(stateMember, this.state) !== undefined;
    if (exists) this.edit(path, () => undefined);
  }

  private edit(path: Path, change: (old: Json | undefined) => Json | undefined): void {
    if (path.length > MAX_STATE_NESTING) throw new EditError(`A path may have at most ${MAX_STATE_NESTING} keys.`);
    const edited = (node: Json | undefined, depth: number): Json | undefined => {
      const key = path[depth];
      if (key === undefined) return change(node);
      const parent = node ?? {};
      if (typeof parent !== 'object')
        throw new EditError(`${placeOf(path.slice(0, depth))} is a ${typeof parent}, so it has no ${code(key)}.`);
      if (Array.isArray(parent) && !(isIndex(key) && Number(key) <= parent.length))
        throw new EditError(`${placeOf(path.slice(0, depth))} is a list that has no position ${code(key)}.`);
      const child = edited(member(parent, key), depth + 1);
      const copy = this.own(parent);
      put(copy, String(key), child);
      return copy;
    };
    const state = edited(this.state, 0);
    if (!isObject(state)) throw new EditError('The state as a whole must stay an object.');
    this.state = state;
  }

  private own<T extends Container>(node: T): T {
    if (this.copies.has(node)) return node;
    const copy = Array.isArray(node) ? [...node] : copyOf(node);
    this.copies.add(copy);
    return copy as T;
  }

  /** A value that was read from the edited state must stay as it is, so no copy may be edited in place again. */
  release(value: Json): void {
    const holdsCopy = (node: Json | undefined): boolean =>
      typeof node === 'object' && node !== null && (this.copies.has(node) || Object.values(node).some(holdsCopy));
    if (this.copies.size > 0 && holdsCopy(value)) this.copies.clear();
  }
}

const isIndex = (key: string | number): boolean => /^(0|[1-9]\d*)$/.test(String(key));
const placeOf = (path: Path): string => (path.length > 0 ? code(toPointer(path)) : 'The state');

/** As `member`, but a list has no `length`. */
export function stateMember(node: Json | undefined, key: string | number): Json | undefined {
  return Array.isArray(node) && !isIndex(key) ? undefined : member(node, key);
}

const keysOf = memoize((origin: JsonObject) => Object.keys(origin));

function copyOf(node: JsonObject): JsonObject {
  const known = lineage.get(node);
  const [origin, edits] = [known?.origin ?? node, new Map(known?.edits)];
  const copy = keysOf(origin).length > MAX_COPIED_KEYS ? overlay(origin, edits) : { ...node };
  lineage.set(copy, { origin, edits });
  return copy;
}

/** Reads as `origin` with the edits made. Writes go to `edits` alone. */
function overlay(origin: JsonObject, edits: Edits): JsonObject {
  const valueOf = (key: string | symbol): Json | undefined => {
    if (typeof key === 'symbol') return undefined;
    return edits.has(key) ? edits.get(key) : member(origin, key);
  };
  const handler: ProxyHandler<JsonObject> = {
    get: (_, key) => valueOf(key),
    has: (_, key) => valueOf(key) !== undefined,
    ownKeys: () => [...new Set([...keysOf(origin), ...edits.keys()])].filter((key) => valueOf(key) !== undefined),
    getOwnPropertyDescriptor(_, key) {
      const value = valueOf(key);
      return value === undefined ? undefined : { value, enumerable: true, writable: true, configurable: true };
    },
    defineProperty: () => true,
  };
  return new Proxy({}, handler);
}

function put(copy: Container, key: string, value: Json | undefined): void {
  if (Array.isArray(copy)) {
    copy.splice(Number(key), 1, ...(value === undefined ? [] : [value]));
    return;
  }
  lineage.get(copy)?.edits.set(key, value);
  if (value === undefined) Reflect.deleteProperty(copy, key);
  // An assignment to `__proto__` would set the prototype.
  else Object.defineProperty(copy, key, { value, enumerable: true, writable: true, configurable: true });
}
