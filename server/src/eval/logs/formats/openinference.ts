import { code } from '../../../base/text';
import { argumentsOf, call, givenOf, result, turn, words, type LogEvent } from '../events';
import type { Attributes } from './attributes';
import { withCalls } from './chat';
import type { Reader, Span } from './format';
import { exchangeOf } from './requests';

const CALL_FREE = ['RETRIEVER', 'EMBEDDING', 'RERANKER', 'GUARDRAIL', 'EVALUATOR', 'PROMPT'];

function toolCall(item: Attributes): LogEvent {
  const name = item.get('tool_call.function.name');
  return call(name, item.get('tool_call.id').id, name, item.get('tool_call.function.arguments'));
}

function content(item: Attributes): LogEvent[] {
  const [type, text] = [item.get('message_content.type'), item.get('message_content.text')];
  if (type.text === 'tool_use') return [toolCall(item)];
  if (['image', 'audio', 'video', 'reasoning'].includes(type.text ?? '')) return [];
  return text.exists || type.text === 'text'
    ? [words(text, text.text ?? '')]
    : type.unread(`Content of type ${code(type.required())}`);
}

function message(item: Attributes): LogEvent[] {
  const [role, text, name] = [item.get('message.role'), item.get('message.content'), item.get('message.name').text];
  const [speaker, id] = [turn(role, role, name), item.get('message.tool_call_id').id];
  const parts = item.list('message.contents').flatMap(content);
  // Beside text in `contents`, `content` only repeats it.
  const isRepeated = !text.exists || parts.some(({ kind }) => kind === 'words');
  const blocks = isRepeated ? parts : [words(text, text.required()), ...parts];
  if (speaker.role === 'tool' || (id !== undefined && speaker.role === 'user')) {
    const answer = blocks.flatMap((event) => (event.kind === 'words' ? event.text : [])).join('\n');
    return [result(role, id, answer, false, name)];
  }
  const calls = item.list('message.tool_calls').map(toolCall);
  const legacy = item.get('message.function_call_name');
  if (legacy.exists) calls.push(call(legacy, undefined, legacy, item.get('message.function_call_arguments_json')));
  // The items of a Responses request are a message each.
  return [{ ...speaker, joins: blocks.length === 0 && calls.length > 0 }, ...withCalls(blocks, calls)];
}

/** What a span with OpenInference's attributes holds. */
export function openInferenceSpan(
  span: Span,
  kind: string,
  all: Attributes,
  error: string | undefined,
  read: Reader,
): Span {
  const [sent, got] = [all.get('input.value'), all.get('output.value')];
  const agent = all.get('agent.name').text ?? (kind === 'AGENT' ? span.at.get('name').text : undefined);
  if (kind === 'LLM') {
    const [input, output] = [all.list('llm.input_messages'), all.list('llm.output_messages')];
    const request =
      input.length > 0
        ? { input: input.flatMap(message), output: output.flatMap(message) }
        : exchangeOf(sent, got, read);
    return { ...span, agent, model: all.get('llm.model_name').text, request };
  }
  if (kind === 'TOOL') {
    const tool = all.get('tool.name').text ?? span.at.get('name').required();
    // The Agents SDK's record of a hand-off, whose call is in the model's reply.
    if (!all.get('tool.name').exists && /^handoff\b/.test(tool)) return span;
    const args = sent.exists ? argumentsOf(sent.value) : undefined;
    return {
      ...span,
      run: {
        id: all.get('tool.id', 'tool_call.id').id,
        tool,
        args,
        given: givenOf(error ?? got.value, error !== undefined),
      },
    };
  }
  if (['AGENT', 'CHAIN', 'UNKNOWN'].includes(kind))
    return { ...span, agent, summary: () => exchangeOf(sent, got, read) };
  return CALL_FREE.includes(kind) ? span : span.at.unread(`A span of kind ${code(kind)}`);
}
