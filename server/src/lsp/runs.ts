import { InputError } from '../base/errors';
import { withScenarios } from '../eval/jobs/dialogues';
import { estimateRun, estimateTrials } from '../eval/jobs/estimate';
import { withModels, type Connection } from '../eval/jobs/models';
import { cacheModeOf, needsDrafter, readyToRun, type RunJob } from '../eval/jobs/ready';
import { isCancellation, runBenchmark, startRun, type RunResult } from '../eval/jobs/run';
import { draftJobFor, probesOnCases, type Scope } from '../eval/jobs/scope';
import { openSubject, type Subject } from '../eval/jobs/subject';
import { findProject, type Project } from '../config/project';
import { checkProbeIds } from '../eval/probes/plan';
import {
  isSuite,
  type Asking,
  type Estimate,
  type RunEnd,
  type Runnable,
  type Selection,
  type SuiteJob,
} from '../protocol';
import { asking as askingOf } from '../eval/runner/player';
import { SCENARIO_PROBE } from '../eval/scenarios/scenario';
import { valueOrThrow } from '../base/syntax/typed';
import { refusalOf } from './requests';
import { selectedToolset } from '../service/selection';
import type { Workspace } from '../service/workspace';

/** It reads the disk as it is now, whatever the watcher has told so far. */
export async function selectedSubject(workspace: Workspace, selection: Selection): Promise<Subject> {
  workspace.files.forgetDisk();
  const { toolset, project } = await selectedToolset(workspace, selection);
  if (project.file) valueOrThrow(project.file);
  return openSubject(toolset, project, undefined, workspace.read);
}

async function prepare(workspace: Workspace, selection: Selection): Promise<RunJob> {
  const { tool, sample, caseIds, probes, safetyRequests } = selection;
  checkProbeIds(probes?.filter((probe) => probe !== SCENARIO_PROBE) ?? []);
  const subject = await withScenarios(await selectedSubject(workspace, selection), undefined, workspace.read);
  const scope = { tools: tool === undefined ? undefined : [tool], sample, caseIds, probes };
  if (caseIds) return { subject: { ...subject, safetyRequests }, scope };
  // Scenarios may be all the tests of a toolset, until something is asked for that takes cases.
  const needsCases =
    !subject.scenarioFile || subject.cases.length > 0 || tool !== undefined || probesOnCases(probes).length > 0;
  // A tool is drafted for only once, so it gets the material of every probe, whichever are chosen now.
  const drafting = draftJobFor(subject, { ...scope, probes: undefined });
  return {
    subject,
    scope,
    drafting: drafting.wanted.length > 0 && needsCases ? drafting : undefined,
  };
}

/** The ways to the user, which a request brings along. */
export type RequestContext = Pick<Connection, 'signal' | 'listen' | 'editor'> & Pick<RunJob, 'addCases'>;

/** A suite belongs to no toolset, so its runs, cache, prices and budget are those of the outermost folder. */
function projectForSuites({ folders, read }: Workspace): Project {
  const folder = folders.at(-1);
  if (folder === undefined) throw new InputError('Open a folder first: the run is kept in it.');
  return findProject(folder, folder, read);
}

/** A model that is set to prompt mode has no native calling, so the suite's own prompt holds the tools. */
function suitedTo(job: SuiteJob, { model }: Partial<Asking>): SuiteJob {
  return { ...job, prompted: job.prompted || model?.api === 'prompt' };
}

function connectionOf(project: Project, scope: Scope, { afresh }: Partial<Asking>, line: RequestContext): Connection {
  return { ...line, project, cache: cacheModeOf(scope, afresh) };
}

async function estimateSuite(
  workspace: Workspace,
  job: SuiteJob,
  asking: Partial<Asking>,
  line: RequestContext,
): Promise<Estimate> {
  const connection = connectionOf(projectForSuites(workspace), {}, asking, line);
  const { trials } = await (await import('../eval/jobs/suite')).planSuite(suitedTo(job, asking));
  return withModels(connection, async (dispatcherFor) =>
    estimateTrials(trials, asking.model ? [await dispatcherFor(asking.model)] : []),
  );
}

export async function estimateSelection(
  workspace: Workspace,
  selection: Runnable,
  asking: Partial<Asking>,
  line: RequestContext,
): Promise<Estimate> {
  if (isSuite(selection)) return estimateSuite(workspace, selection, asking, line);
  const job = await prepare(workspace, selection);
  const { subject, scope, drafting } = job;
  const { model, draftModel = model } = asking;
  return withModels(connectionOf(subject.project, scope, asking, line), async (dispatcherFor) =>
    estimateRun(subject, scope, {
      drafting,
      models: model && [await dispatcherFor(model)],
      drafter: needsDrafter(job) && draftModel ? await dispatcherFor(draftModel) : undefined,
    }),
  );
}

async function runSuite(workspace: Workspace, job: SuiteJob, asking: Asking, line: RequestContext): Promise<RunResult> {
  const project = projectForSuites(workspace);
  const { planSuite, prepareSuite } = await import('../eval/jobs/suite');
  const plan = await planSuite(suitedTo(job, asking));
  return withModels(connectionOf(project, {}, asking, line), async (dispatcherFor) => {
    const dispatcher = await dispatcherFor(asking.model);
    return startRun(prepareSuite(plan, project, dispatcher.model), project, askingOf(dispatcher), line.listen);
  });
}

async function runToolset(
  workspace: Workspace,
  selection: Selection,
  asking: Asking,
  line: RequestContext,
): Promise<RunResult> {
  const { model, draftModel = model } = asking;
  const job = await prepare(workspace, selection);
  const { subject, scope } = job;
  return withModels(connectionOf(subject.project, scope, asking, line), async (dispatcherFor) => {
    const dispatcher = await dispatcherFor(model);
    const standIn = needsDrafter(job) ? await dispatcherFor(draftModel) : undefined;
    const ready = await readyToRun({ ...job, addCases: line.addCases }, standIn, line.listen);
    return runBenchmark(ready, scope, dispatcher, line.listen, { standIn });
  });
}

export async function runSelection(
  workspace: Workspace,
  selection: Runnable,
  asking: Asking,
  line: RequestContext,
): Promise<RunEnd> {
  try {
    const { file, stopped } = await (isSuite(selection)
      ? runSuite(workspace, selection, asking, line)
      : runToolset(workspace, selection, asking, line));
    return { file, stopped: stopped instanceof Error ? refusalOf(stopped) : stopped };
  } catch (error) {
    return { stopped: isCancellation(error) ? 'cancelled' : refusalOf(error) };
  }
}
