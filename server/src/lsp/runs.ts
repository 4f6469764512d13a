import type { WorkspaceEdit } from 'vscode-languageserver';
import { InputError } from '../base/errors';
import { valueOrThrow } from '../base/syntax/typed';
import { findProject, type Project } from '../config/project';
import { estimate, execute, type Job } from '../eval/jobs';
import type { JobOptions } from '../eval/jobs/job';
import { isCancellation } from '../eval/jobs/run';
import { openSubject, type Subject } from '../eval/jobs/subject';
import { readRun } from '../eval/runner/read';
import { SCENARIO_PROBE } from '../eval/scenarios/scenario';
import { isSuite, type Asking, type Estimate, type Improvement, type ImproveParams } from '../protocol';
import type { Requests, RunEnd, Runnable, Selection, Tried } from '../protocol';
import { selectedToolset } from '../service/selection';
import type { Workspace } from '../service/workspace';
import { refusalOf } from './requests';

/** The ways to the user, which a request brings along. */
export type RequestContext = Pick<JobOptions, 'signal' | 'listen' | 'editor' | 'addCases'>;

/** It reads the disk as it is now, whatever the watcher has told so far. */
async function selectedSubject(workspace: Workspace, selection: Selection): Promise<Subject> {
  workspace.files.forgetDisk();
  const { toolset, project } = await selectedToolset(workspace, selection);
  if (project.file) valueOrThrow(project.file);
  return openSubject(toolset, project, undefined, workspace.read);
}

function optionsOf({ read }: Workspace, project: Project, asking: Partial<Asking>, line: RequestContext): JobOptions {
  const { model, draftModel = model, afresh, resume } = asking;
  return {
    ...line,
    project,
    read,
    afresh,
    resume,
    agents: model && (() => [model]),
    drafter: draftModel && (() => draftModel),
  };
}

type RunJob = Job<'suite' | 'toolset' | 'logs' | 'scenarios'>;

async function jobOf(
  workspace: Workspace,
  runnable: Runnable,
  asking: Partial<Asking>,
  line: RequestContext,
): Promise<[RunJob, JobOptions]> {
  if (isSuite(runnable)) {
    // A suite belongs to no toolset, so its runs, cache, prices and budget are those of the outermost folder.
    const folder = workspace.folders.at(-1);
    if (folder === undefined) throw new InputError('Open a folder first: the run is kept in it.');
    // A model that is set to prompt mode has no native calling, so the suite's own prompt holds the tools.
    const prompted = runnable.prompted || asking.model?.api === 'prompt';
    const project = findProject(folder, folder, workspace.read);
    return [{ ...runnable, kind: 'suite', prompted }, optionsOf(workspace, project, asking, line)];
  }
  const { tool, sample, repeat, caseIds, safetyRequests, logs, draft } = runnable;
  const subject = await selectedSubject(workspace, runnable);
  const options = optionsOf(workspace, subject.project, asking, line);
  if (logs) return [{ kind: 'logs', subject, files: logs }, options];
  // One model cannot cross-validate its own drafts.
  if (draft)
    return [
      { kind: draft, subject },
      { ...options, agents: undefined },
    ];
  const probes = runnable.probes?.filter((probe) => probe !== SCENARIO_PROBE);
  const scope = { tools: tool === undefined ? undefined : [tool], sample, repeat, caseIds, probes };
  return [
    { kind: 'toolset', subject: caseIds ? { ...subject, safetyRequests } : subject, scope, topUp: true },
    options,
  ];
}

export async function estimateSelection(...request: Parameters<typeof jobOf>): Promise<Estimate> {
  return estimate(...(await jobOf(...request)));
}

export async function runSelection(...request: Parameters<typeof jobOf>): Promise<RunEnd> {
  try {
    const result = (await execute(...(await jobOf(...request)))).at(-1);
    if (!result || !('run' in result))
      return { file: result && 'coverage' in result ? result.coverage.file : undefined };
    const { file, stopped } = result;
    return { file, stopped: stopped instanceof Error ? refusalOf(stopped) : stopped };
  } catch (error) {
    return { stopped: isCancellation(error) ? 'cancelled' : refusalOf(error) };
  }
}

export async function tryRequest(
  workspace: Workspace,
  { selection, user, model }: Requests['toolgauge/try']['params'],
  line: RequestContext,
): Promise<Tried> {
  const subject = await selectedSubject(workspace, selection);
  const [tried] = await execute({ kind: 'try', subject, user }, optionsOf(workspace, subject.project, { model }, line));
  return tried as Tried;
}

async function improveJobOf(
  workspace: Workspace,
  { file, selection, tool, more, ...asking }: ImproveParams,
  line: RequestContext,
): Promise<[Job<'improve'>, JobOptions]> {
  const subject = await selectedSubject(workspace, selection);
  const job = { subject, run: readRun(file), tools: [tool], earlier: more };
  return [{ kind: 'improve', ...job }, optionsOf(workspace, subject.project, asking, line)];
}

export async function estimateImproving(...request: Parameters<typeof improveJobOf>): Promise<Estimate> {
  return estimate(...(await improveJobOf(...request)));
}

export async function improveSelection(...request: Parameters<typeof improveJobOf>): Promise<Improvement> {
  try {
    return (await execute(...(await improveJobOf(...request))))[0] as Improvement;
  } catch (error) {
    throw isCancellation(error) ? new InputError('Cancelled. Nothing was changed.') : error;
  }
}

export async function improveEdit(
  workspace: Workspace,
  { selection, original, candidate }: Requests['toolgauge/improveEdit']['params'],
): Promise<WorkspaceEdit> {
  const { acceptedChanges } = await import('../eval/jobs/kinds/improve');
  return workspace.edit(
    acceptedChanges(await selectedSubject(workspace, selection), workspace.read, original, candidate),
  );
}
