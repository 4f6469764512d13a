import { memoize } from '../../../base/collections';
import { itemsOf, type Json, member, valueAt } from '../../../base/json';
import type { ToolDefinition } from '../../../tools/definition';
import { stringOf, textOf, toolCall } from '../../content';
import type { ModelRequest, Usage } from '../../model';
import { unsentFields } from '../../unsent';
import { instructionsOf, movedInstructions, unsentSettings } from '../turns';
import type { Wire } from '../wire';
import { converseConfig, isNova } from './config';
import { CONVERSE, converseMessages, isUse } from './messages';

const NO_NONE = 'Converse has no `tool_choice` of `none`, so no tools were offered.';
const AS_TEXT = 'Converse takes no earlier calls when no tools are offered, so they were written as text.';
const BLOCKS = ['output', 'message', 'content'];

const toolSpecs = memoize((tools: readonly ToolDefinition[]) =>
  tools.map(({ name, description, parameters, strict }) => ({
    // An empty description is refused.
    toolSpec: {
      name,
      description: description === '' ? undefined : description,
      inputSchema: { json: parameters },
      strict,
    },
  })),
);

const cachedToolSpecs = memoize((tools: readonly ToolDefinition[]) => {
  const ttl = member(tools.findLast(({ native }) => native?.cache_control)?.native?.cache_control, 'ttl');
  return [...toolSpecs(tools), { cachePoint: { type: 'default', ttl } }];
});

const offers = ({ tools, settings }: ModelRequest): boolean => tools.length > 0 && settings?.tool_choice !== 'none';

/** Claude takes a cache point after the tools, and Nova only after the system prompt. An ARN may stand for either. */
function cachePlace(model: string, request: ModelRequest): 'tools' | 'system' | undefined {
  if (request.isUncached || !offers(request)) return undefined;
  if (isNova(model)) return 'system';
  return /anthropic\.claude|:application-inference-profile\//.test(model) ? 'tools' : undefined;
}

/** Amazon Bedrock's Converse. */
export const converse: Wire = {
  errorHeader: 'x-amzn-errortype',

  path: (model) => `/model/${encodeURIComponent(model)}/converse`,

  write(model, request) {
    const { fields, toolChoice } = converseConfig(model, request);
    const place = cachePlace(model, request);
    const system = instructionsOf(request).map((text) => ({ text }));
    const tools = place === 'tools' ? cachedToolSpecs : toolSpecs;
    return {
      messages: converseMessages(request.messages, offers(request)),
      ...(system.length > 0 && {
        system: place === 'system' ? [...system, { cachePoint: { type: 'default' } }] : system,
      }),
      ...fields,
      ...(offers(request) && { toolConfig: { toolChoice, tools: tools(request.tools) } }),
    };
  },

  drops(request, model) {
    const { tools, messages } = request;
    const hasCalls = messages.some(({ tool_calls }) => tool_calls?.length);
    return [
      ...unsentFields(tools, CONVERSE, cachePlace(model, request) === 'tools' ? ['cache_control'] : []),
      ...unsentSettings(converseConfig(model, request).unsent, CONVERSE),
      ...movedInstructions(request, CONVERSE),
      ...(tools.length > 0 && !offers(request) ? [NO_NONE] : []),
      ...(hasCalls && !offers(request) ? [AS_TEXT] : []),
    ];
  },

  read(body, earlierCalls, sourceAt) {
    const ending = stringOf(member(body, 'stopReason'));
    const content = valueAt(body, BLOCKS);
    // A reply that was filtered, or could not be parsed, may be only its reason.
    if (!Array.isArray(content) && !/filter|guardrail|malformed|max_tokens|context/.test(ending)) return undefined;
    const blocks = itemsOf(content);
    const used = blocks.flatMap((block, at) => (isUse(block) ? [at] : []));
    return {
      text: textOf(blocks),
      calls: used.map((at, index) => {
        const use = member(blocks[at], 'toolUse');
        const input = member(use, 'input') === null ? undefined : sourceAt([...BLOCKS, at, 'toolUse', 'input']);
        return toolCall(earlierCalls + index, member(use, 'toolUseId'), member(use, 'name'), input);
      }),
      usage: usageIn(member(body, 'usage')),
      ...(blocks.some((block) => member(block, 'reasoningContent')) && { echo: { converse_blocks: blocks } }),
      endings: ending ? [ending] : [],
    };
  },
};

/** `inputTokens` leaves out what the cache read and wrote. */
function usageIn(usage: Json | undefined): Usage | undefined {
  if (typeof member(usage, 'inputTokens') !== 'number') return undefined;
  const count = (name: string): number => Number(member(usage, `${name}Tokens`)) || 0;
  const [cachedInput, cacheWrite] = [count('cacheReadInput'), count('cacheWriteInput')];
  return {
    input: count('input') + cachedInput + cacheWrite,
    output: count('output'),
    ...(cachedInput > 0 && { cachedInput }),
    ...(cacheWrite > 0 && { cacheWrite }),
  };
}
