import { isObject } from '../../../base/json';
import { builtIn, call, result, words, type LogEvent } from '../events';
import type { Logged } from '../logged';
import type { Format } from './format';

const CALL_FREE = ['inline_data', 'file_data', 'code_execution_result', 'tool_response', 'thought_signature'] as const;

/** Gemini's convention: `output` or `error` holds the answer, and without either the whole response does. */
function functionResponse(at: Logged): LogEvent {
  const response = at.get('response');
  const inner = response.get('error', 'output');
  const isWrapped = inner.exists && isObject(response.value) && Object.keys(response.value).length === 1;
  const isError = !!response.get('error').value || response.get('is_error').value === true;
  return result(at, at.get('id').id, (isWrapped ? inner : response).value, isError, at.get('name').text);
}

/** The parts of Gemini's contents, and the events of its Agent Development Kit, which name their author. */
export const gemini: Format = {
  block(at) {
    if (at.type !== undefined) return undefined;
    const [made, text] = [at.get('function_call'), at.get('text')];
    if (made.exists) return [call(at, made.only(['args']).get('id').id, made.get('name'), made.get('args'))];
    if (at.has('function_response')) return [functionResponse(at.get('function_response'))];
    if (at.has('executable_code')) return [builtIn(at, 'code_execution')];
    if (at.has('tool_call') && at.get('tool_call').has('tool_type'))
      return [builtIn(at, at.get('tool_call').get('tool_type').required())];
    // Bedrock's text blocks are the same.
    if (text.exists) return at.only(['text']).get('thought').value ? [] : [words(text, text.required())];
    return at.has(...CALL_FREE) ? [] : undefined;
  },
  message: {
    is: (at) => !at.has('role') && (at.has('parts') || (at.has('author') && at.has('invocation_id', 'actions'))),
    read(at, read) {
      // A content without a role is the user's.
      if (at.has('parts')) return read.messages(at.as({ ...(at.value as object), role: 'user' }));
      const agent = at.get('author').text;
      const events = at.has('content') && !at.get('partial').value ? read.messages(at.get('content')) : [];
      return events.map((event) => (event.kind === 'turn' ? { ...event, agent } : event));
    },
  },
};
