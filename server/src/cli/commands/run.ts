import { resolve } from 'node:path';
import { InputError } from '../../base/errors';
import { displayPath } from '../../base/files';
import { draftInto } from '../../benchmark/drafting';
import { estimateRun } from '../../benchmark/estimate';
import { withModels } from '../../benchmark/models';
import { runBenchmark } from '../../benchmark/run';
import { draftJobFor, type Scope } from '../../benchmark/scope';
import { checkProbeIds } from '../../probes/plan';
import type { Run } from '../../run/record';
import { connectionOf, describeEstimate, draftingModel, modelsUnderTest, type ModelOptions } from '../model-options';
import { EXIT, print, tell } from '../output';
import { showRuns, type ShowOptions } from '../show-runs';
import { subjectOf } from '../source';

export interface RunOptions extends ModelOptions, ShowOptions, Pick<Scope, 'probes' | 'sample' | 'repeat' | 'seed'> {
  cases?: string;
  tool?: string[];
  case?: string[];
  out?: string;
}

export async function run(sources: string[], options: RunOptions): Promise<number> {
  const { probes, sample, repeat, seed, out } = options;
  checkProbeIds(probes ?? []);
  const scope = { tools: options.tool, caseIds: options.case, probes, sample, repeat, seed };
  const found = subjectOf(sources, options.cases);
  const drafting = found.hasCaseFile ? undefined : draftJobFor(found, scope);
  const estimate = estimateRun(found, scope, drafting);
  if (options.dryRun) {
    print(
      options.format === 'json' ? JSON.stringify({ version: 1, ...estimate }, null, 2) : describeEstimate(estimate),
    );
    return EXIT.ok;
  }

  const { config } = found.project;
  const choices = modelsUnderTest(options, config);
  if (out !== undefined && choices.length > 1)
    throw new InputError('A run file holds one model, so --out takes one --model.');
  const connection = connectionOf(options);
  const runs: Run[] = [];
  await withModels(connection, async (dispatcherFor) => {
    const dispatchers = [];
    for (const choice of choices) dispatchers.push(await dispatcherFor(choice));
    tell(describeEstimate(estimate));
    const subject = drafting
      ? await draftInto(found, drafting, await dispatcherFor(draftingModel(options, config)), connection.listen)
      : found;
    for (const dispatcher of dispatchers) {
      const { run, file, stopped } = await runBenchmark(
        subject,
        scope,
        dispatcher,
        connection.listen,
        out && resolve(out),
      );
      runs.push(run);
      if (stopped) tell(stopped === 'cancelled' ? 'Interrupted.' : `The run stopped. ${stopped.message}`);
      tell(`Saved the run as ${displayPath(file)}`);
      if (stopped) break;
    }
  });
  return showRuns(runs, options);
}
