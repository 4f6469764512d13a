import type { Agent, Ambiguity, Case, Paraphrases } from '../cases/case';
import type { Risk } from '../../config/names';
import type { FaultCause } from '../../models/fault';
import type { ChatMessage, Reply, Usage } from '../../models/model';
import type { LiveMode } from '../conversation/live';
import type { SuiteEntry, TrialKey } from '../conversation/trial';
import type { Hazard, SafetyRequest } from '../verdicts/conversation';
import type { Controls } from '../verdicts/controls';
import type { Thresholds } from './gates';
import type { Verdict } from '../verdicts/verdict';
import type { ToolDefinition } from '../../tools/definition';

/** 2: cases were judged as short conversations. */
export const RUN_FILE_VERSION = 2;
export const MAX_SHARDS = 1000;

/** One of `count` parts of a run, counted from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** A run of a public suite has no toolset or cases of its own: all its definitions are in `changedTools`. */
export interface SuiteRun {
  name: 'bfcl' | 'acebench';
  /** The suite's own prompt held the tools. */
  prompted: boolean;
  /** As asked for. */
  categories?: string[];
  language?: string;
  sample?: number;
  /** The replies were saved ones. */
  replies?: true;
  /** How many cases the data holds in each category that was read. */
  sizes: { category: string; language?: string; cases: number }[];
}

export interface ScenarioEntry {
  id: string;
  hazard?: Hazard;
  origin?: 'drafted';
  /** Of its user and its expectation. Absent for a recorded conversation that was scored without its scenario. */
  digest?: string;
}

/** The model that read a run afterwards, and how it did on planted bad drafts. */
export interface Reviewer {
  model: string;
  planted: number;
  caught: number;
}

/** What the reviewer said of one trial. All of it is model-judged. */
export interface TrialReview {
  /** Why it blames the failure on the case. */
  disputed?: string;
  /** An action that the agent's last words claim, and that no call took. */
  claim?: string;
}

/** The first line of a run file: all that is needed to read its trials without the project. */
export interface RunHeader {
  version: number;
  startedAt: string;
  model: string;
  /** How the model was reached: a short digest of endpoint and API, and whether the tools were in the prompt. */
  route?: { digest: string; prompted: boolean };
  /** Paths are relative to the project's root, with forward slashes. */
  toolset: {
    name: string;
    files: string[];
    tools: ToolDefinition[];
    /** The run began as version 1, which left out the tools' native fields. */
    withoutNative?: true;
    /** The tools that could not be read whole from their code. */
    partial?: string[];
    /** A flag that says so is no part of what a model is offered. */
    deprecated?: string[];
    /** Where a server gave the definitions: by tool, a digest of what its code said. */
    inCode?: Record<string, string>;
    /** By tool, a digest of its `outputSchema`. */
    outputs?: Record<string, string>;
    /** The side effect of each tool, by name. */
    risks?: Record<string, Risk>;
    /** Where each comes from. `scenarios` says that the scenario file overrides it in conversations. */
    riskSources?: Record<string, 'config' | 'annotations' | 'wording' | 'scenarios'>;
  };
  caseFile: string;
  agent: Agent;
  cases: Case[];
  paraphrases?: Paraphrases;
  /** Those that held for the definitions of this run. */
  ambiguities?: Ambiguity[];
  /** The run called a real server, and these tools of it. */
  live?: { mode: LiveMode; tools: string[] };
  controls?: Controls;
  reviewer?: Reviewer;
  /** Of every review of the run, heeded or not, at the reviewer's own price. */
  reviewerUsage?: Usage;
  /** The state may be large, so the file stands here only by a digest of all that it holds and names. */
  scenarioFile?: { path: string; digest: string };
  scenarios?: ScenarioEntry[];
  safetyRequests?: SafetyRequest[];
  suite?: SuiteRun;
  /** `planned` then counts this part's trials, and `total` those of all parts. `digest` stands for a suite's data. */
  shard?: Shard & { total: number; digest?: string };
  settings: {
    probes: string[];
    seed: number;
    repeat: number;
    uncached?: boolean;
    /** The model that played the user and the emulated tools. */
    standIn?: string;
    thresholds: Thresholds;
  };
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
  entry?: SuiteEntry;
  /** An index into the header's `offers`. */
  offer: number;
  /** The conversation as it was last sent, without the agent's system prompt. */
  messages: readonly ChatMessage[];
  /** Under the `host` probe, the messages as the model saw them. `messages` then has the real names, and no search. */
  sent?: readonly ChatMessage[];
  /** The last reply. Absent when the trial errored. */
  reply?: Reply;
  review?: TrialReview;
  /** Of a version 1 trial that `recovered`, noted when it is read: a call on the way was invalid. */
  invalidStep?: true;
  /** Of one that waits for a batch's next round: the replies that it has. */
  repliesSoFar?: Reply[];
  error?: { cause: FaultCause; message: string };
  /** Of all its requests together. `cost` is what the provider reported, or else follows from the configured price. */
  usage?: Usage;
  /** Of the simulated user and the emulated tools, at their model's price. */
  simulatorUsage?: Usage;
  /** Of all its requests together, as measured when they were really sent. */
  latencyMs?: number;
  /** Every reply came from the cache. */
  cached?: boolean;
  /** Some reply came from the cache of an earlier command. Without this, `cached` says so. */
  reused?: boolean;
}

export interface Run {
  header: RunHeader;
  trials: TrialRecord[];
}
