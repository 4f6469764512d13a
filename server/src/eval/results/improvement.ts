import type { Case } from '../cases/case';
import type { Change } from './statistics/change';
import type { Comparison } from './compare';
import type { Edit } from '../../base/syntax/edit';
import type { ToolDefinition } from '../../tools/definition';

/** An improvement only sets values, so no name that callers use can be lost. */
export type SetEdit = Extract<Edit, { set: unknown }>;

/** One proposed edit, and how it did beside the original on the same fresh cases. */
export interface Candidate {
  /** The proposer's own words. */
  reason: string;
  /** Their paths are `ToolPath`s. */
  edits: SetEdit[];
  definition: ToolDefinition;
  /** A digest of the other definitions, which it was tried beside. */
  siblings: string;
  outcome: Change['outcome'];
  /** Why the outcome is not that of `comparison`, if it is not: a loss that it hides, or too few cases. */
  caveat?: string;
  /** Across the whole toolset, allowing for the number of candidates. */
  comparison: Comparison;
  /** The pass rate of each tool's fresh cases. */
  tools: { name: string; n: number; before: number; after: number }[];
  /** Of the definition, and so of every request. */
  tokens: { before: number; after: number };
  /** Why it cannot be written into the source, if it cannot. */
  unwritable?: string;
}

export interface Improvement {
  tool: string;
  model: string;
  original: ToolDefinition;
  /** How many fresh cases each candidate was tried on. */
  cases: number;
  /** Best first. */
  candidates: Candidate[];
  /** What the reader must know, as sentences with names in backticks. They say why, if there is no candidate. */
  notes?: string[];
  /** Trials that the provider gave no answer to. They count for no side. */
  errored?: number;
  /** The index of the candidate that was written into the source. */
  written?: number;
  /** What a further look builds on: the fresh cases so far, and how many times a verdict was drawn from them. */
  tried?: { cases: Case[]; looks: number };
}
