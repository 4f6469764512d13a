import { withSafetyRequests, withScenarios } from '../benchmark/dialogues';
import { draftInto } from '../benchmark/drafting';
import { estimateRun } from '../benchmark/estimate';
import { withModels, type Connection } from '../benchmark/models';
import { isCancellation, runBenchmark } from '../benchmark/run';
import { draftJobFor, type Scope } from '../benchmark/scope';
import { openSubject, type Subject } from '../benchmark/subject';
import type { DraftJob } from '../draft/draft';
import { checkProbeIds } from '../probes/plan';
import type { Asking, Estimate, RunEnd, Selection } from '../protocol';
import { SCENARIO_PROBE } from '../scenarios/scenario';
import { valueOrThrow } from '../syntax/typed';
import { withParsers } from '../toolset/code/read';
import { refusalOf } from './requests';
import { selectedToolset } from './selection';
import type { Workspace } from './workspace';

interface Prepared {
  subject: Subject;
  scope: Scope;
  drafting?: DraftJob;
}

/** It reads the disk as it is now, whatever the watcher has told so far. */
export function selectedSubject(workspace: Workspace, selection: Selection): Promise<Subject> {
  return withParsers(() => {
    workspace.files.forgetDisk();
    const { toolset, project } = selectedToolset(workspace, selection);
    if (project.file) valueOrThrow(project.file);
    return openSubject(toolset, project, undefined, workspace.read);
  });
}

async function prepare(workspace: Workspace, selection: Selection): Promise<Prepared> {
  const { tool, sample, caseIds, probes } = selection;
  checkProbeIds(probes?.filter((probe) => probe !== SCENARIO_PROBE) ?? []);
  const subject = await withScenarios(await selectedSubject(workspace, selection), undefined, workspace.read);
  const scope = { tools: tool === undefined ? undefined : [tool], sample, caseIds, probes };
  if (caseIds) return { subject, scope };
  // Once the user has written or accepted a case, a tool without any is their choice, unless they ask for that tool.
  const isCurated = subject.scenarioFile !== undefined || subject.cases.some((each) => each.origin === undefined);
  const drafting = draftJobFor(subject, scope);
  return {
    subject,
    scope,
    drafting: drafting.wanted.length > 0 && (tool !== undefined || !isCurated) ? drafting : undefined,
  };
}

/** The ways to the user, which a request brings along. */
export type Line = Pick<Connection, 'signal' | 'listen' | 'editor'>;

function connectionOf({ project }: Subject, { caseIds }: Scope, { afresh }: Partial<Asking>, line: Line): Connection {
  // Keeping the replies to named cases would retry only failures, and so flatter every later run.
  if (caseIds) return { ...line, project, cache: 'off' };
  return { ...line, project, cache: afresh ? 'refresh' : 'use' };
}

export async function estimate(
  workspace: Workspace,
  selection: Selection,
  asking: Partial<Asking>,
  line: Line,
): Promise<Estimate> {
  const { subject, scope, drafting } = await prepare(workspace, selection);
  const { model, draftModel = model } = asking;
  return withModels(connectionOf(subject, scope, asking, line), async (dispatcherFor) =>
    estimateRun(subject, scope, {
      drafting,
      models: model && [await dispatcherFor(model)],
      drafter: drafting && draftModel && (await dispatcherFor(draftModel)),
    }),
  );
}

export async function run(workspace: Workspace, selection: Selection, asking: Asking, line: Line): Promise<RunEnd> {
  const { model, draftModel = model } = asking;
  try {
    const { subject, scope, drafting } = await prepare(workspace, selection);
    const { file, stopped } = await withModels(connectionOf(subject, scope, asking, line), async (dispatcherFor) => {
      const dispatcher = await dispatcherFor(model);
      const standIn = await dispatcherFor(draftModel);
      const drafted = drafting ? await draftInto(subject, drafting, standIn, line.listen) : subject;
      const ready = await withSafetyRequests(drafted, scope, standIn, line.listen);
      return runBenchmark(ready, scope, dispatcher, line.listen, { standIn });
    });
    return { file, stopped: stopped instanceof Error ? refusalOf(stopped) : stopped };
  } catch (error) {
    return { stopped: isCancellation(error) ? 'cancelled' : refusalOf(error) };
  }
}
