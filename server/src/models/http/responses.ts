import type OpenAI from 'openai';
import { groupBy, memoize } from '../../base/collections';
import { isObject, itemsOf, type Json, type JsonObject, member, valueAt } from '../../base/json';
import type { ChatMessage } from '../model';
import { ownOutputSchema, type ToolDefinition } from '../../tools/definition';
import { stringOf, textOf, toolCall } from '../content';
import { unsentFields } from '../unsent';
import { replyFormat, settingsOf, usageOf, type Wire } from './wire';

/** The server runs the search, so its items are no calls to judge. */
const TOOL_SEARCH = { type: 'tool_search' };

const NO_CALLERS = 'Only direct calls are judged, so the tools were sent without `allowed_callers`.';

function functionTool({ name, description, parameters, strict, strictByDefault, native }: ToolDefinition): object {
  return {
    type: 'function',
    name,
    description,
    parameters,
    // Left out, `strict` means true here, which would hide the errors that the author's own API allows.
    strict: strict ?? (strictByDefault ? undefined : false),
    defer_loading: native?.defer_loading,
    output_schema: ownOutputSchema(native),
  };
}

/** A namespace stands where its first tool does. */
const responsesTools = memoize((tools: readonly ToolDefinition[]): object[] => {
  const listed = [...groupBy(tools, (tool) => tool.native?.namespace?.name ?? tool).values()].flatMap((group) => {
    const namespace = group[0]?.native?.namespace;
    const functions = group.map(functionTool);
    return namespace
      ? { type: 'namespace', name: namespace.name, description: namespace.description ?? '', tools: functions }
      : functions;
  });
  return tools.some(({ native }) => native?.defer_loading) ? [...listed, TOOL_SEARCH] : listed;
});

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
      input: messages.flatMap((message) => inputItems(message, tools)),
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

  drops: ({ tools }) => [
    ...unsentFields(tools, 'The Responses API', ['defer_loading', 'output_schema', 'namespace', 'allowed_callers']),
    ...(tools.some(({ native }) => native?.allowed_callers) ? [NO_CALLERS] : []),
  ],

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
    const kept = output.filter(isObject).flatMap((item) => keptOf(item, output));
    return {
      text: items('message')
        .map((item) => textOf(member(item, 'content')))
        .join('\n'),
      calls: items('function_call').map((call, index) =>
        toolCall(earlierCalls + index, member(call, 'call_id'), member(call, 'name'), member(call, 'arguments')),
      ),
      usage: usageOf(member(body, 'usage'), 'input', 'output'),
      ...(kept.length > 0 && { echo: { reasoning_items: kept } }),
      endings,
    };
  },
};

/** What the next request needs of an item, beyond the turn's text and calls. Nothing is stored, so each carries its content. */
function keptOf(item: JsonObject, output: Json[]): JsonObject[] {
  const { type, id, call_id, execution, status } = item;
  switch (type) {
    case 'reasoning': {
      const { summary = [], encrypted_content } = item;
      return encrypted_content ? [{ type, id, summary, encrypted_content }] : [];
    }
    case 'tool_search_call':
      return [{ type, call_id, execution, status, arguments: item.arguments }];
    case 'tool_search_output':
      return [{ type, call_id, execution, status, tools: item.tools }];
    case 'message':
      return output.some((each) => member(each, 'phase'))
        ? [{ type, role: 'assistant', content: textOf(item.content), phase: item.phase }]
        : [];
    case 'function_call':
      return item.namespace ? [{ type, call_id, namespace: item.namespace }] : [];
    default:
      return [];
  }
}

/** Where Chat writes `{type: T, T: {…}}`, Responses writes `{type: T, …}`. */
function flatten(value: Json | undefined): Json | undefined {
  const inner = member(value, stringOf(member(value, 'type')));
  if (!isObject(inner)) return value;
  const tools = inner.tools && itemsOf(inner.tools).map((tool) => flatten(tool) ?? tool);
  return { type: member(value, 'type'), ...inner, tools };
}

function inputItems(
  { role, content, tool_calls = [], tool_call_id, reasoning_items }: ChatMessage,
  tools: readonly ToolDefinition[],
): Json[] {
  if (role === 'tool') return [{ type: 'function_call_output', call_id: tool_call_id, output: textOf(content) }];
  if (role !== 'assistant')
    return [{ role, content: Array.isArray(content) ? content.map(inputPart) : (content ?? '') }];
  const text = textOf(content);
  const kept = itemsOf(reasoning_items as Json | undefined).filter(isObject);
  // The API refuses a call without its namespace. One that a case wrote gets its tool's.
  const namespaceOf = (id: string, name: string): Json | undefined =>
    kept.find((item) => item.type === 'function_call' && item.call_id === id)?.namespace ??
    tools.find((tool) => tool.name === name)?.native?.namespace?.name;
  return [
    ...kept.filter(({ type }) => type !== 'function_call'),
    ...(text && !kept.some(({ type }) => type === 'message') ? [{ role, content: text }] : []),
    ...tool_calls.map(({ id, function: call }) => ({
      type: 'function_call',
      call_id: id,
      ...call,
      namespace: namespaceOf(id, call.name),
    })),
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
