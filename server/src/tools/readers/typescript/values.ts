import type { Node } from '@vscode/tree-sitter-wasm';
import type { SourceFile } from '../../../base/syntax/source';
import type { Dialect } from './schemas/schema';
import type { JsScope } from './scope';

export interface Site {
  node: Node;
  source: SourceFile;
}

export type JsPrimitive = string | number | boolean | null | undefined;

export interface ObjectMember {
  value: () => StaticJsValue;
  key?: Site;
  /** The expression after the key, wherever that leads. */
  written?: Site;
  /** It is there on some runs only. */
  maybe?: boolean;
}

interface Placed {
  site?: Site;
  /** The object that it was last read from. */
  owner?: ObjectValue;
}

export interface ObjectValue extends Placed {
  kind: 'object';
  members: Map<string, ObjectMember>;
  /** It may have further members. */
  open: boolean;
}

export interface ArrayValue extends Placed {
  kind: 'array';
  items: StaticJsValue[];
  /** It may have further items, anywhere. */
  open: boolean;
}

/** What a schema library has built. */
export interface SchemaValue extends Placed {
  kind: 'schema';
  /** The JSON Schema of its input, but for `required`, which follows from `properties`. */
  schema: ObjectValue;
  /** Undefined if that cannot be told. */
  optional: boolean | undefined;
  /** Undefined for a bare shape, which is of no one library. */
  dialect?: Dialect;
}

/** What an expression gives, as far as that can be told without running it. */
export type StaticJsValue =
  | ObjectValue
  | ArrayValue
  | SchemaValue
  | (Placed &
      (
        | { kind: 'unknown'; isText?: boolean }
        | { kind: 'primitive'; value: JsPrimitive }
        | { kind: 'regex'; pattern: string }
        | { kind: 'function'; node: Node; scope: JsScope }
        | { kind: 'module'; exported: (name: string) => StaticJsValue | undefined }
        /** Something of a package or, without `from`, a global. With `given`, it has been called with those. */
        | { kind: 'library'; from?: string; path: string[]; dialect?: Dialect; given?: StaticJsValue[] }
      ));

export const UNKNOWN_JS: StaticJsValue = { kind: 'unknown' };
export const UNKNOWN_TEXT: StaticJsValue = { kind: 'unknown', isText: true };
export const UNDEFINED: StaticJsValue = { kind: 'primitive', value: undefined };

export const MAX_ITEMS = 2000;
const MAX_TEXT = 100_000;

export function primitive(value: JsPrimitive, site?: Site): StaticJsValue {
  return typeof value === 'string' && value.length > MAX_TEXT ? UNKNOWN_TEXT : { kind: 'primitive', value, site };
}

export function array(items: StaticJsValue[], open = false): ArrayValue {
  return { kind: 'array', items: items.slice(0, MAX_ITEMS), open: open || items.length > MAX_ITEMS };
}

export function object(values: Record<string, StaticJsValue> = {}, open = false): ObjectValue {
  const members = Object.entries(values).map(([key, value]): [string, ObjectMember] => [key, { value: () => value }]);
  return { kind: 'object', members: new Map(members), open };
}

export function lazy(compute: () => StaticJsValue): () => StaticJsValue {
  let value: StaticJsValue | undefined;
  return () => {
    if (!value) {
      // What a value sees of itself.
      value = UNKNOWN_JS;
      value = compute();
    }
    return value;
  };
}

export function jsText(value: StaticJsValue | undefined): string | undefined {
  return value?.kind === 'primitive' && typeof value.value === 'string' ? value.value : undefined;
}

export function propertyKeyOf(value: StaticJsValue): string | undefined {
  return value.kind === 'primitive' ? String(value.value) : undefined;
}

export function isText(value: StaticJsValue | undefined): boolean {
  return value?.kind === 'unknown' ? value.isText === true : jsText(value) !== undefined;
}

export function isAbsent(value: StaticJsValue): boolean {
  return value.kind === 'primitive' && value.value === undefined;
}

export function isOpaque(value: StaticJsValue): boolean {
  return value.kind === 'unknown' || value.kind === 'library' || value.kind === 'module';
}

export function truthOf(value: StaticJsValue): boolean | undefined {
  if (isOpaque(value)) return undefined;
  return value.kind !== 'primitive' || Boolean(value.value);
}

export function joinJsText(parts: StaticJsValue[], separator = ''): StaticJsValue {
  const texts = parts.map(propertyKeyOf);
  const length = texts.reduce((sum, text) => sum + (text?.length ?? Infinity) + separator.length, 0);
  return length > MAX_TEXT ? UNKNOWN_TEXT : primitive(texts.join(separator));
}

export function propertyOf({ members, open }: ObjectValue, key: string): StaticJsValue {
  const member = members.get(key);
  if (!member) return open ? UNKNOWN_JS : UNDEFINED;
  return member.maybe ? UNKNOWN_JS : member.value();
}

export function only(source: ObjectValue, keeps: (key: string) => boolean): ObjectValue {
  return { ...source, members: new Map([...source.members].filter(([key]) => keeps(key))) };
}

export function mapMembers(
  source: ObjectValue,
  change: (value: StaticJsValue, key: string) => StaticJsValue,
): ObjectValue {
  const members = [...source.members].map(([key, member]): [string, ObjectMember] => [
    key,
    { ...member, value: lazy(() => change(member.value(), key)) },
  ]);
  return { ...source, members: new Map(members) };
}

/** `{ ...parts[0], ...parts[1] }`. An unknown part is taken to add members, rather than to replace those written out. */
export function spread(...parts: StaticJsValue[]): ObjectValue {
  const result = object();
  for (const part of parts) {
    if (part.kind !== 'object') {
      result.open ||= part.kind !== 'primitive';
      continue;
    }
    result.open ||= part.open;
    for (const [key, member] of part.members) {
      const earlier = result.members.get(key);
      result.members.set(key, earlier && member.maybe ? eitherMember(earlier, member, earlier.maybe) : member);
    }
  }
  return result;
}

/** What both sides of a condition agree on. */
export function either(a: StaticJsValue, b: StaticJsValue): StaticJsValue {
  if (a.kind === 'primitive' && b.kind === 'primitive' && a.value === b.value) return { ...a, site: undefined };
  if (a.kind === 'object' && b.kind === 'object') return eitherObject(a, b);
  if (a.kind === 'array' && b.kind === 'array') {
    const shared = a.items.filter(
      (x) => x.kind === 'primitive' && b.items.some((y) => propertyKeyOf(x) === propertyKeyOf(y)),
    );
    return array(shared, a.open || b.open || shared.length < Math.max(a.items.length, b.items.length));
  }
  if (a.kind === 'schema' && b.kind === 'schema') {
    return {
      ...a,
      schema: eitherObject(a.schema, b.schema),
      optional: a.optional === b.optional ? a.optional : undefined,
    };
  }
  return isText(a) && isText(b) ? UNKNOWN_TEXT : UNKNOWN_JS;
}

function eitherObject(a: ObjectValue, b: ObjectValue): ObjectValue {
  const result = object({}, a.open || b.open);
  for (const [key, member] of [...b.members, ...a.members]) {
    const [left, right] = [a.members.get(key), b.members.get(key)];
    result.members.set(
      key,
      left && right ? eitherMember(left, right, left.maybe === true || right.maybe) : { ...member, maybe: true },
    );
  }
  return result;
}

function eitherMember(a: ObjectMember, b: ObjectMember, maybe: boolean | undefined): ObjectMember {
  return a === b ? a : { key: a.key, maybe, value: lazy(() => either(a.value(), b.value())) };
}
