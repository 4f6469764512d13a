import { resolve } from 'node:path';
import { InputError } from '../../base/errors';
import { displayPath } from '../../base/files';
import { estimateTrials } from '../../benchmark/estimate';
import { withModels } from '../../benchmark/models';
import { departureFrom, prepareResume } from '../../benchmark/resume';
import { finishRun } from '../../benchmark/run';
import { readRun } from '../../run/read';
import type { Run } from '../../run/record';
import { connectionOf, describeEstimate, modelsUnderTest, showEstimate } from '../model-options';
import { EXIT, tell } from '../output';
import { scopeOf, tellEnd, type RunOptions } from '../run-options';
import { projectHere } from '../source';
import { subjectOf } from '../subject';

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
  const subject = sources.length > 0 || options.mcp !== undefined ? await subjectOf(sources, options) : undefined;
  const departure = departureFrom(header, scopeOf(options), subject);
  if (departure !== undefined) {
    throw new InputError(
      `The ${departure} changed since ${displayPath(file)} began. Start a new run, or finish this one as it was: give --resume without a source, --probes, --seed or --repeat.`,
    );
  }
  const prepared = prepareResume(run);
  const project = subject?.project ?? projectHere();
  const [choice, ...others] = modelsUnderTest(options, { model: header.model });
  const connection = connectionOf(options, project);
  return withModels(connection, async (dispatcherFor) => {
    const dispatcher = await dispatcherFor(choice);
    if (others.length > 0 || dispatcher.model.id !== header.model)
      throw new InputError(`${displayPath(file)} is a run of ${header.model}, and only that model can finish it.`);
    const estimate = estimateTrials(prepared.pending, [dispatcher]);
    if (options.dryRun) {
      showEstimate(estimate, options.format);
      return EXIT.ok;
    }
    tell(prepared.pending.length > 0 ? `Left to run, ${describeEstimate(estimate)}` : 'The run is complete already.');
    const result = await finishRun(prepared, file, dispatcher, connection.listen);
    tellEnd(result);
    return show([result.run]);
  });
}
