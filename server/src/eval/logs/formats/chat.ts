import { code } from '../../../base/text';
import { call, contentOf, result, turn, words, type LogEvent } from '../events';
import type { Logged } from '../logged';
import { namesCall, REMARKS } from '../unread';
import type { Format, Reader } from './format';

/** Blocks that hold words, or nothing to judge. */
const WORDS = ['text', 'input_text', 'output_text', 'refusal'];
const CALL_FREE = [
  ...['thinking', 'redacted_thinking', 'reasoning', 'reasoning_text', 'summary_text', 'compaction'],
  ...['image', 'image_url', 'input_image', 'audio', 'input_audio', 'output_audio', 'video', 'video_url'],
  ...['file', 'input_file', 'document', 'search_result', 'container_upload'],
];

const WORD_KEYS = ['text', 'content', 'refusal', ...REMARKS];
const MESSAGE_KEYS = ['content', 'parts', 'refusal', 'tool_calls', 'function_call', 'agent', ...REMARKS];

/** A call as OpenAI nests it under `function`, or flat as LangChain and OpenTelemetry write it. */
export function toolCall(at: Logged): LogEvent {
  if (!['function', 'tool_call', 'invalid_tool_call', undefined].includes(at.type)) at.unknown('A call');
  const made = (at.has('function') ? at.get('function') : at).only(['arguments', 'args', 'extras', ...REMARKS]);
  const [args, other] = [made.get('arguments', 'args'), made.get('parameters', 'params', 'input')];
  // To pass over them would blame the agent for a call without arguments.
  if (!args.exists && other.exists) other.unread(`The key ${code(String(other.key))}`);
  return call(at, at.get('id').id, made.get('name'), args);
}

/** With the one call of OpenAI's older API. */
export function toolCallsIn(at: Logged): LogEvent[] {
  return [...at.get('tool_calls').items(), ...(at.has('function_call') ? [at.get('function_call')] : [])].map(toolCall);
}

/** Frameworks list a message's calls, and keep the provider's blocks for them too. */
export function withCalls(blocks: readonly LogEvent[], calls: readonly LogEvent[]): LogEvent[] {
  const ids = calls.flatMap((event) => (event.kind === 'call' && event.call.id) || []);
  return [...blocks.filter((event) => event.kind !== 'call' || !ids.includes(event.call.id ?? '')), ...calls];
}

function toolMessage(at: Logged, read: Reader): LogEvent[] {
  const [content, id] = [at.get('parts', 'content'), at.get('tool_call_id').id];
  const answer = contentOf(content);
  if (id === undefined && Array.isArray(answer)) return read.blocks(content);
  const isError = at.get('status').text === 'error' || at.get('is_error').value === true;
  return [result(at, id, answer, isError, at.get('name', 'tool_name').text)];
}

/** A message with a `role`. OpenAI, Anthropic, Gemini, Bedrock, Vercel and OpenTelemetry differ only in its blocks. */
export const chat: Format = {
  block(at) {
    const { type = '' } = at;
    if (CALL_FREE.includes(type)) return [];
    if (!WORDS.includes(type)) return undefined;
    const text = at.only(WORD_KEYS).get('text', 'refusal', 'content');
    return text.exists ? [words(text, text.required())] : [];
  },
  message: {
    is: (at) => at.has('role') || at.type === 'message',
    read(at, read) {
      const speaker = turn(
        at,
        at.get('role'),
        at.get('agent', 'name', 'sender').text ?? at.get('agent').get('name').text,
      );
      if (speaker.role === 'tool') return [speaker, ...toolMessage(at, read)];
      if (at.type && namesCall(at.type)) at.get('type').unread(`An item of type ${code(at.type)}`);
      // Beside `parts`, a text `content` only repeats them.
      const isRepeated = at.has('parts') && at.get('content').text !== undefined;
      const content = isRepeated ? [] : read.blocks(at.get('content'));
      const [refusal, consent] = [at.only(MESSAGE_KEYS).get('refusal'), at.get('consent')];
      if (consent.exists && typeof consent.value !== 'boolean') consent.refuse('`consent` must be true or false.');
      return [
        speaker,
        ...withCalls([...content, ...read.blocks(at.get('parts'))], toolCallsIn(at)),
        ...(refusal.text ? [words(refusal, refusal.text)] : []),
        ...(consent.exists ? [{ at, kind: 'consent', consent: consent.value === true } as const] : []),
      ];
    },
  },
};
