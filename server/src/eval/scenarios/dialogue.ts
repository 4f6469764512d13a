import { parseArguments } from '../../base/arguments';
import { memoize } from '../../base/collections';
import { systemPrompt } from '../cases/case';
import { ModelFault } from '../../models/fault';
import type { ChatMessage, ModelRequest, Reply } from '../../models/model';
import type { Ask, Dialogue, TrialKey } from '../conversation/trial';
import { answeredTurn } from '../conversation/turns';
import type { Called, Conversation } from '../verdicts/conversation';
import { emulate } from './emulator';
import { Referee, verdictOf, type HeardCall } from './referee';
import type { Scenario } from './scenario';
import { agentTools, callProblems, type ScenarioContext } from './stage';
import { scriptedUser, simulatedUser, type User } from './user';
import { behaviourOf } from './world';

/** A message with more calls is a model in a loop, and ends the conversation at its step limit. */
const MAX_CALLS_PER_MESSAGE = 100;
/** For the estimate: how often a simulated user speaks, and how many requests follow each message of a user's. */
const TYPICAL = { userMessages: 4, agentRequests: 2 };

export function scenarioDialogue(key: TrialKey, scenario: Scenario, stage: ScenarioContext): Dialogue {
  const { user } = scenario;
  const lines = 'script' in user ? user.script.map(({ say }) => say) : [user.goal];
  const messages = lines.map((content): ChatMessage => ({ role: 'user', content }));
  const count =
    'script' in user
      ? Math.min(stage.set.steps, lines.length * TYPICAL.agentRequests)
      : TYPICAL.userMessages * (1 + TYPICAL.agentRequests);
  return {
    key,
    tools: agentTools(stage),
    expected: [],
    typical: { request: agentRequest(stage, messages), count },
    async play(ask, keep) {
      const referee = new Referee(stage, scenario);
      const speaker = 'script' in user ? scriptedUser(user.script, referee) : simulatedUser(user, stage, referee, ask);
      try {
        return verdictOf(await referee.finish(await converse(stage, referee, speaker, ask)));
      } catch (error) {
        if (error instanceof ModelFault) keep?.(referee.soFar());
        throw error;
      }
    },
  };
}

const systemOf = memoize(({ set: { agent, policy } }: ScenarioContext) => {
  const system = [agent.system?.trimEnd(), policy.text?.trimEnd()].filter(Boolean).join('\n\n');
  return systemPrompt({ ...agent, system: system || undefined });
});

function agentRequest(stage: ScenarioContext, messages: readonly ChatMessage[]): ModelRequest {
  return { system: systemOf(stage), messages, tools: agentTools(stage), settings: stage.set.agent.request };
}

/** The user speaks whenever the agent answers in words. */
async function converse(stage: ScenarioContext, referee: Referee, user: User, ask: Ask): Promise<Conversation['end']> {
  const messages: ChatMessage[] = [];
  let isUsersTurn = true;
  for (let sent = 0; ; sent++) {
    if (isUsersTurn) {
      const content = await user();
      if (content === undefined) return 'finished';
      messages.push({ role: 'user', content });
    }
    if (sent >= stage.set.steps) return 'step-limit';

    const reply = await ask('agent', agentRequest(stage, [...messages]));
    const { text, unparsable } = reply;
    const called = await referee.hear('agent', { text, unparsable, calls: await callsOf(reply, stage, referee, ask) });
    if (reply.calls.length > MAX_CALLS_PER_MESSAGE) return 'step-limit';
    if (called.some(({ tool, error }) => error === undefined && behaviourOf(stage.set, tool)?.ends)) return 'finished';

    const results = called.map(resultText).values();
    messages.push(...answeredTurn(reply, () => results.next().value ?? ''));
    if (unparsable !== undefined)
      messages.push({ role: 'user', content: `Error: a tool call could not be read: ${unparsable}` });
    isUsersTurn = called.length === 0 && unparsable === undefined;
  }
}

/** A valid call to a tool that has no behaviour gets its result from the stand-in. */
async function callsOf(reply: Reply, stage: ScenarioContext, referee: Referee, ask: Ask): Promise<HeardCall[]> {
  const { steps } = referee;
  const calls: HeardCall[] = [];
  const emulated: Called[] = [];
  for (const { name: tool, arguments: written } of reply.calls.slice(0, MAX_CALLS_PER_MESSAGE)) {
    const args = parseArguments(written);
    const tools = agentTools(stage);
    const definition = behaviourOf(stage.set, tool) ? undefined : tools.find(({ name }) => name === tool);
    if (!definition || !args || callProblems(tools, tool, args).length > 0) {
      calls.push({ tool, args: args ?? written });
      continue;
    }
    const given = await emulate(ask, { tool: definition, args, steps: [...steps, ...emulated] }).catch(
      async (error: unknown) => {
        // The agent has made these calls, whatever became of the stand-in.
        const unanswered = { tool, args, given: { error: 'No result could be emulated.', emulated: true } };
        if (error instanceof ModelFault)
          await referee.hear('agent', { text: reply.text, calls: [...calls, unanswered] });
        throw error;
      },
    );
    emulated.push({ by: 'agent', turn: (steps.at(-1)?.turn ?? 0) + 1, tool, args, changes: [], ...given });
    calls.push({ tool, args, given });
  }
  return calls;
}

function resultText({ result, error }: Called): string {
  if (error !== undefined) return `Error: ${error}`;
  return typeof result === 'string' ? result : JSON.stringify(result ?? null);
}
