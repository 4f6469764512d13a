import { isObject, type Json, type JsonObject, member, tryParseJson } from '../../../base/json';
import { textOf } from '../../content';
import type { ChatMessage } from '../../model';
import { contentBlocks, type Media, turnsOf } from '../turns';

export const ROUTE = 'The Messages API';

export function messagesOf(messages: readonly ChatMessage[]): JsonObject[] {
  return turnsOf(messages, blocksOf).map(({ role, blocks }) => ({ role, content: blocks }));
}

/** The API refuses an id with any other character. */
const idOf = (id = ''): string => id.replace(/[^\w-]/g, '_');

function blocksOf({ role, content, tool_calls = [], tool_call_id, content_blocks }: ChatMessage): Json[] {
  if (role === 'tool') return [{ type: 'tool_result', tool_use_id: idOf(tool_call_id), content: textOf(content) }];
  const calls = tool_calls.map(({ id, function: { name, arguments: written } }) => ({
    type: 'tool_use',
    id: idOf(id),
    name,
    input: tryParseJson(written),
  }));
  if (!Array.isArray(content_blocks))
    return [...contentBlocks(content, ROUTE, mediaBlock).map((block) => ({ type: 'text', ...block })), ...calls];
  // Signed thinking must go back whole and in its place. Only the calls may have been given other ids since.
  return (content_blocks as Json[]).map((block) =>
    isObject(block) && member(block, 'type') === 'tool_use' ? { ...block, ...calls.shift() } : block,
  );
}

function mediaBlock(media: Media): JsonObject | undefined {
  if ('url' in media) return { type: 'image', source: { type: 'url', url: media.url } };
  const source = { type: 'base64', media_type: media.mimeType, data: media.data };
  if (media.mimeType === 'application/pdf') return { type: 'document', source };
  return media.mimeType.startsWith('image/') ? { type: 'image', source } : undefined;
}
