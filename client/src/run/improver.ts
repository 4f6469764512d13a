import { CancellationTokenSource, type LogOutputChannel, type Memento } from 'vscode';
import type { Improving } from '../../../media/src/messages';
import { plural } from '../../../server/src/base/text';
import type { Answer, Asking, Improvement, ImproveParams, Selection } from '../../../server/src/protocol';
import type { Panel } from '../panel';
import type { Server } from '../server';
import { untilTrusted } from '../trust';
import { applyEdit, areAll, revert, saveAll, type AppliedEdit } from './edits';
import { revealTool } from './places';
import type { Preflight } from './preflight';
import { busyWith, Refused, serverFailure, valueOrRefuse } from './refusal';
import type { ShownRun } from './shown-run';
import { watch } from './watch';

type Target = Pick<ImproveParams, 'file' | 'selection' | 'tool' | 'more'>;

/** A result that was paid for and awaits a decision. It outlasts the window, so it holds no key or endpoint. */
type Undecided = Pick<Target, 'file' | 'selection'> & { improvement: Improvement };

const modelsOf = ({ model, draftModel }: Asking): string => JSON.stringify([model.model, draftModel?.model]);

const UNDECIDED = 'undecidedImprovement';

/** Takes an improvement from its estimate to the edit, and back. */
export class Improver {
  /** What the panel's estimate or result is of. `models` and `consent` are those that the estimate was made for. */
  private job?: Target & { models?: string } & Pick<Asking, 'consent'>;
  private running?: CancellationTokenSource;
  /** The edit that was accepted last. It is kept past an undo, which may be redone. */
  private accepted?: { improvement: Improvement; index: number; written: AppliedEdit[] };
  private isWriting = false;

  constructor(
    private readonly memory: Memento,
    private readonly server: Server,
    private readonly preflight: Preflight,
    private readonly panel: Panel,
    private readonly shown: ShownRun,
    private readonly log: LogOutputChannel,
  ) {
    this.showUndecided();
    server.onChange(() => void this.followEditor());
  }

  private get state(): Improving | null {
    return this.panel.state.improving;
  }

  /** The toolset that is being improved, whichever run is on show by now. */
  get selection(): Selection | undefined {
    return this.job?.selection;
  }

  /** Shows what it would take to improve a tool from its failures in a run. Nothing is sent. */
  async offer(tool: string, named?: string): Promise<void> {
    const file = named ?? (await this.shown.files()).file;
    if (!this.hasWorkOn(tool, file)) {
      this.checkIdle();
      await this.shown.open(file);
      if (!(await this.estimate({ file, selection: this.shown.source, tool }))) return;
    }
    this.panel.navigate({ page: 'improve' });
    await this.panel.show();
  }

  /** Likewise, for more cases to settle an inconclusive result. */
  async offerMore(): Promise<void> {
    const { job, state } = this;
    if (!job || state?.type !== 'done') return;
    if (state.applied !== undefined) throw new Refused('Undo the edit first: it is tested beside the original.');
    await this.estimate({ ...job, more: state.improvement });
  }

  /** Likewise, for the job that was refused. */
  async retry(): Promise<void> {
    if (this.job && this.state?.type === 'refused') await this.estimate(this.job);
  }

  async start(): Promise<void> {
    if (!(await untilTrusted('calls a model'))) return;
    // The key or the model may have been changed since the estimate.
    const asking = await this.preflight.asking();
    const { job, state: offered } = this;
    if (!job || offered?.type !== 'estimated') return;
    this.checkIdle();
    const { models, ...target } = job;
    if (!asking || modelsOf(asking) !== models) {
      await this.estimate(target);
      return;
    }
    const { tool } = target;
    const { token } = (this.running = new CancellationTokenSource());
    this.set({ tool, type: 'running' });
    this.log.info(`Looking for a better definition of ${tool} with ${asking.model.model}.`);
    const answer = await watch(
      this.server,
      this.log,
      (runId) => this.server.request('toolgauge/improve', { ...asking, ...target, runId }, token),
      (event) => {
        if (event.type === 'progress' && !token.isCancellationRequested)
          this.set({ tool, type: 'running', progress: event.progress });
      },
    ).catch((error: unknown): Answer<Improvement> => ({ refusal: serverFailure(error) }));

    if (token.isCancellationRequested) {
      this.log.info('The improvement was cancelled.');
      if (this.job === job) this.set(offered);
    } else if ('refusal' in answer) {
      this.log.error(answer.refusal.message);
      this.set({ tool, type: 'refused', ...answer });
    } else {
      const { candidates, cases } = answer.value;
      const outcomes = candidates.map(({ outcome }) => outcome).join(', ');
      this.log.info(`Tried ${plural(candidates.length, 'edit')} of ${tool} on ${plural(cases, 'case')}: ${outcomes}.`);
      this.set({ tool, type: 'done', improvement: answer.value });
    }
  }

  cancel(): void {
    this.running?.cancel();
  }

  /** Declining an estimate leads back to the result that was paid for. */
  dismiss(): void {
    this.cancel();
    if (this.state?.type === 'done') this.keep(undefined);
    this.showUndecided();
  }

  async accept(index: number): Promise<void> {
    const { job, state } = this;
    const candidate = state?.type === 'done' ? state.improvement.candidates[index] : undefined;
    if (!job || state?.type !== 'done' || !candidate) return;
    if (state.applied !== undefined) throw new Refused('Undo the accepted edit first.');
    const { selection, tool } = job;
    await this.writing(async () => {
      const { improvement } = state;
      const { original } = improvement;
      const edit = valueOrRefuse(
        await this.server.request('toolgauge/improveEdit', { selection, original, candidate }),
      );
      const written = await applyEdit(edit);
      this.accepted = { improvement, index, written };
      this.log.info(`Wrote the edit of ${tool}, which came out ${candidate.outcome}.`);
      await saveAll(written).finally(() => this.setApplied(index));
    });
    await revealTool(this.server, selection, { tool, focus: false });
  }

  async undo(): Promise<void> {
    const { state, accepted } = this;
    if (state?.type !== 'done' || state.applied === undefined || !accepted) return;
    await this.writing(async () => {
      await revert(accepted.written);
      this.log.info(`Undid the edit of ${state.tool}.`);
      // Copies, so that `after` stays the text that a redo gives.
      await saveAll(accepted.written.map((each) => ({ ...each }))).finally(() => this.setApplied(undefined));
    });
  }

  /** The editor's own Undo and Redo take the edit back and forth too. */
  private async followEditor(): Promise<void> {
    const { state, accepted } = this;
    if (state?.type !== 'done' || state.improvement !== accepted?.improvement) return;
    const wasApplied = state.applied !== undefined;
    const hasTurned = await areAll(accepted.written, wasApplied ? 'before' : 'after');
    if (hasTurned && !this.isWriting && state === this.state)
      await this.setApplied(wasApplied ? undefined : accepted.index);
  }

  private async setApplied(applied: number | undefined): Promise<void> {
    const { state, job } = this;
    if (state?.type === 'done') this.set({ ...state, applied });
    await this.shown.noteImprovement(applied === undefined ? undefined : job?.file);
  }

  /** Work that has been paid for, which a new estimate would throw away along with its Undo. */
  private hasWorkOn(tool: string, file: string): boolean {
    const { job, state } = this;
    if (job?.tool !== tool || job.file !== file) return false;
    return state?.type === 'running' || state?.type === 'done' || job.more !== undefined;
  }

  private async estimate({ file, selection, tool, more }: Target): Promise<boolean> {
    const cleared = await this.preflight.clear(selection);
    if (!cleared) return false;
    const { asking } = cleared;
    const target = { selection: cleared.selection, file, tool, more };
    const answer = await this.server.request('toolgauge/estimateImprove', { ...asking, ...target });
    this.checkIdle();
    this.job = { ...target, models: modelsOf(asking), consent: asking.consent };
    this.set(
      'value' in answer
        ? {
            tool,
            type: 'estimated',
            model: asking.model.model,
            drafter: asking.draftModel?.model,
            estimate: answer.value,
          }
        : { tool, type: 'refused', ...answer },
    );
    return true;
  }

  /** A double click writes once. */
  private async writing(write: () => Promise<void>): Promise<void> {
    if (this.isWriting) return;
    this.isWriting = true;
    await write().finally(() => (this.isWriting = false));
  }

  private checkIdle(): void {
    const busy = busyWith(this.panel.state);
    if (busy !== undefined) throw new Refused(busy);
  }

  private showUndecided(): void {
    const kept = this.memory.get<Undecided>(UNDECIDED);
    this.job = kept && { file: kept.file, selection: kept.selection, tool: kept.improvement.tool };
    this.set(kept ? { tool: kept.improvement.tool, type: 'done', improvement: kept.improvement } : null);
  }

  private set(improving: Improving | null): void {
    const { job } = this;
    this.panel.set({ improving });
    if (!job || improving?.type !== 'done') return;
    const { improvement, applied } = improving;
    this.keep(applied === undefined ? { file: job.file, selection: job.selection, improvement } : undefined);
  }

  private keep(undecided: Undecided | undefined): void {
    void this.memory.update(UNDECIDED, undecided);
  }
}
