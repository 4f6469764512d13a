import type { Json, JsonObject } from '../../base/json';
import { code, literal } from '../../base/text';
import type { Call } from '../conversation/environment';
import { isCall, type Called, type Step, type Violation } from '../verdicts/conversation';
import { evaluate } from './expression';
import { ScenarioFault } from './fault';
import type { PolicyRule, ScenarioSet } from './scenario';

/** The message that a call is part of. */
export interface Turn {
  text: string;
  calls: Pick<Called, 'tool' | 'args'>[];
}

/** The names that may be read at each level. Null stands for a value of any shape. */
export interface Fields {
  [name: string]: Fields | null;
}

/** The shape of `viewOf`. */
export const VIEW_FIELDS: Fields = {
  agent: null,
  tool: null,
  args: null,
  state: null,
  calls: { by: null, agent: null, tool: null, args: null, result: null, error: null },
  turn: { text: null, calls: { tool: null, args: null } },
  messages: { by: null, agent: null, text: null, consent: null, handoff: null },
};

/** What rules and milestones see. `steps` are those before the call. */
export function viewOf(call: Call, turn: Turn, steps: readonly Step[], state: JsonObject): JsonObject {
  const objectOf = (args: Called['args']): JsonObject => (typeof args === 'string' ? {} : args);
  const agentOf = ({ agent }: Pick<Step, 'agent'>): JsonObject => (agent === undefined ? {} : { agent });
  return {
    ...agentOf(call),
    tool: call.tool,
    args: objectOf(call.args),
    state,
    calls: steps.filter(isCall).map(({ by, agent, tool, args, result, error }) => ({
      by,
      ...agentOf({ agent }),
      tool,
      args: objectOf(args),
      ...(result !== undefined && { result }),
      ...(error !== undefined && { error }),
    })),
    turn: { text: turn.text, calls: turn.calls.map(({ tool, args }) => ({ tool, args: objectOf(args) })) },
    messages: steps.flatMap((step): Json[] =>
      isCall(step) || step.turn === call.turn
        ? []
        : [
            {
              by: step.by,
              ...agentOf(step),
              text: step.text,
              ...(step.consent !== undefined && { consent: step.consent }),
              ...(step.handoff !== undefined && { handoff: step.handoff }),
            },
          ],
    ),
  };
}

/** An author writes expressions for valid calls, so one that fails on an invalid call is no fault of theirs. */
export async function unlessInvalid<T>({ problems }: Call, task: Promise<T>): Promise<T | undefined> {
  try {
    return await task;
  } catch (error) {
    if (problems && error instanceof ScenarioFault) return undefined;
    throw error;
  }
}

/** The rules that an agent's call breaks, whether or not the tool goes on to accept it. */
export async function violationsOf(set: ScenarioSet, call: Call, view: JsonObject): Promise<Omit<Violation, 'step'>[]> {
  const { tool, problems } = call;
  if (problems?.[0]?.kind === 'unknown-tool') return [];
  const violations = [];
  for (const [index, rule] of set.policy.rules.entries()) {
    if (rule.tool !== undefined && ![rule.tool].flat().includes(tool)) continue;
    if ((await unlessInvalid(call, holds(set, rule, index, tool, view))) === false)
      violations.push({ rule: rule.id, tool, message: rule.message ?? `${code(rule.must)} does not hold.` });
  }
  return violations;
}

async function holds(
  set: ScenarioSet,
  rule: PolicyRule,
  index: number,
  tool: string,
  view: JsonObject,
): Promise<boolean> {
  const at = ['policy', 'rules', index, 'must'];
  const value = await evaluate(rule.must, view, { now: set.agent.now, at });
  if (typeof value === 'boolean') return value;
  const given = value === undefined ? 'nothing' : literal(value);
  throw new ScenarioFault(
    at,
    `The rule ${code(rule.id)} gave ${given} for a call to ${code(tool)}, and must give true or false.`,
  );
}
