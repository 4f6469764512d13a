/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** `Map.getOrInsertComputed`, which Node 20 lacks, for values that are never undefined. */
export function getOrInsert<K, V>(map: Map<K, V>, key: K, compute: () => V): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = compute()));
  return value;
}

/** `flatMap` for work that is awaited, one item at a time. */
export async function flatMapAsync<T, U>(items: Iterable<T>, work: (item: T) => Promise<U | U[]>): Promise<U[]> {
  const results: (U | U[])[] = [];
  for (const item of items) results.push(await work(item));
  return results.flatMap((result) => result);
}

/** A map in which each word of a key stands for that key's value. */
export function tableOf<V>(rows: Record<string, V>): Map<string, V> {
  return new Map(Object.entries(rows).flatMap(([words, value]) => words.split(' ').map((word) => [word, value])));
}

/** Computes once per object, and forgets the result with the object. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined || results.has(key)) return known as V;
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}

/** The first item of each group, then the second of each, and so on until there are `size`. */
export function takeInTurn<T>(items: readonly T[], groupOf: (item: T) => unknown, size: number): Set<T> {
  const ranked = [...groupBy(items, groupOf).values()].flatMap((group) => group.map((item, turn) => ({ item, turn })));
  return new Set(
    ranked
      .sort((a, b) => a.turn - b.turn)
      .slice(0, size)
      .map(({ item }) => item),
  );
}
