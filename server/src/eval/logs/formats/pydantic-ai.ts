import { code } from '../../../base/text';
import { builtIn, call, result, turn, words, type LogEvent } from '../events';
import type { Logged } from '../logged';
import type { Format } from './format';

const CALL_FREE = ['system-prompt', 'instruction', 'thinking', 'file', 'compaction', 'builtin-tool-return'];

/** The tool by which an agent gives its structured answer. */
const OUTPUT_TOOL = /^final_result(?:_|$)/;

function part(at: Logged): LogEvent[] {
  const [kind, content, name] = [at.get('part_kind').required(), at.get('content'), at.get('tool_name')];
  const id = at.get('tool_call_id').id;
  switch (kind) {
    case 'user-prompt':
    case 'text':
      // Beside text, a prompt's list holds only media.
      return (Array.isArray(content.value) ? content.items() : [content]).map((each) => words(each, each.text ?? ''));
    case 'tool-call':
      return [call(at, id, name, at.get('args'), OUTPUT_TOOL.test(name.required()) ? { isBuiltIn: true } : {})];
    case 'tool-return':
      return [result(at, id, content.value, (at.get('outcome').text ?? 'success') !== 'success', name.text)];
    case 'retry-prompt':
      // Without a tool, it rejects the agent's text.
      return name.exists ? [result(at, id, content.value, true, name.text)] : [];
    case 'builtin-tool-call':
      return [builtIn(at, name.required())];
    default:
      return CALL_FREE.includes(kind) ? [] : at.get('part_kind').unread(`A part of kind ${code(kind)}`);
  }
}

/** Pydantic AI's `all_messages_json()`. */
export const pydanticAi: Format = {
  message: {
    is: (at) => ['request', 'response'].includes(at.get('kind').text ?? '') && at.has('parts'),
    read: (at) => [
      turn(at, at.get('kind').text === 'request' ? 'user' : 'assistant'),
      ...at.get('parts').items().flatMap(part),
    ],
  },
};
