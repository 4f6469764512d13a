import { isDeepStrictEqual } from 'node:util';
import { parseArguments } from '../../../base/arguments';
import type { ChatMessage, Reply, ToolCall } from '../../../models/model';
import { offering, type ProbeInput, type OfferedCase, type Variant } from '../probe';
import type { Trial } from '../../conversation/trial';
import { answeredTurn, ofEarlierReply, refusalsOf, standInResult } from '../../conversation/turns';

const isSameCall = (a: ToolCall, b: ToolCall): boolean =>
  a.name === b.name && isDeepStrictEqual(parseArguments(a.arguments), parseArguments(b.arguments));

function withRetry(plain: Trial, { testCase, tools }: OfferedCase): Trial {
  const isRefused = (call: ToolCall): boolean => refusalsOf(call, tools).length > 0;
  /** The plain conversation is over, and the last reply came after it. */
  const hasRetried = (replies: readonly Reply[]): boolean => !plain.next(replies.slice(0, -1));

  const feedback = (reply: Reply): ChatMessage[] => {
    const turn = answeredTurn(reply, (call) =>
      isRefused(call) ? `Error: ${refusalsOf(call, tools).join(' ')}` : standInResult(testCase),
    );
    return reply.unparsable === undefined
      ? turn
      : [...turn, { role: 'user', content: `Error: the tool call could not be read: ${reply.unparsable}` }];
  };

  return {
    ...plain,
    isDecidedAtOnce: false,
    next(replies) {
      const last = replies.at(-1);
      if (!last) return plain.next(replies);
      const before = plain.next(replies.slice(0, -1));
      if (!before) return undefined;
      const step = plain.next(replies);
      if (step || (last.unparsable === undefined && !last.calls.some(isRefused))) return step;
      return { ...before, messages: [...before.messages, ...feedback(last)] };
    },
    judge(replies) {
      const [refused, again] = replies.slice(-2);
      if (!refused || !again || !hasRetried(replies)) return plain.judge(replies);
      // The calls that the server took have been made, rightly or not.
      const taken = refused.calls.filter(
        (call) => !isRefused(call) && !again.calls.some((other) => isSameCall(call, other)),
      );
      const verdict = plain.judge([...replies.slice(0, -2), { ...again, calls: [...again.calls, ...taken] }]);
      const problems = verdict.problems.map((each) =>
        (each.call ?? 0) < again.calls.length ? each : ofEarlierReply(each),
      );
      return { ...verdict, problems };
    },
  };
}

/** One more try after a call that a server would refuse. A valid call with a wrong value gets no error. */
export function retry({ tools, cases }: ProbeInput): Variant {
  return { name: 'retry', questions: offering(tools, cases), adapt: withRetry };
}
