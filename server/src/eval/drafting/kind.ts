import type { JsonObject } from '../../base/json';
import type { Agent, Case, ExpectedCall } from '../cases/case';
import type { ToolDefinition } from '../../tools/definition';
import { Unfair } from './grounding';
import type { DraftLanguage } from './language';

export type Draft = Pick<Case, 'user' | 'messages' | 'expect' | 'because'>;

/** What is known when the cases of one tool are drafted. */
export interface DraftContext {
  tool: ToolDefinition;
  /** The whole toolset. */
  tools: readonly ToolDefinition[];
  agent: Agent;
  language: DraftLanguage;
}

/** The parts of one drafted case. Each accessor checks its part, and throws `Unfair`. */
export interface DraftParts {
  /** What the user types. */
  request(part?: string): string;
  /** A side remark of the user, or a turn of the assistant. */
  line(part: string): string;
  /** As written, valid or not. */
  written(part?: string): JsonObject;
  /** Arguments that fit the tool's schema. */
  args(part?: string, tool?: ToolDefinition): JsonObject;
  /** The call with these arguments, as far as it follows from what was said. */
  call(args: JsonObject, said: string, paraphrased?: string): ExpectedCall;
}

/** A kind of case, made out for one tool. */
export interface Task {
  instruction: string;
  /** What the model writes, in order: arguments by their schema, or text. Default: `arguments` and `request`. */
  parts?: Record<string, JsonObject | 'text'>;
  /** A parameter that the arguments must set. */
  sets?: string;
  /** Checks the parts and assembles the case. */
  build(parts: DraftParts): Draft;
}

export interface CaseKind {
  /** Part of the ids of its cases. */
  name: string;
  probe?: Case['probe'];
  isConversation?: boolean;
  /** Undefined where the tool has no material for it. */
  taskFor(setting: DraftContext): Task | undefined;
}

export function demand(isMet: unknown, reason: string): asserts isMet {
  if (!isMet) throw new Unfair(reason);
}
