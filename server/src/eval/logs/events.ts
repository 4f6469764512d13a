import { parseArguments } from '../../base/arguments';
import { asText, member, tryParseJson, type Json } from '../../base/json';
import { code } from '../../base/text';
import type { Logged } from './logged';
import type { Given, RecordedCall, RecordedMessage } from './recording';
import { toolCalledInText } from './text-calls';
import { callMarkIn, UNREAD } from './unread';

type Role = 'system' | 'user' | 'assistant' | 'tool';
type Id = string | undefined;

/** What every format is read into. `at` places a refusal. */
export type LogEvent = { at: Pick<Logged, 'refuse'> } & (
  | { kind: 'turn'; role: Role; agent?: string; /** It goes on with the message before it. */ joins?: boolean }
  | { kind: 'words'; text: string; /** Nothing in it was meant as a call. */ isProse?: boolean }
  | { kind: 'consent'; consent: boolean }
  | { kind: 'call'; call: RecordedCall; /** The ids by which a pointer may name it. */ aliases?: Id[] }
  | { kind: 'result'; id: Id; tool?: string; text: string; isError: boolean }
  | { kind: 'pointer'; id: Id; type: string }
  /** The next step of one message. */
  | { kind: 'break' }
);
export type EventOf<Kind> = Extract<LogEvent, { kind: Kind }>;

const ROLES = new Map<string, Role>([
  ['system', 'system'],
  ['developer', 'system'],
  ['user', 'user'],
  ['human', 'user'],
  ['assistant', 'assistant'],
  ['model', 'assistant'],
  ['ai', 'assistant'],
  ['tool', 'tool'],
  ['function', 'tool'],
]);

export function turn(at: Logged, role: Logged | Role, agent?: string): EventOf<'turn'> {
  if (typeof role === 'string') return { at, kind: 'turn', role, agent };
  const name = role.required();
  return turn(at, ROLES.get(name) ?? role.unread(`A message with the role ${code(name)}`), agent);
}

export const words = (at: Logged, text: string): EventOf<'words'> => ({ at, kind: 'words', text });

export function argumentsOf(written: Json | undefined): RecordedCall['args'] {
  const text = asText(written ?? {});
  return parseArguments(text) ?? text;
}

export function call(at: Logged, id: Id, name: Logged, args: Logged, more?: Partial<RecordedCall>): EventOf<'call'> {
  return { at, kind: 'call', call: { id, tool: name.required(), args: argumentsOf(args.value), ...more } };
}

/** A call of a tool that the provider runs. Only its name is kept. */
export function builtIn(at: Logged, tool: string): EventOf<'call'> {
  return { at, kind: 'call', call: { tool, args: {}, isBuiltIn: true } };
}

export function result(at: Logged, id: Id, value: Json | undefined, isError = false, tool?: string): LogEvent {
  return { at, kind: 'result', id, tool, text: asText(value ?? ''), isError };
}

export function givenOf(value: Json | undefined, isError: boolean): Given {
  const text = asText(value ?? '');
  if (isError) return { error: text };
  const parsed = /^\s*(?:[[{]|null)/.test(text) ? tryParseJson(text) : undefined;
  return { result: parsed === undefined ? text : parsed };
}

const RESULT_BLOCK = /text|image|audio|file|document|resource|search_result|tool_reference/;

/** The text of a result that is a list of content blocks. Any other value is the result itself. */
export function contentOf({ value }: Logged): Json | undefined {
  const isBlock = (item: Json): boolean => RESULT_BLOCK.test(asText(member(item, 'type') ?? ''));
  if (!Array.isArray(value) || !value.every(isBlock)) return value;
  return value
    .flatMap((block) => member(block, 'text') ?? [])
    .map(asText)
    .join('\n');
}

/** The ids of OpenAI's messages and reasoning items. */
const NO_CALL_ID = /^(?:msg|rs)_/;

interface Options {
  /** The names of the agent's tools, by which a call that was left in its text is known. */
  tools?: readonly string[];
  readsAsError?: (text: string) => boolean;
  /** A result without its call is no reason to refuse. */
  mayLackCalls?: boolean;
}

/** Puts each result with its call. Refuses whatever shows that a call was made which the events do not hold. */
export function messagesOf(events: readonly LogEvent[], options: Options = {}): RecordedMessage[] {
  const messages: RecordedMessage[] = [];
  const texts = new Map<RecordedMessage, EventOf<'words'>[]>();
  // Some providers give every call the same id, or none. An id or a name then means the latest message's calls, in order.
  const waiting = new Map<string, { message: RecordedMessage; calls: RecordedCall[] }>();
  let speaker: Pick<EventOf<'turn'>, 'role' | 'agent'> = { role: 'assistant' };
  let open: RecordedMessage | undefined;
  const current = (): RecordedMessage => {
    if (open) return open;
    const { role, agent } = speaker;
    open = role === 'user' ? { by: 'user', calls: [] } : { by: 'agent', ...(agent && { agent }), calls: [] };
    messages.push(open);
    return open;
  };
  const speaks = (): boolean => speaker.role === 'user' || speaker.role === 'assistant';

  for (const event of events) {
    if (event.kind === 'break') open = undefined;
    if (event.kind === 'turn') {
      if (!event.joins || event.role !== speaker.role || (event.agent ?? speaker.agent) !== speaker.agent)
        open = undefined;
      speaker = event;
    }
    if (event.kind === 'consent' && speaker.role === 'user') current().consent = event.consent;
    if (event.kind === 'words' && event.text !== '' && speaks()) {
      if (open?.calls.some(({ given }) => given)) open = undefined;
      const message = current();
      message.text = message.text === undefined ? event.text : `${message.text}\n${event.text}`;
      if (message.by === 'agent' && !event.isProse) texts.set(message, [...(texts.get(message) ?? []), event]);
    }
    if (event.kind === 'call') {
      if (!speaks()) event.at.refuse(`A ${code(speaker.role)} message with calls ${UNREAD}`);
      const [message, made] = [current(), { ...event.call }];
      message.calls.push(made);
      for (const key of [`id ${made.id ?? ''}`, `tool ${made.tool}`]) {
        if (waiting.get(key)?.message !== message) waiting.set(key, { message, calls: [] });
        waiting.get(key)?.calls.push(made);
      }
    }
    if (event.kind === 'result') {
      const { id, tool, text, isError, at } = event;
      const asked = (id === undefined && waiting.get(`tool ${tool}`)) || waiting.get(`id ${id ?? ''}`);
      if (!asked && !options.mayLackCalls) {
        const named = id ? `the call ${code(id)}` : 'a call with no id';
        at.refuse(
          `This is the result of ${named}, which the log does not hold before it. Give the whole conversation.`,
        );
      }
      const answered = asked?.calls.find(({ given }) => !given);
      if (answered) answered.given = givenOf(text, isError || !!options.readsAsError?.(text));
      open = undefined;
    }
  }
  checkPointers(events);
  for (const [message, parts] of texts) checkText(message, parts, options.tools ?? []);
  return messages;
}

function checkPointers(events: readonly LogEvent[]): void {
  const held = new Set(events.flatMap((event) => (event.kind === 'call' && event.aliases) || []));
  for (const event of events) {
    if (event.kind !== 'pointer' || (event.id && (held.has(event.id) || NO_CALL_ID.test(event.id)))) continue;
    event.at.refuse(`This ${code(event.type)} may stand for a tool call that the log does not hold.`);
  }
}

function checkText(message: RecordedMessage, parts: readonly EventOf<'words'>[], tools: readonly string[]): void {
  const mark = message.calls.length === 0 ? callMarkIn(message.text ?? '') : undefined;
  const found = mark ?? toolCalledInText(message, tools);
  if (found === undefined) return;
  const what = mark ? `Text with ${code(mark)} in it` : `Text in which ${code(found)} stands as in a call`;
  (parts.find(({ text }) => text.includes(found)) ?? parts[0])?.at.refuse(`${what} ${UNREAD}`);
}
