import { resolve } from 'node:path';
import { InputError } from '../../base/errors';
import { displayPath } from '../../base/files';
import { plural } from '../../base/text';
import { asksForSafety, withScenarios } from '../../eval/jobs/dialogues';
import { estimateRun, estimateTrials } from '../../eval/jobs/estimate';
import { prepareRun } from '../../eval/jobs/prepare';
import { cacheModeOf, needsDrafter, readyToRun, tellDoubts } from '../../eval/jobs/ready';
import { departureFrom, prepareResume, scopeOfFailures, selectsAsThen } from '../../eval/jobs/resume';
import { checkScope, draftJobFor, type Scope } from '../../eval/jobs/scope';
import type { Subject } from '../../eval/jobs/subject';
import { checkProbeIds } from '../../eval/probes/plan';
import { readRun } from '../../eval/runner/read';
import type { Run, RunHeader } from '../../eval/results/record';
import { withoutReused } from '../../eval/results/reused';
import { connectionOf, describeEstimate, draftingModel, showEstimate, tellOverCap } from '../model-options';
import { EXIT, tell } from '../output';
import { tellUntested } from '../progress';
import { projectHere } from '../project';
import { resume } from '../resume';
import { runModels, type Show } from '../run-models';
import { isBatch, type PlayOptions } from '../run-options';
import { openBaseline, showRuns } from '../show-runs';
import type { SourceOptions } from '../source';
import { subjectOf } from '../subject';

export interface RunOptions extends SourceOptions, PlayOptions, Pick<Scope, 'probes'> {
  cases?: string;
  scenarios?: string;
  tool?: string[];
  case?: string[];
  failed?: string;
}

/** With its subject, a report can say where each definition is. */
type ShowFor = (subject: Subject | undefined) => Show;

function scopeOf({ tool, case: caseIds, probes, sample, repeat, seed, shard }: RunOptions): Scope {
  return { tools: tool, caseIds, probes, sample, repeat, seed, shard };
}

async function subjectToRun(sources: readonly string[], options: RunOptions): Promise<Subject> {
  const { scenarios } = options;
  const subject = await withScenarios(await subjectOf(sources, options), scenarios && resolve(scenarios));
  if (!isBatch(options) || !subject.scenarioFile || scenarios || !subject.hasCaseFile) return subject;
  tell(`A batch holds no conversations, so ${displayPath(subject.scenarioFile.path)} is left out.`);
  return { ...subject, scenarioFile: undefined };
}

function narrowedToFailures(scope: Scope, failed: Run, subject: Subject): Scope {
  checkScope(subject, scope);
  const own = scopeOfFailures(failed, subject);
  const caseIds = own.caseIds.filter((id) => scope.caseIds?.includes(id) ?? true);
  const { probes = own.probes, seed = own.seed, repeat = own.repeat } = scope;
  return { ...scope, caseIds, probes, seed, repeat };
}

/** A script still gets the output that it asked for: that of a run with no trial. */
function showNothing({ header }: Run, { format, dryRun, gate }: RunOptions, show: Show): number {
  if (dryRun) {
    showEstimate(estimateTrials([], []), format);
    return EXIT.ok;
  }
  if (format === 'text') return gate ? EXIT.failed : EXIT.ok;
  const empty = { cases: [], scenarios: [], safetyRequests: [], planned: 0, shard: undefined };
  return show([{ header: { ...header, ...empty, startedAt: new Date().toISOString() }, trials: [] }]);
}

export async function run(sources: string[], options: RunOptions): Promise<number> {
  checkProbeIds(options.probes ?? []);
  // Read first: a bad baseline then costs no request, and --out may replace it.
  const baseline = openBaseline(options);
  const showFor: ShowFor =
    (subject) =>
    (runs, files = []) =>
      showRuns(
        runs,
        options,
        baseline,
        files.map((file) => ({ file, toolset: subject?.toolset })),
      );
  if (options.resume !== undefined) return finish(resolve(options.resume), sources, options, showFor);

  const { failed } = options;
  const earlier = failed === undefined ? undefined : readRun(failed);
  const subject = { ...(await subjectToRun(sources, options)), safetyRequests: earlier?.header.safetyRequests };
  const show = showFor(subject);
  const scope = earlier ? narrowedToFailures(scopeOf(options), earlier, subject) : scopeOf(options);
  const unrun = earlier ? earlier.header.planned - earlier.trials.length : 0;
  if (unrun > 0)
    tell(`That run stopped ${plural(unrun, 'trial')} short. Those are not rerun here; --resume runs them.`);
  if (earlier && failed !== undefined && scope.caseIds?.length === 0) {
    tell(`Nothing to rerun: none of these cases failed in ${displayPath(resolve(failed))}.`);
    return showNothing(earlier, options, show);
  }
  if ((scope.shard ?? isBatch(options)) && !subject.hasCaseFile && !subject.scenarioFile) {
    throw new InputError(
      `${scope.shard ? 'All shards need the same cases' : 'A batch cannot draft cases'}, and ${displayPath(subject.casePath)} does not exist. Draft it first, with \`toolgauge cases\`.`,
    );
  }
  if (!isBatch(options)) return ask(subject, scope, options, show);
  const { throughBatch, SINGLE_TURN_ONLY } = await import('../batch');
  if (asksForSafety(scope)) throw new InputError(SINGLE_TURN_ONLY);
  return throughBatch(options, subject.project, show, (model) => prepareRun(subject, scope, { model }));
}

function tellToolsWithoutCases(subject: Subject, { tools, caseIds }: Scope): void {
  const bare = draftJobFor(subject, { tools }).wanted.map((tool) => tool.name);
  if (bare.length > 0 && !caseIds && subject.hasCaseFile) tellUntested(bare);
}

async function ask(found: Subject, scope: Scope, options: RunOptions, show: Show): Promise<number> {
  const { project } = found;
  const drafting = found.hasCaseFile || found.scenarioFile ? undefined : draftJobFor(found, scope);
  const job = { subject: found, scope, drafting };
  const connection = connectionOf(options, project, cacheModeOf(scope));
  return runModels(options, connection, show, async (models, open) => {
    const drafter =
      needsDrafter(job) && models.length > 0 ? await open(draftingModel(options, project.config)) : undefined;
    const estimate = estimateRun(found, scope, { drafting, models, drafter });
    if (options.dryRun) {
      await tellDoubts(job, connection.listen);
      tellToolsWithoutCases(found, scope);
      showEstimate(estimate, options.format);
      tellOverCap(connection, estimate);
      return undefined;
    }
    tell(describeEstimate(estimate));
    tellOverCap(connection, estimate);

    const subject = await readyToRun(job, drafter, connection.listen);
    tellToolsWithoutCases(subject, scope);
    return { prepare: (model) => prepareRun(subject, scope, model, drafter), standIn: drafter };
  });
}

/** The flags that choose cases may be given again with --resume, as long as they choose the same ones. */
function checkSelection(file: string, header: RunHeader, found: Subject | undefined, options: RunOptions): void {
  const { case: caseIds, tool, sample, failed, cases } = options;
  if ((caseIds ?? tool ?? sample ?? failed ?? cases) === undefined) return;
  const flags = '--case, --tool, --sample, --failed and --cases';
  if (!found) throw new InputError(`${flags} choose among the cases of a source. Name it, or leave them out.`);
  // A rerun that was saved over the run of --failed is all that is left of that one.
  const earlier = failed === undefined || resolve(failed) === file ? undefined : readRun(failed);
  const subject = { ...found, safetyRequests: (earlier?.header ?? header).safetyRequests };
  const asked = scopeOf(options);
  checkScope(subject, asked);
  if (failed !== undefined && !earlier) return;
  if (selectsAsThen(header, earlier ? narrowedToFailures(asked, earlier, subject) : asked, subject)) return;
  throw new InputError(
    `${displayPath(file)} began with other cases than these flags choose. Give ${flags} as then, or leave them out.`,
  );
}

/** The run file holds all that is to be sent, so a source is only checked against it. */
async function finish(
  file: string,
  sources: readonly string[],
  options: RunOptions,
  showFor: ShowFor,
): Promise<number> {
  const begun = readRun(file);
  const { header } = begun;
  if (header.suite) {
    throw new InputError(
      `${displayPath(file)} is a run of a public suite. Finish it with \`toolgauge suite ${header.suite.name}\` and its data folder.`,
    );
  }
  const hasSource = sources.length > 0 || (options.mcp ?? options.mcpHeader) !== undefined;
  const subject = hasSource ? await subjectToRun(sources, options) : undefined;
  const departure = departureFrom(header, scopeOf(options), subject);
  if (departure !== undefined) {
    throw new InputError(
      `The ${departure} changed since ${displayPath(file)} began. Start a new run, or finish this one as it was: give --resume without a source, --probes, --seed, --repeat or --shard.`,
    );
  }
  checkSelection(file, header, subject, options);
  return resume(
    file,
    prepareResume(options.gate ? withoutReused(begun) : begun, subject?.scenarioFile),
    subject?.project ?? projectHere(),
    options,
    showFor(subject),
  );
}
