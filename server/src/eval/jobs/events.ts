import type { Progress } from '../../models/model';
import type { RefusedDraft } from '../drafting/rounds';
import type { RunHeader, TrialRecord } from '../results/record';

export type RunEvent =
  | { type: 'progress'; progress: Progress }
  /** A case file was written. `fromSchema` names the tools that got no usable draft, and `unreached` those that still have no case because drafting ended early. `ambiguities` are in words, each with its place. */
  | {
      type: 'drafted';
      file: string;
      cases: number;
      fromSchema: string[];
      unreached: string[];
      ambiguities?: string[];
      refused: RefusedDraft[];
      /** Why the drafts are plainer than they should be. */
      notes: string[];
    }
  /** The run says nothing of these tools, since no case tests them. */
  | { type: 'untested'; tools: string[] }
  /** A request came to nothing, and is sent again. Told once for each model and cause. */
  | { type: 'retry'; message: string }
  /** What the job left out, or did otherwise than the user may expect. */
  | { type: 'note'; message: string }
  /** What may make a scenario's verdict worthless, each with its place. */
  | { type: 'doubts'; doubts: string[] }
  | { type: 'started'; header: RunHeader; caseFile: string }
  | { type: 'trials'; trials: TrialRecord[] };

export type Listener = (event: RunEvent) => void;
export type Tell = (message: string) => void;

export function tellerOf({ listen }: { listen: Listener }): Tell {
  return (message) => listen({ type: 'note', message });
}

export function progressOf({ listen }: { listen: Listener }): (progress: Progress) => void {
  return (progress) => listen({ type: 'progress', progress });
}
