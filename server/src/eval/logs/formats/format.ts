import type { LogEvent } from '../events';
import type { Logged } from '../logged';
import type { RecordedCall, Recording } from '../recording';

/** A request with its response, or a whole conversation. */
export interface Exchange {
  input: LogEvent[];
  output: LogEvent[];
}

/** One timed operation of a trace. The spans of a trace may come in any order. */
export interface Span {
  kind: 'span';
  at: Logged;
  trace: string;
  id?: string;
  parent?: string;
  /** Sorts as time does. */
  start?: string;
  /** Holds for the spans below it too. */
  agent?: string;
  model?: string;
  /** Of a request to a model. */
  request?: Exchange;
  /** Of a tool's run. `args` are absent if they were not recorded. */
  run?: Omit<RecordedCall, 'args'> & Partial<Pick<RecordedCall, 'args'>>;
  /** Of a span around others, whose input and output are the application's own choice. It may refuse. */
  summary?: () => Exchange;
}

export type Labels = Pick<Recording, 'id' | 'scenario' | 'model' | 'isHosted'>;

/** What a line of a log, or a whole file, holds. */
export type Found =
  | Span
  | ({ kind: 'exchange'; at: Logged; labels: Labels; mayBeAttempt?: boolean } & Exchange)
  /** A benchmark's run. */
  | { kind: 'attempt'; recording: Recording }
  /** The next events of a conversation. Without `thread`, of the one that the line before was in. */
  | { kind: 'part'; thread?: string; labels?: Labels; events: LogEvent[] };

/** Reads what one format holds of another. Each refuses what no format takes. */
export interface Reader {
  /** The names of the agent's tools. */
  tools: readonly string[];
  /** Text, or a list of blocks. */
  blocks(at: Logged): LogEvent[];
  /** A message, or a list of them. */
  messages(at: Logged): LogEvent[];
  isMessage(at: Logged): boolean;
  record(at: Logged): Found[];
}

/** A family of logs. Each method gives undefined for a value that is not of the family. */
export interface Format {
  block?(at: Logged, read: Reader): LogEvent[] | undefined;
  message?: { is(at: Logged): boolean; read(at: Logged, read: Reader): LogEvent[] };
  record?(at: Logged, read: Reader): Found[] | undefined;
}
