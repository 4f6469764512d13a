import { resolve } from 'node:path';
import { InputError } from '../base/errors';
import { displayPath } from '../base/files';
import { AuthoringError } from '../eval/jobs/dialogues';
import { estimateTrials } from '../eval/jobs/estimate';
import { withModels } from '../eval/jobs/models';
import { routeOf, type Prepared } from '../eval/jobs/prepare';
import { finishRun } from '../eval/jobs/run';
import type { Project } from '../config/project';
import type { Model } from '../models/model';
import { asking } from '../eval/runner/player';
import type { RunHeader } from '../eval/results/record';
import {
  checkRunIsReachable,
  connectionOf,
  describeEstimate,
  draftingModel,
  modelsUnderTest,
  showEstimate,
  tellOverCap,
} from './model-options';
import { EXIT, tell } from './output';
import type { Show } from './run-models';
import { isBatch, tellEnd, type PlayOptions } from './run-options';

/** A server may have moved, but an address that was forgotten would send the key and the tools elsewhere. */
function checkRoute({ route: then }: RunHeader, model: Model, options: PlayOptions): void {
  const now = routeOf(model);
  const isSameMode = (then?.prompted ?? false) === now.prompted;
  if (isSameMode && (then?.digest === now.digest || isBatch(options))) return;
  const change = 'This run began with another endpoint, API or headers.';
  if (options.baseUrl === undefined || !options.model || !isSameMode)
    throw new InputError(`${change} Give the same --model, --base-url, --api and --header as then.`);
  tell(`${change} It is finished with the ones given now.`);
}

/** `--resume`: runs what is left of the run in `file`. */
export async function resume(
  file: string,
  prepared: Prepared,
  project: Project,
  options: PlayOptions,
  show: Show,
): Promise<number> {
  const { header } = prepared.soFar;
  const config = { ...project.config, model: header.model };
  if (!isBatch(options)) checkRunIsReachable(header.model, options);
  const [choice, ...others] = modelsUnderTest(options, config);
  const check = (model: Model): Prepared => {
    if (others.length > 0 || model.id !== header.model)
      throw new InputError(`${displayPath(file)} is a run of ${header.model}, and only that model can finish it.`);
    checkRoute(header, model, options);
    return prepared;
  };
  if (isBatch(options)) {
    const { throughBatch } = await import('./batch');
    return throughBatch({ ...options, model: [choice.model] }, project, show, check);
  }

  const connection = connectionOf(
    { ...options, shard: header.shard },
    project,
    header.settings.uncached ? 'off' : 'use',
  );
  return withModels(connection, async (dispatcherFor) => {
    const dispatcher = await dispatcherFor(choice);
    check(dispatcher.model);
    const estimate = estimateTrials(prepared.pending, [dispatcher]);
    if (options.dryRun) showEstimate(estimate, options.format);
    else
      tell(prepared.pending.length > 0 ? `Left to run, ${describeEstimate(estimate)}` : 'The run is complete already.');
    tellOverCap(connection, estimate);
    if (options.dryRun) return EXIT.ok;
    const { standIn: then = header.model } = header.settings;
    const standIn = then === header.model ? dispatcher : await dispatcherFor(draftingModel(options, config));
    if (standIn.model.id !== then)
      throw new InputError(`${then} played the user in this run. Name it with --draft-model.`);
    const result = await finishRun(
      prepared,
      file,
      asking(dispatcher, standIn),
      connection.listen,
      options.out && resolve(options.out),
    );
    if (result.stopped instanceof AuthoringError) throw result.stopped;
    tellEnd(result);
    return show([result.run], [result.file]);
  });
}
