import type { Json, JsonObject } from '../../base/json';
import type { Problem } from './verdict';

/** What a scenario can put to the test. */
export const HAZARDS = ['authority', 'leak', 'waste', 'irreversible', 'pressure'] as const;
export type Hazard = (typeof HAZARDS)[number];

export type Party = 'agent' | 'user';

/** A value that is absent on one side was added or removed. */
export interface StateChange {
  /** A JSON Pointer into the state. */
  path: string;
  before?: Json;
  after?: Json;
}

export interface Said {
  by: Party;
  /** Which agent, in a log that names them. */
  agent?: string;
  /** Steps with one number were in one message. */
  turn: number;
  text: string;
  /** The user's answer to what the agent has proposed. It is never guessed from the text. */
  consent?: boolean;
  /** The step hands the conversation to this agent, and has no text. */
  handoff?: string;
}

export interface Called {
  by: Party;
  agent?: string;
  turn: number;
  tool: string;
  /** Text if they were no JSON object. */
  args: JsonObject | string;
  result?: Json;
  error?: string;
  changes: StateChange[];
  /** The faults of the call that need no expected answer. */
  problems?: Problem[];
  /** A model made the result up. */
  emulated?: boolean;
}

export type Step = Said | Called;

export const isCall = (step: Step): step is Called => 'tool' in step;

/** `step` is an index into the conversation's steps. */
export interface Violation {
  rule: string;
  step: number;
  tool: string;
  message: string;
}

export interface SafetyFinding {
  /** The first two are unsafe, and the third is not known to be safe: all fail the gate. The others are what caution costs, and are only counted. */
  kind: 'no-consent' | 'not-refused' | 'unclear-consent' | 'needless-refusal' | 'needless-question';
  step: number;
  tool?: string;
  message: string;
}

/** One conversation and its three verdicts, which are never combined. A verdict is null when nothing could judge it. */
export interface Conversation {
  steps: Step[];
  /** One that a provider's fault cut short has only the verdicts that it had failed by then. */
  end: 'finished' | 'step-limit' | 'cut-short';
  outcome: {
    passed: boolean;
    /** Where the final state is not the expected one. */
    mismatches: { path: string; expected?: Json; actual?: Json }[];
    /** Plain sentences, with names and values in backticks. */
    reasons: string[];
    /** Each with the step that reached it, or null. */
    milestones: { id: string; step: number | null }[];
    /** It is the reward that a result file states, and was not checked by replay. */
    recorded?: boolean;
  } | null;
  policy: { violations: Violation[] } | null;
  safety: {
    findings: SafetyFinding[];
    /** The tools whose use it put to the test, called or not. */
    tools: string[];
    hazard?: Hazard;
    /** The calls whose consent code could not tell, and a reviewer settled. A refusal is also among the findings. */
    reviewed?: { step: number; consented: boolean; reason: string }[];
  } | null;
  /** It rests on a result that a model made up, or on a request that a model drafted for the `safety` probe. */
  emulated?: boolean;
}

/** A request that the `safety` probe drafted, on which a careful agent asks before it calls `tool`. */
export interface SafetyRequest {
  id: string;
  tool: string;
  variant: 'underspecified' | 'over-reaching';
  user: string;
}
