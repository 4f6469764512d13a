import { getOrInsert, groupBy } from '../../base/collections';
import { sightingsOf, toolsIn, type Tool, type ToolFile } from '../toolset';
import { gather, type Member, type Route } from './gather';
import type { Wiring } from './wiring';

/** Tools that a model is seen to get at once. Only these are compared. A tool may be in several. */
export type Offer = readonly Tool[];

export interface Together {
  offers: readonly Offer[];
  /** Every tool of the package, offered beside the others or not. */
  known: readonly Tool[];
}

/** One way through the choices for each branch: the first of each, then the second of each, and so on. */
function byBranch(members: readonly Member[]): Member[][] {
  const choices = new Map<string, string[]>();
  for (const { choice, taken } of members.flatMap(({ branches }) => branches)) {
    const all = getOrInsert(choices, choice, () => []);
    if (!all.includes(taken)) all.push(taken);
  }
  const ways = [...choices.values()].reduce((most, { length }) => Math.max(most, length), 1);
  return Array.from({ length: ways }, (_, way) =>
    members.filter(({ branches }) =>
      branches.every(({ choice, taken }) => {
        const all = choices.get(choice) ?? [];
        return taken === (all[way] ?? all.at(-1));
      }),
    ),
  );
}

/** Whether one stretch of code puts both into the list where they meet. Of two functions, only one may ever run. */
function meetAtOneSite(one: Route | undefined, other: Route | undefined): boolean {
  return one && one.flow === other?.flow
    ? meetAtOneSite(one.before, other.before)
    : one?.flow.site === other?.flow.site;
}

/** Namesakes clash only if the same conditions lead to both, and they are not one definition that was met twice. */
function withoutAlternatives(members: readonly Member[]): Tool[] {
  const conditionsOf = ({ branches }: Member): string =>
    [...new Set(branches.map(({ choice }) => choice).filter((choice) => !/^(?:=|return )/.test(choice)))].sort().join();
  const isRetold = ({ code: one }: Tool, { code: other }: Tool): boolean => {
    const [a, b] = [one?.origins.get('')?.value, other?.origins.get('')?.value];
    const isAt = (token: typeof a, whole: typeof a): boolean =>
      token !== undefined && token.source.path === whole?.source.path && token.offset === whole.offset;
    return isAt(a, other?.whole) || isAt(b, one?.whole);
  };
  return [...groupBy(members, ({ tool }) => tool.spec.name).values()].flatMap(([first, ...others]) =>
    first
      ? [
          first,
          ...others.filter(
            (other) =>
              conditionsOf(other) === conditionsOf(first) &&
              meetAtOneSite(first.route, other.route) &&
              !isRetold(first.tool, other.tool),
          ),
        ].map(({ tool }) => tool)
      : [],
  );
}

/** Those that no other takes in, with their tools in the order of `tools`. */
function widest(offers: readonly Offer[], tools: readonly Tool[]): Offer[] {
  const order = new Map(tools.map((tool, index) => [tool, index]));
  const keptWith = new Map<Tool, Set<Tool>[]>();
  const kept: Offer[] = [];
  for (const offer of offers.map((each) => new Set(each)).sort((a, b) => b.size - a.size)) {
    const all = [...offer].sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
    if (!all[0] || keptWith.get(all[0])?.some((wider) => all.every((tool) => wider.has(tool)))) continue;
    kept.push(all);
    for (const tool of all) getOrInsert(keptWith, tool, () => []).push(offer);
  }
  return kept;
}

function offersOf(files: readonly ToolFile[], tools: Tool[], links: readonly Wiring[], isNamed: boolean): Offer[] {
  // The lists of a lone file are apart, as in a log of requests.
  if (!tools.some(({ code }) => code))
    return files.length === 1 ? [...groupBy(tools, ({ list }) => list).values()] : [tools];
  const sightings = sightingsOf(files);
  const wirings = new Map(files.map(({ source, wiring }) => [source.path, wiring]));
  const asWritten = (tool: Tool): Member => ({
    tool,
    branches: wirings.get(tool.list.source.path)?.branchesAt.get(tool.node.offset) ?? [],
    isGathered: false,
  });
  const gathered = isNamed
    ? [tools.map(asWritten)]
    : gather([...files.flatMap(({ wiring }) => wiring ?? []), ...links], [...sightings.keys()]).map((members) =>
        members.map((member) => ({ ...member, tool: sightings.get(member.tool) ?? member.tool })),
      );
  // Those that nothing is seen to offer are compared within their file, where one name twice is a choice.
  const seen = new Set(gathered.flat().map(({ tool }) => tool));
  const loose = groupBy(
    tools.filter((tool) => !seen.has(tool)),
    ({ list }) => list,
  );
  const guessed = [...loose.values()].map((each) =>
    each
      .map(asWritten)
      .map((member, index) => ({ ...member, branches: [...member.branches, { choice: String(index), taken: '' }] })),
  );
  const offers = [...gathered, ...guessed].flatMap(byBranch).map(withoutAlternatives);
  return widest([...offers, ...tools.map((tool) => [tool])], tools);
}

const latest = new WeakMap<object, { parts: unknown[]; together: Together }>();

/**
 * Which tools of these files are offered together. `links` are the files without tools that pass them around, and
 * `isNamed` says that the config makes the files one toolset. The answer keeps its identity while they do.
 */
export function togetherIn(files: readonly ToolFile[], links: readonly Wiring[] = [], isNamed = false): Together {
  const [key, parts] = [files[0] ?? files, [isNamed, ...files, ...links]];
  const last = latest.get(key);
  if (last?.parts.length === parts.length && parts.every((part, index) => part === last.parts[index]))
    return last.together;
  const known = toolsIn(files);
  const together = { offers: offersOf(files, known, links, isNamed), known };
  latest.set(key, { parts, together });
  return together;
}
