import * as z from 'zod';
import { isObject, member, type Json } from '../../base/json';
import { code } from '../../base/text';
import { contentOf, messageSchema, textBlock, type LoggedMessage } from './messages';

const READ_TYPES = ['function_call', 'function_call_output', 'mcp_call'];

/** They hold no call of a tool whose schema is the author's. An unknown type may, so it is refused. */
const SKIPPED_TYPES = [
  ...[
    'reasoning',
    'item_reference',
    'compaction',
    'compaction_trigger',
    'additional_tools',
    'program',
    'program_output',
  ],
  ...['mcp_list_tools', 'mcp_approval_request', 'mcp_approval_response', 'tool_search_output'],
  ...['web_search', 'file_search', 'tool_search', 'code_interpreter', 'image_generation'].map((tool) => `${tool}_call`),
  ...['computer', 'shell', 'local_shell', 'apply_patch', 'custom_tool'].flatMap((tool) => [
    `${tool}_call`,
    `${tool}_call_output`,
  ]),
];

/** An item of OpenAI's Responses API that is no message. Its messages have the shape of any other. */
export function isItem(value: Json | undefined): boolean {
  const type = member(value, 'type');
  const isKnown = typeof type === 'string' && (READ_TYPES.includes(type) || SKIPPED_TYPES.includes(type));
  return isKnown && member(value, 'messages') === undefined;
}

function withKind(value: unknown): unknown {
  if (!isObject(value)) return value;
  const { role, type } = value;
  if (role !== undefined || typeof type !== 'string' || type === 'message') return { ...value, kind: 'message' };
  return { ...value, kind: READ_TYPES.includes(type) ? type : 'skipped' };
}

const skippedType = z.enum(SKIPPED_TYPES, {
  error: ({ input }) => `${code(String(input))} is no known type of Responses item, and a message needs a \`role\`.`,
});
const call = z.object({ name: z.string(), arguments: z.unknown().optional() });
const output = contentOf(textBlock, 'output');

/** A message or an item. The kind is settled first, so that a fault is told in the terms of that kind. */
export const entrySchema = z.preprocess(
  withKind,
  z.discriminatedUnion('kind', [
    messageSchema.extend({ kind: z.literal('message') }),
    call.extend({ kind: z.literal('function_call'), call_id: z.string().optional() }),
    z.object({ kind: z.literal('function_call_output'), call_id: z.string().optional(), output }),
    call.extend({ kind: z.literal('mcp_call'), output: z.string().nullish(), error: z.unknown().optional() }),
    z.object({ kind: z.literal('skipped'), type: skippedType }),
  ]),
);

export type Entry = z.infer<typeof entrySchema>;

/** The same conversation in chat messages, where one message holds a turn's text and all its calls. */
export function asMessages(entries: readonly Entry[]): LoggedMessage[] {
  const messages: LoggedMessage[] = [];
  const addCall = ({ name, arguments: args }: z.infer<typeof call>, id?: string): void => {
    const last = messages.at(-1);
    const made = { id, function: { name, arguments: args } };
    if (last?.role === 'assistant') (last.tool_calls ??= []).push(made);
    else messages.push({ role: 'assistant', content: [], tool_calls: [made] });
  };
  for (const [index, entry] of entries.entries()) {
    if (entry.kind === 'message') messages.push(entry);
    if (entry.kind === 'function_call') addCall(entry, entry.call_id);
    if (entry.kind === 'function_call_output')
      messages.push({ role: 'tool', tool_call_id: entry.call_id, content: entry.output });
    if (entry.kind === 'mcp_call') {
      const id = `mcp-${index}`;
      const given = entry.error ?? entry.output;
      addCall(entry, id);
      if (given === undefined || given === null) continue;
      const content = typeof given === 'string' ? given : JSON.stringify(given);
      const result = { type: 'tool_result', tool_use_id: id, content, is_error: given === entry.error };
      messages.push({ role: 'user', content: [result] });
    }
  }
  return messages;
}
