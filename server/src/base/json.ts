import { ifPossible } from './errors';

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}
export type JsonType = 'null' | 'boolean' | 'number' | 'string' | 'array' | 'object';

/** The keys and indexes that lead to a node. */
export type Path = readonly (string | number)[];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function jsonType(value: Json): JsonType {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : (typeof value as JsonType);
}

/** A member of an object or array. Never an inherited one: a parameter may be called `constructor`. */
export function member(value: Json | undefined, key: string | number): Json | undefined {
  if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
  return (value as JsonObject)[key];
}

export function valueAt(value: Json | undefined, path: Path): Json | undefined {
  return path.reduce(member, value);
}

export function entriesOf(value: Json | undefined): [string, Json][] {
  const entries: [string, Json][] = [];
  if (isObject(value)) for (const key in value) if (value[key] !== undefined) entries.push([key, value[key]]);
  return entries;
}

export function itemsOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

/** The members of an object, or the items of a list with their indexes. */
export function childEntriesOf(value: Json | undefined): [string | number, Json][] {
  return Array.isArray(value) ? [...value.entries()] : entriesOf(value);
}

/** The text, numbers and booleans in a value, at any depth. */
export function leavesOf(value: Json | undefined): (string | number | boolean)[] {
  if (value === undefined || value === null) return [];
  return typeof value === 'object' ? Object.values(value).flatMap(leavesOf) : [value];
}

/** Text as it is, and any other value as JSON. */
export const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

export function toPointer(path: Path): string {
  return path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

export function fromPointer(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** The value that `text` spells, or undefined if it is not JSON. */
export function tryParseJson(text: string): Json | undefined {
  return ifPossible(() => JSON.parse(text) as Json);
}

/** Whether `path` leads through `prefix`. An index may be a number in one and text in the other. */
export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((key, index) => String(key) === String(path[index]));
}

export function nestsDeeper(value: Json | undefined, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => nestsDeeper(child, levels - 1));
}

/** The same text for equal values, whatever the order of their keys. */
export function canonical(value: unknown): string {
  return JSON.stringify(value ?? null, (_, child: unknown) =>
    isObject(child) ? Object.fromEntries(entriesOf(child).sort(([a], [b]) => (a < b ? -1 : 1))) : child,
  );
}

/** Equal as JSON has them, since one may have come from a file or over the wire. */
export const isSameJson = (a: unknown, b: unknown): boolean => canonical(a) === canonical(b);
