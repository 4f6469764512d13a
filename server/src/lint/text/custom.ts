import { code } from '../../base/text';
import type { Tool, ToolSpec } from '../../tools/toolset';

/** One way to write a thing that other tools may write too. */
export interface Use {
  thing: string;
  written: string;
}

/** The first use of one way, and how many there are. */
interface Way<T> {
  tool: Tool;
  use: T;
  count: number;
}

export interface Departure<T> extends Way<T> {
  usual: Way<T>;
}

/** The uses that depart from the commonest way in which other tools write the same thing. */
export function* departuresIn<T extends Use>(
  tools: readonly Tool[],
  usesOf: (spec: ToolSpec) => T[],
): Iterable<Departure<T>> {
  const things = new Map<string, Map<string, Way<T>>>();
  for (const tool of tools) {
    for (const use of usesOf(tool.spec)) {
      let ways = things.get(use.thing);
      if (!ways) things.set(use.thing, (ways = new Map<string, Way<T>>()));
      const way = ways.get(use.written);
      if (way) way.count++;
      else ways.set(use.written, { tool, use, count: 1 });
    }
  }
  const commonest = new Map<string, Way<T>>();
  for (const [thing, ways] of things)
    if (ways.size > 1)
      commonest.set(
        thing,
        [...ways.values()].reduce((best, way) => (way.count > best.count ? way : best)),
      );
  if (commonest.size === 0) return;
  for (const tool of tools) {
    for (const use of usesOf(tool.spec)) {
      const usual = commonest.get(use.thing);
      if (!usual || usual.use.written === use.written || usual.tool === tool) continue;
      yield { tool, use, count: things.get(use.thing)?.get(use.written)?.count ?? 1, usual };
    }
  }
}

/** As in "`list_issues` and 3 more". */
export function usersOf({ tool, count }: Way<Use>): string {
  return `${code(tool.spec.name)}${count > 1 ? ` and ${count - 1} more` : ''}`;
}
