import type { Node } from '@vscode/tree-sitter-wasm';
import { toPointer, type Json, type JsonObject, type Path } from '../../../base/json';
import type { ExtractedTool, Origin, Token } from '../code/extraction';
import type { PythonScope } from './scope';

export type PythonPrimitive = null | boolean | number | string;

interface DictEntry {
  key?: Token;
  value: StaticPythonValue;
}

interface ScalarValue {
  kind: 'scalar';
  value: PythonPrimitive;
  /** For a member of an enum: its name, and whether Python prints it as its value. */
  member?: { name: string; printsValue: boolean };
  origin?: Origin;
}

/** An `open` list or dict may have further members. */
export interface List {
  kind: 'list';
  items: StaticPythonValue[];
  open?: boolean;
  origin?: Origin;
}

export interface DictValue {
  kind: 'dict';
  entries: Map<string, DictEntry>;
  open?: boolean;
  origin?: Origin;
}

export interface ClassOrFunction {
  kind: 'class' | 'function';
  node: Node;
  /** The scope that it is defined in. */
  scope: PythonScope;
  /** The object that a method was taken from. */
  self?: StaticPythonValue;
  origin?: Origin;
}

export interface Arguments {
  positional: List;
  keywords: DictValue;
}

/** A call that is kept as written, such as `Field(…)`, or an instance of the callee. */
interface WrittenPythonCall extends Arguments {
  kind: 'call';
  callee: StaticPythonValue;
  origin?: Origin;
}

/** What an expression stands for, as far as the source tells. */
export type StaticPythonValue =
  | ScalarValue
  | List
  | DictValue
  | ClassOrFunction
  | WrittenPythonCall
  | ({ origin?: Origin } & (
      | { kind: 'unknown' }
      /** A built-in, or something imported from code that is not read, by its dotted name. */
      | { kind: 'external'; name: string }
      | { kind: 'module'; scope: PythonScope }
      | { kind: 'attribute'; base: StaticPythonValue; name: string }
      | { kind: 'generic'; base: StaticPythonValue; items: StaticPythonValue[] }
    ));

export const UNKNOWN_PYTHON: StaticPythonValue = { kind: 'unknown' };

export const scalar = (value: PythonPrimitive, origin?: Origin): ScalarValue => ({ kind: 'scalar', value, origin });
export const list = (items: StaticPythonValue[], open = false): List => ({ kind: 'list', items, open });
export const external = (name: string): StaticPythonValue => ({ kind: 'external', name });

export function dict(
  members: Record<string, StaticPythonValue | PythonPrimitive | undefined> = {},
  open = false,
): DictValue {
  const result: DictValue = { kind: 'dict', entries: new Map(), open };
  for (const [name, value] of Object.entries(members)) {
    if (value === undefined) continue;
    result.entries.set(name, { value: typeof value === 'object' && value !== null ? value : scalar(value) });
  }
  return result;
}

/** Later members win, as in `{**a, **b}`. */
export function merge(...dicts: DictValue[]): DictValue {
  return {
    kind: 'dict',
    entries: new Map(dicts.flatMap((each) => [...each.entries])),
    open: dicts.some((each) => each.open),
  };
}

export function without(source: DictValue, ...names: string[]): DictValue {
  return { ...source, entries: new Map([...source.entries].filter(([name]) => !names.includes(name))) };
}

export const keptAttribute = (value: StaticPythonValue | undefined, name: string): StaticPythonValue | undefined =>
  value?.kind === 'dict' ? value.entries.get(name)?.value : undefined;

export const primitiveOf = (value: StaticPythonValue | undefined): PythonPrimitive | undefined =>
  value?.kind === 'scalar' ? value.value : undefined;

export function pythonText(value: StaticPythonValue | undefined): string | undefined {
  const primitive = primitiveOf(value);
  return typeof primitive === 'string' ? primitive : undefined;
}

/** The last part of an imported name: `Field` for `pydantic.fields.Field`. */
export const shortName = (value: StaticPythonValue | undefined): string | undefined =>
  value?.kind === 'external' ? value.name.slice(value.name.lastIndexOf('.') + 1) : undefined;

/** An argument that is given and not `None`. One that `**options` may hold is unknown. */
export function argument(
  { positional, keywords }: Arguments,
  name: string,
  position?: number,
): StaticPythonValue | undefined {
  const given = keptAttribute(keywords, name) ?? (position === undefined ? undefined : positional.items[position]);
  if (given) return primitiveOf(given) === null ? undefined : given;
  return keywords.open || (position !== undefined && positional.open) ? UNKNOWN_PYTHON : undefined;
}

/** Values share their parts, so a short program can spell a huge one. */
const MAX_WRITTEN = 20_000;
const MAX_WRITTEN_DEPTH = 60;

/** Writes a tool's fields as JSON, and notes where each part comes from and which are unknown. */
export function written(root: DictValue): Pick<ExtractedTool, 'fields' | 'origins' | 'unknown'> {
  const origins = new Map<string, Origin>();
  const unknown: string[] = [];
  let count = 0;
  const write = ({ key, value }: DictEntry, path: Path): Json | undefined => {
    const pointer = toPointer(path);
    const origin = value.origin ?? (key && { value: key });
    if (origin) origins.set(pointer, key ? { ...origin, key } : origin);
    if (value.kind === 'scalar') return value.value;
    if ((value.kind !== 'list' && value.kind !== 'dict') || ++count > MAX_WRITTEN || path.length > MAX_WRITTEN_DEPTH) {
      unknown.push(pointer);
      return undefined;
    }
    if (value.kind === 'list') {
      const known = value.items.filter((item) => ['scalar', 'list', 'dict'].includes(item.kind));
      const incomplete = value.open === true || known.length < value.items.length;
      // Part of `required` is still true, whereas part of an enum would forbid values that are allowed.
      const isRequired = path.at(-1) === 'required';
      if (incomplete) unknown.push(isRequired ? `${pointer}/*` : pointer);
      if (incomplete && !isRequired) return undefined;
      return known.map((item, index) => write({ value: item }, [...path, index]) ?? null);
    }
    if (value.open) unknown.push(`${pointer}/*`);
    const members = [...value.entries].flatMap(([name, entry]): [string, Json][] => {
      const member = write(entry, [...path, name]);
      if (member !== undefined) return [[name, member]];
      // A parameter is there even if nothing else is known of it.
      return path.at(-1) === 'properties' ? [[name, {}]] : [];
    });
    return Object.fromEntries(members);
  };
  return { fields: write({ value: root }, []) as JsonObject, origins, unknown };
}
