import { code } from '../../../base/text';
import { argumentsOf, builtIn, givenOf, result } from '../events';
import type { Logged } from '../logged';
import { Attributes } from './attributes';
import { toolCall } from './chat';
import type { Format, Reader, Span } from './format';
import { openInferenceSpan } from './openinference';
import { exchangeOf } from './requests';

const REQUESTS = ['chat', 'generate_content', 'text_completion'];
const CALL_FREE = ['blob', 'uri', 'server_tool_call_response'];

/** Attributes of other conventions that hold messages or calls. */
const OTHER_CONTENT =
  /^(?:gen_ai\.(?:prompt|completion)(?:$|\.\d)|ai\.(?:prompt|toolCall|response\.toolCalls)|llm\.prompts)/;

function errorOf(at: Logged): string | undefined {
  const status = at.get('status');
  const state = (status.exists ? status.get('code', 'status_code') : at.get('status_code')).id ?? '';
  if (state !== '2' && !state.endsWith('ERROR')) return undefined;
  return status.get('message', 'description').text ?? at.get('status_message').text ?? 'The span ended in an error.';
}

function genAiSpan(span: Span, all: Attributes, error: string | undefined, read: Reader): Span {
  const operation = all.get('gen_ai.operation.name').text;
  const [input, output, tool] = [
    all.get('gen_ai.input.messages'),
    all.get('gen_ai.output.messages'),
    all.get('gen_ai.tool.name'),
  ];
  const named = { ...span, agent: all.get('gen_ai.agent.name').text };
  if (operation === 'execute_tool' || (tool.exists && !input.exists)) {
    const args = all.get('gen_ai.tool.call.arguments');
    const answer = error ?? all.get('gen_ai.tool.call.result').value;
    const given = answer === undefined ? undefined : givenOf(answer, error !== undefined);
    const id = all.get('gen_ai.tool.call.id').id;
    return {
      ...named,
      run: { id, tool: tool.required(), args: args.exists ? argumentsOf(args.value) : undefined, given },
    };
  }
  const other = input.exists ? undefined : all.find(OTHER_CONTENT);
  other?.[1].unread(`The attribute ${code(other[0])}`);
  if (operation === undefined ? input.exists : REQUESTS.includes(operation))
    return { ...named, model: all.get('gen_ai.request.model').text, request: exchangeOf(input, output, read) };
  return input.exists || output.exists ? { ...named, summary: () => exchangeOf(input, output, read) } : named;
}

/** As OTLP, an SDK's console exporter or Phoenix writes it. Phoenix's tables have a column for each attribute. */
function spanOf(at: Logged, read: Reader): Span {
  const context = at.has('context') ? at.get('context') : at;
  const all = at.has('attributes') ? new Attributes(at.get('attributes').decoded()) : columnsOf(at);
  const span: Span = {
    kind: 'span',
    at,
    trace: context.get('trace_id', 'context.trace_id').required(),
    id: context.get('span_id', 'context.span_id').id,
    parent: at.get('parent_span_id', 'parent_id').id,
    start: at.get('start_time_unix_nano', 'start_time').id,
  };
  const kind = all.get('openinference.span.kind').text ?? (all.find(/^llm\.input_messages/) && 'LLM');
  return kind ? openInferenceSpan(span, kind, all, errorOf(at), read) : genAiSpan(span, all, errorOf(at), read);
}

function columnsOf(at: Logged): Attributes {
  const columns = Object.entries(at.value ?? {}).map(
    ([key, value]) => [key.replace(/^attributes\./, ''), value] as const,
  );
  return new Attributes(at.as(Object.fromEntries(columns)));
}

/** OpenTelemetry's spans, and the message parts of its GenAI conventions. */
export const otel: Format = {
  block(at) {
    if (at.type === 'tool_call') return [toolCall(at)];
    if (at.type === 'server_tool_call') return [builtIn(at, at.get('name').required())];
    if (at.type !== 'tool_call_response') return CALL_FREE.includes(at.type ?? '') ? [] : undefined;
    return [result(at, at.get('id').id, at.get('response', 'result').value, false, at.get('name').text)];
  },
  record(at, read) {
    if (at.has('context.span_id') || at.get('context').has('span_id') || (at.has('span_id') && at.has('attributes')))
      return [spanOf(at, read)];
    if (!at.has('resource_spans')) return undefined;
    const scopes = at
      .get('resource_spans')
      .items()
      .flatMap((each) => each.get('scope_spans').items());
    return scopes.flatMap((scope) => scope.get('spans').items()).map((span) => spanOf(span, read));
  },
};
