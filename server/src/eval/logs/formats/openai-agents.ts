import { builtIn, contentOf, result, type LogEvent } from '../events';
import type { Logged } from '../logged';
import type { Format, Reader } from './format';
import { sameTurn } from './responses';

/** A run's item wraps an item of the history with the agent that made it. */
function runItem(at: Logged, read: Reader): LogEvent[] {
  // It repeats a call that waits for approval.
  if (at.type === 'tool_approval_item') return [];
  const agent = at.get('agent').get('name').text;
  return read.messages(at.get('raw_item')).map((event) => (event.kind === 'turn' ? { ...event, agent } : event));
}

function hostedCall(at: Logged, read: Reader): LogEvent[] {
  const data = at.get('provider_data');
  if (!data.type?.startsWith('mcp_')) return [sameTurn(at), builtIn(at, at.get('name').required())];
  const own = { id: at.get('id').value, arguments: at.get('arguments').value, output: at.get('output').value };
  return read.messages(data.as({ ...own, ...(data.value as object) }));
}

/** What OpenAI's Agents SDKs add to the items of the Responses API. */
export const openaiAgents: Format = {
  message: {
    is: (at) => at.type === 'function_call_result' || at.type === 'hosted_tool_call' || at.has('raw_item'),
    read(at, read) {
      if (at.has('raw_item')) return runItem(at, read);
      if (at.type === 'hosted_tool_call') return hostedCall(at, read);
      const output = at.get('output');
      const answer = output.type === 'text' ? output.get('text').value : contentOf(output);
      return [result(at, at.get('call_id').id, answer, at.get('status').text === 'incomplete')];
    },
  },
};
