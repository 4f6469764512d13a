import { resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { InputError } from '../../base/errors';
import type { SuiteJob } from '../../eval/jobs/kinds/suite';
import type { RunResult } from '../../eval/jobs/run';
import { projectHere } from '../project';
import { runJob, type PlayOptions } from '../run-job';
import { openBaseline, showRuns } from '../show-runs';

interface SuiteOptions extends PlayOptions {
  category?: string[];
  language?: string;
}

export async function suite(name: SuiteJob['name'], folder: string, options: SuiteOptions): Promise<number> {
  const baseline = openBaseline(options);
  const show = (results: RunResult[]): number => {
    const runs = results.map(({ run }) => run);
    return showRuns(runs, options, baseline);
  };
  const { category, language, api, sample, seed, repeat, shard, replies, model: [model, ...others] = [] } = options;
  const choice = { categories: category && [...new Set(category)], language, prompted: api === 'prompt' };
  const job = { name, folder: resolve(folder), ...choice, sample, seed, repeat, shard };
  if (!replies) return runJob({ kind: 'suite', ...job }, projectHere(), options, show);
  if (others.length > 0) throw new InputError('With --replies, --model only names their model. Give it once.');
  // Judging ends within seconds, too soon for inlining to pay for itself.
  setFlagsFromString('--no-turbo-inlining');
  const paths = replies.map((path) => resolve(path));
  return runJob({ kind: 'replies', ...job, paths, model }, projectHere(), options, show);
}
