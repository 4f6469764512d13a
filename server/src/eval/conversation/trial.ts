import type { ExpectedCall } from '../cases/case';
import type { ModelRequest, Reply } from '../../models/model';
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

/** One conversation with the model. The runner knows nothing else of probes. */
export interface Trial {
  key: TrialKey;
  entry?: SuiteEntry;
  tools: readonly ToolDefinition[];
  /** The calls that the case asks for; a trial that errors is shown under their tools. */
  expected: ExpectedCall[];
  /** The first reply decides the status. Later ones only show whether the model recovers. */
  isDecidedAtOnce?: boolean;
  /** What to send after the replies so far, or undefined once the conversation is over. */
  next(replies: readonly Reply[]): ModelRequest | undefined;
  /** A trial that reads calls from the text itself gives the last reply back with them. */
  judge(replies: readonly Reply[]): Verdict & { reply?: Reply };
}

/** A stand-in plays the user, or a tool that has no behaviour. */
export type Ask = (who: 'agent' | 'stand-in', request: ModelRequest) => Promise<Reply>;

/** A trial that keeps state between its turns, and so leads the conversation itself. */
export interface Dialogue extends Pick<Trial, 'key' | 'entry' | 'tools' | 'expected'> {
  /** For the estimate: a request of typical size, and how many it takes. */
  typical: { request: ModelRequest; count: number };
  /**
   * Lets the rejections of `ask` through. An `InputError` is a fault of the scenario's, and stops the run.
   * If a provider's fault ends the conversation, `keep` gets it as far as it came.
   */
  play(ask: Ask, keep?: (soFar: Conversation) => void): Promise<Verdict>;
}

export type Playable = Trial | Dialogue;
