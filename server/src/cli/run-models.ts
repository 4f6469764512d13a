import { resolve } from 'node:path';
import { InputError } from '../base/errors';
import { listOf } from '../base/text';
import { AuthoringError } from '../eval/jobs/dialogues';
import { withModels, type Connection } from '../eval/jobs/models';
import type { Prepared } from '../eval/jobs/prepare';
import { startRun } from '../eval/jobs/run';
import { ModelFault } from '../models/fault';
import type { ModelChoice } from '../models/model';
import type { Dispatcher } from '../eval/runner/dispatcher';
import { asking } from '../eval/runner/player';
import type { Run } from '../eval/results/record';
import { modelsUnderTest } from './model-options';
import { EXIT, tell } from './output';
import { tellEnd, type PlayOptions } from './run-options';

/** `files` has, for each run, where it was saved. */
export type Show = (runs: readonly Run[], files?: readonly (string | undefined)[]) => number;

/** What each model is to be asked. */
export interface Work {
  prepare(model: Dispatcher): Prepared;
  standIn?: Dispatcher;
}

/** A dry run gives no work, and may name no model. */
type SetUp = (
  models: Dispatcher[],
  open: (choice: ModelChoice) => Promise<Dispatcher>,
) => Work | undefined | Promise<Work | undefined>;

/** Runs the same work on each model in turn. */
export async function runModels(
  options: PlayOptions,
  connection: Connection,
  show: Show,
  setUp: SetUp,
): Promise<number> {
  const { project, listen } = connection;
  const isUnnamed = options.dryRun && !options.model && !project.config.model;
  const choices = isUnnamed ? [] : modelsUnderTest(options, project.config);
  const out = options.out && resolve(options.out);
  if (out !== undefined && choices.length > 1)
    throw new InputError('A run file holds one model, so --out takes one --model.');

  const runs: Run[] = [];
  const files: (string | undefined)[] = [];
  await withModels(connection, async (open) => {
    const models = [];
    for (const choice of choices) models.push(await open(choice));
    const work = await setUp(models, open);
    if (!work) return;
    for (const model of models) {
      const result = await startRun(work.prepare(model), project, asking(model, work.standIn), listen, out);
      if (result.stopped instanceof AuthoringError) throw result.stopped;
      runs.push(result.run);
      files.push(result.file);
      tellEnd(result);
      const { stopped } = result;
      if (stopped === undefined || (stopped instanceof ModelFault && stopped.cause !== 'budget')) continue;
      const left = models.slice(runs.length).map((each) => each.model.id);
      if (left.length > 0) tell(`Not run: ${listOf(left)}.`);
      break;
    }
  }).catch((error: unknown) => {
    // A model that cannot start does not take the results of those before it along.
    if (runs.length > 0) show(runs, files);
    throw error;
  });
  return options.dryRun ? EXIT.ok : show(runs, files);
}
