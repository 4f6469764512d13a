import { type Json, member } from '../../../base/json';
import { stringOf, toolCall } from '../../content';
import type { Endpoint } from '../../endpoint';
import type { Usage } from '../../model';
import { instructionsOf, movedInstructions } from '../turns';
import type { Wire } from '../wire';
import { messagesOf, ROUTE } from './content';
import { fieldsOf, withSendableSchema } from './settings';
import { CACHED, cachesByHand, toolsOf, unsentOfTools } from './tools';

const VERSION = '2026-10-21';

/** The user may ask for another, as with Anthropic's SDK. */
const versionOf = ({ headers }: Endpoint): string =>
  Object.entries(headers).find(([name]) => name.toLowerCase() === 'anthropic-version')?.[1] ?? VERSION;

const isVertex = ({ pathname }: URL): boolean => /\/projects\/[^/]+\/locations\/[^/]+\/?$/.test(pathname);

/** Anthropic's SDK takes a base URL without /v1. One with it is understood too. */
const prefixFor = ({ pathname }: URL): string => (/\/v1\/?$/.test(pathname) ? '' : '/v1');

/** Anthropic's Messages API, which Vertex also serves. */
export const messages: Wire = {
  path(model, { url }) {
    if (!isVertex(url)) return `${prefixFor(url)}/messages`;
    // The name may come from a project's file, so it must not lead to another path.
    return `/publishers/anthropic/models/${encodeURIComponent(model).replaceAll('%40', '@')}:rawPredict`;
  },

  headers: ({ url }): Record<string, string> => (isVertex(url) ? {} : { 'anthropic-version': VERSION }),

  write(model, asked, endpoint) {
    const { request } = withSendableSchema(asked);
    const { tools } = request;
    const version = versionOf(endpoint);
    // Trials share their tools and mostly their system prompt. Drafts and reviews, which have no tools, share little.
    const isCached = tools.length > 0 && !cachesByHand(tools);
    const system = instructionsOf(request).map((text, index, all) => ({
      type: 'text',
      text,
      ...(isCached && index === all.length - 1 && CACHED),
    }));
    return {
      ...(isVertex(endpoint.url) ? { anthropic_version: version } : { model }),
      ...fieldsOf(request, version).fields,
      system: system.length > 0 ? system : undefined,
      messages: messagesOf(request.messages),
      tools: tools.length > 0 ? toolsOf(tools) : undefined,
    };
  },

  drops(asked, _, endpoint) {
    const { request, made } = withSendableSchema(asked);
    return [
      ...made.map(({ sentence }) => sentence),
      ...movedInstructions(request, ROUTE),
      ...fieldsOf(request, versionOf(endpoint)).unsent,
      ...unsentOfTools(request.tools),
    ];
  },

  read(body, earlierCalls, sourceAt) {
    const blocks = member(body, 'content');
    if (!Array.isArray(blocks)) return undefined;
    const ending = stringOf(member(body, 'stop_reason'));
    const ended = { endings: ending ? [ending] : [], usage: usageIn(member(body, 'usage')) };
    // Anthropic says to discard such a reply, and not to run its calls.
    if (ending === 'schema_enforcement_failed') return { text: '', calls: [], ...ended };

    const types = blocks.map((block) => member(block, 'type'));
    // A search for tools is `server_tool_use`, and so no call.
    const places = [...types.keys()].filter((place) => types[place] === 'tool_use');
    return {
      text: blocks.map((block, place) => (types[place] === 'text' ? stringOf(member(block, 'text')) : '')).join(''),
      calls: places.map((place, index) =>
        toolCall(
          earlierCalls + index,
          member(blocks[place], 'id'),
          member(blocks[place], 'name'),
          sourceAt(['content', place, 'input']),
        ),
      ),
      ...(types.some((type) => type !== 'text' && type !== 'tool_use') && { echo: { content_blocks: blocks } }),
      ...ended,
      endings: [...ended.endings, ...(places.length === 0 ? searchFaultsIn(blocks) : [])],
    };
  },

  listing: {
    path: ({ url }) => (isVertex(url) ? undefined : `${prefixFor(url)}/models?limit=1000`),
    read(body) {
      const listed = member(body, 'data');
      return Array.isArray(listed) ? listed.map((model) => stringOf(member(model, 'id'))) : undefined;
    },
  },
};

/** A tool search that failed on Anthropic's side. A bad pattern is the model's own. */
function searchFaultsIn(blocks: Json[]): string[] {
  return blocks
    .filter((block) => member(block, 'type') === 'tool_search_tool_result')
    .map((block) => stringOf(member(member(block, 'content'), 'error_code')))
    .filter((fault) => ['unavailable', 'too_many_requests', 'execution_time_exceeded'].includes(fault));
}

/** `input_tokens` leaves out what was read from the cache and written to it. */
function usageIn(usage: Json | undefined): Usage | undefined {
  const count = (name: string): number | undefined => {
    const value = member(usage, name);
    return typeof value === 'number' ? value : undefined;
  };
  const [fresh, output] = [count('input_tokens'), count('output_tokens')];
  if (fresh === undefined || output === undefined) return undefined;
  const [cachedInput = 0, cacheWrite = 0] = [count('cache_read_input_tokens'), count('cache_creation_input_tokens')];
  return {
    input: fresh + cachedInput + cacheWrite,
    output,
    ...(cachedInput > 0 && { cachedInput }),
    ...(cacheWrite > 0 && { cacheWrite }),
  };
}
