import { statSync } from 'node:fs';
import { sep } from 'node:path';
import { library } from '../../../base/libraries';
import { InputError } from '../../../base/errors';
import { displayPath, withFile } from '../../../base/files';
import type { Trial } from '../../conversation/trial';
import type { TrialRecord } from '../../results/record';
import { runTrial } from '../../runner/runner';
import { SUITES } from '../../suites/registry';
import type { SavedReply } from '../../suites/suite';
import { trialOf } from '../../suites/trials';
import { estimateTrials } from '../estimate';
import { tellerOf } from '../events';
import type { JobOptions, Plan } from '../job';
import { newRun, saveRun, type RunResult } from '../run';
import { materialOf, sampled, suiteParts, type SuiteJob } from './suite';

interface RepliesJob extends SuiteJob {
  /** Files of saved replies, or folders of them. */
  paths: string[];
  /** Whose they are. */
  model?: string;
}

const POOLED_FILES =
  'Some cases have several replies, which are pooled as repeats. If the files are of different models, judge one model at a time.';

function filesAt(path: string): string[] {
  if (!withFile('read', path, () => statSync(path)).isDirectory()) return [path];
  const files = library('tinyglobby').globSync('**/*_result.json', { cwd: path, absolute: true }).sort();
  if (files.length === 0) throw new InputError(`${displayPath(path)} holds no file whose name ends in _result.json.`);
  return files;
}

/** The last two names of the path, one of which is usually the model's. */
const labelOf = ([first = '']: readonly string[]): string => first.split(sep).slice(-2).join('/');

/** One trial for each saved reply. Further replies to the same question are its repeats. */
export async function planReplies(job: RepliesJob, options: JobOptions): Promise<Plan<RunResult>> {
  const { paths, model = labelOf(paths) } = job;
  const files = [...new Set(paths.flatMap(filesAt))];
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
  for (const note of files.length > 1 && seen.size < saved.length ? [...notes, POOLED_FILES] : notes)
    tellerOf(options)(note);

  const everyTrial = sampled(trials, job);
  const material = (trial: Trial): unknown => [materialOf(trial), replies.get(trial)?.reply];
  const parts = suiteParts(job, questions, everyTrial, { prompted: false, replies: true }, material);
  const prepared = newRun(options.project, model, parts, everyTrial);
  // Replies that were cut off before their id are planned too, so the run is never complete.
  const { header } = prepared.soFar;
  if (header.shard) header.shard.total += lost;
  if ((header.shard?.index ?? 1) === 1) header.planned += lost;

  const price = options.project.config.prices?.[model];
  const replay = (trial: Trial, offer: number): Promise<TrialRecord> => {
    const row = replies.get(trial) as SavedReply;
    return runTrial(trial, offer, { price, ask: () => Promise.resolve(row.fault ?? row) });
  };
  return {
    sendsNothing: true,
    estimate: () => ({ ...estimateTrials([], []), cases: new Set(prepared.pending.map(({ key }) => key.case)).size }),
    execute: async (give) => give(await saveRun(prepared, { replay }, options)),
  };
}
