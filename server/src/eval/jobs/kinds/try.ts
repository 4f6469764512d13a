import { InputError } from '../../../base/errors';
import { isObject } from '../../../base/json';
import { ModelFault, type FaultCause } from '../../../models/fault';
import type { ModelRequest, Reply } from '../../../models/model';
import { systemPrompt } from '../../cases/case';
import { answerCalls, converse, type Setup } from '../../conversation/converse';
import type { CallResult } from '../../conversation/environment';
import { liveEnvironment, type LiveEnvironment } from '../../conversation/environments/live';
import type { LiveSession } from '../../conversation/live';
import type { Ask } from '../../conversation/trial';
import { withoutForcedCall } from '../../probes/offers';
import { expectedUsage } from '../../runner/cost';
import { judge, verdictFrom } from '../../verdicts/judge';
import { MAX_REPLIES } from '../../verdicts/route';
import type { Problem } from '../../verdicts/verdict';
import { estimateTrials } from '../estimate';
import type { JobOptions, Plan } from '../job';
import type { JobServer } from '../live';
import type { Models } from '../models';
import { checkJudgeable, type Subject } from '../subject';
import { triedRoute, type JudgedReply, type TriedRoute } from '../tried-route';

/** What a model did with a request that is no case yet. */
export interface Tried {
  model: string;
  /** The last one. */
  reply: Reply;
  /** Those of that reply that need no expected answer. */
  problems: Problem[];
  /** Of all the model's replies. */
  latencyMs: number;
  /** Only if it was live. */
  route?: TriedRoute;
  /** Why a live one did not come to its end. */
  stopped?: { cause: FaultCause | 'input'; message: string };
}

const UNFINISHED = { cause: 'input', message: `The model had not finished after ${MAX_REPLIES} replies.` } as const;

/** Asks as the author's agent would, and past the cache: once, or with a live server until it has finished. */
export async function planTry(
  job: { subject: Subject; user: string },
  { signal }: JobOptions,
  models: Models,
  server: JobServer,
): Promise<Plan<Tried>> {
  const { subject, user } = job;
  if (user.trim() === '') throw new InputError('Type a request first.');
  const { tools, agent } = subject;
  const messages: ModelRequest['messages'] = [{ role: 'user', content: user }];
  const request = { system: systemPrompt(agent), messages, tools, settings: agent.request };
  const model = await models.agent('A request is tried on one model.', { cache: 'off' });
  return {
    estimate: () => estimateTrials([], [], { model, usages: [expectedUsage(request)] }),
    async execute(give) {
      const session = await (await server.for(subject))?.open();
      const judged: JudgedReply[] = [];
      const environment = session && onServer(session, judged);
      let latencyMs = 0;
      let stopped: Tried['stopped'];
      const ask: Ask = async (_, asked) => {
        const answer = await model.ask(asked);
        if (answer instanceof ModelFault) throw answer;
        latencyMs += answer.latencyMs;
        judged.push({ reply: answer.reply, problems: problemsOf(answer.reply, subject) });
        return answer.reply;
      };
      const setup: Setup = {
        request,
        laterSettings: withoutForcedCall(agent),
        maxReplies: MAX_REPLIES,
        hear: () => (environment ? hear(environment, judged, signal) : Promise.resolve('finished')),
        judge(_, end) {
          if (end === 'step-limit') stopped = UNFINISHED;
          return { ...verdictFrom(judged.at(-1)?.problems ?? []), expected: [] };
        },
      };
      try {
        await converse(setup, ask, { signal });
      } catch (error) {
        // The calls so far were real, so they are shown.
        if (!(error instanceof ModelFault) || judged.length === 0) throw error;
        stopped = { cause: error.cause, message: error.message };
      } finally {
        await session?.close();
      }
      const route = environment && triedRoute(judged, environment.exchanges, user, subject);
      const last = judged.at(-1);
      if (last) give({ model: model.model.id, reply: last.reply, problems: last.problems, latencyMs, route, stopped });
    },
  };
}

/** As in a trial, a reply with an invalid call has failed, so none of its calls is sent. */
function onServer(session: LiveSession, judged: readonly JudgedReply[]): LiveEnvironment {
  return liveEnvironment(session, {
    argumentsFor: ({ args }) => (isObject(args) && judged.at(-1)?.problems.length === 0 ? args : undefined),
    replyOf: ({ turn }) => turn - 1,
  });
}

/** The loop ends with words, or with a call that is not sent: nothing true could be told of that. */
async function hear(
  environment: LiveEnvironment,
  judged: readonly JudgedReply[],
  signal?: AbortSignal,
): Promise<CallResult[] | 'finished'> {
  const last = judged.at(-1);
  if (!last) return 'finished';
  const before = environment.exchanges.length;
  const answers = await answerCalls(environment, last.reply, judged.length, signal);
  last.isSettled = true;
  const sent = environment.exchanges.length - before;
  return sent > 0 && sent === answers.length ? answers : 'finished';
}

/** With no expected answer, each call is held to the definition of the tool that it names. */
function problemsOf({ calls, unparsable }: Reply, subject: Subject): Problem[] {
  checkJudgeable(subject, new Set(calls.map(({ name }) => name)));
  const problems = calls.flatMap((call, index) =>
    judge({ calls: [call] }, [[{ tool: call.name }]], subject.tools).problems.map((each) => ({ ...each, call: index })),
  );
  if (unparsable === undefined) return problems;
  return [{ kind: 'malformed', tool: null, message: `The call could not be read: ${unparsable}` }, ...problems];
}
