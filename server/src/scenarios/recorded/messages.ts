import * as z from 'zod';
import { parseArguments } from '../../base/arguments';
import { tryParseJson, type JsonObject } from '../../base/json';
import { code } from '../../base/text';
import type { RecordedCall, RecordedMessage } from './recording';

// The values come from a parser of JSON, so there is nothing left to check.
export const argumentsSchema = z.record(z.string(), z.unknown()) as z.ZodType<JsonObject>;
export const idSchema = z.union([z.string().min(1), z.number()], 'An id must be text or a number.').transform(String);

const asBlocks = (content: unknown): unknown =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
export const contentOf = <T extends z.ZodType>(block: T, key = 'content'): z.ZodType<z.output<T>[]> =>
  z.preprocess(asBlocks, z.array(block, `${code(key)} must be text or a list of blocks.`));

export const textBlock = z.object({ type: z.string(), text: z.string().optional(), refusal: z.string().optional() });

/** Blocks of other types, such as images and thinking, hold nothing to judge. */
const block = textBlock
  .extend({
    id: z.string().optional(),
    name: z.string().optional(),
    input: z.unknown().optional(),
    tool_use_id: z.string().optional(),
    content: z.unknown().optional(),
    is_error: z.boolean().nullish(),
  })
  .refine(({ type, name }) => type !== 'tool_use' || name !== undefined, 'A `tool_use` block needs a `name`.');

const functionCall = z.object({ name: z.string(), arguments: z.unknown().optional() });

/** OpenAI's chat messages and Anthropic's differ only in keys that the other lacks, so one shape reads both. */
export const messageSchema = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
  content: contentOf(block),
  refusal: z.string().nullish(),
  tool_calls: z.array(z.object({ id: z.string().optional(), function: functionCall })).nullish(),
  tool_call_id: z.string().optional(),
  consent: z.boolean().nullish(),
});

export type LoggedMessage = z.infer<typeof messageSchema>;

/** Puts each result with its call. A result whose call was trimmed from the log is dropped. */
export function messagesOf(
  logged: readonly LoggedMessage[],
  readsAsError: (text: string) => boolean = () => false,
): RecordedMessage[] {
  // Some providers give every call the same id, or none. An id then means the latest message's calls, in order.
  const waiting = new Map<string | undefined, RecordedCall[]>();
  const answer = (id: string | undefined, text: string, isError: boolean): void => {
    const call = waiting.get(id)?.shift();
    if (!call) return;
    const value = tryParseJson(text);
    call.given = isError || readsAsError(text) ? { error: text } : { result: typeof value === 'object' ? value : text };
  };

  return logged.flatMap(({ role, content, refusal, tool_calls, tool_call_id, consent }): RecordedMessage[] => {
    const text = textOf(content) || (refusal ?? '');
    if (role === 'tool') answer(tool_call_id, text, false);
    for (const result of content.filter(({ type }) => type === 'tool_result'))
      answer(result.tool_use_id, textOf(contentOf(textBlock).safeParse(result.content).data ?? []), !!result.is_error);
    if (role !== 'user' && role !== 'assistant') return [];

    const made = [
      ...(tool_calls ?? []).map(({ id, function: { name, arguments: args } }) => ({ id, call: callOf(name, args) })),
      ...content
        .filter(({ type }) => type === 'tool_use')
        .map(({ id, name = '', input }) => ({ id, call: callOf(name, input) })),
    ];
    for (const { id } of made) waiting.set(id, []);
    for (const { id, call } of made) waiting.get(id)?.push(call);
    if (made.length === 0 && text === '' && typeof consent !== 'boolean') return [];
    return [
      {
        by: role === 'user' ? 'user' : 'agent',
        ...(text !== '' && { text }),
        ...(role === 'user' && typeof consent === 'boolean' && { consent }),
        calls: made.map(({ call }) => call),
      },
    ];
  });
}

function textOf(blocks: readonly z.infer<typeof textBlock>[]): string {
  return blocks.flatMap(({ text, refusal }) => text ?? refusal ?? []).join('\n');
}

function callOf(tool: string, written: unknown): RecordedCall {
  const text = typeof written === 'string' ? written : JSON.stringify(written ?? {});
  return { tool, args: parseArguments(text) ?? text };
}
