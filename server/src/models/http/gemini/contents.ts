import { itemsOf, type Json, type JsonObject, member, tryParseJson, valueAt } from '../../../base/json';
import { textOf } from '../../content';
import type { ChatMessage } from '../../model';
import { contentBlocks, type Media, turnsOf } from '../turns';

export const GEMINI = 'Gemini';

const mediaPart = (media: Media): JsonObject =>
  'url' in media ? { fileData: { fileUri: media.url } } : { inlineData: media };

export function geminiContents(messages: readonly ChatMessage[]): JsonObject[] {
  /** What the answer to each call repeats of it. An id is repeated only if Gemini gave it. */
  const asked = new Map<string | undefined, JsonObject>();

  function partsOf({ role, content, tool_calls = [], tool_call_id, gemini_parts }: ChatMessage): Json[] {
    if (role === 'tool')
      return [{ functionResponse: { ...asked.get(tool_call_id), response: { output: textOf(content) } } }];
    const echoed = itemsOf(gemini_parts as Json | undefined);
    const ownCalls = echoed.flatMap((part) => member(part, 'functionCall') ?? []);
    tool_calls.forEach(({ id, function: { name } }, index) =>
      asked.set(id, { name, id: member(ownCalls[index], 'id') }),
    );
    if (echoed.length > 0 && ownCalls.length === tool_calls.length) return echoed;
    return [
      ...contentBlocks(content, GEMINI, mediaPart),
      ...tool_calls.map((call) => ({
        functionCall: { name: call.function.name, args: tryParseJson(call.function.arguments) },
        thoughtSignature: valueAt(call, ['extra_content', 'google', 'thought_signature']),
      })),
    ];
  }

  return turnsOf(inCallOrder(messages), partsOf).map(({ role, blocks }) => ({
    role: role === 'assistant' ? 'model' : role,
    parts: blocks,
  }));
}

/** Without ids, Gemini pairs answers with calls by their order, which a case need not have kept. */
function inCallOrder(messages: readonly ChatMessage[]): ChatMessage[] {
  let ids: (string | undefined)[] = [];
  let start = 0;
  return messages
    .map((message, index) => {
      if (message.role === 'tool') return { message, start, place: ids.indexOf(message.tool_call_id) };
      ids = message.tool_calls?.map(({ id }) => id) ?? [];
      start = index;
      return { message, start, place: -1 };
    })
    .sort((a, b) => a.start - b.start || a.place - b.place)
    .map(({ message }) => message);
}
