import { isDeepStrictEqual } from 'node:util';
import { parseArguments } from '../../../base/arguments';
import type { ToolCall } from '../../../models/model';
import { offering, type ProbeInput, type OfferedCase, type Variant } from '../probe';
import { layered } from '../../conversation/environment';
import { refusalsOf, refusing } from '../../conversation/environments/refusing';
import { MAX_REPLIES } from '../../verdicts/route';
import type { RouteReply } from '../../verdicts/steps';
import type { CaseTrial } from '../case-trial';

const isSameCall = (a: ToolCall, b: ToolCall): boolean =>
  a.name === b.name && isDeepStrictEqual(parseArguments(a.arguments), parseArguments(b.arguments));

function withRetry(plain: CaseTrial, { tools }: OfferedCase): CaseTrial {
  const isRefused = (call: ToolCall): boolean =>
    refusalsOf(tools, call.name, parseArguments(call.arguments)).length > 0;
  const hasError = (reply: RouteReply): boolean => reply.unparsable !== undefined || reply.calls.some(isRefused);

  /** The first error is forgiven. The calls that the server took have been made, and may be sent again with the retry. */
  function forgiving(replies: readonly RouteReply[]): readonly RouteReply[] {
    const first = replies.slice(0, MAX_REPLIES - 1).findIndex(hasError);
    const taken = replies[first]?.calls.filter((call) => !isRefused(call)) ?? [];
    return replies.map((reply, index) => {
      if (index === first) return { ...reply, unparsable: undefined, excused: reply.calls.filter(isRefused) };
      const again = reply.calls.filter((call) => index === first + 1 && taken.some((other) => isSameCall(call, other)));
      return again.length > 0 ? { ...reply, excused: again } : reply;
    });
  }

  return {
    ...plain,
    unreadable: 'the tool call could not be read',
    environment: layered(
      refusing(({ tool, args }) => refusalsOf(tools, tool, args)),
      plain.environment,
    ),
    goesOn: (replies) => plain.goesOn(forgiving(replies)),
    judge: (replies) => plain.judge(forgiving(replies)),
  };
}

/** One more try after a call that a server would refuse. A valid call with a wrong value gets no error. */
export function retry({ tools, cases }: ProbeInput): Variant {
  return { name: 'retry', questions: offering(tools, cases), adapt: withRetry };
}
