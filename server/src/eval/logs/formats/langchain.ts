import { itemsOf } from '../../../base/json';
import { contentOf, result, turn } from '../events';
import type { Logged } from '../logged';
import { toolCall, toolCallsIn, withCalls } from './chat';
import type { Format } from './format';

const CLASS = /^(human|ai|system|tool|function)(?:Message(?:Chunk)?)?$/i;

/** A message is stored as `{type, data}`, serialised as `{lc, id, kwargs}`, or dumped flat. */
const fieldsOf = (at: Logged): Logged => (at.has('kwargs', 'data') ? at.get('kwargs', 'data') : at);

function roleOf(at: Logged): string | undefined {
  const name = at.has('lc') ? itemsOf(at.get('id').value).at(-1) : at.type;
  return typeof name === 'string' ? CLASS.exec(name)?.[1]?.toLowerCase() : undefined;
}

/** The messages of LangChain and LangGraph. */
export const langchain: Format = {
  block: (at) => (at.type === 'invalid_tool_call' ? [toolCall(at)] : undefined),
  message: {
    is: (at) => !at.has('role') && roleOf(at) !== undefined && fieldsOf(at).has('content', 'tool_calls'),
    read(at, read) {
      const fields = fieldsOf(at);
      const [content, name] = [fields.get('content'), fields.get('name').text];
      const speaker = turn(at, at.as(roleOf(at)), name);
      if (speaker.role === 'tool')
        return [
          result(at, fields.get('tool_call_id').id, contentOf(content), fields.get('status').text === 'error', name),
        ];
      const parsed = [...fields.get('tool_calls').items(), ...fields.get('invalid_tool_calls').items()].map(toolCall);
      // The provider's own form repeats the parsed calls. Old versions have only that.
      const calls = parsed.length > 0 ? parsed : toolCallsIn(fields.get('additional_kwargs'));
      return [speaker, ...withCalls(read.blocks(content), calls)];
    },
  },
};
