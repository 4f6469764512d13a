import type { JsonObject } from '../../../base/json';
import type { ServedCall } from '../../verdicts/served';
import type { Verdict } from '../../verdicts/verdict';
import type { Call, CallResult, Environment } from '../environment';
import type { LiveSession, ServerAnswer } from '../live';

export type Exchange = Pick<ServedCall, 'reply' | 'call' | 'tool' | 'args'> & { answer: ServerAnswer };

interface Route {
  /** The arguments as the server takes them, or undefined for a call that must not be sent. */
  argumentsFor(call: Call): JsonObject | undefined;
  /** The index of the agent's reply that holds the call. */
  replyOf(call: Call): number;
  /** Default: `asTold`. */
  resultOf?(answer: ServerAnswer): CallResult;
  /** Runs before the next call is sent. */
  after?(exchange: Exchange): Promise<void>;
}

export interface LiveEnvironment extends Environment {
  readonly exchanges: readonly Exchange[];
}

/** Answers the calls that the session takes. It must be the first layer, since it counts the calls of each reply. */
export function liveEnvironment(session: LiveSession, route: Route): LiveEnvironment {
  const exchanges: Exchange[] = [];
  const callsInTurn = new Map<number, number>();
  return {
    exchanges,
    async call(call, signal) {
      const { tool, turn } = call;
      const index = callsInTurn.get(turn) ?? 0;
      callsInTurn.set(turn, index + 1);
      const args = route.argumentsFor(call);
      const answer = args && (await session.call(tool, args, signal));
      if (!answer) return undefined;
      const exchange = { reply: route.replyOf(call), call: index, tool, args, answer };
      exchanges.push(exchange);
      await route.after?.(exchange);
      return route.resultOf?.(answer) ?? asTold(answer);
    },
  };
}

/** The conversation puts "Error: " before an error, so a server's own is dropped. */
export function asTold({ text, error }: ServerAnswer): CallResult {
  return error === undefined
    ? { result: text, changes: [] }
    : { error: (text || error).replace(/^Error: /, ''), changes: [] };
}

/** For the verdict on a conversation of so many replies. */
export function servedIn({ exchanges }: LiveEnvironment, replies: number): Pick<Verdict, 'served'> {
  const served = exchanges.map(({ answer: { text, value, digest, isCut, ...facts }, ...call }) => ({
    ...call,
    ...facts,
    ...(call.reply === replies - 1 && { text }),
  }));
  return served.length > 0 ? { served } : {};
}
