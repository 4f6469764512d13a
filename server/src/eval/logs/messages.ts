import * as z from 'zod';
import { parseArguments } from '../../base/arguments';
import { asText, isObject, tryParseJson, type JsonObject } from '../../base/json';
import { code } from '../../base/text';
import type { RecordedCall, RecordedMessage } from './recording';
import { checkKeys, listKeys, REMARKS, UNREAD, whole } from './unread';

// The values come from a parser of JSON, so there is nothing left to check.
export const argumentsSchema = z.record(z.string(), z.unknown()) as z.ZodType<JsonObject>;
export const idSchema = z.union([z.string().min(1), z.number()], 'An id must be text or a number.').transform(String);

const asBlocks = (content: unknown): unknown =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
export const contentSchema = <T extends z.ZodType>(block: T, key = 'content'): z.ZodType<z.output<T>[]> =>
  z.preprocess(asBlocks, z.array(block, `${code(key)} must be text or a list of blocks.`));

export const textBlock = z.object({ type: z.string(), text: z.string().optional(), refusal: z.string().optional() });

/** Blocks that hold words, or nothing to judge. */
const WORDS = ['text', 'input_text', 'output_text', 'refusal'];
const CALL_FREE = [
  ...['thinking', 'redacted_thinking', 'reasoning', 'reasoning_text', 'summary_text', 'compaction'],
  ...['image', 'image_url', 'input_image', 'audio', 'input_audio', 'output_audio', 'video_url'],
  ...['file', 'input_file', 'document', 'search_result', 'container_upload'],
];

const anyBlock = textBlock.extend({
  id: z.string().optional(),
  name: z.string().optional(),
  input: z.unknown().optional(),
  tool_use_id: z.string().optional(),
  content: z.unknown().optional(),
  is_error: z.boolean().nullish(),
});

const block = z
  .preprocess((value, context) => {
    if (!isObject(value)) return value;
    const { type } = value;
    if (type === undefined) context.addIssue(`A block with ${listKeys(value)} and no \`type\` ${UNREAD}`);
    if (typeof type !== 'string' || [...CALL_FREE, 'tool_result'].includes(type)) return value;
    if (type === 'tool_use') checkKeys(value, ['input', 'caller'], context);
    else if (WORDS.includes(type)) checkKeys(value, ['text', 'refusal', ...REMARKS], context);
    else context.addIssue({ code: 'custom', path: ['type'], message: `A block of type ${code(type)} ${UNREAD}` });
    return value;
  }, anyBlock)
  .refine(({ type, name }) => type !== 'tool_use' || name !== undefined, 'A `tool_use` block needs a `name`.');

const functionCall = z.object({ name: z.string(), arguments: z.unknown().optional() });
const toolCall = z.object({
  id: z.string().optional(),
  type: z.literal('function', { error: ({ input }) => `A call of type ${code(String(input))} ${UNREAD}` }).nullish(),
  function: whole(functionCall, []),
});

const ROLES = ['system', 'developer', 'user', 'assistant', 'tool'] as const;
const role = z.enum(ROLES, {
  error: ({ input }) => (typeof input === 'string' ? `A message with the role ${code(input)} ${UNREAD}` : undefined),
});

/** OpenAI's chat messages and Anthropic's differ only in keys that the other lacks, so one shape reads both. */
export const messageShape = z.object({
  role,
  content: contentSchema(block),
  refusal: z.string().nullish(),
  tool_calls: z.array(toolCall).nullish(),
  tool_call_id: z.string().optional(),
  consent: z.boolean().nullish(),
});

export type LoggedMessage = z.infer<typeof messageShape>;

const MESSAGE_KEYS = [...Object.keys(messageShape.shape), ...REMARKS];

/** Refuses the keys of a message that are not read. A result may name its tool and repeat its arguments. */
export function checkMessageKeys(value: unknown, context: z.RefinementCtx): unknown {
  if (isObject(value) && value.role !== 'tool') checkKeys(value, MESSAGE_KEYS, context);
  return value;
}

export const messageSchema = z.preprocess(checkMessageKeys, messageShape);

/** Puts each result with its call. */
export function recordedMessages(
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
    const text = textOfBlocks(content) || (refusal ?? '');
    if (role === 'tool') answer(tool_call_id, text, false);
    for (const result of content.filter(({ type }) => type === 'tool_result'))
      answer(result.tool_use_id, resultText(result.content), !!result.is_error);
    if (role !== 'user' && role !== 'assistant') return [];

    const made = [
      ...(tool_calls ?? []).map(({ id, function: { name, arguments: args } }) => ({
        id,
        call: callOf(id, name, args),
      })),
      ...content
        .filter(({ type }) => type === 'tool_use')
        .map(({ id, name = '', input }) => ({ id, call: callOf(id, name, input) })),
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

export function textOfBlocks(blocks: readonly z.infer<typeof textBlock>[]): string {
  return blocks.flatMap(({ text, refusal }) => text ?? refusal ?? []).join('\n');
}

function resultText(content: unknown): string {
  const blocks = contentSchema(textBlock).safeParse(content).data;
  return blocks ? textOfBlocks(blocks) : JSON.stringify(content);
}

function callOf(id: string | undefined, tool: string, written: unknown): RecordedCall {
  const text = asText(written ?? {});
  return { id, tool, args: parseArguments(text) ?? text };
}
