import { displayPath } from '../base/files';
import type { RunResult } from '../eval/jobs/run';
import type { Scope } from '../eval/jobs/scope';
import type { Saved } from '../eval/runner/write';
import type { ModelOptions } from './model-options';
import { tell } from './output';
import type { ShowOptions } from './show-runs';

/** What `run` and `suite` share. */
export interface PlayOptions extends ModelOptions, ShowOptions, Pick<Scope, 'sample' | 'repeat' | 'seed' | 'shard'> {
  out?: string;
  resume?: string;
  batchOut?: string;
  batchIn?: string[];
}

export function isBatch({ batchOut, batchIn }: PlayOptions): boolean {
  return batchOut !== undefined || batchIn !== undefined;
}

export function tellSaved({ file, kept }: Saved): void {
  if (kept !== undefined) {
    const why = file === undefined ? 'No trial was judged' : 'This run is incomplete';
    tell(`${why}, so the older run in ${displayPath(kept)} is kept.`);
  }
  if (file !== undefined) tell(`Saved the run as ${displayPath(file)}`);
}

export function tellEnd({ run, file, kept, stopped }: RunResult): void {
  if (stopped) tell(stopped === 'cancelled' ? 'Interrupted.' : `The run stopped. ${stopped.message}`);
  tellSaved({ file, kept });
  if (file !== undefined && (stopped ?? run.trials.some((trial) => trial.status === 'errored' && !trial.conversation)))
    tell(`To finish it, give the same command with --resume and that file, for ${run.header.model} alone.`);
}
