import { memoize } from '../../../base/collections';
import type { JsonObject } from '../../../base/json';
import type { ToolDefinition } from '../../../tools/definition';
import { unsentFields } from '../../unsent';
import { ROUTE } from './content';

type Tools = readonly ToolDefinition[];

export const CACHED = { cache_control: { type: 'ephemeral' } };
const SEARCH = { type: 'tool_search_tool_bm25_20251119', name: 'tool_search_tool_bm25' };

/** The author has marked what to cache, so no mark is added. */
export const cachesByHand = memoize((tools: Tools) => tools.some(({ native }) => native?.cache_control));

export const toolsOf = memoize((tools: Tools): JsonObject[] => {
  const sent = tools.map(({ name, description, parameters, strict, native }): JsonObject => ({
    name,
    description,
    input_schema: parameters,
    strict,
    input_examples: native?.input_examples,
    defer_loading: native?.defer_loading,
    cache_control: native?.cache_control,
    allowed_callers: native?.allowed_callers,
  }));
  // It comes last, so that an error's index into the list is also one into `tools`.
  if (sent.some((tool) => tool.defer_loading)) sent.push(SEARCH);
  // A deferred tool may not carry the mark.
  const last = cachesByHand(tools) ? -1 : sent.findLastIndex((tool) => !tool.defer_loading);
  return sent.map((tool, index) => (index === last ? { ...tool, ...CACHED } : tool));
});

export const unsentOfTools = memoize((tools: Tools): string[] => [
  ...unsentFields(tools, ROUTE, ['input_examples', 'defer_loading', 'cache_control', 'allowed_callers']),
  ...(tools.some(({ native }) => native?.allowed_callers?.some((caller) => caller !== 'direct'))
    ? ['No code execution tool was offered, so of `allowed_callers` only `direct` could call.']
    : []),
]);
