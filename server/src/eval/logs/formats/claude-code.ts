import type { LogEvent } from '../events';
import type { Format } from './format';

/** Lines that hold no message. `progress` repeats what a subagent's own transcript holds. */
const BOOKKEEPING = [
  ...['system', 'summary', 'result', 'progress', 'attachment', 'file-history-snapshot', 'queue-operation'],
  ...['custom-title', 'ai-title', 'last-prompt', 'tag', 'agent-name', 'agent-color', 'agent-setting', 'pr-link'],
  ...['permission-mode', 'mode', 'worktree-state', 'stream_event', 'rate_limit_event'],
];

/** Claude Code's transcripts, and the messages of its Agent SDK. A subagent's lines are a conversation of their own. */
export const claudeCode: Format = {
  record(at, read) {
    const { type = '' } = at;
    const isOwn = at.has('session_id', 'leaf_uuid', 'message_id') && !at.has('role', 'messages', 'request', 'input');
    if (isOwn && BOOKKEEPING.includes(type)) return [];
    const message = at.get('message');
    if (!['user', 'assistant'].includes(type) || !message.has('role')) return undefined;
    const agent =
      at.get('agent_id', 'parent_tool_use_id').id ?? (at.get('is_sidechain').value ? 'subagent' : undefined);
    const thread = [at.get('session_id').id, agent].filter(Boolean).join('-');
    const isHosts = at.get('is_meta').value === true || at.get('is_api_error_message').value === true;
    // Each block of a reply has a line of its own.
    const events = read.messages(message).flatMap((event): LogEvent[] => {
      if (event.kind === 'turn') return [{ ...event, agent, joins: type === 'assistant' }];
      return event.kind === 'words' && isHosts ? [] : [event];
    });
    const model = isHosts ? undefined : message.get('model').text;
    return [{ kind: 'part', thread, labels: { id: thread || undefined, model, isHosted: true }, events }];
  },
};
