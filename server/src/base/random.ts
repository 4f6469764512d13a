import { hash } from 'node:crypto';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

export interface Random {
  pick<T>(items: readonly [T, ...T[]]): T;
  shuffle<T>(items: readonly T[]): T[];
  /** At most `size` of the items, in their own order. Without a size, all. */
  sample<T>(items: readonly T[], size: number | undefined): T[];
}

/** The same seed and labels give the same draws, whatever else has been drawn. */
export function seededRandom(seed: number, ...labels: string[]): Random {
  const digest = hash('sha256', JSON.stringify([seed, labels]), 'buffer');
  const generator = xoroshiro128plus(digest.readInt32BE());
  // The first draws of this generator follow its seed closely.
  generator.jump();
  const shuffle: Random['shuffle'] = (items) =>
    items
      .map((item) => ({ item, rank: generator.next() }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item);
  return {
    pick: (items) => items[uniformInt(generator, 0, items.length - 1)] ?? items[0],
    shuffle,
    sample(items, size) {
      const drawn = new Set(shuffle(items).slice(0, size));
      return items.filter((item) => drawn.has(item));
    },
  };
}
