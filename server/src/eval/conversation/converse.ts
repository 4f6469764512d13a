import { asText } from '../../base/json';
import { parseArguments } from '../../base/arguments';
import { assistantMessage } from '../../models/content';
import type { ChatMessage, ModelRequest, Reply } from '../../models/model';
import type { Conversation } from '../verdicts/conversation';
import type { Verdict } from '../verdicts/verdict';
import { layered, type CallResult, type Environment } from './environment';
import type { Ask, TrialOptions } from './trial';

/** Gives what the agent is to hear next, or undefined once the user has left. */
export type User = () => Promise<string | undefined>;

type End = Conversation['end'];

/** Who takes part in one conversation, and what ends it. */
export interface Setup {
  /** Each later request is this one with more messages. If it has none, the user opens. */
  request: ModelRequest;
  /** In place of the request's own settings, once the agent has replied. */
  laterSettings?: ModelRequest['settings'];
  environment?: Environment;
  user?: User;
  maxReplies?: number;
  /** False ends the conversation before the calls of the last reply are answered. */
  goesOn?(replies: readonly Reply[]): boolean;
  /** In place of `answerCalls`, for a referee that follows each call on its way to the environment. */
  hear?(reply: Reply, replies: readonly Reply[], signal?: AbortSignal): Promise<CallResult[] | End>;
  /** How the agent is told of a call that could not be read. */
  unreadable?: string;
  /** One that reads calls from the text itself gives the last reply back with them. */
  judge(replies: readonly Reply[], end: End): Promise<Verdict> | (Verdict & { reply?: Reply });
}

/** The agent replies, the environment answers its calls, and the user answers its words. */
export async function converse(setup: Setup, ask: Ask, options: TrialOptions = {}): Promise<Verdict> {
  const { environment = layered(), user, unreadable = 'a tool call could not be read' } = setup;
  const { signal, maxReplies = setup.maxReplies ?? Infinity } = options;
  const replies: Reply[] = [];
  let { request } = setup;
  const add = (...more: ChatMessage[]): void => {
    request = { ...request, messages: [...request.messages, ...more] };
  };

  async function takeTurns(): Promise<End> {
    for (let isUsersTurn = user !== undefined && request.messages.length === 0; ;) {
      if (isUsersTurn) {
        const content = await user?.();
        if (content === undefined) return 'finished';
        add({ role: 'user', content });
      }
      if (replies.length >= maxReplies) return 'step-limit';
      signal?.throwIfAborted();
      const reply = await ask('agent', request);
      replies.push(reply);
      if (setup.goesOn?.(replies) === false) return 'finished';

      const answers = await (setup.hear?.(reply, replies, signal) ??
        answerCalls(environment, reply, replies.length, signal));
      if (typeof answers === 'string') return answers;
      add(...answeredTurn(reply, answers, request.messages));
      if (setup.laterSettings) request = { ...request, settings: setup.laterSettings };
      const { calls, unparsable } = reply;
      if (unparsable !== undefined) add({ role: 'user', content: `Error: ${unreadable}: ${unparsable}` });
      isUsersTurn = calls.length === 0 && unparsable === undefined;
    }
  }

  try {
    return await setup.judge(replies, await takeTurns());
  } finally {
    await environment.close?.();
  }
}

export async function answerCalls(
  environment: Environment,
  { calls }: Reply,
  turn: number,
  signal?: AbortSignal,
): Promise<CallResult[]> {
  const answers = [];
  for (const { name: tool, arguments: written } of calls) {
    const answer = await environment.call(
      { by: 'agent', turn, tool, args: parseArguments(written) ?? written },
      signal,
    );
    answers.push(answer ?? { changes: [] });
  }
  return answers;
}

export function answeredTurn(
  reply: Reply,
  answers: readonly CallResult[],
  history: readonly ChatMessage[],
): ChatMessage[] {
  // Servers reject a history in which an id comes twice, or whose arguments are not a JSON object.
  const ids = new Set(history.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id)));
  const calls = reply.calls.map((call) => {
    let { id } = call;
    for (let count = ids.size + 1; ids.has(id); count++) id = `call_${count}`;
    ids.add(id);
    return { ...call, id, arguments: JSON.stringify(parseArguments(call.arguments) ?? {}) };
  });
  return [
    ...(reply.text || calls.length > 0 ? [assistantMessage({ ...reply, calls })] : []),
    ...calls.map(({ id }, index): ChatMessage => ({ role: 'tool', tool_call_id: id, content: textOf(answers[index]) })),
  ];
}

function textOf({ result, error }: Partial<CallResult> = {}): string {
  return error === undefined ? asText(result ?? null) : `Error: ${error}`;
}
