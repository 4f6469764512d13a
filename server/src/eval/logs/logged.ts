import type * as z from 'zod';
import { isObject, member, tryParseJson, type Json, type Path } from '../../base/json';
import { explain } from '../../base/syntax/typed';
import { code } from '../../base/text';
import { isLabel, UNREAD } from './unread';

/** Something in a log that cannot be read, and the way to it from the top of its line or file. */
export class Refusal extends Error {
  constructor(
    readonly path: Path,
    message: string,
  ) {
    super(message);
  }
}

const camelNames = new Map<string, string>();

function camel(name: string): string {
  let spelt = camelNames.get(name);
  if (!spelt) camelNames.set(name, (spelt = name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())));
  return spelt;
}

/** A value in a log, which knows its place. Keys are given in snake_case, and found in camelCase too. */
export class Logged {
  constructor(
    readonly value: Json | undefined,
    private readonly parent?: Logged,
    readonly key: string | number = '',
  ) {}

  get path(): Path {
    return this.parent ? [...this.parent.path, this.key] : [];
  }

  get exists(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  get text(): string | undefined {
    return typeof this.value === 'string' ? this.value : undefined;
  }

  /** Text that is not empty, or a number as text. */
  get id(): string | undefined {
    if (!this.exists || this.value === '') return undefined;
    return typeof this.value === 'number'
      ? String(this.value)
      : (this.text ?? this.refuse('An id must be text or a number.'));
  }

  get type(): string | undefined {
    const type = member(this.value, 'type');
    return typeof type === 'string' ? type : undefined;
  }

  /** The first of these members that is not null. */
  get(name: string, ...others: string[]): Logged {
    for (const each of [name, ...others]) {
      const key = (member(this.value, each) ?? null) === null ? camel(each) : each;
      const value = member(this.value, key) ?? null;
      if (value !== null) return new Logged(value, this, key);
    }
    return new Logged(undefined, this, name);
  }

  /** The member with just this key, which comes from the log. */
  member(key: string): Logged {
    return new Logged(member(this.value, key), this, key);
  }

  has(name: string, ...others: string[]): boolean {
    return this.get(name, ...others).exists;
  }

  items(): Logged[] {
    if (!this.exists) return [];
    if (!Array.isArray(this.value)) this.refuse(`${code(String(this.key))} must be a list.`);
    return this.value.map((item, index) => new Logged(item, this, index));
  }

  /** Text that must be there. */
  required(): string {
    return this.text ?? this.refuse(`${code(String(this.key))} ${this.exists ? 'must be text' : 'is missing'}.`);
  }

  /** Another value in the same place. */
  as(value: Json | undefined): Logged {
    return new Logged(value, this.parent, this.key);
  }

  /** Tracing tools keep objects and lists as JSON text. */
  decoded(): Logged {
    return this.text && /^\s*[[{]/.test(this.text) ? this.as(tryParseJson(this.text) ?? this.text) : this;
  }

  parse<T>(schema: z.ZodType<T>): T {
    const result = schema.safeParse(this.value, { error: explain });
    if (result.success) return result.data;
    const [issue] = result.error.issues;
    throw new Refusal([...this.path, ...((issue?.path ?? []) as Path)], issue?.message ?? '');
  }

  /** Refuses the first key that is neither known nor a mere label. */
  only(known: readonly string[]): this {
    if (!isObject(this.value)) return this;
    for (const [key, value = null] of Object.entries(this.value)) {
      if (known.includes(key) || known.some((name) => camel(name) === key) || isLabel(key, value)) continue;
      this.member(key).unread(`The key ${code(key)}`);
    }
    return this;
  }

  refuse(message: string): never {
    throw new Refusal(this.path, message);
  }

  unread(what: string): never {
    return this.refuse(`${what} ${UNREAD}`);
  }

  /** Refuses it by its `type`, or else by its keys. */
  unknown(noun: string): never {
    if (this.type !== undefined) return this.get('type').unread(`${noun} of type ${code(this.type)}`);
    if (!isObject(this.value)) return this.refuse('Each item must be a set of keys and values.');
    return this.unread(`${noun} with ${Object.keys(this.value).map(code).join(', ') || 'no keys'}`);
  }
}
