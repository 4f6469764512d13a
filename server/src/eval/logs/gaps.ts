import { code } from '../../base/text';
import { textOfBlocks, type LoggedMessage } from './messages';
import type { LogEntry } from './responses';
import { callMarkIn, UNREAD } from './unread';

/** The ids of OpenAI's messages and reasoning items. */
const NO_CALL_ID = /^(?:msg|rs)_/;

type Id = string | null | undefined;

function callIdsIn(entry: LogEntry): Id[] {
  if (entry.kind === 'function_call') return [entry.call_id];
  if (entry.kind !== 'message') return [];
  return [...(entry.tool_calls ?? []), ...entry.content.filter(({ type }) => type === 'tool_use')].map(({ id }) => id);
}

function resultIdsIn(entry: LogEntry): Id[] {
  if (entry.kind === 'function_call_output') return [entry.call_id];
  if (entry.kind !== 'message') return [];
  const results = entry.content.filter(({ type }) => type === 'tool_result').map((block) => block.tool_use_id);
  return entry.role === 'tool' && results.length === 0 ? [entry.tool_call_id] : results;
}

function gapInMessage({ role, content }: LoggedMessage, hasCalls: boolean): string | undefined {
  if (hasCalls)
    return ['user', 'assistant'].includes(role) ? undefined : `A ${code(role)} message with calls ${UNREAD}`;
  const mark = role === 'assistant' ? callMarkIn(textOfBlocks(content)) : undefined;
  return mark && `Text with ${code(mark)} in it ${UNREAD}`;
}

/** The first entry which shows that a call was made, although no entry that is read holds that call. */
export function gapIn(entries: readonly LogEntry[]): { index: number; message: string } | undefined {
  const held = new Set(
    entries.flatMap((entry) => {
      if (entry.kind === 'mcp_call') return [entry.id, entry.approval_request_id];
      return entry.kind === 'function_call' ? [entry.id] : [];
    }),
  );
  const made = new Set<Id>();
  const gapAt = (entry: LogEntry): string | undefined => {
    if (entry.kind === 'pointer') {
      const isHeld = entry.id && (held.has(entry.id) || NO_CALL_ID.test(entry.id));
      return isHeld ? undefined : `This ${code(entry.type)} may stand for a tool call that the log does not hold.`;
    }
    const calls = callIdsIn(entry);
    for (const id of calls) made.add(id);
    const orphans = resultIdsIn(entry).filter((id) => !made.has(id));
    if (orphans.length === 0) return entry.kind === 'message' ? gapInMessage(entry, calls.length > 0) : undefined;
    const named = orphans[0] ? `the call ${code(orphans[0])}` : 'a call with no id';
    return `This is the result of ${named}, which the log does not hold before it. Give the whole conversation.`;
  };
  for (const [index, entry] of entries.entries()) {
    const message = gapAt(entry);
    if (message) return { index, message };
  }
  return undefined;
}
