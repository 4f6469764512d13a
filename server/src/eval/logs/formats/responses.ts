import { builtIn, call, contentOf, result, turn, type LogEvent } from '../events';
import type { Logged } from '../logged';
import type { Format } from './format';

/** They hold no call. Any other type may, so it is refused. */
const CALL_FREE = [
  ...['reasoning', 'compaction', 'compaction_trigger', 'additional_tools'],
  ...['mcp_list_tools', 'mcp_approval_response', 'tool_search_output'],
];

/** They stand for something that is read only if the log holds it too. */
const POINTERS = ['item_reference', 'mcp_approval_request'];

const BUILT_IN =
  /^(web_search|file_search|tool_search|code_interpreter|image_generation|computer|shell|local_shell|apply_patch)_call(_output|_result)?$/;

const READ = ['function_call', 'function_call_output', 'mcp_call', ...CALL_FREE, ...POINTERS];

/** Items make one message until a result comes. */
export const sameTurn = (at: Logged): LogEvent => ({ ...turn(at, 'assistant', at.get('agent').text), joins: true });

function functionCall(at: Logged): LogEvent {
  const [name, namespace = ''] = [at.get('name'), at.get('namespace').text];
  const prefixed = namespace.startsWith('mcp__') && `${namespace.replace(/__$/, '')}__${name.required()}`;
  const made = call(at, at.get('call_id').id, prefixed ? name.as(prefixed) : name, at.get('arguments'));
  return { ...made, aliases: [at.get('id').id] };
}

function mcpCall(at: Logged): LogEvent[] {
  const [id = 'mcp', answer] = [at.get('id').id, at.get('error', 'output')];
  const made = call(at, id, at.get('name'), at.get('arguments'));
  return [
    sameTurn(at),
    { ...made, aliases: [id, at.get('approval_request_id').id] },
    ...(answer.exists ? [result(at, id, answer.value, at.has('error'))] : []),
  ];
}

/** The items of OpenAI's Responses API that are no messages, as its Agents SDK for Python also keeps them. */
export const responses: Format = {
  // LangChain keeps the items of a response as the blocks of one message.
  block: (at) => (at.type === 'function_call' ? [functionCall(at)] : undefined),
  message: {
    is: (at) => !at.has('messages') && (READ.includes(at.type ?? '') || BUILT_IN.test(at.type ?? '')),
    read(at) {
      const { type = '' } = at;
      if (type === 'function_call') return [sameTurn(at), functionCall(at)];
      if (type === 'mcp_call') return mcpCall(at);
      if (POINTERS.includes(type)) return [{ at, kind: 'pointer', type, id: at.get('id').id }];
      if (type === 'function_call_output') {
        const output = at.get('output');
        if (output.exists && output.text === undefined && !Array.isArray(output.value))
          output.refuse('`output` must be text or a list of blocks.');
        return [result(at, at.get('call_id').id, contentOf(output))];
      }
      const [, tool, isAnswer] = BUILT_IN.exec(type) ?? [];
      return tool && !isAnswer ? [sameTurn(at), { ...builtIn(at, tool), aliases: [at.get('id').id] }] : [];
    },
  },
};
