import type { WorkspaceEdit } from 'vscode-languageserver';
import { InputError } from '../base/errors';
import { withModels, type Connection } from '../benchmark/models';
import { isCancellation } from '../benchmark/run';
import { openSubject, type Subject } from '../benchmark/subject';
import { estimateImprovement, improveTool, type Models } from '../improve/improve';
import { openJob, type Job } from '../improve/job';
import { acceptedChanges } from '../improve/write';
import type { ImproveEstimate } from '../improve/result';
import type { Improvement, ImproveParams, Requests, Selection } from '../protocol';
import { readRun } from '../run/read';
import { valueOrThrow } from '../syntax/typed';
import { withParsers } from '../toolset/code/read';
import { selectedToolset } from './selection';
import type { Workspace } from './workspace';

type Line = Pick<Connection, 'signal' | 'listen' | 'editor'>;

function subjectOf(workspace: Workspace, selection: Selection): Promise<Subject> {
  return withParsers(() => {
    workspace.files.forgetDisk();
    const { toolset, project } = selectedToolset(workspace, selection);
    if (project.file) valueOrThrow(project.file);
    return openSubject(toolset, project, undefined, workspace.read);
  });
}

async function withJob<T>(
  workspace: Workspace,
  { file, selection, tool, more, model, draftModel = model, afresh }: ImproveParams,
  line: Line,
  work: (job: Job, models: Models) => Promise<T> | T,
): Promise<T> {
  const subject = await subjectOf(workspace, selection);
  const job = openJob(subject, workspace.read, readRun(file), tool, more);
  return withModels({ ...line, project: subject.project, cache: afresh ? 'refresh' : 'use' }, async (dispatcherFor) =>
    work(job, { model: await dispatcherFor(model), drafter: await dispatcherFor(draftModel) }),
  );
}

export function estimate(workspace: Workspace, params: ImproveParams, line: Line): Promise<ImproveEstimate> {
  return withJob(workspace, params, line, estimateImprovement);
}

export async function improve(workspace: Workspace, params: ImproveParams, line: Line): Promise<Improvement> {
  try {
    return await withJob(workspace, params, line, (job, models) => improveTool(job, models, line.listen));
  } catch (error) {
    throw isCancellation(error) ? new InputError('Cancelled. Nothing was changed.') : error;
  }
}

export async function edit(
  workspace: Workspace,
  { selection, original, candidate }: Requests['toolgauge/improveEdit']['params'],
): Promise<WorkspaceEdit> {
  return workspace.edit(acceptedChanges(await subjectOf(workspace, selection), workspace.read, original, candidate));
}
