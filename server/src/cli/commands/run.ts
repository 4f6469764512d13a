import { resolve } from 'node:path';
import { InputError } from '../../base/errors';
import { displayPath } from '../../base/files';
import { listOf, plural } from '../../base/text';
import { asksForSafety, AuthoringError, doubtsAbout, withSafetyRequests } from '../../benchmark/dialogues';
import { estimateRun } from '../../benchmark/estimate';
import { withModels } from '../../benchmark/models';
import { scopeOfFailures } from '../../benchmark/resume';
import { runBenchmark } from '../../benchmark/run';
import { draftJobFor, type Scope } from '../../benchmark/scope';
import type { Subject } from '../../benchmark/subject';
import { ModelFault } from '../../models/fault';
import { checkProbeIds } from '../../probes/plan';
import { readRun } from '../../run/read';
import type { Run } from '../../run/record';
import { connectionOf, describeEstimate, draftingModel, modelsUnderTest, showEstimate } from '../model-options';
import { EXIT, tell } from '../output';
import { scopeOf, subjectToRun, tellEnd, type RunOptions } from '../run-options';
import { openBaseline, showRuns } from '../show-runs';
import { resume } from './resume';

function narrowedToFailures(scope: Scope, failed: Run, subject: Subject): Scope {
  const own = scopeOfFailures(failed, subject);
  const unrun = failed.header.planned - failed.trials.length;
  if (unrun > 0)
    tell(`That run stopped ${plural(unrun, 'trial')} short. Those are not rerun here; --resume runs them.`);
  const caseIds = own.caseIds.filter((id) => scope.caseIds?.includes(id) ?? true);
  return { ...scope, caseIds, probes: scope.probes ?? own.probes, seed: scope.seed ?? own.seed };
}

export async function run(sources: string[], options: RunOptions): Promise<number> {
  checkProbeIds(options.probes ?? []);
  // Read first: a bad baseline then costs no request, and --out may replace it.
  const baseline = openBaseline(options);
  const show = (runs: readonly Run[]): number => showRuns(runs, options, baseline);
  if (options.resume !== undefined) return resume(resolve(options.resume), sources, options, show);

  const { out, failed, dryRun } = options;
  const earlier = failed === undefined ? undefined : readRun(failed);
  const found = { ...(await subjectToRun(sources, options)), safetyRequests: earlier?.header.safetyRequests };
  const scope = earlier ? narrowedToFailures(scopeOf(options), earlier, found) : scopeOf(options);
  if (failed !== undefined && scope.caseIds?.length === 0) {
    tell(`Nothing to rerun: none of these cases failed in ${displayPath(resolve(failed))}.`);
    return options.gate ? EXIT.failed : EXIT.ok;
  }
  const { project } = found;
  const drafting = found.hasCaseFile || found.scenarioFile ? undefined : draftJobFor(found, scope);
  for (const doubt of await doubtsAbout(found)) tell(doubt);
  const isUnnamed = dryRun && !options.model && !project.config.model;
  const choices = isUnnamed ? [] : modelsUnderTest(options, project.config);
  if (out !== undefined && choices.length > 1)
    throw new InputError('A run file holds one model, so --out takes one --model.');

  // Named cases are asked afresh. Keeping those replies would retry only failures, and so flatter every later run.
  const connection = connectionOf(options, project, scope.caseIds ? 'off' : 'use');
  const runs: Run[] = [];
  await withModels(connection, async (dispatcherFor) => {
    const models = [];
    for (const choice of choices) models.push(await dispatcherFor(choice));
    const needsDrafter = drafting !== undefined || found.scenarioFile !== undefined || asksForSafety(scope);
    const drafter =
      needsDrafter && !isUnnamed ? await dispatcherFor(draftingModel(options, project.config)) : undefined;
    const estimate = estimateRun(found, scope, { drafting, models, drafter });
    if (dryRun) {
      showEstimate(estimate, options.format);
      return;
    }
    tell(describeEstimate(estimate));

    let subject: Subject = found;
    if (drafting && drafter) {
      const { draftInto } = await import('../../benchmark/drafting');
      subject = await draftInto(found, drafting, drafter, connection.listen);
    }
    if (drafter) subject = await withSafetyRequests(subject, scope, drafter, connection.listen);
    const bare = draftJobFor(subject, { tools: scope.tools }).wanted.map((tool) => tool.name);
    if (bare.length > 0 && !scope.caseIds && subject.hasCaseFile)
      tell(`No case tests ${listOf(bare)}. Draft some with \`toolgauge cases\`.`);
    for (const dispatcher of models) {
      const result = await runBenchmark(subject, scope, dispatcher, connection.listen, {
        out: out && resolve(out),
        standIn: drafter,
      });
      if (result.stopped instanceof AuthoringError) throw result.stopped;
      runs.push(result.run);
      tellEnd(result);
      const { stopped } = result;
      if (stopped === undefined || (stopped instanceof ModelFault && stopped.cause !== 'budget')) continue;
      const left = models.slice(runs.length).map(({ model }) => model.id);
      if (left.length > 0) tell(`Not run: ${listOf(left)}.`);
      break;
    }
  }).catch((error: unknown) => {
    // A model that cannot start does not take the results of those before it along.
    if (runs.length > 0) show(runs);
    throw error;
  });
  return dryRun ? EXIT.ok : show(runs);
}
