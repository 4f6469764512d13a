import { call, contentOf, result, type LogEvent } from '../events';
import type { Logged } from '../logged';
import type { Format, Reader } from './format';
import { sameTurn } from './responses';

/** They repeat the response items, for display or after a compaction. */
const REPEATS = ['event_msg', 'compacted'];

function item(at: Logged, read: Reader): LogEvent[] {
  const id = at.get('call_id').id;
  if (at.type === 'ghost_snapshot') return [];
  // Only Codex's own tools take free text.
  if (at.type === 'custom_tool_call')
    return [sameTurn(at), call(at, id, at.get('name'), at.get('input'), { isBuiltIn: true })];
  if (at.type === 'local_shell_call') return [sameTurn(at), call(at, id, at.as('local_shell'), at.get('action'))];
  if (at.type !== 'function_call_output' && at.type !== 'custom_tool_call_output') return read.messages(at);
  const output = at.get('output');
  const answer = contentOf(output.has('content') ? output.get('content') : output);
  return [result(at, id, answer, output.get('success').value === false)];
}

/** Codex's rollout files. */
export const codex: Format = {
  record(at, read) {
    const payload = at.get('payload');
    if (!payload.exists || !at.has('timestamp') || at.type === undefined) return undefined;
    if (at.type === 'response_item') return [{ kind: 'part', labels: { isHosted: true }, events: item(payload, read) }];
    if (at.type === 'turn_context') return [{ kind: 'part', labels: { model: payload.get('model').text }, events: [] }];
    if (at.type !== 'session_meta') return REPEATS.includes(at.type) ? [] : at.unknown('A line');
    const id = payload.get('id').id;
    return [{ kind: 'part', thread: id, labels: { id }, events: [] }];
  },
};
