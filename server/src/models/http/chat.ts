import { memoize } from '../../base/collections';
import { isObject, itemsOf, member, valueAt } from '../../base/json';
import type { ToolDefinition } from '../../toolset/definition';
import { stringOf, textOf, toolCall } from '../content';
import { replyFormat, settingsOf, usageOf, type Wire } from './wire';

const chatTools = memoize((tools: readonly ToolDefinition[]) =>
  tools.map(({ name, description, parameters, strict }) => ({
    type: 'function',
    function: { name, description, parameters, strict },
  })),
);

export const chat: Wire = {
  path: '/chat/completions',

  write(model, request) {
    const { system, messages, tools, replySchema } = request;
    return {
      model,
      messages: system ? [{ role: 'system', content: system }, ...messages] : messages,
      ...(tools.length > 0 && { tools: chatTools(tools) }),
      ...settingsOf(request),
      ...(replySchema && { response_format: { type: 'json_schema', json_schema: replyFormat(replySchema) } }),
    };
  },

  read(body) {
    const choice = valueAt(body, ['choices', 0]);
    const message = member(choice, 'message');
    const ending = [member(choice, 'finish_reason'), member(choice, 'native_finish_reason')].map(stringOf).join(' ');
    // A provider that filtered the reply, or could not parse it, may send only the reason.
    if (!isObject(message) && !/filter|malformed|length/i.test(ending)) return undefined;
    return {
      text: textOf(member(message, 'content')) || stringOf(member(message, 'refusal')),
      calls: itemsOf(member(message, 'tool_calls')).map((call, index) =>
        toolCall(
          index,
          member(call, 'id'),
          valueAt(call, ['function', 'name']),
          valueAt(call, ['function', 'arguments']),
        ),
      ),
      usage: usageOf(valueAt(body, ['usage', 'prompt_tokens']), valueAt(body, ['usage', 'completion_tokens'])),
      ending: ending.trim(),
    };
  },
};
