import type { ExpectedCall } from '../cases/case';
import type { ChatMessage, ModelRequest, Reply } from '../../models/model';
import type { LiveSession } from './live';
import type { Conversation } from '../verdicts/conversation';
import type { TrialKey } from '../verdicts/trial-key';
import type { Verdict } from '../verdicts/verdict';
import type { ToolDefinition } from '../../tools/definition';

export type { TrialKey };

/** Where a trial stands in a public suite. */
export interface SuiteEntry {
  /** The suite's own. It repeats across languages, so the trial's `case` begins with the language. */
  id: string;
  category: string;
  language?: string;
  /** The dialogue that the row is a step of, and how many steps that has. */
  dialogue?: { id: string; steps: number };
  /** Among saved replies, the place of this one, from 0. */
  row?: number;
}

/** The simulator plays the user, and the tools that have no behaviour. */
export type Ask = (who: 'agent' | 'simulator', request: ModelRequest) => Promise<Reply>;

export interface TrialOptions {
  signal?: AbortSignal;
  /** If a provider's fault ends the conversation, this gets it as far as it came. */
  keep?: (soFar: Conversation) => void;
  /** Answers the calls that it may, before any other environment. */
  live?: LiveSession;
  /** In place of the trial's own limit. */
  maxReplies?: number;
}

/** A conversation as it was judged, where the model saw it otherwise. */
export interface Retold {
  messages: readonly ChatMessage[];
  reply: Reply;
  sent: readonly ChatMessage[];
}

/** One conversation with the model. The runner knows nothing else of probes, scenarios or suites. */
export interface Trial {
  key: TrialKey;
  entry?: SuiteEntry;
  tools: readonly ToolDefinition[];
  /** The calls that the case asks for; a trial that errors is shown under their tools. */
  expected: ExpectedCall[];
  /** The first request. It has no messages if a user opens the conversation. */
  request: ModelRequest;
  /** For the estimate, where a user opens: a request of typical size, and how many it takes. */
  typical?: { request: ModelRequest; count: number };
  /** The agent's first replies, where a resumed run has them already. */
  given?: readonly { reply: Reply; latencyMs?: number; cached?: true; reused?: boolean }[];
  /** For the estimate: how many requests the case leads a careful agent to, where `request` is the first. */
  plannedRequests?: number;
  /** Where a host stands between the trial and the model: what it sends for a request, given the messages as it has them. */
  asSent?(request: ModelRequest): ModelRequest;
  /** Lets the rejections of `ask` through. An `InputError` is a fault of the scenario's, and stops the run. */
  play(ask: Ask, options?: TrialOptions): Promise<Verdict & Partial<Retold>>;
}
