import type { Agent, Case, ChatMessage } from '../cases/case';
import type { FaultCause } from '../models/fault';
import type { Reply } from '../models/model';
import type { TrialKey } from '../probes/trial';
import type { Thresholds } from '../score/gates';
import type { Verdict } from '../score/verdict';
import type { ToolDefinition } from '../toolset/definition';

export const RUN_FILE_VERSION = 1;

/** The first line of a run file: all that is needed to read its trials without the project. */
export interface RunHeader {
  version: number;
  startedAt: string;
  model: string;
  /** Paths are relative to the project's root, with forward slashes. */
  toolset: {
    name: string;
    files: string[];
    tools: ToolDefinition[];
    /** The tools that could not be read whole from their code. */
    partial?: string[];
  };
  caseFile: string;
  agent: Agent;
  cases: Case[];
  settings: { probes: string[]; seed: number; repeat: number; thresholds: Thresholds };
  planned: number;
  /** Probes that were asked for and lacked their material. */
  notRun: { probe: string; variant: string | null; reason: string }[];
  /** Definitions that a probe changed. */
  changedTools: ToolDefinition[];
  /** Each list of tools that was offered, as indexes into `toolset.tools` followed by `changedTools`. */
  offers: number[][];
}

/** A line of a run file: one finished trial. */
export interface TrialRecord extends TrialKey, Omit<Verdict, 'status'> {
  status: Verdict['status'] | 'errored';
  /** An index into the header's `offers`. */
  offer: number;
  /** The conversation as it was last sent, without the agent's system prompt. */
  messages: readonly ChatMessage[];
  /** The last reply. Absent when the trial errored. */
  reply?: Reply;
  error?: { cause: FaultCause; message: string };
  latencyMs?: number;
}

export interface Run {
  header: RunHeader;
  trials: TrialRecord[];
}
