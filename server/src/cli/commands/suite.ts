import { statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { globSync } from 'tinyglobby';
import { InputError } from '../../base/errors';
import { displayPath, withFile } from '../../base/files';
import { estimateTrials } from '../../eval/jobs/estimate';
import { departureFrom } from '../../eval/jobs/resume';
import { startRun } from '../../eval/jobs/run';
import {
  departureFromSuite,
  planReplies,
  planSuite,
  prepareSuite,
  resumeSuite,
  type SuiteJob,
} from '../../eval/jobs/suite';
import type { Project } from '../../config/project';
import { readRun } from '../../eval/runner/read';
import { withoutReused } from '../../eval/results/reused';
import { connectionOf, describeEstimate, showEstimate, tellOverCap } from '../model-options';
import { EXIT, tell } from '../output';
import { projectHere } from '../project';
import { runModels, type Show } from '../run-models';
import { isBatch, tellEnd, type PlayOptions } from '../run-options';
import { openBaseline, showRuns } from '../show-runs';

export interface SuiteOptions extends PlayOptions {
  category?: string[];
  language?: string;
  replies?: string[];
}

export async function suite(name: SuiteJob['name'], folder: string, options: SuiteOptions): Promise<number> {
  const baseline = openBaseline(options);
  const show: Show = (runs) => showRuns(runs, options, baseline);
  const project = projectHere();
  const { category, language, api, sample, seed, repeat, shard } = options;
  const choice = { categories: category && [...new Set(category)], language, prompted: api === 'prompt' };
  const job = { name, folder: resolve(folder), ...choice, sample, seed, repeat, shard };
  if (options.replies) return judgeSaved(job, options.replies, project, options, show);
  if (options.resume !== undefined) return finish(job, resolve(options.resume), project, options, show);

  const plan = await planSuite(job);
  if (isBatch(options)) {
    const { throughBatch } = await import('../batch');
    return throughBatch(options, project, show, (model) => prepareSuite(plan, project, model));
  }
  const connection = connectionOf(options, project);
  return runModels(options, connection, show, (models) => {
    const estimate = estimateTrials(plan.trials, models);
    if (options.dryRun) showEstimate(estimate, options.format);
    else tell(describeEstimate(estimate));
    tellOverCap(connection, estimate);
    return options.dryRun ? undefined : { prepare: ({ model, cache }) => prepareSuite(plan, project, model, !cache) };
  });
}

/** A folder stands for the result files below it. */
function filesAt(path: string): string[] {
  if (!withFile('read', path, () => statSync(path)).isDirectory()) return [path];
  const files = globSync('**/*_result.json', { cwd: path, absolute: true }).sort();
  if (files.length === 0) throw new InputError(`${displayPath(path)} holds no file whose name ends in _result.json.`);
  return files;
}

/** The last two names of the path, one of which is usually the model's. */
const labelOf = ([first = '']: readonly string[]): string => resolve(first).split(sep).slice(-2).join('/');

async function judgeSaved(
  job: SuiteJob,
  paths: readonly string[],
  project: Project,
  { model: [model = labelOf(paths), ...others] = [], out, dryRun, format }: SuiteOptions,
  show: Show,
): Promise<number> {
  if (others.length > 0) throw new InputError('With --replies, --model only names their model. Give it once.');
  const plan = await planReplies(job, [...new Set(paths.flatMap((path) => filesAt(resolve(path))))]);
  for (const note of plan.notes) tell(note);
  if (dryRun) {
    showEstimate({ ...estimateTrials([], []), cases: new Set(plan.trials.map(({ key }) => key.case)).size }, format);
    return EXIT.ok;
  }
  const player = plan.playerAt(project.config.prices?.[model]);
  const result = await startRun(
    prepareSuite(plan, project, model),
    project,
    player,
    () => undefined,
    out && resolve(out),
  );
  tellEnd(result);
  return show([result.run]);
}

async function finish(
  job: SuiteJob,
  file: string,
  project: Project,
  options: SuiteOptions,
  show: Show,
): Promise<number> {
  const run = readRun(file);
  const { suite: begun } = run.header;
  if (begun?.name !== job.name) throw new InputError(`${displayPath(file)} is no run of ${job.name}.`);
  if (begun.replies) throw new InputError(`${displayPath(file)} judged saved replies. Give --replies again.`);
  const departure = departureFromSuite(begun, job) ?? departureFrom(run.header, job, undefined);
  if (departure !== undefined) {
    throw new InputError(
      `The ${departure} changed since ${displayPath(file)} began. Start a new run, or leave that flag out.`,
    );
  }
  const { resume } = await import('../resume');
  return resume(
    file,
    await resumeSuite(options.gate ? withoutReused(run) : run, begun, job.folder),
    project,
    options,
    show,
  );
}
