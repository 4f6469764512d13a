import { dirname, join } from 'node:path';
import { getOrInsert, groupBy } from '../../base/collections';
import type { Span } from '../../base/syntax/source';
import type { Tool } from '../toolset';
import { modulePathOf, Modules } from './modules';
import { homeOf, keyOf, type Branch, type Flow, type Reference, type Wiring } from './wiring';

/** How many aliases and imports in a row are followed. */
const MAX_STEPS = 24;
/** Through how many variables, lists and servers one tool is followed. */
const MAX_HOLDERS = 2000;
/** Of what a package that is not at hand exports, only this is taken for a server and not for a namespace. */
const FOREIGN_SERVER = /^(?:\w*(?:server|Server|mcp)|app)$/;

export interface Member {
  tool: Tool;
  branches: readonly Branch[];
  /** It has come by way of a list or a server. */
  isGathered: boolean;
  /** The flows that brought it here, the last first. */
  route?: Route;
}

export interface Route {
  flow: Flow;
  before?: Route;
}

/** Gives each variable, function and list of some files one key, by whatever name or import it is reached. */
class Holders {
  private readonly modules: Modules;
  private readonly files: Map<string, Wiring>;
  private readonly aliases = new Map<string, [Wiring, NonNullable<ReturnType<Wiring['aliases']['get']>>]>();

  constructor(wirings: readonly Wiring[]) {
    const paths = wirings.map(({ source }) => source.path);
    // A Python package need not have a file of its own.
    this.modules = new Modules([
      ...paths,
      ...paths.filter((path) => path.endsWith('.py')).flatMap((path) => [dirname(path), dirname(dirname(path))]),
    ]);
    this.files = new Map(wirings.map((wiring) => [modulePathOf(wiring.source.path), wiring]));
    for (const wiring of wirings) for (const [key, alias] of wiring.aliases) this.aliases.set(key, [wiring, alias]);
  }

  keyOf({ scope, names: [name = '', ...members] }: Reference, steps = 0): string | undefined {
    const home = homeOf(scope, name);
    const module = modulePathOf(scope.path);
    const isStarred = !home.parent && !home.names.has(name) && this.declarer(module, name);
    return isStarred
      ? this.inModule(module, [name, ...members], steps + 1)
      : this.follow(keyOf(home, name), members, steps);
  }

  /** The holders of all that a module exports, if the key is a module's. */
  exportsOf(key: string, seen = new Set<string>()): string[] {
    const wiring = this.files.get(key);
    if (!wiring || seen.has(key)) return [];
    seen.add(key);
    return [
      ...[...wiring.top.names].flatMap((name) => this.keyOf({ scope: wiring.top, names: [name] }) ?? []),
      ...this.starsOf(wiring).flatMap((star) => this.exportsOf(star, seen)),
    ];
  }

  private follow(key: string, members: string[], steps: number): string | undefined {
    const [wiring, alias] = this.aliases.get(key) ?? [];
    if (steps > MAX_STEPS) return undefined;
    if (!wiring || !alias)
      return members[0] === undefined ? key : this.follow(`${key}.${members[0]}`, members.slice(1), steps);
    const names = [...alias.names, ...members];
    if ('scope' in alias) return this.keyOf({ scope: alias.scope, names }, steps + 1);
    const module = this.modules.find(alias.module, wiring.source.path);
    if (module === undefined)
      return FOREIGN_SERVER.test(alias.names[0] ?? '') ? [alias.module, ...names].join(':') : undefined;
    // `from . import tools`, in the package's own file, means the module beside it.
    const isOwn = module === modulePathOf(wiring.source.path);
    return isOwn
      ? this.inModule(join(module, names[0] ?? ''), names.slice(1), steps + 1)
      : this.inModule(module, names, steps + 1);
  }

  private inModule(module: string, names: string[], steps: number): string | undefined {
    const [name, ...members] = names;
    if (name === undefined) return module;
    const top = this.declarer(module, name)?.top;
    if (top) return this.follow(keyOf(top, name), members, steps);
    const own = this.files.get(module)?.top;
    // CommonJS declares nothing, and what it requires may be an ES module.
    if (own && !own.path.endsWith('.py'))
      return this.follow(keyOf(own, 'default'), name === 'default' ? members : names, steps);
    return this.inModule(join(module, name), members, steps);
  }

  private starsOf({ stars, source }: Wiring): string[] {
    return stars.flatMap((star) => this.modules.find(star, source.path) ?? []);
  }

  private declarer(module: string, name: string, seen = new Set<string>()): Wiring | undefined {
    const wiring = this.files.get(module);
    if (!wiring || seen.has(module)) return undefined;
    if (wiring.top.names.has(name)) return wiring;
    seen.add(module);
    return this.starsOf(wiring).reduce<Wiring | undefined>(
      (found, star) => found ?? this.declarer(star, name, seen),
      undefined,
    );
  }
}

const placeOf = (path: string, { offset, length }: Span): string => `${path}#${offset}+${length}`;

/** The tools that reach each list and each server of these files. */
export function gather(wirings: readonly Wiring[], tools: readonly Tool[]): Member[][] {
  const holders = new Holders(wirings);
  const outflows = new Map<string, { to: string; flow: Flow }[]>();
  for (const { flows, source } of wirings) {
    for (const flow of flows) {
      const from = 'scope' in flow.from ? holders.keyOf(flow.from) : placeOf(source.path, flow.from);
      const to = from === undefined ? undefined : holders.keyOf(flow.to);
      if (from === undefined || to === undefined) continue;
      getOrInsert(outflows, from, () => []).push({ to, flow });
      for (const each of flow.isItem ? [] : holders.exportsOf(from))
        getOrInsert(outflows, each, () => []).push({
          to,
          flow: { ...flow, gathers: true, isItem: true, branches: [...flow.branches, { choice: each, taken: '' }] },
        });
    }
  }

  const arrivals: [string, Member][] = [];
  for (const tool of tools) {
    const tokens = [tool.code?.whole, tool.code?.origins.get('/name')?.value].flatMap((token) => token ?? []);
    const queue = tokens.map((token): [string, Member] => [
      placeOf(token.source.path, token),
      { tool, branches: [], isGathered: false },
    ]);
    const seen = new Set<string>();
    for (const [key, { branches, isGathered, route }] of queue) {
      // What is registered on `context.server` in a function is on that member of its argument.
      const [, parameter = key, members = ''] = /^(.*\.\(\d+\))(\.[\w$.]+)$/.exec(key) ?? [];
      const onward = [
        ...(outflows.get(key) ?? []),
        ...(members ? (outflows.get(parameter) ?? []).map(({ to, flow }) => ({ to: to + members, flow })) : []),
      ];
      for (const { to, flow } of onward) {
        if ((flow.isItem && isGathered) || seen.has(to) || seen.size > MAX_HOLDERS) continue;
        seen.add(to);
        const member = {
          tool,
          branches: [...branches, ...flow.branches],
          isGathered: isGathered || flow.gathers === true,
          route: { flow, before: route },
        };
        queue.push([to, member]);
        if (member.isGathered) arrivals.push([to, member]);
      }
    }
  }
  return [...groupBy(arrivals, ([key]) => key).values()].map((each) => each.map(([, member]) => member));
}
