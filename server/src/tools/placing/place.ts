import { getOrInsert } from '../../base/collections';
import { isObject, toPointer } from '../../base/json';
import { walkSchema, type SchemaNode } from '../../base/schema/schema';
import type { SourceFile } from '../../base/syntax/source';
import type { Origin, Token } from '../readers/code/extraction';
import type { CodeOrigins, Tool, ToolSpec } from '../toolset';
import { blocksAround, type Block } from './blocks';
import { Lexicon } from './lexicon';
import { sitesOf, spellingsOf, type Site } from './names';
import { ParameterSearch, type Declared, type Parameter } from './parameters';
import type { Piece } from './scanner';
import { headsIn, isAttribute } from './signs';

/** A tool that fits more places than this is not told apart by its parameters either. */
const MAX_RIVALS = 8;

type Listed = Parameter & { node: SchemaNode };

function parametersOf({ parameters }: ToolSpec): Listed[] {
  return walkSchema(isObject(parameters) ? parameters : {}).flatMap((node) => {
    const description = isObject(node.schema) ? node.schema.description : undefined;
    return node.name === undefined
      ? []
      : { node, name: node.name, description: typeof description === 'string' ? description : '' };
  });
}

const tokenOf = ({ source, offset, length }: Token): Token => ({ source, offset, length });

/** By block, the names of the tools that are defined in it. An attribute is a tool too, even one that is not listed. */
function occupants(sites: readonly Site[]): Map<Block, Set<Piece>> {
  const held = new Map<Block, Set<Piece>>();
  const attributes = [...new Set(sites.map(({ name }) => name.source))].flatMap((source) => [...headsIn(source)]);
  const claimed = new Set(sites.map(({ head }) => head));
  const others = attributes.filter((head) => isAttribute(head) && !claimed.has(head));
  for (const piece of [...sites.map(({ name }) => name), ...others])
    for (const block of blocksAround(piece)) getOrInsert(held, block, () => new Set()).add(piece);
  return held;
}

function declaredAt(site: Site, own: Block[], listed: Listed[], search: ParameterSearch): Map<SchemaNode, Declared> {
  const find = search.inTool(own, listed, new Set([site.name]));
  const found = new Map<SchemaNode, Declared>();
  const keyAround = ({ parent }: SchemaNode): Piece | undefined =>
    parent && (found.get(parent)?.key ?? keyAround(parent));
  // Those with a description go first, so that a namesake without one cannot take their place.
  for (const isDescribed of [true, false]) {
    for (const each of listed.filter(({ node, description }) => !found.has(node) && (description || !isDescribed))) {
      const declared = find(each, isDescribed, keyAround(each.node));
      if (declared) found.set(each.node, declared);
    }
  }
  return found;
}

function originsOf(site: Site, declared: Map<SchemaNode, Declared>, lexicon: Lexicon): CodeOrigins {
  const origins = new Map<string, Origin>([['/name', { value: tokenOf(lexicon.resolved(site.name)) }]]);
  if (site.description) origins.set('/description', { value: tokenOf(site.description.token) });
  for (const [{ path }, { key, description }] of declared) {
    const pointer = toPointer(['parameters', ...path]);
    origins.set(pointer, { key: tokenOf(key), value: tokenOf(key) });
    if (description) origins.set(`${pointer}/description`, { value: tokenOf(description.token) });
  }
  return { origins, whole: tokenOf(site.head ?? site.name) };
}

/** The tools, each with the places where the sources spell it out, as far as those are sure. */
export function placeTools(tools: readonly Tool[], sources: readonly SourceFile[]): Tool[] {
  const wanted = tools.filter(({ spec, code, broken }) => spec.name !== '' && !code && !broken);
  if (wanted.length === 0 || sources.length === 0) return [...tools];
  const listed = new Map(wanted.map((tool) => [tool, parametersOf(tool.spec)]));
  const lexicon = new Lexicon(
    sources,
    wanted.flatMap(({ spec }) => spellingsOf(spec.name)),
    [...wanted.map(({ spec }) => spec), ...[...listed.values()].flat()].flatMap(({ description }) => description ?? []),
  );
  const sites = new Map(wanted.map((tool) => [tool, sitesOf(tool.spec, lexicon)]));
  const occupied = occupants([...sites.values()].flat());
  const search = new ParameterSearch(lexicon, occupied);

  return tools.map((tool) => {
    const rivals = sites.get(tool) ?? [];
    const [best, next] = (rivals.length > MAX_RIVALS ? [] : rivals)
      .map((site) => {
        const own = blocksAround(site.name).filter((block) => occupied.get(block)?.size === 1);
        return originsOf(site, declaredAt(site, own, listed.get(tool) ?? [], search), lexicon);
      })
      .sort((a, b) => b.origins.size - a.origins.size);
    return best && best.origins.size !== next?.origins.size ? { ...tool, found: best } : tool;
  });
}
