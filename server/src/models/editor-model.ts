import { parseArguments } from '../base/arguments';
import { itemsOf, type Json, type JsonObject, member } from '../base/json';
import { allowedSettings } from './settings';
import type { ToolDefinition } from '../tools/definition';
import { chosenTool, textOf, toolCall } from './content';
import { type FaultCause, ModelFault, tooLargeFault } from './fault';
import { type ChatMessage, DEFAULT_TIMEOUT_SECONDS, type Model, type ModelRequest, type Reply } from './model';
import { unsentFields } from './unsent';

export type EditorPart =
  | { type: 'text'; text: string }
  | { type: 'call'; id: string; name: string; input: Json }
  | { type: 'result'; id: string; text: string };

/** A request in the terms of the editor's language model API, which has no system role. */
export interface EditorRequest {
  /** What follows `vscode:`. */
  model: string;
  messages: { role: 'user' | 'assistant'; parts: EditorPart[] }[];
  tools: Pick<ToolDefinition, 'name' | 'description' | 'parameters'>[];
  mustCall: boolean;
  options: JsonObject;
}

/** An error of the editor or of the extension that provides the model. */
interface EditorError {
  name: string;
  code?: string;
  message: string;
}

export type EditorAnswer = { parts: EditorPart[] } | { error: EditorError } | { tooLarge: true };

/** The way to the editor's own models. It rejects with the signal's reason once that is aborted. */
export type Editor = (request: EditorRequest, signal: AbortSignal) => Promise<EditorAnswer>;

const UNPARSABLE = /invalid json for tool call/i;

/** Matched against an error's code, name and message, as VS Code and Copilot word them. The first that fits counts. */
const FAULTS: [sign: RegExp, cause: FaultCause, advice: string][] = [
  [/^NoPermissions /, 'auth', 'Run again, and allow Toolgauge to use the model when VS Code asks.'],
  [/^NotFound |model_not_supported/, 'unknown-model', 'Sign in to its provider, or select another model.'],
  [/^Blocked |ChatQuotaExceeded/, 'quota', 'Wait until the allowance is renewed, or select another model.'],
  [/ChatRateLimited/, 'rate-limit', 'Try again later.'],
  [
    /more than \d+ tools|invalid tool name|failed to validate tool|invalid schema for function/i,
    'rejected-definition',
    'Add "vscode" to `targets` in toolgauge.json to see what it refuses.',
  ],
  [/response too long/i, 'cut-off', 'The reply reached the token limit.'],
  [/exceeds token limit|filtered|request failed: 400/i, 'rejected-request', 'Shorten or reword the case.'],
];

export function editorModel(id: string, name: string, editor: Editor, seconds = DEFAULT_TIMEOUT_SECONDS): Model {
  return {
    id,
    fingerprint: id,
    // The first request may wait at a consent dialog, and Copilot blocks an extension that sends bursts.
    concurrency: 1,
    async complete(request, signal) {
      signal.throwIfAborted();
      const sent = editorRequest(name, request);
      const timeout = AbortSignal.timeout(seconds * 1000);
      const answer = await editor(sent, AbortSignal.any([signal, timeout])).catch((error: unknown) => {
        signal.throwIfAborted();
        throw timeout.aborted ? new ModelFault('timeout', `${id} did not answer within ${seconds} s.`) : error;
      });
      return { ...replyOf(answer, id), forced: forcedOn(request, sent) };
    },
    close: () => Promise.resolve(),
  };
}

function editorRequest(model: string, { system, messages, tools, settings, replySchema }: ModelRequest): EditorRequest {
  const { tool_choice: toolChoice, ...options } = allowedSettings(settings);
  const chosen = chosenTool(toolChoice);
  const offered = toolChoice === 'none' ? [] : tools.filter(({ name }) => !chosen || name === chosen);
  const shape = replySchema && `Reply with nothing but JSON that follows this schema: ${JSON.stringify(replySchema)}`;
  const said = (content: string | undefined): ChatMessage[] => (content ? [{ role: 'user', content }] : []);

  const turns: EditorRequest['messages'] = [];
  for (const message of [...said(system), ...messages, ...said(shape)]) {
    const last = turns.at(-1);
    // The results of parallel calls must come in one message.
    if (message.role === 'tool' && last?.parts[0]?.type === 'result') last.parts.push(...partsOf(message));
    else turns.push({ role: message.role === 'assistant' ? 'assistant' : 'user', parts: partsOf(message) });
  }
  return {
    model,
    messages: turns,
    tools: offered.map(({ name, description, parameters }) => ({ name, description, parameters })),
    // Copilot refuses to require a call when there are several tools.
    mustCall: offered.length === 1 && (toolChoice === 'required' || chosen !== ''),
    options,
  };
}

function partsOf({ role, content, tool_calls = [], tool_call_id = '' }: ChatMessage): EditorPart[] {
  const text = textOf(content);
  if (role === 'tool') return [{ type: 'result', id: tool_call_id, text }];
  const calls = tool_calls.map(({ id, function: call }): EditorPart => ({
    type: 'call',
    id,
    name: call.name,
    input: parseArguments(call.arguments) ?? {},
  }));
  return text || calls.length === 0 ? [{ type: 'text', text }, ...calls] : calls;
}

function forcedOn({ system, messages, tools, settings }: ModelRequest, sent: EditorRequest): string[] {
  const parts = messages.flatMap(({ content }) => itemsOf(content));
  return [
    'The editor may add instructions of its own, and may alter schemas before the model sees them.',
    (Boolean(system) || messages.some(({ role }) => role === 'system' || role === 'developer')) &&
      'The editor has no system role, so the system prompt was sent as a user message.',
    tools.some((tool) => tool.strict) && 'The editor has no `strict` mode.',
    ...unsentFields(tools, 'The editor'),
    sent.tools.length < tools.length && 'The editor has no `tool_choice`, so the tools it rules out were not offered.',
    settings?.tool_choice === 'required' &&
      sent.tools.length > 1 &&
      'The editor cannot require a call among several tools, so `tool_choice` was left out.',
    Object.keys(sent.options).length > 0 && "The editor may ignore the case file's `request` settings.",
    parts.some((part) => member(part, 'text') === undefined) && 'Only the text of each message was sent.',
  ].filter((sentence) => sentence !== false);
}

function replyOf(answer: EditorAnswer, id: string): Reply {
  if ('tooLarge' in answer) throw tooLargeFault(id);
  if ('parts' in answer) {
    const { parts } = answer;
    // The editor never says why a reply ended, so an empty one cannot be told from one that broke off.
    if (parts.every((part) => part.type === 'text' && part.text.trim() === ''))
      throw new ModelFault('bad-reply', `The editor gave an empty reply for ${id}. Try again later.`);
    return {
      text: parts.map((part) => (part.type === 'text' ? part.text : '')).join(''),
      calls: parts
        .filter((part) => part.type === 'call')
        .map((call, index) => toolCall(index, call.id, call.name, call.input)),
      raw: { parts },
    };
  }
  const { code, name, message } = answer.error;
  if (UNPARSABLE.test(message)) {
    return { text: '', calls: [], unparsable: 'The arguments are not valid JSON.', raw: { error: { name, message } } };
  }
  const clues = `${code ?? ''} ${name} ${message}`;
  const [, cause = 'server', advice = 'Try again later.'] = FAULTS.find(([sign]) => sign.test(clues)) ?? [];
  throw new ModelFault(
    cause,
    `The editor could not ask ${id}: ${(message || (code ?? name)).replace(/\.?\s*$/, '.')} ${advice}`,
  );
}
