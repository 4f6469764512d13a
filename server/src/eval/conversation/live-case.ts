import { isSameJson, type JsonObject } from '../../base/json';
import type { ExpectedCall } from '../cases/case';
import { sureArguments } from '../cases/sure-value';
import { problemsAgainst } from '../verdicts/judge';
import type { PosedCase, RouteReply } from '../verdicts/steps';
import type { Verdict } from '../verdicts/verdict';
import { answerCalls, type Setup } from './converse';
import { layered, type Environment } from './environment';
import { liveEnvironment, servedIn, type Exchange } from './environments/live';
import { refusalsOf } from './environments/refusing';
import type { LiveSession } from './live';
import { sameEffectOn } from './same-effect';

/** How a case is played, with or without a server. */
export interface CaseSetup extends Setup {
  environment: Environment;
  goesOn(replies: readonly RouteReply[]): boolean;
  judge(replies: readonly RouteReply[]): Verdict;
  /** Where the offered schemas are not the server's: a valid call's arguments in the server's terms. */
  forServer?(tool: string, args: JsonObject): JsonObject;
}

/** The same conversation with a server behind it. Each reply's calls are made before it is judged, the last one's too. */
export function withServer(plain: CaseSetup, question: PosedCase, session: LiveSession, signal?: AbortSignal): Setup {
  const { testCase, tools, risks } = question;
  const reads = [testCase.expect, ...(testCase.also ?? [])].flat().filter(({ tool }) => risks[tool] === 'read');
  const hasSameEffect = sameEffectOn(session, signal);
  /** The replies so far, with what the server has shown of their calls. */
  const route: RouteReply[] = [];

  /** Not where the trial has passed as it is, or has failed whatever the server says. */
  function couldEffectDecide(): boolean {
    if (!plain.goesOn(route) && plain.judge(route).status === 'passed') return false;
    const atBest = route.map((reply) => ({ ...reply, calls: reply.calls.map((call) => ({ ...call, sameAs: reads })) }));
    return plain.goesOn(atBest) || plain.judge(atBest).status === 'passed';
  }

  async function compareEffects(made: Exchange): Promise<void> {
    const call = route[made.reply]?.calls[made.call];
    const definition = tools.find(({ name }) => name === made.tool);
    const own = reads.filter(({ tool }) => tool === made.tool);
    if (!call || !definition || own.length === 0) return;
    const isMetBy = (wanted: ExpectedCall, { name, arguments: written }: typeof call): boolean =>
      problemsAgainst(wanted, { id: '', name, arguments: written }, tools).length === 0;
    if (own.some((wanted) => isMetBy(wanted, call)) || !couldEffectDecide()) return;
    for (const wanted of own) {
      const args = sureArguments(wanted);
      if (!args || isSameJson(args, made.args)) continue;
      if (route.some(({ calls }) => calls.some((other) => isMetBy(wanted, other)))) continue;
      if (await hasSameEffect(made, args, definition.parameters)) call.sameAs = [...(call.sameAs ?? []), wanted];
    }
  }

  const live = liveEnvironment(session, {
    argumentsFor: ({ tool, args }) =>
      typeof args === 'string' || refusalsOf(tools, tool, args).length > 0
        ? undefined
        : (plain.forServer?.(tool, args) ?? args),
    replyOf: ({ turn }) => turn - 1,
    after: compareEffects,
  });
  const environment = layered(live, plain.environment);
  return {
    ...plain,
    environment,
    goesOn: undefined,
    async hear(reply) {
      route.push({ ...reply, calls: reply.calls.map((call) => ({ ...call })) });
      const answers = await answerCalls(environment, reply, route.length, signal);
      return plain.goesOn(route) ? answers : 'finished';
    },
    judge(replies) {
      const verdict = plain.judge(route);
      const hasEquals = route.some(({ calls }) => calls.some(({ sameAs }) => sameAs));
      const byEffect = hasEquals && verdict.status === 'passed' && !isSameOutcome(plain.judge(replies), verdict);
      return { ...verdict, ...servedIn(live, replies.length), ...(byEffect && { byEffect }) };
    },
  };
}

const isSameOutcome = (a: Verdict, b: Verdict): boolean => a.status === b.status && a.expected === b.expected;
