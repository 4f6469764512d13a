import { isDeepStrictEqual } from 'node:util';
import { parseArguments } from '../../../base/arguments';
import type { Reply, ToolCall } from '../../../models/model';
import { offering, type ProbeInput, type OfferedCase, type Variant } from '../probe';
import { answerCalls } from '../../conversation/converse';
import { layered } from '../../conversation/environment';
import { refusalsOf, refusing } from '../../conversation/environments/refusing';
import { ofEarlierReply, type CaseTrial } from '../case-trial';

const isSameCall = (a: ToolCall, b: ToolCall): boolean =>
  a.name === b.name && isDeepStrictEqual(parseArguments(a.arguments), parseArguments(b.arguments));

function withRetry(plain: CaseTrial, { tools }: OfferedCase): CaseTrial {
  const isRefused = (call: ToolCall): boolean =>
    refusalsOf(tools, call.name, parseArguments(call.arguments)).length > 0;
  const hasError = (reply: Reply): boolean => reply.unparsable !== undefined || reply.calls.some(isRefused);
  /** The plain conversation is over, and the last reply came after it. */
  const hasRetried = (replies: readonly Reply[]): boolean => !plain.goesOn(replies.slice(0, -1));
  const validating = layered(
    refusing(({ tool, args }) => refusalsOf(tools, tool, args)),
    plain.environment,
  );

  return {
    ...plain,
    isDecidedAtOnce: false,
    unreadable: 'the tool call could not be read',
    goesOn: (replies) => plain.goesOn(replies) || (!hasRetried(replies) && replies.slice(-1).some(hasError)),
    hear: (reply, replies, signal) =>
      answerCalls(plain.goesOn(replies) ? plain.environment : validating, reply, replies.length, signal),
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
