import { entriesOf, isObject, type Json, type JsonObject } from '../../../base/json';
import type { Logged } from '../logged';

/** OTLP wraps each value in an object that names its type. */
function plain(at: Logged): Json {
  if (at.has('array_value')) return at.get('array_value').get('values').items().map(plain);
  if (!at.has('kvlist_value')) return at.get('string_value', 'int_value', 'double_value', 'bool_value').value ?? null;
  const pairs = at.get('kvlist_value').get('values').items();
  return Object.fromEntries(pairs.map((pair) => [pair.get('key').required(), plain(pair.get('value'))]));
}

/** The attributes of a span by their dotted names, whether it keeps them as OTLP's pairs, flat or nested. */
export class Attributes {
  private readonly byName = new Map<string, Logged>();

  constructor(private readonly at: Logged) {
    if (!Array.isArray(at.value)) this.add(at, '');
    else for (const pair of at.items()) this.byName.set(pair.get('key').required(), pair.as(plain(pair.get('value'))));
  }

  private add(at: Logged, prefix: string): void {
    for (const [key, value] of entriesOf(at.value)) {
      const inner = at.member(key);
      this.byName.set(prefix + key, inner);
      if (isObject(value)) this.add(inner, `${prefix}${key}.`);
    }
  }

  /** The first of these that it has. */
  get(...names: string[]): Logged {
    return names.map((name) => this.byName.get(name)).find((each) => each?.exists) ?? this.at.get(names[0] ?? '');
  }

  find(pattern: RegExp): [string, Logged] | undefined {
    return [...this.byName].find(([name]) => pattern.test(name));
  }

  /** The items of a list that may be flattened into `name.0.key`, `name.1.key` and so on. */
  list(name: string): Attributes[] {
    const whole = this.get(name).decoded();
    if (whole.exists) return whole.items().map((item) => new Attributes(item));
    const items = new Map<number, { at: Logged; members: JsonObject }>();
    for (const [key, at] of this.byName) {
      const [, index, rest] = (key.startsWith(name) && /^\.(\d+)\.(.+)/.exec(key.slice(name.length))) || [];
      if (rest === undefined) continue;
      const item = items.get(Number(index)) ?? { at, members: Object.create(null) as JsonObject };
      item.members[rest] = at.value;
      items.set(Number(index), item);
    }
    return [...items].sort(([a], [b]) => a - b).map(([, { at, members }]) => new Attributes(at.as(members)));
  }
}
