import { type Json, type JsonObject, member, valueAt } from '../../base/json';
import { stringOf, textOf } from '../content';
import { ModelFault } from '../fault';
import type { ChatMessage, ModelRequest } from '../model';

/** What one side said, in an API that has only these two roles and wants them to alternate. */
export interface Turn {
  role: 'user' | 'assistant';
  blocks: Json[];
}

const isInstruction = ({ role }: ChatMessage): boolean => role === 'system' || role === 'developer';

/** The system prompt and each system message. */
export function instructionsOf({ system = '', messages }: ModelRequest): string[] {
  return [system, ...messages.filter(isInstruction).map(({ content }) => textOf(content))].filter((it) => it.trim());
}

/** Says so if `instructionsOf` takes a message out of the middle of the conversation. */
export function movedInstructions({ messages }: ModelRequest, route: string): string[] {
  const isMoved = messages.findLastIndex(isInstruction) >= messages.filter(isInstruction).length;
  return isMoved ? [`${route} takes no system message within a conversation, so it joined the system prompt.`] : [];
}

/** Neighbours of one side are joined, and a message that gives no block is left out. */
export function turnsOf(messages: readonly ChatMessage[], blocksOf: (message: ChatMessage) => Json[]): Turn[] {
  const turns: Turn[] = [];
  for (const message of messages.filter((each) => !isInstruction(each))) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const blocks = blocksOf(message);
    const last = turns.at(-1);
    if (last?.role === role) last.blocks.push(...blocks);
    else if (blocks.length > 0) turns.push({ role, blocks: [...blocks] });
  }
  return turns;
}

/** A picture or a file: its bytes in base64, or else its address. */
export type Media = { mimeType: string; data: string } | { url: string };

/**
 * A message's content for an API that writes text as `{text}` and refuses blank text.
 * A part that `mediaBlock` cannot write ends the trial: without it, the model would be asked another question.
 */
export function contentBlocks(
  content: ChatMessage['content'],
  route: string,
  mediaBlock: (media: Media, index: number) => JsonObject | undefined,
): JsonObject[] {
  const parts = Array.isArray(content) ? content : [{ text: content ?? '' }];
  return parts.flatMap((part: JsonObject, index) => {
    const text = member(part, 'text') ?? member(part, 'refusal');
    if (typeof text === 'string') return text.trim() ? [{ text }] : [];
    const media = mediaIn(part);
    const block = media && mediaBlock(media, index);
    if (block) return [block];
    throw new ModelFault(
      'rejected-request',
      `${route} cannot take this case's "${stringOf(member(part, 'type'))}" part. Give a picture or a PDF as a data: URL.`,
    );
  });
}

function mediaIn(part: JsonObject): Media | undefined {
  const url = stringOf(valueAt(part, ['image_url', 'url']) ?? valueAt(part, ['file', 'file_data']));
  const [head, mimeType] = /^data:([^;,]+)[^,]*;base64,/.exec(url) ?? [];
  if (head && mimeType) return { mimeType, data: url.slice(head.length) };
  return URL.canParse(url) ? { url } : undefined;
}

/** Whether a setting asks only for what these APIs do anyway. */
export function isUsual(name: string, value: Json): boolean {
  return name === 'store' || (name === 'parallel_tool_calls' && value === true);
}

export function unsentSettings(names: readonly string[], route: string): string[] {
  return names.map((name) => `${route} cannot take this \`${name}\`, so it was left out.`);
}
