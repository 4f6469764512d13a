import { InputError } from '../../../base/errors';
import { displayPath } from '../../../base/files';
import { isSameJson } from '../../../base/json';
import { plural } from '../../../base/text';
import type { LiveServer } from '../../conversation/live';
import { draftingPlan, type DraftJob } from '../../drafting/draft';
import type { Explorer } from '../../exploring';
import { checkProbeIds } from '../../probes/plan';
import { asRecordedBy } from '../../results/native';
import type { Run, RunHeader } from '../../results/record';
import type { Dispatcher } from '../../runner/dispatcher';
import { readRun } from '../../runner/read';
import { trialsOfShard } from '../../runner/shard';
import {
  asksForSafety,
  safetyDrafting,
  scenariosInScope,
  tellDoubts,
  withSafetyRequests,
  withScenarios,
} from '../dialogues';
import { draftRequests, estimateTrials, type Estimate } from '../estimate';
import { tellerOf } from '../events';
import type { JobOptions, Plan } from '../job';
import type { JobServer } from '../live';
import type { Models } from '../models';
import { planAgain, planRun } from '../plan';
import { prepareRun } from '../prepare';
import { checkSameLiveMode, departureFrom, isSameSet, planResumed } from '../resume';
import { mayBeReviewed } from '../review';
import { planRuns, type RunResult, type RunWork } from '../run';
import { casesInScope, checkScope, draftJobFor, narrowedToFailures, probesOnCases, type Scope } from '../scope';
import type { Subject } from '../subject';

interface ToolsetJob {
  /** A resumed run can do without, since its file holds all that is to be sent. */
  subject?: Subject;
  scope: Scope;
  /** The scenario file, in place of the toolset's own. */
  scenarios?: string;
  /** The user chose the subject's case file. */
  namesCaseFile?: boolean;
  /** A run file. Only what did not pass there is run. */
  failed?: string;
  /** Drafts for each tool that has no case, and not only for a toolset that has no file of cases or scenarios. */
  topUp?: boolean;
}

export async function planToolset(
  job: ToolsetJob,
  options: JobOptions,
  models: Models,
  server: JobServer,
): Promise<Plan<RunResult>> {
  checkProbeIds(job.scope.probes ?? []);
  const found = await subjectToRun(job, options);
  if (options.resume !== undefined) return finish(options.resume, { ...job, subject: found }, options, models, server);
  if (!found) throw new InputError('Name the tools to run.');

  const tell = tellerOf(options);
  let [subject, scope] = [found, job.scope];
  if (job.failed !== undefined) {
    const earlier = readRun(job.failed);
    subject = { ...found, safetyRequests: earlier.header.safetyRequests };
    scope = narrowedToFailures(scope, earlier, subject);
    const unrun = earlier.header.planned - earlier.trials.length;
    if (unrun > 0)
      tell(`That run stopped ${plural(unrun, 'trial')} short. Those are not rerun here; --resume runs them.`);
    if (scope.caseIds?.length === 0) {
      tell(`Nothing to rerun: none of these cases failed in ${displayPath(job.failed)}.`);
      return planNothing(earlier);
    }
  }
  if ((scope.shard ?? options.batch) && !subject.hasCaseFile && !subject.scenarioFile) {
    throw new InputError(
      `${scope.shard ? 'All shards need the same cases' : 'A batch cannot draft cases'}, and ${displayPath(subject.casePath)} does not exist. Draft it first, with \`toolgauge cases\`.`,
    );
  }
  if (options.batch && asksForSafety(scope)) throw new InputError((await import('../batch')).SINGLE_TURN_ONLY);
  const live = await server.for(subject);
  const [drafting, explorer] = [draftingFor(subject, scope, job), await server.explorerFor(subject)];
  return planRuns(workOf(subject, scope, drafting, options, live, explorer), options, models);
}

async function subjectToRun(
  { subject: bare, scenarios }: ToolsetJob,
  options: JobOptions,
): Promise<Subject | undefined> {
  const subject = bare && (await withScenarios(bare, scenarios, options.read));
  if (!options.batch || !subject?.scenarioFile || scenarios || !subject.hasCaseFile) return subject;
  tellerOf(options)(`A batch holds no conversations, so ${displayPath(subject.scenarioFile.path)} is left out.`);
  return { ...subject, scenarioFile: undefined };
}

/** A script still gets the output that it asked for: that of a run with no trial, and no file. */
function planNothing({ header }: Run): Plan<RunResult> {
  const empty = { cases: [], scenarios: [], safetyRequests: [], planned: 0, shard: undefined, controls: undefined };
  return {
    sendsNothing: true,
    estimate: () => estimateTrials([], []),
    execute: (give) =>
      give({ run: { header: { ...header, ...empty, startedAt: new Date().toISOString() }, trials: [] } }),
  };
}

function draftingFor(subject: Subject, scope: Scope, { topUp }: ToolsetJob): DraftJob | undefined {
  const { hasCaseFile, scenarioFile, cases } = subject;
  if (!topUp) return hasCaseFile || scenarioFile ? undefined : draftJobFor(subject, scope);
  if (scope.caseIds) return undefined;
  // Scenarios may be all the tests of a toolset, until something is asked for that takes cases.
  const needsCases =
    !scenarioFile || cases.length > 0 || scope.tools !== undefined || probesOnCases(scope.probes).length > 0;
  // A tool is drafted for only once, so it gets the material of every probe, whichever are chosen now.
  const drafting = draftJobFor(subject, { ...scope, probes: undefined });
  return drafting.wanted.length > 0 && needsCases ? drafting : undefined;
}

function workOf(
  found: Subject,
  scope: Scope,
  drafting: DraftJob | undefined,
  options: JobOptions,
  live?: LiveServer,
  explorer?: Explorer,
): RunWork {
  const { listen } = options;
  let subject = found;
  const tellOfFiles = (): Promise<void> => {
    found.warnings?.forEach(tellerOf(options));
    const ids = scenariosInScope(found, scope).map(({ id }) => id);
    return tellDoubts(found, ids, listen);
  };
  const tellUntested = (): void => {
    const tools = draftJobFor(subject, { tools: scope.tools }).wanted.map(({ name }) => name);
    if (tools.length > 0 && !scope.caseIds && subject.hasCaseFile) listen({ type: 'untested', tools });
  };
  return {
    shard: scope.shard,
    live,
    // Named cases are asked afresh. Keeping those replies would retry only failures, and so flatter every later run.
    isUncached: scope.caseIds !== undefined,
    needsDrafter: drafting !== undefined || found.scenarioFile !== undefined || asksForSafety(scope),
    async estimate(agents, drafter) {
      const estimate = await estimateRun(found, scope, drafting, agents, drafter, explorer);
      if (options.dryRun) {
        await tellOfFiles();
        tellUntested();
      }
      return estimate;
    },
    async begin(drafter) {
      await tellOfFiles();
      if (drafter && drafting)
        subject = await (await import('../drafting')).draftInto(subject, drafting, drafter, options, explorer);
      if (drafter) subject = await withSafetyRequests(subject, scope, drafter, listen);
      tellUntested();
    },
    prepare: (agent, simulator) => prepareRun(subject, scope, agent, simulator),
  };
}

/** Plans the run with placeholders for the cases that are yet to be drafted. */
async function estimateRun(
  subject: Subject,
  scope: Scope,
  drafting: DraftJob | undefined,
  agents: Dispatcher[],
  drafter?: Dispatcher,
  explorer?: Explorer,
): Promise<Estimate> {
  const safety = safetyDrafting(subject, scope);
  const { requests = [], placeholders = [] } = drafting ? (explorer?.plan(drafting) ?? draftingPlan(drafting)) : {};
  const cases = [...subject.cases, ...placeholders.map((each, index) => ({ ...each, id: ` ${index}` }))];
  const safetyRequests = safety?.placeholders ?? subject.safetyRequests;
  // The subject itself shares its plan with the run.
  const { trials, ...planned } = await planRun(
    (drafting ?? safety) ? { ...subject, cases, safetyRequests } : subject,
    scope,
  );
  const count = placeholders.length + (safety?.placeholders.length ?? 0);
  const drafts = draftRequests([...requests, ...(safety?.requests ?? [])], count, drafter);
  const mayReview = drafting !== undefined || mayBeReviewed(planned);
  return { ...estimateTrials(trialsOfShard(trials, scope.shard), agents, drafts), ...(mayReview && { mayReview }) };
}

/** The run file holds all that is to be sent, so a subject is only checked against it. */
async function finish(
  file: string,
  job: ToolsetJob,
  options: JobOptions,
  models: Models,
  server: JobServer,
): Promise<Plan<RunResult>> {
  const run = readRun(file);
  const { header } = run;
  if (header.suite) {
    throw new InputError(
      `${displayPath(file)} is a run of a public suite. Finish it with \`toolgauge suite ${header.suite.name}\` and its data folder.`,
    );
  }
  checkSameLiveMode(file, header, options);
  const departure = departureFrom(header, job.scope) ?? (job.subject && changeSince(header, job.subject));
  if (departure !== undefined) {
    throw new InputError(
      `The ${departure} changed since ${displayPath(file)} began. Start a new run, or finish this one as it was: give --resume without a source, --probes, --seed, --repeat or --shard.`,
    );
  }
  checkSelection(file, header, job);
  const everyTrial = await planAgain(header, job.subject?.scenarioFile);
  if (options.live && !job.subject) throw new InputError('A live run is finished with its toolset. Name it.');
  const live = job.subject && (await server.for(job.subject));
  return planResumed({ file, run, everyTrial, live, planner: 'This Toolgauge plans' }, options, models);
}

function changeSince(header: RunHeader, subject: Subject): string | undefined {
  const tools = subject.tools.map((tool) => asRecordedBy(header, tool));
  if (!isSameJson(tools, header.toolset.tools)) return 'definitions';
  if (subject.agent.instructions !== header.agent.instructions) return "server's instructions";
  const now = new Map(subject.cases.map((each) => [each.id, each]));
  // A review may have marked a case since, which changes nothing that is sent.
  const cases = header.cases.map(({ id, disputed }) => ({ ...now.get(id), disputed }));
  return isSameJson([subject.agent, cases], [header.agent, header.cases]) ? undefined : 'cases';
}

/** Cases may be chosen again for a resumed run, as long as they are just the ones that it began with. */
function checkSelection(file: string, header: RunHeader, job: ToolsetJob): void {
  const { subject: found, scope: asked, failed } = job;
  if ((asked.caseIds ?? asked.tools ?? asked.sample ?? failed) === undefined && !job.namesCaseFile) return;
  const flags = '--case, --tool, --sample, --failed and --cases';
  if (!found) throw new InputError(`${flags} choose among the cases of a source. Name it, or leave them out.`);
  // A rerun that was saved over the run of --failed is all that is left of that one.
  const earlier = failed === undefined || failed === file ? undefined : readRun(failed);
  const subject = { ...found, safetyRequests: (earlier?.header ?? header).safetyRequests };
  checkScope(subject, asked);
  if (failed !== undefined && !earlier) return;
  const scope = { ...(earlier ? narrowedToFailures(asked, earlier, subject) : asked), seed: header.settings.seed };
  // A run that began as a batch has left the scenarios out.
  const scenarios = (header.scenarioFile ?? scope.caseIds) ? scenariosInScope(subject, scope) : [];
  const now = [...casesInScope(subject.cases, scope), ...scenarios].map(({ id }) => id);
  const then = [...header.cases, ...(header.scenarios ?? [])].map(({ id }) => id);
  if (isSameSet(now, then)) return;
  throw new InputError(
    `${displayPath(file)} began with other cases than these flags choose. Give ${flags} as then, or leave them out.`,
  );
}
