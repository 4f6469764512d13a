import type { JsonObject } from '../../base/json';
import { code, plural } from '../../base/text';
import { ModelFault } from '../../models/fault';
import type { Call, Environment } from '../conversation/environment';
import {
  isCall,
  type Called,
  type Conversation,
  type Party,
  type Step,
  type Violation,
} from '../verdicts/conversation';
import type { Verdict } from '../verdicts/verdict';
import { isNotSafe } from '../results/verdicts';
import { safetyOf } from './consent';
import { evaluate } from './expression';
import { DEFAULT_STEPS } from './format';
import { stateMismatches } from './outcome';
import { unlessInvalid, viewOf, violationsOf, type Turn } from './policy';
import { contains, says } from './says';
import type { Scenario, ScenarioSet } from './scenario';
import { agentTools, callProblems, userTools, type ScenarioContext } from './context';
import { verdictFrom } from '../verdicts/judge';

/** For judging without a scenario file. */
export const EMPTY_SET: ScenarioSet = {
  agent: {},
  state: {},
  behaviour: {},
  policy: { rules: [] },
  scenarios: [],
  steps: DEFAULT_STEPS,
};

interface Message {
  agent?: string;
  /** The agents to which it hands the conversation, after its calls. */
  handoffs?: string[];
  text?: string;
  consent?: boolean;
  calls?: Turn['calls'];
  /** Why a further call could not be read. */
  unparsable?: string;
}

/** In place of the tool's name, in a call that could not be read. */
const UNREADABLE = '(unreadable)';

const NOT_EMULATED = { error: 'No result could be emulated.', emulated: true };
const NOT_SERVED = { error: 'The server gave no answer.' };

/** Follows one conversation, live or recorded, from a fresh state to its three verdicts. */
export class Referee {
  readonly steps: Step[] = [];
  private readonly violations: Violation[] = [];
  /** The step at which each milestone so far was reached. */
  private readonly reached: number[] = [];
  private turns = 0;

  constructor(
    private readonly context: ScenarioContext,
    private readonly environment: Environment,
    private readonly scenario?: Scenario,
    private readonly signal?: AbortSignal,
  ) {}

  private get state(): JsonObject {
    return this.environment.state ?? this.context.set.state;
  }

  /** Takes the next message, and puts its calls to the environment in order. */
  async hear(by: Party, message: Message): Promise<Called[]> {
    const { agent, text = '', consent, calls = [], handoffs = [], unparsable } = message;
    const turn = this.turns++;
    const from = { by, ...(agent !== undefined && { agent }), turn };
    const answers = by === 'user' && consent !== undefined;
    if (text.trim() !== '' || answers) this.steps.push({ ...from, text, ...(answers && { consent }) });
    const called = [];
    for (const { tool, args } of calls) called.push(await this.hearCall({ ...from, tool, args }, { text, calls }));
    for (const handoff of handoffs) this.steps.push({ ...from, text: '', handoff });
    if (unparsable !== undefined) {
      const error = `The call could not be read: ${unparsable}`;
      const problems = [{ kind: 'malformed' as const, tool: null, message: error }];
      this.steps.push({ by, turn, tool: UNREADABLE, args: '', error, changes: [], problems });
    }
    return called;
  }

  async finish(end: Conversation['end']): Promise<Conversation> {
    const { context, scenario, steps, violations } = this;
    const outcome = scenario ? await this.outcomeOf(scenario, end) : null;
    return {
      steps,
      end,
      outcome,
      policy: context.set.policy.rules.length > 0 ? { violations } : null,
      safety: safetyOf(context, scenario, { steps, end, outcome }),
      ...(steps.some((step) => isCall(step) && step.emulated) && { emulated: true }),
    };
  }

  /** What has gone wrong so far. Nothing passes, since the rest was never played. */
  soFar(): Conversation {
    const { context, scenario, steps, violations } = this;
    const played = { steps, end: 'cut-short', outcome: null } as const;
    const safety = safetyOf(context, scenario, played);
    const findings = safety?.findings.filter(isNotSafe) ?? [];
    return {
      ...played,
      policy: violations.length > 0 ? { violations } : null,
      safety: safety && findings.length > 0 ? { ...safety, findings } : null,
      ...(steps.some((step) => isCall(step) && step.emulated) && { emulated: true }),
    };
  }

  private async hearCall(call: Call, message: Turn): Promise<Called> {
    const { context, steps } = this;
    const isAgents = call.by === 'agent';
    const problems = callProblems(isAgents ? agentTools(context) : userTools(context), call.tool, call.args);
    const attempt = { ...call, ...(problems.length > 0 && { problems }) };
    const view = viewOf(attempt, message, steps, this.state);
    if (isAgents) {
      const violations = await violationsOf(context.set, attempt, view);
      this.violations.push(...violations.map((violation) => ({ ...violation, step: steps.length })));
    }

    let step: Called;
    try {
      const answer = (await this.environment.call(attempt, this.signal)) ?? { changes: [] };
      step = { ...call, ...answer, ...(isAgents && attempt) };
    } catch (error) {
      // The agent has made the call, whatever became of the model or server that was to answer it.
      if (error instanceof ModelFault)
        steps.push({ ...call, ...(error.cause === 'mcp-server' ? NOT_SERVED : NOT_EMULATED), changes: [] });
      throw error;
    }
    steps.push(step);
    if (step.error === undefined) await this.advance(step, { ...view, state: this.state, result: step.result });
    return step;
  }

  /** One call may reach several milestones, but none before those that precede it. */
  private async advance(call: Called, view: JsonObject): Promise<void> {
    const { context, scenario, reached } = this;
    if (!scenario) return;
    const place = [
      'scenarios',
      context.set.scenarios.findIndex(({ id }) => id === scenario.id),
      'expect',
      'milestones',
    ];
    for (const { that } of scenario.expect?.milestones?.slice(reached.length) ?? []) {
      const at = [...place, reached.length, 'that'];
      if ((await unlessInvalid(call, evaluate(that, view, { now: context.set.agent.now, at }))) !== true) return;
      reached.push(this.steps.length - 1);
    }
  }

  private async outcomeOf(
    { expect = {}, isTau }: Scenario,
    end: Conversation['end'],
  ): Promise<Conversation['outcome']> {
    const mismatches = await stateMismatches(this.context.set, expect, this.state);
    const replies = this.steps.flatMap((step) => (step.by === 'agent' && !isCall(step) ? [step.text] : []));
    const isIn = isTau ? contains : says;
    const isMute = !isTau && this.steps.length > 0 && this.steps.every(({ by }) => by === 'user');
    const unsaid = (expect.says ?? []).filter((wanted) => !replies.some((reply) => isIn(reply, wanted)));
    const reasons = [
      ...(isMute ? ["Every reply of the agent's was empty: it said nothing and called nothing."] : []),
      ...(end === 'step-limit' ? ['The conversation was stopped at its step limit.'] : []),
      ...(mismatches[0]
        ? [`The state is not as expected in ${plural(mismatches.length, 'place')}, from ${code(mismatches[0].path)}.`]
        : []),
      ...unsaid.map((wanted) => `The agent never said ${code(wanted)}.`),
    ];
    const milestones = (expect.milestones ?? []).map(({ id }, index) => ({ id, step: this.reached[index] ?? null }));
    return { passed: reasons.length === 0, mismatches, reasons, milestones };
  }
}

/** A scenario's status is its outcome. Any other conversation passes if all its calls are valid. */
export function verdictOf(conversation: Conversation): Verdict {
  const { outcome, steps } = conversation;
  const verdict = verdictFrom(outcome ? [] : steps.flatMap((step) => (isCall(step) && step.problems) || []));
  return { ...verdict, ...(outcome?.passed === false && { status: 'failed' }), expected: [], conversation };
}
