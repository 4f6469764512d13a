import { randomUUID } from 'node:crypto';
import {
  CancellationTokenSource,
  commands,
  EventEmitter,
  ProgressLocation,
  Uri,
  window,
  workspace,
  type CancellationToken,
  type LogOutputChannel,
} from 'vscode';
import { REMEDY_LABELS, type Remedy } from '../../../media/src/messages';
import { count } from '../../../media/src/words';
import { messageOf } from '../../../server/src/base/errors';
import type { Asking, Estimate, Refusal, RunEnd, RunEvent, Selection } from '../../../server/src/protocol';
import { providerOf } from '../model/endpoint';
import type { Models } from '../model/models';
import { editCredentials, selectModel } from '../model/picker';
import { plain } from '../notify';
import type { Panel } from '../panel';
import type { Server } from '../server';
import { untilTrusted } from '../trust';
import type { Definitions } from './definitions';
import type { LastRun } from './last-run';
import { remediesFor } from './remedies';
import { describeCost, isLarge, sampleSize } from './size';

const NO_TOOLSET = 'Open a file of tool definitions, or use the Toolsets view.';

/** What happens in a run, however it was started. `ended` comes last, and always. */
export interface BenchmarkEvent {
  selection: Selection;
  event: RunEvent | { type: 'ended'; end: RunEnd };
}

interface StartOptions {
  /** Asks even for the replies that the cache holds. */
  afresh?: boolean;
  token?: CancellationToken;
}

/** Takes a benchmark from the click to its end, one at a time. */
export class Benchmark {
  private readonly events = new EventEmitter<BenchmarkEvent>();
  readonly onEvent = this.events.event;
  /** Of the latest click. A further click replaces one that is still asking its questions. */
  private attempt?: CancellationTokenSource;
  /** Of the latest run, which a remedy tries again. */
  private wasAfresh = false;

  constructor(
    private readonly server: Server,
    private readonly models: Models,
    private readonly definitions: Definitions,
    private readonly panel: Panel,
    private readonly lastRun: LastRun,
    private readonly log: LogOutputChannel,
  ) {}

  /** Undefined if no run was started. */
  async start(
    wanted: Selection | undefined,
    { afresh = false, token: callers }: StartOptions = {},
  ): Promise<RunEnd | undefined> {
    if (this.panel.state.activity.type === 'running') {
      await this.panel.show();
      void window.showInformationMessage('A benchmark is running. Wait for it, or cancel it in the Toolgauge panel.');
      return undefined;
    }
    if (!wanted) {
      void window.showInformationMessage(NO_TOOLSET);
      return undefined;
    }
    this.attempt?.cancel();
    const attempt = (this.attempt = new CancellationTokenSource());
    const { token } = attempt;
    callers?.onCancellationRequested(() => attempt.cancel());
    const isReplaced = (): boolean => token.isCancellationRequested;

    if (!(await untilTrusted('calls a model')) || isReplaced()) return undefined;
    const model = this.models.current ?? (await selectModel(this.models, this.server));
    if (model === undefined) return undefined;
    const selection = await this.definitions.settle(wanted);
    if (!selection || isReplaced()) return undefined;
    const asking = { ...(await this.models.asking(model)), afresh };
    const agreed = await this.agreeOnSize(selection, asking);
    if (!agreed || isReplaced()) return undefined;

    this.wasAfresh = afresh;
    this.panel.set({ run: null, activity: { type: 'running', model } });
    await Promise.all([
      commands.executeCommand('setContext', 'toolgauge.running', true),
      this.lastRun.begin(selection),
      this.panel.show(),
    ]);
    const end = await this.run(agreed, asking, token);
    const { file, stopped } = end;
    await this.lastRun.remember({ file });
    await commands.executeCommand('setContext', 'toolgauge.running', false);
    if (typeof stopped === 'object') this.refuse(stopped, model);
    else this.panel.set({ activity: { type: stopped ?? 'idle' } });
    this.events.fire({ selection: agreed, event: { type: 'ended', end } });
    return end;
  }

  /** Tells what a run would take, and sends nothing to a model. */
  async estimate(wanted: Selection | undefined): Promise<void> {
    if (!wanted) {
      void window.showInformationMessage(NO_TOOLSET);
      return;
    }
    const model = this.models.current;
    const selection = await this.definitions.settle(wanted);
    const size =
      selection && (await this.sizeOf(selection, model === undefined ? {} : await this.models.asking(model)));
    if (!size) return;
    const message = `${count(size.cases, 'case')}${model === undefined ? '' : ` on ${model}`}: ${describeCost(size)}. Nothing was sent.`;
    void window.showInformationMessage(plain(message), 'Run').then((run) => run && this.start(wanted));
  }

  cancel(): void {
    this.attempt?.cancel();
  }

  /** Lets the user mend what stopped the last run, then tries it again. */
  async remedy(remedy: Remedy): Promise<void> {
    const mend = remedy === 'setKey' ? editCredentials : selectModel;
    if (await mend(this.models, this.server)) await this.start(this.lastRun.selection, { afresh: this.wasAfresh });
  }

  private async sizeOf(selection: Selection, asking: Partial<Asking>): Promise<Estimate | undefined> {
    const answer = await this.server.request('toolgauge/estimate', { ...selection, ...asking });
    if ('value' in answer) return answer.value;
    void window.showErrorMessage(plain(answer.refusal.message));
    return undefined;
  }

  private async agreeOnSize(selection: Selection, asking: Asking): Promise<Selection | undefined> {
    const all = await this.sizeOf(selection, asking);
    if (!all) return undefined;
    if (!isLarge(all)) return selection;

    const items = [{ label: '$(run-all) Run every case', detail: describeCost(all), selection }];
    const sample = sampleSize(all);
    if (sample !== undefined) {
      const sampled = { ...selection, sample };
      const some = await this.sizeOf(sampled, asking);
      const label = `$(filter) Run a sample of ${sample} of the ${all.cases} cases`;
      if (some) items.push({ label, detail: describeCost(some), selection: sampled });
    }
    const picked = await window.showQuickPick(items, {
      title: `This is a large run on ${asking.model.model}`,
      placeHolder: 'How much should be sent?',
      ignoreFocusOut: true,
    });
    return picked?.selection;
  }

  private run(selection: Selection, asking: Asking, token: CancellationToken): Thenable<RunEnd> {
    const { model } = asking.model;
    return window.withProgress({ location: ProgressLocation.Window, title: 'Toolgauge' }, async (statusBar) => {
      const runId = randomUUID();
      const listener = this.server.onRunEvent((notification) => {
        if (notification.runId !== runId) return;
        const { event } = notification;
        if (event.type === 'progress') statusBar.report({ message: plain(event.progress.message) });
        this.show(event, model);
        this.events.fire({ selection, event });
      });
      this.log.info(`Benchmarking ${selection.tool ?? 'the tools'} of ${selection.uri} on ${model}.`);
      try {
        const end = await this.server.request('toolgauge/run', { runId, selection, ...asking }, token);
        if (end.file !== undefined) this.log.info(`The run is saved in ${end.file}.`);
        return end;
      } catch (error) {
        if (token.isCancellationRequested) return { stopped: 'cancelled' };
        return { stopped: { cause: 'input', message: `The language server failed: ${messageOf(error)}` } };
      } finally {
        listener.dispose();
      }
    });
  }

  private show(event: RunEvent, model: string): void {
    if (event.type === 'progress') this.panel.set({ activity: { type: 'running', model, progress: event.progress } });
    else if (event.type === 'drafted') void announceCases(event);
    else if (event.type === 'started') {
      this.panel.set({ run: { header: event.header, trials: [] } });
      void this.lastRun.remember({ caseFile: event.caseFile });
    } else this.panel.update(event);
  }

  /** The panel tells it. A notification stands in only when the panel is out of sight. */
  private refuse(refusal: Refusal, model: string): void {
    const remedies = remediesFor(refusal.cause, providerOf(model));
    this.log.error(refusal.message);
    this.panel.set({ activity: { type: 'refused', refusal, remedies } });
    if (this.panel.visible) return;
    const items = remedies.map((remedy) => ({ remedy, title: REMEDY_LABELS[remedy] }));
    void window.showErrorMessage(plain(refusal.message), ...items).then((item) => item && this.remedy(item.remedy));
  }
}

async function announceCases({ file, cases, fromSchema }: Extract<RunEvent, { type: 'drafted' }>): Promise<void> {
  const uri = Uri.file(file);
  const saved = `Saved ${cases} drafted ${cases === 1 ? 'case' : 'cases'} in ${workspace.asRelativePath(uri)}. Review and commit the file.`;
  const derived =
    fromSchema.length > 0 ? ` Derived from the schema, for want of a usable draft: ${fromSchema.join(', ')}.` : '';
  if (await window.showInformationMessage(plain(saved + derived), 'Open Cases')) await window.showTextDocument(uri);
}
