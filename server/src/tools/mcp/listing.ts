import { hash } from 'node:crypto';
import { memoize } from '../../base/collections';
import { isObject, type Json } from '../../base/json';
import { SourceFile } from '../../base/syntax/source';
import { SERVER_SCHEME } from '../readers/candidate';
import { withoutMcpOutput, type ToolDefinition } from '../definition';
import { placeTools } from '../placing/place';
import { definitionOf } from '../portable';
import { ToolReader } from '../readers/read';
import type { ToolFile, Toolset } from '../toolset';

export interface Listed {
  tools: readonly Json[];
  instructions?: string;
}

/** The URI of a server's document. `place` tells servers of one name apart. */
export function listingUri(name: string, place = ''): string {
  const query = place && `?${Buffer.from(place).toString('hex')}`;
  return `${SERVER_SCHEME}:/${encodeURIComponent(name.replace(/[^\p{L}\p{N}_.-]+/gu, '-'))}.json${query}`;
}

/** What a server listed, as a document that is linted like any other. */
export function listingOf(uri: string, { tools, instructions }: Listed): ToolFile {
  // An entry that is no object is still a faulty tool, to be reported.
  const entries = tools.map((tool) => (isObject(tool) ? tool : { listed: tool }));
  return new ToolReader().read(
    new SourceFile(uri, `${JSON.stringify({ instructions, tools: entries }, null, 2)}\n`, 'json'),
  );
}

/** An `outputSchema` has a digest of its own. */
export const digestOf = memoize((tool: ToolDefinition): string =>
  hash('sha256', JSON.stringify(withoutMcpOutput(tool))).slice(0, 16),
);

/** The server's exact definitions, each placed on the source's tool of its name, or else where `searched` spells it. */
export function liveToolset(
  listing: ToolFile,
  name: string,
  source: Toolset | undefined,
  searched: readonly SourceFile[],
): Toolset {
  const twins = new Map(source?.tools.toReversed().map((tool) => [tool.spec.name, tool]));
  const tools = listing.tools.map((tool) => {
    const twin = twins.get(tool.spec.name);
    return twin && (twin.code ?? twin.spec.envelope === tool.spec.envelope) ? { ...twin, spec: tool.spec } : tool;
  });
  const inCode = [...twins.values()]
    .filter(({ code }) => code)
    .map(({ spec }) => [spec.name, digestOf(definitionOf(spec))] as const);
  const written = source?.instructions?.length === 1 ? source.instructions[0] : undefined;
  return {
    name: source?.name ?? name,
    files: source?.files ?? [listing],
    tools: placeTools(tools, searched),
    instructions: listing.instructions?.map(({ text, at }) => ({ text, at: written?.at ?? at })) ?? [],
    ...(inCode.length > 0 && { inCode: Object.fromEntries(inCode) }),
  };
}
