import { resolve } from 'node:path';
import { displayPath } from '../base/files';
import { withScenarios } from '../benchmark/dialogues';
import type { RunResult } from '../benchmark/run';
import type { Scope } from '../benchmark/scope';
import type { Subject } from '../benchmark/subject';
import type { ModelOptions } from './model-options';
import { tell } from './output';
import type { ShowOptions } from './show-runs';
import type { SourceOptions } from './source';
import { subjectOf } from './subject';

export interface RunOptions
  extends SourceOptions, ModelOptions, ShowOptions, Pick<Scope, 'probes' | 'sample' | 'repeat' | 'seed'> {
  cases?: string;
  scenarios?: string;
  tool?: string[];
  case?: string[];
  failed?: string;
  out?: string;
  resume?: string;
}

export function scopeOf({ tool, case: caseIds, probes, sample, repeat, seed }: RunOptions): Scope {
  return { tools: tool, caseIds, probes, sample, repeat, seed };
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

export async function subjectToRun(sources: readonly string[], options: RunOptions): Promise<Subject> {
  return withScenarios(await subjectOf(sources, options), options.scenarios && resolve(options.scenarios));
}
