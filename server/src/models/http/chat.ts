import type OpenAI from 'openai';
import { memoize } from '../../base/collections';
import { entriesOf, isObject, itemsOf, type Json, type JsonObject, member, valueAt } from '../../base/json';
import type { ToolDefinition } from '../../tools/definition';
import { stringOf, textOf, toolCall } from '../content';
import type { ChatMessage, ToolCall } from '../model';
import { unsentFields } from '../unsent';
import { replyFormat, settingsOf, usageOf, type Wire } from './wire';

/** Where DeepSeek, OpenRouter, vLLM, LiteLLM and Gemini put the thinking that they want back. */
const THOUGHTS = ['reasoning_content', 'reasoning_details', 'reasoning', 'thinking_blocks', 'extra_content'];

const chatTools = memoize((tools: readonly ToolDefinition[]) =>
  tools.map(({ name, description, parameters, strict }) => ({
    type: 'function',
    function: { name, description, parameters, strict },
  })),
);

export const chat: Wire = {
  path: () => '/chat/completions',

  write(model, request) {
    const { system, messages, tools, replySchema } = request;
    return {
      model,
      messages: [...(system ? [{ role: 'system', content: system }] : []), ...messages.map(chatMessage)],
      ...settingsOf(request),
      ...(replySchema && { response_format: { type: 'json_schema', json_schema: replyFormat(replySchema) } }),
      tools: tools.length > 0 ? chatTools(tools) : undefined,
    };
  },

  drops: ({ tools }) => unsentFields(tools, 'Chat Completions'),

  create: (sdk, params, options) =>
    sdk.chat.completions.create(params as unknown as OpenAI.ChatCompletionCreateParamsNonStreaming, options),

  read(body, earlierCalls) {
    const choice = valueAt(body, ['choices', 0]);
    const message = member(choice, 'message');
    const endings = [member(choice, 'finish_reason'), member(choice, 'native_finish_reason')]
      .map(stringOf)
      .filter(Boolean);
    // A provider that filtered the reply, or could not parse it, may send only the reason.
    if (!isObject(message) && !/filter|malformed|length|error/i.test(endings.join())) return undefined;
    const text = textOf(member(message, 'content')) || stringOf(member(message, 'refusal'));
    const listed = itemsOf(member(message, 'tool_calls'));
    // Some servers still answer in the API's first form, which holds one call.
    const single = member(message, 'function_call');
    const sent = listed.length === 0 && stringOf(member(single, 'name')) ? [{ function: single ?? null }] : listed;
    if (member(message, 'content') === undefined && !text && sent.length === 0 && endings.length === 0)
      return undefined;

    const calls = sent.map((call, index) =>
      toolCall(
        earlierCalls + index,
        member(call, 'id'),
        valueAt(call, ['function', 'name']),
        valueAt(call, ['function', 'arguments']),
      ),
    );
    const usage = usageOf(member(body, 'usage'), 'prompt', 'completion');
    return { text, calls, usage, echo: echoOf(message, calls), endings };
  },
};

/** Only the Responses API knows `reasoning_items`, and a turn without calls must have content. */
function chatMessage({ reasoning_items, ...message }: ChatMessage): ChatMessage {
  return message.tool_calls ? message : { ...message, content: message.content ?? '' };
}

function echoOf(message: Json | undefined, calls: ToolCall[]): JsonObject | undefined {
  const echo = entriesOf(message).filter(([field, value]) => value !== null && THOUGHTS.includes(field));
  const extras = calls.map((_, index) => valueAt(message, ['tool_calls', index, 'extra_content']) ?? undefined);
  if (extras.some(Boolean)) {
    const signed = calls.map(({ id, ...call }, index) => ({
      id,
      type: 'function',
      function: call,
      ...(extras[index] !== undefined && { extra_content: extras[index] }),
    }));
    echo.push(['tool_calls', signed]);
  }
  return echo.length > 0 ? Object.fromEntries(echo) : undefined;
}
