import type OpenAI from 'openai';
import { memoize } from '../../base/collections';
import { isObject, itemsOf, type Json, type JsonObject, member, valueAt } from '../../base/json';
import type { ChatMessage } from '../model';
import type { ToolDefinition } from '../../tools/definition';
import { stringOf, textOf, toolCall } from '../content';
import { replyFormat, settingsOf, usageOf, type Wire } from './wire';

const responsesTools = memoize((tools: readonly ToolDefinition[]) =>
  tools.map(({ name, description, parameters, strict, strictByDefault }) => ({
    type: 'function',
    name,
    description,
    parameters,
    // Left out, `strict` means true here, which would hide the errors that the author's own API allows.
    strict: strict ?? (strictByDefault ? undefined : false),
  })),
);

export const responses: Wire = {
  path: () => '/responses',

  write(model, request) {
    const { system, messages, tools, replySchema } = request;
    const { max_tokens, max_completion_tokens, reasoning_effort, verbosity, response_format, tool_choice, ...rest } =
      settingsOf(request);
    const format = replySchema ? { type: 'json_schema', ...replyFormat(replySchema) } : flatten(response_format);
    return {
      model,
      instructions: system,
      input: messages.flatMap(inputItems),
      tool_choice: flatten(tool_choice),
      max_output_tokens: max_completion_tokens ?? max_tokens,
      ...(reasoning_effort && { reasoning: { effort: reasoning_effort } }),
      ...((format ?? verbosity) && { text: { format, verbosity } }),
      // Chat Completions keeps nothing by default; Responses would.
      store: false,
      ...rest,
      tools: tools.length > 0 ? responsesTools(tools) : undefined,
    };
  },

  create: (sdk, params, options) =>
    sdk.responses.create(params as OpenAI.Responses.ResponseCreateParamsNonStreaming, options),

  read(body, earlierCalls) {
    const output = member(body, 'output');
    const endings = [
      valueAt(body, ['incomplete_details', 'reason']),
      member(body, 'status'),
      itemsOf(output)
        .map((item) => member(item, 'status'))
        .find((status) => status === 'incomplete'),
    ]
      .map(stringOf)
      .filter(Boolean);
    if (!Array.isArray(output) || (output.length === 0 && endings.length === 0)) return undefined;
    const items = (type: string): Json[] => output.filter((item) => member(item, 'type') === type);
    // Nothing is stored, so an item can be taken up again only if it carries its own content.
    const reasoning = items('reasoning')
      .filter(isObject)
      .filter((item) => item.encrypted_content)
      .map(({ type, id, summary = [], encrypted_content }) => ({ type, id, summary, encrypted_content }));
    return {
      text: items('message')
        .map((item) => textOf(member(item, 'content')))
        .join('\n'),
      calls: items('function_call').map((call, index) =>
        toolCall(earlierCalls + index, member(call, 'call_id'), member(call, 'name'), member(call, 'arguments')),
      ),
      usage: usageOf(member(body, 'usage'), 'input', 'output'),
      ...(reasoning.length > 0 && { echo: { reasoning_items: reasoning } }),
      endings,
    };
  },
};

/** Where Chat writes `{type: T, T: {…}}`, Responses writes `{type: T, …}`. */
function flatten(value: Json | undefined): Json | undefined {
  const inner = member(value, stringOf(member(value, 'type')));
  if (!isObject(inner)) return value;
  const tools = inner.tools && itemsOf(inner.tools).map((tool) => flatten(tool) ?? tool);
  return { type: member(value, 'type'), ...inner, tools };
}

function inputItems({ role, content, tool_calls = [], tool_call_id, reasoning_items }: ChatMessage): Json[] {
  if (role === 'tool') return [{ type: 'function_call_output', call_id: tool_call_id, output: textOf(content) }];
  if (role !== 'assistant')
    return [{ role, content: Array.isArray(content) ? content.map(inputPart) : (content ?? '') }];
  const text = textOf(content);
  return [
    ...itemsOf(reasoning_items as Json | undefined),
    ...(text ? [{ role, content: text }] : []),
    ...tool_calls.map((call) => ({ type: 'function_call', call_id: call.id, ...call.function })),
  ];
}

function inputPart(part: JsonObject): JsonObject {
  switch (part.type) {
    case 'text':
      return { type: 'input_text', text: part.text };
    case 'image_url':
      return {
        type: 'input_image',
        image_url: member(part.image_url, 'url'),
        detail: member(part.image_url, 'detail') ?? 'auto',
      };
    case 'file':
      return { ...(isObject(part.file) && part.file), type: 'input_file' };
    default:
      return part;
  }
}
