import type { Connection, WorkspaceEdit } from 'vscode-languageserver';
import { InputError } from '../base/errors';
import { valueOrThrow } from '../base/syntax/typed';
import { findProject } from '../config/project';
import { estimate, execute, type Job } from '../eval/jobs';
import type { JobOptions } from '../eval/jobs/job';
import { isCancellation } from '../eval/jobs/run';
import { openSubject, type Subject } from '../eval/jobs/subject';
import { readRun } from '../eval/runner/read';
import { SCENARIO_PROBE } from '../eval/scenarios/scenario';
import { isSuite, type Asking, type Estimate, type Improvement, type ImproveParams } from '../protocol';
import type { LiveConsent, Requests, RunEnd, Runnable, Selection, ServerItem, Tried } from '../protocol';
import { selectedServer, selectedToolset } from '../service/selection';
import { serverItemOf } from '../service/servers';
import type { Workspace } from '../service/workspace';
import { agreedLive, callableIn } from './live';
import { caseAdderOf } from './open-cases';
import { refusalOf } from './requests';
import { signInHostOf } from './sign-in';

type InProject<T> = T & Pick<JobOptions, 'project' | 'live'>;
type Callable = Requests['toolgauge/callable'];

/** Turns the editor's requests into jobs. `line` holds the ways to the user that one request brings along. */
export class EditorJobs {
  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
    private readonly line: Pick<JobOptions, 'signal' | 'listen' | 'editor'>,
  ) {}

  async estimate(runnable: Runnable, asking: Partial<Asking>): Promise<Estimate> {
    const job = await this.runJob(runnable, asking);
    return estimate(job, this.options(job, asking));
  }

  async run(runnable: Runnable, asking: Partial<Asking>): Promise<RunEnd> {
    try {
      const job = await this.runJob(runnable, asking);
      const result = (await execute(job, this.options(job, asking))).at(-1);
      if (result && 'coverage' in result) return { file: result.coverage.file };
      const { file, stopped } = result && 'run' in result ? result : {};
      return { file, stopped: stopped instanceof Error ? refusalOf(stopped) : stopped };
    } catch (error) {
      return { stopped: isCancellation(error) ? 'cancelled' : refusalOf(error) };
    }
  }

  async callable({ selection, mode }: Callable['params']): Promise<{ server: ServerItem; tools: string[] }> {
    const { subject } = await this.selected(selection);
    const server = serverItemOf(this.workspace, selectedServer(this.workspace, selection));
    return { server, tools: callableIn(subject, mode) };
  }

  async try({ selection, user, model, consent }: Requests['toolgauge/try']['params']): Promise<Tried> {
    const job = { kind: 'try', user, ...(await this.selected(selection, consent)) } as const;
    return (await execute(job, this.options(job, { model })))[0] as Tried;
  }

  async estimateImprove(params: ImproveParams): Promise<Estimate> {
    const job = await this.improveJob(params);
    return estimate(job, this.options(job, params));
  }

  async improve(params: ImproveParams): Promise<Improvement> {
    const job = await this.improveJob(params);
    const [result] = await execute(job, this.options(job, params)).catch((error: unknown) => {
      throw isCancellation(error) ? new InputError('Cancelled. Nothing was changed.') : error;
    });
    return result as Improvement;
  }

  async improveEdit(params: Requests['toolgauge/improveEdit']['params']): Promise<WorkspaceEdit> {
    const { acceptedChanges } = await import('../eval/jobs/kinds/improve');
    const { subject } = await this.selected(params.selection);
    return this.workspace.edit(acceptedChanges(subject, this.workspace.read, params.original, params.candidate));
  }

  /** It reads the disk as it is now, whatever the watcher has told so far. */
  private async selected(selection: Selection, consent?: LiveConsent): Promise<InProject<{ subject: Subject }>> {
    this.workspace.files.forgetDisk();
    const { toolset, project } = await selectedToolset(this.workspace, selection);
    if (project.file) valueOrThrow(project.file);
    const subject = openSubject(toolset, project, undefined, this.workspace.read);
    const live = consent && agreedLive(this.workspace, selection, subject, consent, signInHostOf(this.connection));
    return { project, subject, live };
  }

  private async runJob(
    runnable: Runnable,
    { model, consent }: Partial<Asking>,
  ): Promise<InProject<Job<'suite' | 'toolset' | 'logs' | 'scenarios'>>> {
    if (isSuite(runnable)) {
      // A suite belongs to no toolset, so its runs, cache, prices and budget are those of the outermost folder.
      const folder = this.workspace.folders.at(-1);
      if (folder === undefined) throw new InputError('Open a folder first: the run is kept in it.');
      // A model that is set to prompt mode has no native calling, so the suite's own prompt holds the tools.
      const prompted = runnable.prompted || model?.api === 'prompt';
      return {
        ...runnable,
        kind: 'suite',
        live: undefined,
        prompted,
        project: findProject(folder, folder, this.workspace.read),
      };
    }
    const { tool, sample, repeat, caseIds, safetyRequests, logs, draft } = runnable;
    const { project, subject, live } = await this.selected(runnable, consent);
    if (logs) return { kind: 'logs', project, subject, files: logs };
    if (draft) return { kind: draft, project, subject };
    const probes = runnable.probes?.filter((probe) => probe !== SCENARIO_PROBE);
    const scope = { tools: tool === undefined ? undefined : [tool], sample, repeat, caseIds, probes };
    const asked = caseIds ? { ...subject, safetyRequests } : subject;
    return { kind: 'toolset', project, live, subject: asked, scope, topUp: true };
  }

  private async improveJob({
    file,
    selection,
    tool,
    more,
    consent,
  }: ImproveParams): Promise<InProject<Job<'improve'>>> {
    return {
      kind: 'improve',
      ...(await this.selected(selection, consent)),
      run: readRun(file),
      tools: [tool],
      earlier: more,
    };
  }

  private options({ kind, project, live }: InProject<Job>, asking: Partial<Asking>): JobOptions {
    const { model, draftModel = model, afresh, resume } = asking;
    // One model cannot cross-validate its own drafts.
    const agents = model && kind !== 'scenarios' ? [model] : [];
    const files = { read: this.workspace.read, addCases: caseAdderOf(this.connection, this.workspace) };
    const models = { agents: () => agents, drafter: draftModel && (() => draftModel) };
    return { ...this.line, ...files, ...models, project, live, afresh, resume };
  }
}
