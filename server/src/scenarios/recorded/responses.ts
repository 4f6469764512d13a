import * as z from 'zod';
import { isObject, member, type Json } from '../../base/json';
import { contentOf, messageSchema, textBlock, type LoggedMessage } from './messages';

const ITEM_TYPE = /_call(_output)?$|^(reasoning|item_reference|compaction|mcp_\w+)$/;
const READ_TYPES = ['function_call', 'function_call_output', 'mcp_call'];

/** An item of OpenAI's Responses API that is no message. Its messages have the shape of any other. */
export function isItem(value: Json | undefined): boolean {
  const type = member(value, 'type');
  return member(value, 'role') === undefined && typeof type === 'string' && ITEM_TYPE.test(type);
}

function withKind(value: unknown): unknown {
  if (!isObject(value)) return value;
  return { ...value, kind: isItem(value) ? (READ_TYPES.find((type) => type === value.type) ?? 'other') : 'message' };
}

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
    // Reasoning, and calls of tools that have no schema of the author's.
    z.object({ kind: z.literal('other') }),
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
