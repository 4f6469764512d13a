import { resolve } from 'node:path';
import { InputError } from '../../base/errors';
import { displayPath } from '../../base/files';
import { AuthoringError } from '../../benchmark/dialogues';
import { estimateTrials } from '../../benchmark/estimate';
import { withModels } from '../../benchmark/models';
import { routeOf } from '../../benchmark/prepare';
import { departureFrom, prepareResume } from '../../benchmark/resume';
import { finishRun } from '../../benchmark/run';
import type { Model } from '../../models/model';
import { readRun } from '../../run/read';
import type { Run, RunHeader } from '../../run/record';
import { connectionOf, describeEstimate, draftingModel, modelsUnderTest, showEstimate } from '../model-options';
import { EXIT, tell } from '../output';
import { scopeOf, subjectToRun, tellEnd, type RunOptions } from '../run-options';
import { projectHere } from '../source';

/** A server may have moved, but an address that was forgotten would send the key and the tools elsewhere. */
function checkRoute({ route: then }: RunHeader, model: Model, { baseUrl, model: named }: RunOptions): void {
  const now = routeOf(model);
  if (then?.digest === now.digest && then.prompted === now.prompted) return;
  const change = 'This run began with another endpoint, API or headers.';
  if (baseUrl === undefined || !named || (then?.prompted ?? false) !== now.prompted)
    throw new InputError(`${change} Give the same --model, --base-url, --api and --header as then.`);
  tell(`${change} It is finished with the ones given now.`);
}

/** `run --resume`. The run file holds all that is to be sent, so a source is only checked against it. */
export async function resume(
  file: string,
  sources: readonly string[],
  options: RunOptions,
  show: (runs: readonly Run[]) => number,
): Promise<number> {
  if (resolve(options.out ?? file) !== file)
    throw new InputError('--resume finishes a run in its own file. Leave out --out.');
  const run = readRun(file);
  const { header } = run;
  const subject = sources.length > 0 || options.mcp !== undefined ? await subjectToRun(sources, options) : undefined;
  const departure = departureFrom(header, scopeOf(options), subject);
  if (departure !== undefined) {
    throw new InputError(
      `The ${departure} changed since ${displayPath(file)} began. Start a new run, or finish this one as it was: give --resume without a source, --probes, --seed or --repeat.`,
    );
  }
  const prepared = prepareResume(run, subject?.scenarioFile);
  const project = subject?.project ?? projectHere();
  const [choice, ...others] = modelsUnderTest(options, { model: header.model });
  const connection = connectionOf(options, project, header.settings.uncached ? 'off' : 'use');
  return withModels(connection, async (dispatcherFor) => {
    const dispatcher = await dispatcherFor(choice);
    if (others.length > 0 || dispatcher.model.id !== header.model)
      throw new InputError(`${displayPath(file)} is a run of ${header.model}, and only that model can finish it.`);
    checkRoute(header, dispatcher.model, options);
    const estimate = estimateTrials(prepared.pending, [dispatcher]);
    if (options.dryRun) {
      showEstimate(estimate, options.format);
      return EXIT.ok;
    }
    tell(prepared.pending.length > 0 ? `Left to run, ${describeEstimate(estimate)}` : 'The run is complete already.');
    const { standIn: then = header.model } = header.settings;
    const standIn = then === header.model ? dispatcher : await dispatcherFor(draftingModel(options, project.config));
    if (standIn.model.id !== then)
      throw new InputError(`${then} played the user in this run. Name it with --draft-model.`);
    const result = await finishRun(prepared, file, dispatcher, connection.listen, standIn);
    if (result.stopped instanceof AuthoringError) throw result.stopped;
    tellEnd(result);
    return show([result.run]);
  });
}
