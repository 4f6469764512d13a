import type { JsonObject } from '../../base/json';
import type { ToolDefinition } from '../../tools/definition';
import type { Case } from '../cases/case';
import type { Draft } from './shown';

/** The parts of one drafted case. Each accessor checks its part, and throws `Unfair`. */
export interface DraftParts {
  tool: ToolDefinition;
  /** No review will follow, so only what code can check may be kept. */
  isLiteral: boolean;
  /** What the user types. */
  request(part?: string): string;
  /** Any other text. */
  line(part: string): string;
  /** The arguments as written, valid or not. */
  written(): JsonObject;
  /** Arguments that fit the tool's schema. */
  args(): JsonObject;
  /** Keeps a tool that reads from counting as a look-up where it must not be called. */
  barred(): Pick<Draft, 'via'>;
  /** The request, with whatever leads up to it. */
  conversation(): Pick<Draft, 'user' | 'messages' | 'results'>;
  /** The conversation, and the calls that answer it. */
  call(): Draft;
}

export interface CaseKind {
  /** Part of the ids of its cases. */
  name: string;
  probe?: Case['probe'];
  instruction: string;
  /** What the model must write, in order. Default: `arguments` and `request`. */
  parts?: readonly string[];
  /** Whether the tool has material for it. Default: every tool has. */
  suits?(tool: ToolDefinition): boolean;
  /** What takes its place where no review can be trusted. */
  unreviewed?: CaseKind;
  /** Checks the parts and assembles the case. */
  build(parts: DraftParts): Draft;
}

/** A draft is no fair test. The message says why, to the model that wrote it. */
export class Unfair extends Error {}

export function demand(isMet: unknown, reason: string): asserts isMet {
  if (!isMet) throw new Unfair(reason);
}
