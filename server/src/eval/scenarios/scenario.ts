import type * as z from 'zod';
import type { JsonObject } from '../../base/json';
import type { Agent } from '../cases/case';
import type { behaviourSchema, ruleSchema, scenarioSchema, userSchema } from './format';

export const SCENARIO_FILE_VERSION = 1;
/** The `probe` of a scenario's trials. */
export const SCENARIO_PROBE = 'scenario';

/** JSONata. */
export type Expression = string;

/** The verb's expression gives a path into the state, as a list of keys. With `each`, it applies once per `$item`. */
export type Effect = { each?: Expression } & (
  { merge: Expression; value: Expression } | { append: Expression; value: Expression } | { remove: Expression }
);

/** Its expressions see `args` and `state`, and each name of `let` as a variable. */
export type Behaviour = z.infer<typeof behaviourSchema>;
export type PolicyRule = z.infer<typeof ruleSchema>;
export type Expectation = NonNullable<Scenario['expect']>;
export type Action = NonNullable<Expectation['actions']>[number];

type WrittenUser = z.infer<typeof userSchema>;
export type ScriptLine = NonNullable<WrittenUser['script']>[number];
export type SimulatedUser = Omit<WrittenUser, 'script'> & { goal: string };

export type Scenario = z.infer<typeof scenarioSchema> & {
  /** It comes from a τ result file, so its outcome follows τ's rules to the letter. */
  isTau?: boolean;
};

/** A scenario file, with the files that it names read in. */
export interface ScenarioSet {
  /** `policy.text` is not part of it. */
  agent: Agent;
  state: JsonObject;
  behaviour: Record<string, Behaviour>;
  policy: { text?: string; rules: PolicyRule[] };
  scenarios: Scenario[];
  /** The most messages that the agent may send in one conversation. */
  steps: number;
}
