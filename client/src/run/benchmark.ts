import {
  CancellationTokenSource,
  EventEmitter,
  Uri,
  window,
  workspace,
  type CancellationToken,
  type LogOutputChannel,
} from 'vscode';
import { REMEDY_LABELS, type RefusalAction } from '../../../media/src/messages';
import { listOf, plural } from '../../../server/src/base/text';
import {
  EDITOR,
  isSuite,
  type Asking,
  type Refusal,
  type RunEnd,
  type RunEvent,
  type Runnable,
  type Selection,
} from '../../../server/src/protocol';
import type { Run } from '../../../server/src/eval/results/record';
import { providerOf } from '../model/endpoint';
import { plain } from '../notify';
import type { Panel } from '../panel';
import type { Server } from '../server';
import { failedVerdicts } from '../testing/verdicts';
import type { Preflight } from './preflight';
import { busyWith, NO_TOOLSET, serverFailure } from './refusal';
import { isComplete, type ShownRun } from './shown-run';
import { describeCost } from './size';
import { agreeOnSize, askSize } from './sizing';
import { watch } from './watch';

/** What happens in a run, however it was started. `ended` comes last, and always. */
export interface BenchmarkEvent<T extends Runnable = Selection> {
  selection: T;
  /** `run` is as it was saved, with what a reviewer said. */
  event: RunEvent | { type: 'ended'; end: RunEnd; run?: Run };
}

const SERVER_STOPPED =
  'The language server stopped. The trials that had ended are kept, and Run Again goes on from them.';

interface StartOptions {
  afresh?: Asking['afresh'];
  /** From a caller that shows the run itself. The panel is then filled, but not brought into view. */
  token?: CancellationToken;
}

/** Takes a benchmark from the click to its end, one at a time. */
export class Benchmark {
  private readonly events = new EventEmitter<BenchmarkEvent<Runnable>>();
  readonly onEvent = this.events.event;
  /** Of the latest click. A further click replaces one that is still asking its questions. */
  private click?: CancellationTokenSource;
  /** The latest run, which a remedy tries again. */
  private latest?: { selection: Runnable; afresh: Asking['afresh'] };

  constructor(
    private readonly server: Server,
    private readonly preflight: Preflight,
    private readonly panel: Panel,
    private readonly shown: ShownRun,
    private readonly log: LogOutputChannel,
  ) {}

  /** For Run Again: the latest run, if the panel says that it came to nothing. It is asked again as it was. */
  get fruitless(): Benchmark['latest'] {
    const { activity } = this.panel.state;
    return 'isFruitless' in activity && activity.isFruitless ? this.latest : undefined;
  }

  /** Undefined if no run was started. */
  async start(wanted: Runnable | undefined, options: StartOptions = {}): Promise<RunEnd | undefined> {
    const { afresh = false, token: callers } = options;
    if (this.saysBusy()) return undefined;
    if (!wanted) {
      void window.showInformationMessage(NO_TOOLSET);
      return undefined;
    }
    this.click?.cancel();
    const click = (this.click = new CancellationTokenSource());
    callers?.onCancellationRequested(() => click.cancel());
    const isReplaced = (): boolean => click.token.isCancellationRequested;

    const cleared = await this.preflight.clear(wanted, isReplaced);
    if (!cleared) return undefined;
    const { selection } = cleared;
    const asking = { ...cleared.asking, afresh };
    const agreed = await agreeOnSize(this.server, selection, asking);
    await this.shown.restore();
    if (!agreed || isReplaced() || this.saysBusy()) return undefined;

    const { model } = asking.model;
    this.latest = { selection, afresh };
    const running = { type: 'running', model, since: Date.now() } as const;
    const rest = afresh === true || selection.caseIds ? { since: running.since } : afresh;
    this.panel.set({ activity: running });
    this.shown.begin(selection);
    if (!callers) void this.panel.show();
    let doubts: string[] = [];
    let drafts: string | undefined;
    let notes: string[] | undefined;
    const end = await this.run(agreed, asking, click.token, (event) => {
      if (event.type === 'progress') this.panel.set({ activity: { ...running, progress: event.progress } });
      else if (event.type === 'drafted') {
        drafts = describeDrafts(event);
        this.log.info(drafts);
        void announceCases(event);
      } else if (event.type === 'doubts') {
        doubts = event.doubts;
        for (const doubt of doubts) this.log.warn(doubt);
      } else if (event.type === 'started') {
        notes = [];
        this.shown.started(selection, event.header, rest);
        this.panel.set({ doubts: { startedAt: event.header.startedAt, messages: doubts } });
      } else if (event.type === 'note') notes?.push(event.message);
      else if (event.type === 'trials') this.panel.update(event);
      this.events.fire({ selection: agreed, event });
    });
    const isFruitless = !(await this.shown.ended(end.file));
    const { run } = this.panel.state;
    // A cancellation that comes after the last trial has stopped nothing.
    const isCancelled = end.stopped === 'cancelled' && (isFruitless || !run || !isComplete(run));
    if (typeof end.stopped === 'object') this.refuse(end.stopped, model, isFruitless);
    else
      this.panel.set({ activity: isCancelled ? { type: 'cancelled', drafts, isFruitless } : { type: 'idle', notes } });
    this.events.fire({ selection: agreed, event: { type: 'ended', end, ...(run && !isFruitless && { run }) } });
    return end;
  }

  /** Runs a few cases of the run on show, and offers the way back to it. */
  async rerun(caseIds: string[], probes: string[]): Promise<void> {
    const safetyRequests = this.panel.state.run?.header.safetyRequests;
    const end = await this.start({ ...this.shown.source, tool: undefined, caseIds, probes, safetyRequests });
    const { full } = this.shown;
    if (end?.file === undefined || full === undefined) return;
    this.panel.navigate({ page: 'calls', filter: { status: 'any' } });
    const trials = this.panel.state.run?.trials ?? [];
    const passed = trials.filter(
      ({ status, conversation }) => status === 'passed' && !(conversation && failedVerdicts(conversation).length > 0),
    ).length;
    const outcome = `The rerun passed ${passed} of ${plural(trials.length, 'trial')}. The full run stays in History.`;
    if (await window.showInformationMessage(outcome, 'Back to the Full Run'))
      await this.shown.present(full, { page: 'calls' });
  }

  /** Tells what a run would take, and sends nothing to a model. */
  async estimate(wanted: Selection | undefined): Promise<void> {
    if (!wanted) {
      void window.showInformationMessage(NO_TOOLSET);
      return;
    }
    const settled = await this.preflight.asItStands(wanted);
    const size = settled && (await askSize(this.server, settled.selection, settled.asking));
    if (!size) return;
    const { model } = settled.asking;
    const message = `${plural(size.cases, 'case')}${model ? ` on ${model.model}` : ''}: ${describeCost(size)}. Nothing was sent.`;
    void window.showInformationMessage(plain(message), 'Run').then((run) => run && this.start(wanted));
  }

  cancel(): void {
    this.click?.cancel();
  }

  /** Lets the user mend the way to the model. If that is what stopped the last run, tries it again. */
  async remedy(remedy: RefusalAction): Promise<void> {
    const { latest } = this;
    if (!(await this.preflight.mend(remedy)) || !latest || this.panel.state.activity.type !== 'refused') return;
    await this.start(latest.selection, this.fruitless ?? { afresh: this.shown.afresh });
  }

  /** True, once the user has been told so, if another long job is going. */
  saysBusy(): boolean {
    const busy = busyWith(this.panel.state);
    if (busy === undefined) return false;
    void this.panel.show();
    void window.showInformationMessage(busy);
    return true;
  }

  private async run(
    selection: Runnable,
    asking: Asking,
    token: CancellationToken,
    listen: (event: RunEvent) => void,
  ): Promise<RunEnd> {
    const live = asking.consent ? `, live, with leave to call ${listOf(asking.consent.tools)}` : '';
    this.log.info(`Benchmarking ${describe(selection)} on ${asking.model.model}${live}.`);
    try {
      const send = (runId: string): Promise<RunEnd> =>
        this.server.request('toolgauge/run', { runId, selection, ...asking }, token);
      const end = await watch(this.server, this.log, send, listen);
      if (end.stopped === 'cancelled') this.log.info('The run was cancelled.');
      if (end.file !== undefined) this.log.info(`The run is saved in ${end.file}.`);
      return end;
    } catch (error) {
      return { stopped: token.isCancellationRequested ? 'cancelled' : serverFailure(error, SERVER_STOPPED) };
    }
  }

  /** The panel tells it. A notification stands in only when the panel is out of sight. */
  private refuse(refusal: Refusal, model: string, isFruitless: boolean): void {
    const remedies = remediesFor(refusal.cause, providerOf(model));
    this.log.error(refusal.message);
    this.panel.set({ activity: { type: 'refused', refusal, remedies, isFruitless } });
    if (this.panel.visible) return;
    const items = remedies.map((remedy) => ({ remedy, title: REMEDY_LABELS[remedy] }));
    void window.showErrorMessage(plain(refusal.message), ...items).then((item) => item && this.remedy(item.remedy));
  }
}

function remediesFor(cause: Refusal['cause'], provider: string): RefusalAction[] {
  if (cause === 'input' || cause === 'rejected-definition' || cause === 'budget') return [];
  if (cause === 'no-tool-calling') return ['usePromptMode', 'selectModel'];
  return provider !== EDITOR && (cause === 'auth' || cause === 'quota') ? ['setKey', 'selectModel'] : ['selectModel'];
}

function describe(selection: Runnable): string {
  if (isSuite(selection)) return `the suite ${selection.name} in ${selection.folder}`;
  const { caseIds, tool = 'the tools', uri } = selection;
  return `${caseIds ? plural(caseIds.length, 'case') : tool} of ${uri}`;
}

type Drafted = Extract<RunEvent, { type: 'drafted' }>;

function describeDrafts({ file, cases, unreached, ambiguities = [], notes }: Drafted): string {
  const saved = `Saved ${plural(cases, 'drafted case')} in ${workspace.asRelativePath(Uri.file(file))}.`;
  const untested = unreached.length > 0 ? ` No case tests ${listOf(unreached)} yet.` : '';
  const marked =
    ambiguities.length > 0 ? ` Marked ${plural(ambiguities.length, 'definition')} that can be read in two ways.` : '';
  return [saved + untested + marked, ...notes].join(' ');
}

async function announceCases(drafted: Drafted): Promise<void> {
  const { file, fromSchema } = drafted;
  const uri = Uri.file(file);
  const saved = `${describeDrafts(drafted)} Review and commit the file.`;
  const derived =
    fromSchema.length > 0 ? ` Derived from the schema, for want of a usable draft: ${fromSchema.join(', ')}.` : '';
  if (await window.showInformationMessage(plain(saved + derived), 'Open Cases')) await window.showTextDocument(uri);
}
