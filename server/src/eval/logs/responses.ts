import * as z from 'zod';
import { asText, isObject, member, type Json } from '../../base/json';
import { code } from '../../base/text';
import { checkMessageKeys, contentSchema, idSchema, messageShape, textBlock, type LoggedMessage } from './messages';
import { namesCall, UNREAD } from './unread';

const READ_TYPES = ['function_call', 'function_call_output', 'mcp_call'];

/** They hold no call. Any other type may, so it is refused. */
const SKIPPED_TYPES = [
  ...['reasoning', 'compaction', 'compaction_trigger', 'additional_tools'],
  ...['mcp_list_tools', 'mcp_approval_response'],
];

/** They stand for something that is read only if the log holds it too. */
const POINTER_TYPES = ['item_reference', 'mcp_approval_request'];

/** An item of OpenAI's Responses API that is no message. Its messages have the shape of any other. */
export function isItem(value: Json | undefined): boolean {
  const type = member(value, 'type');
  if (typeof type !== 'string' || member(value, 'messages') !== undefined) return false;
  if ([...READ_TYPES, ...SKIPPED_TYPES, ...POINTER_TYPES].includes(type)) return true;
  // The call of a built-in tool. A wrapper may have such a type too, as in `llm_call`.
  return /_call(?:_output)?$/.test(type) && !Array.isArray(member(value, 'input') ?? member(value, 'output'));
}

function withKind(value: unknown, context: z.RefinementCtx): unknown {
  if (!isObject(value)) return value;
  const { role, type } = value;
  if (typeof type === 'string') {
    if (READ_TYPES.includes(type)) return { ...value, kind: type };
    if (SKIPPED_TYPES.includes(type)) return { kind: 'skipped' };
    if (POINTER_TYPES.includes(type)) return { ...value, kind: 'pointer' };
    if (type !== 'message' && (role === undefined || (role !== 'tool' && namesCall(type))))
      context.addIssue({ code: 'custom', path: ['type'], message: `An item of type ${code(type)} ${UNREAD}` });
  }
  checkMessageKeys(value, context);
  return { ...value, kind: 'message' };
}

const itemId = idSchema.nullish();
const call = z.object({ id: itemId, name: z.string(), arguments: z.unknown().optional() });
const output = contentSchema(textBlock, 'output');

/** A message or an item. The kind is settled first, so that a fault is told in the terms of that kind. */
export const logEntrySchema = z.preprocess(
  withKind,
  z.discriminatedUnion('kind', [
    messageShape.extend({ kind: z.literal('message') }),
    call.extend({ kind: z.literal('function_call'), call_id: z.string().optional() }),
    z.object({ kind: z.literal('function_call_output'), call_id: z.string().optional(), output }),
    call.extend({
      kind: z.literal('mcp_call'),
      approval_request_id: itemId,
      output: z.string().nullish(),
      error: z.unknown().optional(),
    }),
    z.object({ kind: z.literal('pointer'), type: z.string(), id: itemId }),
    z.object({ kind: z.literal('skipped') }),
  ]),
);

export type LogEntry = z.infer<typeof logEntrySchema>;

/** The same conversation in chat messages, where one message holds a turn's text and all its calls. */
export function asMessages(entries: readonly LogEntry[]): LoggedMessage[] {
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
      const content = asText(given);
      const result = { type: 'tool_result', tool_use_id: id, content, is_error: given === entry.error };
      messages.push({ role: 'user', content: [result] });
    }
  }
  return messages;
}
