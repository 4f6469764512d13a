import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../../base/errors';
import { displayPath } from '../../../base/files';
import type { Trial } from '../../conversation/trial';
import type { SuiteRun } from '../../results/record';
import { readRun } from '../../runner/read';
import { trialsOfShard } from '../../runner/shard';
import { SUITES } from '../../suites/registry';
import type { Question, SuiteChoice } from '../../suites/suite';
import { sampleOf, sizesOf, trialOf } from '../../suites/trials';
import { estimateTrials } from '../estimate';
import { DEFAULT_SEED, type HeaderParts } from '../header';
import type { JobOptions, Plan } from '../job';
import type { Models } from '../models';
import { departureFrom, planResumed } from '../resume';
import { newRun, planRuns, type RunResult, type RunWork } from '../run';
import type { Scope } from '../scope';

export interface SuiteJob extends SuiteChoice, Pick<Scope, 'sample' | 'seed' | 'repeat' | 'shard'> {
  name: SuiteRun['name'];
  /** The user's copy of the data. */
  folder: string;
}

export async function planSuite(job: SuiteJob, options: JobOptions, models: Models): Promise<Plan<RunResult>> {
  if (options.resume !== undefined) return finish(options.resume, job, options, models);
  const { questions, everyTrial } = await readTrials(job);
  const prompted = questions.every(({ request }) => request.prompted === false);
  const parts = suiteParts(job, questions, everyTrial, { prompted });
  const settings = { ...parts.settings, ...(options.noCache && !options.batch && { uncached: true }) };
  const work: RunWork = {
    shard: job.shard,
    estimate: (agents) => estimateTrials(trialsOfShard(everyTrial, job.shard), agents),
    prepare: ({ model }) => newRun(options.project, model, { ...parts, settings }, everyTrial),
  };
  return planRuns(work, options, models);
}

export function sampled<T extends Pick<Question, 'entry'>>(items: T[], { sample, seed = DEFAULT_SEED }: SuiteJob): T[] {
  return sample === undefined ? items : sampleOf(items, sample, seed);
}

async function readTrials(job: SuiteJob): Promise<{ questions: Question[]; everyTrial: Trial[] }> {
  const questions = (await SUITES[job.name]()).questions(job.folder, job);
  const everyTrial = sampled(questions, job).flatMap((question) =>
    Array.from({ length: job.repeat ?? 1 }, (_, repeat) => trialOf(question, repeat)),
  );
  return { questions, everyTrial };
}

/** All that a verdict rests on and a header does not hold. */
export const materialOf = (trial: Trial): unknown => [trial.request.messages, trial.expected];

export function suiteParts(
  { name, categories, language, sample, seed, repeat, shard }: SuiteJob,
  questions: readonly Question[],
  everyTrial: readonly Trial[],
  { prompted, replies }: Pick<SuiteRun, 'prompted' | 'replies'>,
  material = materialOf,
): HeaderParts {
  const hash = createHash('sha256');
  for (const trial of shard ? everyTrial : []) hash.update(JSON.stringify(material(trial)));
  return {
    toolset: { name },
    suite: { name, prompted, categories: categories?.toSorted(), language, sample, replies, sizes: sizesOf(questions) },
    shard: shard && { ...shard, total: everyTrial.length, digest: hash.digest('hex').slice(0, 16) },
    settings: { probes: [...new Set(everyTrial.map(({ key }) => key.probe))], seed, repeat },
  };
}

/** A run file holds no answers, so the suite is planned again from the data. */
async function finish(file: string, job: SuiteJob, options: JobOptions, models: Models): Promise<Plan<RunResult>> {
  const run = readRun(file);
  const { suite, settings } = run.header;
  if (suite?.name !== job.name) throw new InputError(`${displayPath(file)} is no run of ${job.name}.`);
  if (suite.replies) throw new InputError(`${displayPath(file)} judged saved replies. Give --replies again.`);
  const asked = { categories: job.categories?.toSorted(), language: job.language, sample: job.sample };
  const departure =
    Object.entries(asked).find(
      ([key, value]) => value !== undefined && !isDeepStrictEqual(value, suite[key as keyof typeof asked]),
    )?.[0] ?? departureFrom(run.header, job);
  if (departure !== undefined) {
    throw new InputError(
      `The ${departure} changed since ${displayPath(file)} began. Start a new run, or leave that flag out.`,
    );
  }
  const { everyTrial } = await readTrials({
    ...suite,
    folder: job.folder,
    seed: settings.seed,
    repeat: settings.repeat,
  });
  return planResumed({ file, run, everyTrial, planner: 'This data gives' }, options, models);
}
