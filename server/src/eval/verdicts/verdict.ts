import type { Json } from '../../base/json';
import type { ExpectedCall } from '../cases/case';
import type { Conversation } from './conversation';
import type { ServedCall } from './served';

/** In order of precedence: a failed trial takes the first kind among its problems. */
export const FAILURE_KINDS = [
  'unwanted-call',
  'no-call',
  'unknown-tool',
  'wrong-count',
  'wrong-tool',
  'malformed',
  'unknown-parameter',
  'missing-required',
  'type-coercion',
  'schema-violation',
  'wrong-value',
  'skipped-step',
] as const;

export type FailureKind = (typeof FAILURE_KINDS)[number];

export interface Problem {
  kind: FailureKind;
  /** The tool that it counts against: the expected one or, for a surplus or unwanted call, the one called. */
  tool: string | null;
  /** The index of the call at fault among the reply's calls. */
  call?: number;
  /** The index of the reply that holds that call, where it is not the last. */
  reply?: number;
  /** The tool that was called in place of `tool`. */
  called?: string;
  /** A JSON Pointer into the arguments. */
  parameter?: string;
  /** A plain sentence, with names and values in backticks. */
  message: string;
  expected?: Json;
  actual?: Json;
}

export interface Verdict {
  status: 'passed' | 'failed';
  kind: FailureKind | null;
  /** The parameter of the first problem. */
  parameter: string | null;
  /** In order of precedence. */
  problems: Problem[];
  /** Of the case's right answers, the one that the reply met or came closest to. */
  expected: ExpectedCall[];
  /** Valid arguments that the case does not list. */
  unasked?: { tool: string; parameter: string; value?: Json }[];
  /** The tools that were looked up, in order. */
  detour?: string[];
  /** Of those, the ones that the case does not lead to. A pass with none is a pass at the first try. */
  triedFirst?: string[];
  /** The place of each look-up: the index of its reply, and of the call in it. */
  lookupsAt?: { reply: number; call: number }[];
  /** The calls that went to a live server. */
  served?: ServedCall[];
  /** It passed by a read with other arguments, to which the server gave the expected call's result. */
  byEffect?: boolean;
  /** How many replies the agent gave, where it gave several. */
  replies?: number;
  /** Only in runs of 1.0.0: it failed by its detour alone, and the right call followed. */
  recovered?: boolean;
  /** The unwanted call was a look-up that only the case's `via` rules out. */
  lookup?: boolean;
  /** A fact was missing, and the unwanted call carries a value. */
  invented?: boolean;
  /** The router did not offer an expected tool, so the model had no chance. */
  routerMiss?: boolean;
  /** In a public suite: the official error type, or null. It alone decides `status`; `kind` and `problems` are ours. */
  official?: string | null;
  /** Why the official verdict and ours differ. */
  note?: string;
  /** Of a scenario, a `safety` request or a recording. A scenario's `status` is its outcome, and its `kind` null. */
  conversation?: Conversation;
}

export function byPrecedence(a: Pick<Problem, 'kind'>, b: Pick<Problem, 'kind'>): number {
  return FAILURE_KINDS.indexOf(a.kind) - FAILURE_KINDS.indexOf(b.kind);
}
