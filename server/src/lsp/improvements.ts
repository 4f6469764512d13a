import type { WorkspaceEdit } from 'vscode-languageserver';
import { InputError } from '../base/errors';
import { withModels } from '../eval/jobs/models';
import { isCancellation } from '../eval/jobs/run';
import { estimateImprovement, improveTool, type Models } from '../eval/improve/improve';
import { openJob, type Job } from '../eval/improve/job';
import { acceptedChanges } from '../eval/improve/write';
import type { ImproveEstimate } from '../eval/improve/result';
import type { Improvement, ImproveParams, Requests } from '../protocol';
import { readRun } from '../eval/runner/read';
import { selectedSubject, type RequestContext } from './runs';
import type { Workspace } from '../service/workspace';

async function withJob<T>(
  workspace: Workspace,
  { file, selection, tool, more, model, draftModel = model, afresh }: ImproveParams,
  line: RequestContext,
  work: (job: Job, models: Models) => Promise<T> | T,
): Promise<T> {
  const subject = await selectedSubject(workspace, selection);
  const job = openJob(subject, workspace.read, readRun(file), tool, more);
  return withModels({ ...line, project: subject.project, cache: afresh ? 'refresh' : 'use' }, async (dispatcherFor) =>
    work(job, { model: await dispatcherFor(model), drafter: await dispatcherFor(draftModel) }),
  );
}

export function estimateImproving(
  workspace: Workspace,
  params: ImproveParams,
  line: RequestContext,
): Promise<ImproveEstimate> {
  return withJob(workspace, params, line, estimateImprovement);
}

export async function improveSelection(
  workspace: Workspace,
  params: ImproveParams,
  line: RequestContext,
): Promise<Improvement> {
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
  return workspace.edit(
    acceptedChanges(await selectedSubject(workspace, selection), workspace.read, original, candidate),
  );
}
