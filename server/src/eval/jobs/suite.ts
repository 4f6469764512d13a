import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import type { Project } from '../../config/project';
import type { Model } from '../../models/model';
import type { Trial } from '../conversation/trial';
import type { Price } from '../runner/cost';
import { collectOffers } from '../runner/offers';
import { replaying, type Player } from '../runner/player';
import { RUN_FILE_VERSION, type Run, type RunHeader, type SuiteRun } from '../results/record';
import { runTrial } from '../runner/runner';
import { trialsOfShard } from '../runner/shard';
import { thresholdsOf } from '../results/gates';
import { SUITES } from '../suites/registry';
import type { Question, SavedReply, SuiteChoice } from '../suites/suite';
import { sampleOf, sizesOf, trialOf } from '../suites/trials';
import { routeOf, type Prepared } from './prepare';
import { leftOf } from './resume';
import { DEFAULT_SEED, type Scope } from './scope';

export interface SuiteJob extends SuiteChoice, Pick<Scope, 'sample' | 'seed' | 'repeat' | 'shard'> {
  name: SuiteRun['name'];
  /** The user's copy of the data. */
  folder: string;
}

export interface SuitePlan {
  job: SuiteJob;
  suite: SuiteRun;
  trials: Trial[];
  /** Those of the other shards too. */
  everyTrial: Trial[];
  /** Saved replies that were cut off before their id. They are planned, so the run is never complete. */
  lost?: number;
  /** All that a verdict rests on and a header does not hold. */
  material(trial: Trial): unknown;
}

function sampled<T extends Pick<Question, 'entry'>>(items: T[], { sample, seed = DEFAULT_SEED }: SuiteJob): T[] {
  return sample === undefined ? items : sampleOf(items, sample, seed);
}

function planOf(job: SuiteJob, questions: readonly Question[], everyTrial: Trial[], replies?: true): SuitePlan {
  const { name, categories, language, sample, shard } = job;
  const prompted = !replies && questions.every(({ request }) => request.prompted === false);
  const suite = { name, prompted, categories: categories?.toSorted(), language, sample, replies };
  return {
    job,
    suite: { ...suite, sizes: sizesOf(questions) },
    trials: trialsOfShard(everyTrial, shard),
    everyTrial,
    material: (trial) => [trial.request.messages, trial.expected],
  };
}

export async function planSuite(job: SuiteJob): Promise<SuitePlan> {
  const questions = (await SUITES[job.name]()).questions(job.folder, job);
  const trials = sampled(questions, job).flatMap((question) =>
    Array.from({ length: job.repeat ?? 1 }, (_, repeat) => trialOf(question, repeat)),
  );
  return planOf(job, questions, trials);
}

export interface RepliesPlan extends SuitePlan {
  /** What was left out of the files. */
  notes: string[];
  playerAt(price: Price | undefined): Player;
}

const POOLED_FILES =
  'Some cases have several replies, which are pooled as repeats. If the files are of different models, judge one model at a time.';

/** One trial for each saved reply. Further replies to the same question are its repeats. */
export async function planReplies(job: SuiteJob, files: readonly string[]): Promise<RepliesPlan> {
  const { saved, questions, lost, notes } = (await SUITES[job.name]()).readReplies(job.folder, files, job);
  if (saved.length === 0) throw new InputError(['The files hold no reply to judge.', ...notes].join(' '));
  const seen = new Map<string, number>();
  const replies = new Map<Trial, SavedReply>();
  const trials = saved.map((each, row) => {
    const { entry, variant } = each.question;
    const asked = [entry.language, entry.id, variant].join(' ');
    const repeat = seen.get(asked) ?? 0;
    const trial = trialOf(each.question, repeat, row);
    seen.set(asked, repeat + 1);
    replies.set(trial, each);
    return trial;
  });
  const plan = planOf(job, questions, sampled(trials, job), true);
  return {
    ...plan,
    lost,
    material: (trial) => [plan.material(trial), replies.get(trial)?.reply],
    notes: files.length > 1 && seen.size < saved.length ? [...notes, POOLED_FILES] : notes,
    playerAt: (price) =>
      replaying((trial, offer) => {
        const row = replies.get(trial) as SavedReply;
        return runTrial(trial, offer, { price, ask: () => Promise.resolve(row.fault ?? row) });
      }),
  };
}

function digestOf(plan: SuitePlan): string {
  const hash = createHash('sha256');
  for (const trial of plan.everyTrial) hash.update(JSON.stringify(plan.material(trial)));
  return hash.digest('hex').slice(0, 16);
}

/** Saved replies bring only the name of their model. */
export function prepareSuite(plan: SuitePlan, project: Project, model: Model | string, uncached = false): Prepared {
  const { job, suite, trials, everyTrial, lost = 0 } = plan;
  const { changedTools, offers, offerOf } = collectOffers([], everyTrial);
  const header: RunHeader = {
    version: RUN_FILE_VERSION,
    startedAt: new Date().toISOString(),
    ...(typeof model === 'string' ? { model } : { model: model.id, route: routeOf(model) }),
    toolset: { name: suite.name, files: [], tools: [] },
    caseFile: '',
    agent: {},
    cases: [],
    suite,
    shard: job.shard && { ...job.shard, total: everyTrial.length + lost, digest: digestOf(plan) },
    settings: {
      probes: [...groupBy(everyTrial, ({ key }) => key.probe).keys()],
      seed: job.seed ?? DEFAULT_SEED,
      repeat: job.repeat ?? 1,
      ...(uncached && { uncached }),
      thresholds: thresholdsOf(project.config.gates),
    },
    planned: trials.length + ((job.shard?.index ?? 1) === 1 ? lost : 0),
    notRun: [],
    changedTools,
    offers,
  };
  return { soFar: { header, trials: [] }, pending: trials, offerOf };
}

/** The first way in which what is asked for now is not what the run began with. */
export function departureFromSuite(suite: SuiteRun, job: SuiteJob): string | undefined {
  const asked = { categories: job.categories?.toSorted(), language: job.language, sample: job.sample };
  return Object.entries(asked).find(
    ([key, value]) => value !== undefined && !isDeepStrictEqual(value, suite[key as keyof typeof asked]),
  )?.[0];
}

/** A run file holds no answers, so the suite is planned again from the data. */
export async function resumeSuite(run: Run, suite: SuiteRun, folder: string): Promise<Prepared> {
  const { seed, repeat } = run.header.settings;
  return leftOf(run, (await planSuite({ ...suite, folder, seed, repeat })).everyTrial);
}
