import { resolve } from 'node:path';
import { shellQuoted } from '../base/text';
import type { Project } from '../config/project';
import { estimate, execute, type Job } from '../eval/jobs';
import { AuthoringError } from '../eval/jobs/dialogues';
import type { Estimate } from '../eval/jobs/estimate';
import type { RunResult } from '../eval/jobs/run';
import type { Scope } from '../eval/jobs/scope';
import { describeEstimate, isBatch, jobOptionsOf, showEstimate, type ModelOptions } from './model-options';
import { EXIT, tell } from './output';
import { tellSaved } from './progress';
import type { ShowOptions } from './show-runs';
import type { Live } from './source';

/** What `run` and `suite` share. */
export interface PlayOptions extends ModelOptions, ShowOptions, Pick<Scope, 'sample' | 'repeat' | 'seed' | 'shard'> {
  out?: string;
  resume?: string;
}

function tellEnd({ run, file, kept, stopped }: RunResult, canResume: boolean): void {
  if (stopped) tell(stopped === 'cancelled' ? 'Interrupted.' : `The run stopped. ${stopped.message}`);
  tellSaved({ file, kept });
  const isUnfinished = stopped ?? run.trials.some((trial) => trial.status === 'errored' && !trial.conversation);
  if (file !== undefined && isUnfinished && canResume)
    tell(`To finish it, give the same command with --resume and that file, for ${run.header.model} alone.`);
}

/** Their values may be secret. */
const HIDDEN = /^--(base-url|header|token-command|mcp|mcp-header)(?==|$)/;

/** This command with one more flag, as a shell takes it. */
function commandWith(flag: string, value: string): string {
  const given = process.argv.slice(2);
  const word = (text: string): string => (/^[\w./:,=@-]+$/.test(text) ? text : shellQuoted(text));
  const words = given.map((text, index) => {
    const [hidden] = HIDDEN.exec(text) ?? [];
    if (hidden !== undefined) return hidden === text ? text : `${hidden}=AS_BEFORE`;
    const previous = given[index - 1] ?? '';
    return HIDDEN.exec(previous)?.[0] === previous ? 'AS_BEFORE' : word(text);
  });
  const end = given.includes('--') ? given.indexOf('--') : given.length;
  return ['toolgauge', ...words.toSpliced(end, 0, flag, word(value))].join(' ');
}

/** Does a job that makes runs. `show` prints them, and gives the exit code. */
export async function runJob(
  job: Job<'toolset' | 'suite' | 'replies'>,
  project: Project,
  flags: PlayOptions & { calling?: Live },
  show: (results: RunResult[]) => number,
): Promise<number> {
  const { out, resume, batchOut, batchIn } = flags;
  const options = {
    ...jobOptionsOf(flags, project),
    live: flags.calling,
    out: out && resolve(out),
    resume: resume === undefined ? undefined : resolve(resume),
    mayReroute: flags.baseUrl !== undefined && flags.model !== undefined,
    batch: isBatch(flags)
      ? {
          requests: batchOut === undefined ? undefined : resolve(batchOut),
          outputs: batchIn?.map((path) => resolve(path)),
          commandWith,
        }
      : undefined,
  };
  if (flags.dryRun) {
    await estimate(job, { ...options, onEstimate: (size) => showEstimate(size, flags.format) });
    return EXIT.ok;
  }

  const results: RunResult[] = [];
  const onEstimate = (size: Estimate): void => {
    if (resume === undefined) tell(describeEstimate(size));
    else tell(size.cases > 0 ? `Left to run, ${describeEstimate(size)}` : 'Nothing is left to run.');
  };
  const onResult = (result: RunResult): void => {
    if (result.stopped instanceof AuthoringError) throw result.stopped;
    results.push(result);
    tellEnd(result, job.kind !== 'replies' && !isBatch(flags));
  };
  await execute(job, { ...options, onEstimate, onResult }).catch((error: unknown) => {
    // A model that cannot start does not take the results of those before it along.
    if (results.length > 0) show(results);
    throw error;
  });
  return results.length > 0 ? show(results) : EXIT.ok;
}
