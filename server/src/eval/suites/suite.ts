import type { ExpectedCall } from '../cases/case';
import type { ModelFault } from '../../models/fault';
import type { ModelRequest, Reply } from '../../models/model';
import type { SuiteEntry } from '../conversation/trial';
import type { Problem } from '../verdicts/verdict';
import type { ToolDefinition } from '../../tools/definition';

/** Which part of a suite is asked, and how. */
export interface SuiteChoice {
  /** Default: all that the folder holds, but for those that must be asked for by name. */
  categories?: string[];
  /** Default: all. */
  language?: string;
  /** The suite's own prompt holds the tools, and its own decoder reads the reply. */
  prompted: boolean;
}

/** A reply as a suite and as Toolgauge see it. */
export interface Marked {
  /** The official checker's error type, or null if it passes. */
  official: string | null;
  /** The reply, with the calls that its text holds. */
  reply: Reply;
  /** Set when the reply is right or wrong by its words, and has no call to judge. */
  byWords?: boolean;
}

export interface SuiteCall extends ExpectedCall {
  /** Where arguments are source text: what is left of a problem once that text is read. */
  reread?: (problem: Problem) => Problem | undefined;
  /** Why no reply can pass officially, if the answer is faulty. */
  flaw?: string;
}

/** One row of a suite's data, in one way of asking. Members that cost time are worked out on first use. */
export interface Question {
  entry: SuiteEntry;
  /** A configuration of format sensitivity. */
  variant: string | null;
  /** In plain JSON Schema, under the names that a reply uses. */
  readonly tools: readonly ToolDefinition[];
  /** The official answers in Toolgauge's own terms. Absent where any call is right. */
  readonly answers?: [SuiteCall[], ...SuiteCall[][]];
  /** Its `messages` hold the system prompt too, so that a run file shows all that was sent. */
  readonly request: ModelRequest;
  mark(reply: Reply): Marked;
}

export interface SavedReply {
  question: Question;
  reply: Reply;
  latencyMs?: number;
  /** Why the row holds no reply. Its trial is errored. */
  fault?: ModelFault;
}

export interface SavedReplies {
  /** In the order of the files and their rows. */
  saved: SavedReply[];
  /** Every question of the categories that the replies are about. */
  questions: Question[];
  /** The replies that were cut off and have no question. They keep the run incomplete. */
  lost: number;
  /** A sentence for each thing that was left out. */
  notes: string[];
}

/** Both throw an `InputError` that names the file and the line, or says how to get the data. */
export interface Suite {
  questions(folder: string, choice: SuiteChoice): Question[];
  readReplies(folder: string, files: readonly string[], choice: SuiteChoice): SavedReplies;
}
