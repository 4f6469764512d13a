import { isObject, itemsOf, type Json, type JsonObject, member, tryParseJson } from '../../../base/json';
import { textOf } from '../../content';
import type { ChatMessage } from '../../model';
import { contentBlocks, type Media, turnsOf } from '../turns';

export const CONVERSE = 'Converse';

/** Converse refuses tool blocks in a request that offers no tools, so without `hasTools` they are written as text. */
export function converseMessages(messages: readonly ChatMessage[], hasTools: boolean): JsonObject[] {
  let documents = 0;

  function mediaBlock(media: Media): JsonObject | undefined {
    if ('url' in media) return undefined;
    const source = { bytes: media.data };
    const format = /^image\/(png|jpeg|gif|webp)$/.exec(media.mimeType)?.[1];
    if (format) return { image: { format, source } };
    // No two documents may have one name.
    const name = `Document ${++documents}`;
    return media.mimeType === 'application/pdf' ? { document: { format: 'pdf', name, source } } : undefined;
  }

  function blocksOf({ role, content, tool_calls = [], tool_call_id, converse_blocks }: ChatMessage): Json[] {
    const own = contentBlocks(content, CONVERSE, mediaBlock);
    if (role === 'tool') {
      return hasTools
        ? [{ toolResult: { toolUseId: tool_call_id, content: own } }]
        : [{ text: `Result of the call: ${textOf(content)}` }];
    }
    if (!hasTools && tool_calls.length > 0)
      return [...own, ...tool_calls.map(({ function: call }) => ({ text: `Called ${call.name}(${call.arguments})` }))];

    const uses = tool_calls.map(({ id, function: call }) => ({
      toolUse: { toolUseId: id, name: call.name, input: tryParseJson(call.arguments) },
    }));
    const echoed = itemsOf(converse_blocks as Json | undefined);
    if (echoed.length === 0 || echoed.filter(isUse).length !== uses.length) return [...own, ...uses];
    // A call keeps its place among the blocks, under the id that its answer has.
    return echoed.filter((block) => !isBlank(block)).map((block) => (isUse(block) && uses.shift()) || block);
  }

  return turnsOf(messages, blocksOf).map(({ role, blocks }) => ({ role, content: blocks }));
}

export const isUse = (block: Json): boolean => isObject(member(block, 'toolUse'));

/** Some models send such text beside a call, and Converse then refuses it in a request. */
function isBlank(block: Json): boolean {
  const text = member(block, 'text');
  return typeof text === 'string' && text.trim() === '';
}
