import type { Location } from 'vscode-languageserver';
import type { Json } from './base/json';
import type { Estimate } from './benchmark/estimate';
import type { RunEvent } from './benchmark/events';
import type { FaultCause } from './models/fault';
import type { ModelChoice } from './models/model';
import type { Run } from './run/record';
import type { Conversion } from './toolset/convert';

export type { Conversion, Estimate, RunEvent };

/** The commands that the server's code lenses name. Their one argument is a `Selection`. */
export const COMMANDS = {
  benchmark: 'toolgauge.benchmark',
  probeTool: 'toolgauge.probeTool',
} as const;

export interface Selection {
  /** The document that holds the toolset. */
  uri: string;
  /** Probe only this tool's cases. The other tools are still offered. */
  tool?: string;
  /** Run only this many cases, spread over the tools. */
  sample?: number;
}

/** Why a request could not be met, in one message that says what to do. */
export interface Refusal {
  cause: FaultCause | 'input';
  message: string;
}

export type Answer<T> = { value: T } | { refusal: Refusal };

export interface RunEnd {
  /** The run file's path. Absent when the run ended before its first trial did. */
  file?: string;
  /** Why the run ended early. */
  stopped?: Refusal | 'cancelled';
}

/** Client to server. All take a cancellation token. */
export interface Requests {
  'toolgauge/estimate': { params: Selection; result: Answer<Estimate> };
  /** Drafts cases if there are none, then runs. Sends `toolgauge/runEvent` meanwhile. */
  'toolgauge/run': { params: { runId: string; selection: Selection; model: ModelChoice }; result: RunEnd };
  'toolgauge/listModels': { params: ModelChoice; result: Answer<string[]> };
  'toolgauge/readRun': { params: { file: string }; result: Answer<Run> };
  /** Where a tool, or the parameter at a JSON Pointer into its arguments, is defined now. */
  'toolgauge/locate': { params: { uri: string; tool: string; parameter?: string }; result: Location | null };
  /** A document's tools in another envelope. The notes say what that one cannot express. */
  'toolgauge/convert': { params: { uri: string; as: Conversion }; result: Answer<{ value: Json; notes: string[] }> };
}

/** Server to client. */
export interface Notifications {
  'toolgauge/runEvent': { runId: string; event: RunEvent };
}
