import { displayPath } from '../base/files';
import type { RunResult } from '../benchmark/run';
import type { Scope } from '../benchmark/scope';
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

export function tellEnd({ run, file, stopped }: RunResult): void {
  if (stopped) tell(stopped === 'cancelled' ? 'Interrupted.' : `The run stopped. ${stopped.message}`);
  tell(
    file === undefined
      ? 'No trial was judged, so the older run file is kept.'
      : `Saved the run as ${displayPath(file)}`,
  );
  if (file !== undefined && (stopped ?? run.trials.some((trial) => trial.status === 'errored')))
    tell(`To finish it, give the same command with --resume and that file, for ${run.header.model} alone.`);
}
