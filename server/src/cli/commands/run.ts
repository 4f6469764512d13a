import { resolve } from 'node:path';
import { InputError } from '../../base/errors';
import { displayPath } from '../../base/files';
import { listOf } from '../../base/text';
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
import type { SourceOptions } from '../source';
import { subjectOf } from '../subject';

export interface RunOptions
  extends SourceOptions, ModelOptions, ShowOptions, Pick<Scope, 'probes' | 'sample' | 'repeat' | 'seed'> {
  cases?: string;
  tool?: string[];
  case?: string[];
  out?: string;
}

export async function run(sources: string[], options: RunOptions): Promise<number> {
  const { probes, sample, repeat, seed, out } = options;
  checkProbeIds(probes ?? []);
  const scope = { tools: options.tool, caseIds: options.case, probes, sample, repeat, seed };
  const found = await subjectOf(sources, options);
  const drafting = found.hasCaseFile ? undefined : draftJobFor(found, scope);
  const estimate = estimateRun(found, scope, drafting, new Set(options.model).size || 1);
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
    const bare = draftJobFor(subject, { tools: scope.tools }).wanted.map((tool) => tool.name);
    if (bare.length > 0 && !scope.caseIds) tell(`No case tests ${listOf(bare)}. Draft some with \`toolgauge cases\`.`);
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
  }).catch((error: unknown) => {
    // A model that cannot start does not take the results of those before it along.
    if (runs.length > 0) showRuns(runs, options);
    throw error;
  });
  return showRuns(runs, options);
}
