import type { Progress } from '../models/model';
import type { RunHeader, TrialRecord } from '../run/record';

export type RunEvent =
  | { type: 'progress'; progress: Progress }
  /** A case file was written. `fromSchema` names the tools that got no usable draft. */
  | { type: 'drafted'; file: string; cases: number; fromSchema: string[] }
  /** What may make a scenario's verdict worthless, each with its place. */
  | { type: 'doubts'; doubts: string[] }
  | { type: 'started'; header: RunHeader; caseFile: string }
  | { type: 'trials'; trials: TrialRecord[] };

export type Listener = (event: RunEvent) => void;
