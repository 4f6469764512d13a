import { call, contentOf, givenOf, result, type LogEvent } from '../events';
import type { Logged } from '../logged';
import type { Given } from '../recording';
import { REMARKS } from '../unread';
import type { Format } from './format';

const CALL_FREE =
  /^(?:source(?:-url|-document)?|data-.+|(?:redacted-)?reasoning(?:-file)?|tool-approval-(?:request|response))$/;
const DENIED = 'The call was denied.';

const runBy = (at: Logged): { isBuiltIn?: true } => (at.get('provider_executed').value ? { isBuiltIn: true } : {});

function toolResult(at: Logged): LogEvent {
  const [id, output] = [at.get('tool_call_id').id, at.get('output')];
  // Before version 5, the result had no wrapper.
  if (!output.exists) return result(at, id, at.get('result').value, at.get('is_error').value === true);
  if (output.type === 'execution-denied') return result(at, id, output.get('reason').text ?? DENIED, true);
  const value = output.has('value') ? output.get('value') : output;
  return result(at, id, output.type === 'content' ? contentOf(value) : value.value, output.type?.startsWith('error-'));
}

function answerIn(at: Logged): Given | undefined {
  const state = at.get('state').required();
  if (state === 'output-error') return givenOf(at.get('error_text').value, true);
  if (state === 'output-denied') return givenOf(DENIED, true);
  return ['output-available', 'result'].includes(state) ? givenOf(at.get('output', 'result').value, false) : undefined;
}

/** A part of a UI message holds a call and its answer. Input that failed validation is under `rawInput`. */
function toolPart(at: Logged, name: Logged): LogEvent[] {
  const more = { given: answerIn(at), ...runBy(at) };
  return [call(at, at.get('tool_call_id').id, name, at.get('input', 'raw_input', 'args'), more)];
}

/** The parts of the Vercel AI SDK's model messages and UI messages. */
export const vercel: Format = {
  block(at) {
    const { type = '' } = at;
    if (type === 'step-start') return [{ at, kind: 'break' }];
    if (CALL_FREE.test(type)) return [];
    if (type === 'dynamic-tool') return toolPart(at, at.get('tool_name'));
    if (at.has('tool_invocation'))
      return toolPart(at.get('tool_invocation'), at.get('tool_invocation').get('tool_name'));
    if (type.startsWith('tool-') && at.has('state')) return toolPart(at, at.as(type.slice('tool-'.length)));
    if (type === 'tool-result') return [toolResult(at)];
    if (type !== 'tool-call') return undefined;
    at.only(['tool_name', 'input', 'args', ...REMARKS]);
    return [call(at, at.get('tool_call_id').id, at.get('tool_name'), at.get('input', 'args'), runBy(at))];
  },
};
