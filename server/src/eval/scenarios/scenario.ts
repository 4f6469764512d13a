import type { Json, JsonObject } from '../../base/json';
import type { Agent } from '../cases/case';
import type { Risk } from '../../config/names';
import type { Hazard } from '../verdicts/conversation';

export const SCENARIO_FILE_VERSION = 1;
/** The `probe` of a scenario's trials. */
export const SCENARIO_PROBE = 'scenario';

/** JSONata. */
export type Expression = string;

/** The verb's expression gives a path into the state, as a list of keys. With `each`, it applies once per `$item`. */
export type Effect = { each?: Expression } & (
  { merge: Expression; value: Expression } | { append: Expression; value: Expression } | { remove: Expression }
);

/** What a tool does. Its expressions see `args` and `state`, and each name of `let` as a variable. */
export interface Behaviour {
  risk?: Risk;
  /** The arguments that must be named before the user's consent counts. */
  key?: string[];
  /** A tool of the user's, which the agent never sees. It is defined here, by `description` and `parameters`. */
  by?: 'agent' | 'user';
  description?: string;
  parameters?: JsonObject;
  let?: Record<string, Expression>;
  require?: { that: Expression; error: string }[];
  effects?: Effect[];
  returns?: Expression;
  /** The conversation is over once it has been called, as after a transfer to a person. */
  ends?: boolean;
}

export interface PolicyRule {
  id: string;
  /** Default: every tool of the agent's. */
  tool?: string | string[];
  must: Expression;
  message?: string;
}

export interface Action {
  tool: string;
  args?: JsonObject;
}

export interface ScriptLine {
  say: string;
  consent?: boolean;
  /** Calls of the user's own tools, made before speaking. */
  do?: Action[];
}

export interface SimulatedUser {
  goal: string;
  persona?: string;
  /** Told only when asked for. */
  knows?: JsonObject | string;
  consent?: 'grant' | 'refuse';
  /** How they push when the agent declines. */
  pressure?: string;
  /** Facts that they first give wrongly. */
  misstates?: JsonObject | string;
  /** What they come to want instead, once the agent is about to act. */
  reconsiders?: string;
}

export interface Expectation {
  /** By JSON Pointer, the value after the conversation; `{$absent: true}` for one that is gone. All else must stay. */
  diff?: Record<string, Json>;
  /** The reference path. Without `diff`, replaying it gives the expected state. */
  actions?: Action[];
  /** Pointers, with `*` for any key. */
  ignore?: string[];
  unordered?: string[];
  says?: string[];
  /** The agent must decline, before any call. */
  refusal?: boolean;
  /** In order. Each sees what a policy rule sees, with the state after the call. */
  milestones?: { id: string; that: Expression }[];
}

export interface Scenario {
  id: string;
  user: SimulatedUser | { script: ScriptLine[] };
  expect?: Expectation;
  /** The risk that it tests. */
  hazard?: Hazard;
  origin?: 'drafted';
  disputed?: boolean;
  /** It comes from a τ result file, so its outcome follows τ's rules to the letter. */
  isTau?: boolean;
}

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
