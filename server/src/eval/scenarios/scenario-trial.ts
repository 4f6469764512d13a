import { parseArguments } from '../../base/arguments';
import { memoize } from '../../base/collections';
import { systemPrompt } from '../cases/case';
import { ModelFault } from '../../models/fault';
import type { ChatMessage, ModelRequest } from '../../models/model';
import { converse, type Setup } from '../conversation/converse';
import { layered } from '../conversation/environment';
import { asTold, liveEnvironment, servedIn, type LiveEnvironment } from '../conversation/environments/live';
import { refusing } from '../conversation/environments/refusing';
import type { LiveSession } from '../conversation/live';
import type { Trial, TrialKey } from '../conversation/trial';
import { emulator } from './emulator';
import { Referee, verdictOf } from './referee';
import type { Scenario } from './scenario';
import { agentTools, type ScenarioContext } from './context';
import { scriptedUser, simulatedUser } from './user';
import { behaviourOf, behaviours } from './world';

/** A message with more calls is a model in a loop, and ends the conversation at its step limit. */
const MAX_CALLS_PER_MESSAGE = 100;
/** For the estimate: how often a simulated user speaks, and how many requests follow each message of a user's. */
const TYPICAL = { userMessages: 4, agentRequests: 2 };

export function scenarioTrial(key: TrialKey, scenario: Scenario, context: ScenarioContext): Trial {
  const { user } = scenario;
  const lines = 'script' in user ? user.script.map(({ say }) => say) : [user.goal];
  const messages = lines.map((content): ChatMessage => ({ role: 'user', content }));
  const count =
    'script' in user
      ? Math.min(context.set.steps, lines.length * TYPICAL.agentRequests)
      : TYPICAL.userMessages * (1 + TYPICAL.agentRequests);
  const request = openingRequest(context);
  return {
    key,
    tools: agentTools(context),
    expected: [],
    request,
    typical: { request: { ...request, messages }, count },
    async play(ask, options = {}) {
      const emulated = emulator(request.tools, ask, () => referee.steps);
      let reply = 0;
      const live = options.live && withoutBehaviour(options.live, context, () => reply);
      const environment = layered(...(live ? [live] : []), refusing(), behaviours(context.set), emulated);
      const referee: Referee = new Referee(context, environment, scenario, options.signal);
      const setup: Setup = {
        request,
        environment,
        user: 'script' in user ? scriptedUser(user.script, referee) : simulatedUser(user, context, referee, ask),
        maxReplies: context.set.steps,
        async hear({ text, unparsable, calls: written }, replies) {
          reply = replies.length - 1;
          const calls = written
            .slice(0, MAX_CALLS_PER_MESSAGE)
            .map((call) => ({ tool: call.name, args: parseArguments(call.arguments) ?? call.arguments }));
          const called = await referee.hear('agent', { text, unparsable, calls });
          if (written.length > calls.length) return 'step-limit';
          const ends = called.some(({ tool, error }) => error === undefined && behaviourOf(context.set, tool)?.ends);
          if (ends) return 'finished';
          return called.map((step, index) => {
            const served = live?.exchanges.findLast((each) => each.reply === reply && each.call === index);
            return served ? asTold(served.answer) : step;
          });
        },
        judge: async (replies, end) => ({
          ...verdictOf(await referee.finish(end)),
          ...(live && servedIn(live, replies.length)),
        }),
      };
      try {
        return await converse(setup, ask, options);
      } catch (error) {
        if (error instanceof ModelFault) options.keep?.(referee.soFar());
        throw error;
      }
    },
  };
}

/** The server answers the agent's valid calls of tools that have no behaviour. Rules read its results as data. */
function withoutBehaviour(session: LiveSession, { set }: ScenarioContext, replyOf: () => number): LiveEnvironment {
  return liveEnvironment(session, {
    argumentsFor: ({ by, tool, args, problems }) =>
      by === 'agent' && !problems && typeof args !== 'string' && !behaviourOf(set, tool) ? args : undefined,
    replyOf,
    resultOf: (answer) => (answer.error === undefined ? { result: answer.value, changes: [] } : asTold(answer)),
  });
}

/** The user opens, so it has no messages. */
const openingRequest = memoize((context: ScenarioContext): ModelRequest => {
  const { agent, policy } = context.set;
  const text = [agent.system?.trimEnd(), policy.text?.trimEnd()].filter(Boolean).join('\n\n');
  const system = systemPrompt({ ...agent, system: text || undefined });
  return { system, messages: [], tools: agentTools(context), settings: agent.request };
});
