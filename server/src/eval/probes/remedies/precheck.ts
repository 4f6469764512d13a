import { textOf } from '../../../models/content';
import type { ChatMessage, ModelRequest, Reply } from '../../../models/model';
import { offering, type ProbeInput, type Variant } from '../probe';

const NO_TOOLS: ModelRequest['tools'] = [];
const QUESTION =
  'Should the assistant call one of these tools now? Say no if none fits, if a required value is missing or not ' +
  'allowed, or if the conversation already holds the answer. Reply with one word: yes or no.';

/** As text, since some providers reject a history of calls in a request without tools. */
function transcriptOf(messages: readonly ChatMessage[]): string {
  return messages
    .flatMap(({ role, content, tool_calls = [] }) => [
      ...(textOf(content) ? [`${role}: ${textOf(content)}`] : []),
      ...tool_calls.map((call) => `${role} calls ${call.function.name}: ${call.function.arguments}`),
    ])
    .join('\n');
}

/** Only a plain no withholds the tools. */
const declines = ({ text }: Reply): boolean => /^\W*no\b/i.test(text.split('</think>').at(-1) ?? '');

/** Asks first whether a tool is needed. After a yes, the request is the plain one. */
export function precheck({ tools, cases }: ProbeInput): Variant {
  const listing = tools.map(({ name, description, parameters }) => JSON.stringify({ name, description, parameters }));
  const opening = `Tools:\n${listing.join('\n')}`;
  return {
    name: 'precheck',
    questions: offering(tools, cases),
    adapt(plain, { testCase }) {
      const content = `${opening}\n\nConversation:\n${transcriptOf(plain.request.messages)}\n\n${QUESTION}`;
      const request: ModelRequest = { ...plain.request, tools: NO_TOOLS, messages: [{ role: 'user', content }] };
      return {
        ...plain,
        request,
        async play(ask, options) {
          if (!declines(await ask('agent', request))) return plain.play(ask, options);
          if (!testCase.answers?.length) return plain.judge([]);
          // The agent speaks without its tools, and has them back once the user has answered.
          const settings = { ...plain.request.settings, tool_choice: 'none' };
          return { ...plain, request: { ...plain.request, settings } }.play(ask, options);
        },
      };
    },
  };
}
