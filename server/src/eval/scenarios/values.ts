import { memoize } from '../../base/collections';
import { member, type Json } from '../../base/json';
import { MAX_STATE_NESTING } from './state';

/** JSONata takes an object with one of these keys for a function. */
const FUNCTION_MARKS: readonly (string | symbol)[] = ['_jsonata_function', '_jsonata_lambda'];

const originals = new WeakMap<object, Json & object>();

const READ_ONLY: ProxyHandler<object> = {
  get(target, key) {
    if (Object.hasOwn(target, key))
      return FUNCTION_MARKS.includes(key) ? undefined : jsonataView(Reflect.get(target, key));
    return Array.isArray(target) ? (Reflect.get(target, key) as unknown) : undefined;
  },
  set: () => true,
  deleteProperty: () => true,
};

const proxyOf = memoize((value: object): object => {
  const proxy = new Proxy(value, READ_ONLY);
  originals.set(proxy, value as Json & object);
  return proxy;
});

/** JSONata marks the lists that it is given and adds to empty ones, so it gets views that let no write through. */
export function jsonataView(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  return Array.isArray(value) && value.length === 0 ? [] : proxyOf(value);
}

export function isView(value: unknown): boolean {
  return originals.has(value as object);
}

function isFunction(value: unknown): boolean {
  return typeof value === 'function' || FUNCTION_MARKS.some((mark) => member(value as Json, mark as string) === true);
}

const sizeOfMembers = memoize((value: object): number =>
  isFunction(value) ? 1 : Object.values(value).reduce((sum: number, child) => sum + jsonSize(child), 1),
);

/** Values and characters, with a shared part counted as often as it would be written. */
export function jsonSize(value: unknown): number {
  if (typeof value === 'string') return value.length + 1;
  return typeof value === 'object' && value !== null ? sizeOfMembers(originals.get(value) ?? value) : 1;
}

/** A result of JSONata's as plain JSON. What it took whole from its input is shared, not copied. */
export function resultToJson(value: unknown, depth = 0): Json | undefined {
  const original = originals.get(value as object);
  if (original) return original;
  if (isFunction(value)) throw new Error('It gives a function, where a value is needed');
  if (typeof value === 'number' && !Number.isFinite(value))
    throw new Error(`It gives ${value}, which JSON cannot hold`);
  if (value === 0) return 0; // Never -0.
  if (typeof value !== 'object' || value === null) return value as Json | undefined;
  if (depth >= MAX_STATE_NESTING) throw new Error(`Its result nests deeper than ${MAX_STATE_NESTING} levels`);
  if (Array.isArray(value)) return Array.from(value, (item) => resultToJson(item, depth + 1) ?? null);
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, child]) => child !== undefined)
      .map(([key, child]) => [key, resultToJson(child, depth + 1)]),
  );
}
