import { canonical, isObject } from '../../../base/json';
import { code } from '../../../base/text';
import { turn, words, type LogEvent } from '../events';
import type { Logged } from '../logged';
import type { Exchange, Format, Reader } from './format';

const FRAGMENT = 'This continues an earlier response, and cannot be judged without it. Log all its items in one list.';

const STREAM = 'This is a streamed response, whose calls are in pieces. Log the response that its events add up to.';
/** Server-sent events, of which the first may have comments and other fields before its data. */
const EVENTS = /^\s*(?:(?:event|id|retry)?:.*[\r\n]+)*data: ?[{[]/;

/** Where APIs, gateways and SDKs put what was sent, and what came back. */
const INPUTS = [
  ...['messages', 'contents', 'history', 'events', 'input', 'original_input'],
  ...['request', 'request_body', 'input_body_json', 'body'],
] as const;
const OUTPUTS = [
  ...['output', 'choices', 'candidates', 'generations', 'message', 'generated_items', 'new_items'],
  ...['response', 'response_body', 'output_body_json'],
] as const;
/** They hold alternatives, of which the log does not say which was taken. */
const CHOICES = ['choices', 'candidates', 'generations'];

/** Keys of a request or a response that hold its settings and its figures. */
const SETTINGS = [
  ...['tools', 'functions', 'tool_choice', 'tool_config', 'mcp_servers', 'system', 'response_format', 'text'],
  ...['stop', 'stop_sequences', 'include', 'modalities', 'betas', 'context_management', 'output_config'],
  ...['prompt_filter_results', 'content_filters', 'usage', 'tags', 'labels', 'scores', 'function_call'],
  ...['system_instruction', 'generation_config', 'config', 'safety_settings', 'usage_metadata', 'prompt_feedback'],
  ...['inference_config', 'additional_model_request_fields', 'prompt_variables', 'llm_output', 'run'],
  ...['model_parameters', 'hidden_params', 'model_map_information', 'request_tags', 'proxy_server_request'],
];
const KNOWN = [...INPUTS, ...OUTPUTS, ...SETTINGS];

function chosen(at: Logged, read: Reader): LogEvent[] {
  const [choice, other] = at.items().flatMap((each) => (Array.isArray(each.value) ? each.items() : each));
  other?.unread(`A second entry of ${code(String(at.key))}`);
  if (!choice) return [];
  const said = choice.get('message', 'content', 'text');
  // A reply that was blocked has only its reason.
  if (!said.exists && !choice.has('finish_reason')) choice.unknown('A choice');
  return eventsIn(said, 'assistant', read);
}

/** Text, messages, or an object that holds them. */
function eventsIn(written: Logged, role: 'user' | 'assistant', read: Reader): LogEvent[] {
  if (CHOICES.includes(String(written.key))) return chosen(written, read);
  const at = written.decoded();
  if (!at.exists || (isObject(at.value) && Object.keys(at.value).length === 0)) return [];
  if (role === 'assistant' && isFailure(written, read)) {
    // Groq's error holds the call that it could not parse.
    const attempt = at.only(['error']).get('error').get('failed_generation');
    return attempt.exists ? attempt.unread(code('failed_generation')) : [];
  }
  const isText = written.text !== undefined && !holdsMessages(at, read);
  if (isText && role === 'assistant' && EVENTS.test(written.required())) at.refuse(STREAM);
  if (isText) return [turn(at, role), words(at, written.required())];
  if (Array.isArray(at.value) || read.isMessage(at) || !isEnvelope(at)) return read.messages(at);
  const { input, output } = opened(at, read, role);
  return [...input, ...output];
}

const isEnvelope = (at: Logged): boolean => at.has('messages', ...INPUTS, ...OUTPUTS);

/** The body of a failed request. In text, `{"error": "…"}` may as well be the agent's own answer. */
function isFailure(written: Logged, read: Reader): boolean {
  const at = written.decoded();
  const error = at.get('error');
  return (written.text === undefined ? error.exists : isObject(error.value)) && !holdsMessages(at, read);
}

function holdsMessages(at: Logged, read: Reader): boolean {
  if (Array.isArray(at.value)) return at.items().some((item) => holdsMessages(item, read));
  return read.isMessage(at) || isEnvelope(at);
}

function opened(at: Logged, read: Reader, role: 'user' | 'assistant' = 'user'): Exchange {
  const fragment = at.get('previous_response_id', 'conversation');
  if (fragment.exists) fragment.refuse(FRAGMENT);
  at.only(KNOWN);
  const all = (keys: readonly string[], by: typeof role): LogEvent[] =>
    keys.map((key) => eventsIn(at.get(key), by, read)).reduce((sofar, more) => [...sofar, ...after(sofar, more)]);
  const input = all(INPUTS, role);
  return { input, output: after(input, all(OUTPUTS, 'assistant')) };
}

/** A graph's output is its whole state, which starts with its input. */
function after(input: readonly LogEvent[], output: LogEvent[]): LogEvent[] {
  const textOf = (event?: LogEvent): string => canonical({ ...event, at: null });
  const isRepeated = output.length >= input.length && input.every((event, at) => textOf(event) === textOf(output[at]));
  return isRepeated ? output.slice(input.length) : output;
}

/** The input and the output of a span, in the shape of any API. */
export function exchangeOf(sent: Logged, got: Logged, read: Reader): Exchange {
  const input = eventsIn(sent, 'user', read);
  return { input, output: after(input, eventsIn(got, 'assistant', read)) };
}

/** A conversation, or a request with its response as a gateway logs it, or a list of any records. */
export const requests: Format = {
  record(at, read) {
    if (Array.isArray(at.value)) {
      const items = at.items();
      const [head] = items;
      if (head && !read.isMessage(head) && (Array.isArray(head.value) || !items.some((item) => read.isMessage(item))))
        return items.flatMap((item) => read.record(item));
      return [{ kind: 'exchange', at, labels: {}, input: read.messages(at), output: [] }];
    }
    // A page of a tracing tool's API.
    const page = at.get('data', 'runs', 'spans', 'traces');
    if (!isEnvelope(at) && Array.isArray(page.value)) return page.items().flatMap((item) => read.record(item));
    if (read.isMessage(at) || !isEnvelope(at)) return undefined;
    const model = at.get('model', 'model_id').text ?? at.get('request').get('model').text;
    const labels = { id: at.get('id').id, scenario: at.get('scenario').id, model };
    const mayBeAttempt = labels.id !== undefined && !at.has(...OUTPUTS);
    return [{ kind: 'exchange', at, labels, mayBeAttempt, ...opened(at, read) }];
  },
};
