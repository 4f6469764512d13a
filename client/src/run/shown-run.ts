import { isDeepStrictEqual } from 'node:util';
import type { LogOutputChannel, Memento } from 'vscode';
import type { Route } from '../../../media/src/messages';
import { messageOf } from '../../../server/src/base/errors';
import {
  isSuite,
  PROBE_CHOICES,
  probeHas,
  SERVER_SCHEME,
  type Asking,
  type CaseEdit,
  type Runnable,
  type Selection,
  type SuiteJob,
} from '../../../server/src/protocol';
import type { Run, RunHeader } from '../../../server/src/eval/results/record';
import type { Panel } from '../panel';
import type { Server } from '../server';
import { RUNNING, Refused, valueOrRefuse } from './refusal';

/** What a suite's run asks, wherever the data is. */
export type SuiteSelection = Omit<SuiteJob, 'folder'>;

/** A change that was made from the panel to the cases of a toolset. */
interface MadeEdit {
  selection: Selection;
  edit: CaseEdit;
}

/** All that it takes to fill the panel again after a reload. */
interface Remembered {
  /** Absent for a run file whose toolset is not in this workspace. */
  selection?: Selection;
  /** In place of `selection`, for a suite that has no run to show yet. */
  suite?: SuiteSelection;
  file?: string;
  /** Tells the run from another in the same file, and finds the file of one that a reload cut short. */
  startedAt?: string;
  /** How the rest of the run is to be asked, should it stop early. */
  rest?: Asking['afresh'];
  baseline?: string;
  /** The run that was on show before a few of its cases were run again. */
  full?: Remembered;
  /** The run that comes back if this one ends without a trial. */
  earlier?: Remembered;
  /** Also those that were undone, since they may be redone. */
  edits?: MadeEdit[];
}

const SHOWN = 'shownRun';
const BEFORE_IMPROVEMENT = 'beforeImprovement';

const isSameToolset = ({ toolset: a }: RunHeader, { toolset: b }: RunHeader): boolean =>
  a.name === b.name && isDeepStrictEqual(a.files, b.files);

export const isComplete = ({ header, trials }: Run): boolean => trials.length >= header.planned;

/** Undefined for the default ones. Of those, a run lists `format` always, and the others only if they had cases. */
function chosenProbes({ settings }: RunHeader): string[] | undefined {
  const chosen = PROBE_CHOICES.map(({ id }) => id).filter((id) => settings.probes.includes(id));
  const isDefault = chosen.includes('format') && chosen.every((id) => probeHas('isDefault', id));
  return isDefault || chosen.length === 0 ? undefined : chosen;
}

/** Which run the panel shows, what it is compared with, and which toolset it is about. */
export class ShownRun {
  /** Counts the runs that were put on show, so that a slow read cannot replace a later one. */
  private turn = 0;
  /** Likewise for the looks at the case files. */
  private checks = 0;
  private restored?: Promise<void>;

  constructor(
    private readonly memory: Memento,
    private readonly server: Server,
    private readonly panel: Panel,
    private readonly log: LogOutputChannel,
  ) {
    server.onChange(() => void this.checkEdits());
  }

  /** What to run again: after a rerun of a few cases, all of them. */
  get selection(): Selection | undefined {
    return this.remembered.selection;
  }

  /** What to run again, if the panel is about a public suite. */
  get suite(): SuiteSelection | undefined {
    const header = this.panel.state.run?.header;
    if (!header?.suite) return this.remembered.suite;
    const { name, prompted, categories, language, sample } = header.suite;
    const { seed, repeat } = header.settings;
    return { name, prompted, categories, language, sample, seed, repeat };
  }

  /** For what cannot be done without the run's toolset. */
  get source(): Selection {
    if (this.selection) return this.selection;
    if (this.suite)
      throw new Refused('The tools and cases of this run belong to a public suite, not to this workspace.');
    throw new Refused(
      this.panel.state.run
        ? 'The toolset of this run is not in this workspace, or several fit it alike. Open the folder that the run was made in.'
        : 'Benchmark a toolset first.',
    );
  }

  get file(): string {
    const { file, activity } = this.panel.state;
    if (file === null)
      throw new Refused(activity.type === 'running' ? RUNNING : 'Benchmark a toolset, or open a run file.');
    return file;
  }

  get baseline(): string | undefined {
    return this.panel.state.baseline ? this.remembered.baseline : undefined;
  }

  get full(): string | undefined {
    return this.remembered.full?.file;
  }

  /** For Run Again. A run that stopped early keeps its own replies, and gets none from before it began. */
  get afresh(): Asking['afresh'] {
    const { run } = this.panel.state;
    if (!run || isComplete(run)) return true;
    return this.remembered.rest ?? { since: Date.parse(run.header.startedAt) || Date.now() };
  }

  private get onShow(): unknown[] {
    const { run, file, baseline } = this.panel.state;
    return [run, file, baseline];
  }

  private get remembered(): Remembered {
    return this.memory.get<Remembered>(SHOWN) ?? {};
  }

  /** Fills the panel as it was before the window was reloaded. It does so once. */
  restore(): Promise<void> {
    return (this.restored ??= this.readBack());
  }

  /** It always reads the files, which may have been rewritten since they were put on show. */
  async open(file: string, wantedBaseline?: string): Promise<void> {
    await this.restore();
    if (this.panel.state.activity.type === 'running') throw new Refused(RUNNING);
    const turn = ++this.turn;
    const run = await this.read(file);
    const { remembered } = this;
    const { startedAt } = run.header;
    const known = [remembered, remembered.full].find((each) => each?.file === file && each.startedAt === startedAt);
    const selection = known?.selection ?? (await this.sourceOf(file, run.header));
    const baseline = wantedBaseline ?? known?.baseline;
    const before =
      wantedBaseline === undefined ? await this.readIfThere(known?.baseline) : await this.read(wantedBaseline);
    if (turn !== this.turn) return;
    this.remember({ ...known, selection, file, startedAt, baseline, edits: known && remembered.edits });
    // An unchanged run keeps its identity, and so the figures that the page has worked out.
    if (!isDeepStrictEqual([run, file, before], this.onShow))
      this.panel.set({ run, file, baseline: before, ...(!known && { caseEdits: [] }) });
    this.panel.set({ activity: { type: 'idle' } });
    this.log.info(`Opened the run ${file}.`);
    await this.refreshHistory();
  }

  /** The files of the run and its baseline, for work that reads them. Refused if they hold other runs by now. */
  async files(): Promise<{ file: string; baseline?: string }> {
    await this.restore();
    const { file, baseline, onShow } = this;
    const now = [await this.read(file), file, baseline === undefined ? null : await this.read(baseline)];
    if (isDeepStrictEqual(now, onShow)) return { file, baseline };
    await this.open(file, baseline);
    throw new Refused('Try again: the run file was rewritten. The panel now shows what it holds.');
  }

  /** Opens a run, and brings the reader to a page of it. */
  async present(file: string, route: Route, baseline?: string): Promise<void> {
    await this.open(file, baseline);
    this.panel.navigate(route);
    await this.panel.show();
  }

  /** A rerun leaves the old run on show until it has started. */
  begin(selection: Runnable): void {
    this.turn++;
    const { remembered } = this;
    const earlier = this.panel.state.file === null ? undefined : { ...remembered, earlier: undefined };
    if (selection.caseIds) {
      this.remember({ ...remembered, earlier });
      return;
    }
    this.remember({ ...(isSuite(selection) ? { suite: selection } : { selection }), earlier });
    this.panel.set({ run: null, file: null, baseline: null, caseEdits: [] });
  }

  started(runnable: Runnable, header: RunHeader, rest: Asking['afresh']): void {
    const selection = isSuite(runnable) ? undefined : runnable;
    const { suite, earlier, full = earlier, edits } = this.remembered;
    const { run } = this.panel.state;
    const isRerun = selection?.caseIds !== undefined && (!run || isSameToolset(run.header, header));
    const { startedAt } = header;
    const probes = isRerun && run ? this.selection?.probes : undefined;
    const whole = selection?.caseIds
      ? { ...selection, caseIds: undefined, safetyRequests: undefined, probes }
      : selection;
    const about = whole ? { selection: whole } : { suite };
    this.remember({ ...about, startedAt, rest, earlier, ...(isRerun && { full, edits }) });
    this.panel.set({ run: { header, trials: [] }, file: null, baseline: null, ...(!isRerun && { caseEdits: [] }) });
  }

  /** False if the run came to nothing. What was on show before it is then back. */
  async ended(file: string | undefined): Promise<boolean> {
    const { run, file: untouched } = this.panel.state;
    let hasRun = false;
    if (run && file !== undefined) {
      hasRun = true;
      this.remember({ ...this.remembered, file, earlier: undefined });
      this.panel.set({ file });
      if (!run.header.suite) await this.quietly('The review was not read.', () => this.readReview(file));
      await this.quietly('The run was not compared with the one before.', () => this.pickBaseline(run));
    } else if (untouched === null) {
      // If the server stopped before it could name the file, that may hold more trials than it had sent.
      await this.readBack();
      const { run: now } = this.panel.state;
      if (now === run && !run?.trials.length) this.panel.set({ run: null });
      else hasRun = now?.header.startedAt === run?.header.startedAt;
    }
    await this.quietly('The history was not read.', () => this.refreshHistory());
    return hasRun;
  }

  /** The next run of that toolset is compared with `file`. */
  async noteImprovement(file: string | undefined): Promise<void> {
    await this.memory.update(BEFORE_IMPROVEMENT, file);
  }

  noteCaseEdit(selection: Selection, edit: CaseEdit): void {
    const others = (this.remembered.edits ?? []).filter((made) => !isDeepStrictEqual(made.edit, edit));
    this.remember({ ...this.remembered, edits: [...others, { selection, edit }] });
    this.checks++;
    this.panel.set({ caseEdits: [...this.panel.state.caseEdits, edit] });
  }

  async refreshHistory(): Promise<void> {
    const { turn, selection } = this;
    const history = await this.server.request('toolgauge/history', { selection });
    if (turn === this.turn || this.panel.state.history === null) this.panel.set({ history });
  }

  private remember(remembered: Remembered): void {
    void this.memory.update(SHOWN, remembered);
    const { server, uri = '' } = remembered.selection ?? {};
    const hasServer = server !== undefined || uri.startsWith(`${SERVER_SCHEME}:`);
    if (hasServer !== (this.panel.state.hasServer ?? false)) this.panel.set({ hasServer });
  }

  private async read(file: string): Promise<Run> {
    return valueOrRefuse(await this.server.request('toolgauge/readRun', { file }));
  }

  private async readIfThere(file: string | undefined): Promise<Run | null> {
    const answer = file === undefined ? undefined : await this.server.request('toolgauge/readRun', { file });
    return answer && 'value' in answer ? answer.value : null;
  }

  private async sourceOf(file: string, header: RunHeader): Promise<Selection | undefined> {
    const selection = await this.server.request('toolgauge/runSource', { file });
    return selection
      ? { ...selection, probes: chosenProbes(header), ...(header.live && { live: header.live.mode }) }
      : undefined;
  }

  /** The case file has the last word on what is done: the user may undo an edit there, or redo it. */
  private async checkEdits(): Promise<void> {
    const { turn } = this;
    const check = ++this.checks;
    const { edits = [] } = this.remembered;
    if (edits.length === 0) return;
    await this.quietly('The case file was not read.', async () => {
      const answer = await this.server.request('toolgauge/heldEdits', { edits });
      // A file that is half typed says nothing either way.
      if (turn !== this.turn || check !== this.checks || 'refusal' in answer) return;
      if (!isDeepStrictEqual(answer.value, this.panel.state.caseEdits)) this.panel.set({ caseEdits: answer.value });
    });
  }

  /** A reviewer reads the trials after they were sent, and its notes are only in the file. */
  private async readReview(file: string): Promise<void> {
    const { turn } = this;
    const run = await this.read(file);
    if (turn === this.turn && (run.header.reviewer ?? run.header.reviewerUsage)) this.panel.set({ run });
  }

  private async pickBaseline(run: Run): Promise<void> {
    const { full, turn } = this;
    const file = full ?? this.memory.get<string>(BEFORE_IMPROVEMENT);
    if (file === undefined) return;
    const baseline = await this.read(file);
    if (turn !== this.turn || !isSameToolset(baseline.header, run.header)) return;
    this.remember({ ...this.remembered, baseline: file });
    this.panel.set({ baseline });
    if (full === undefined && this.settles(run, baseline)) await this.noteImprovement(undefined);
  }

  /** A run that stopped early, judged nothing or asked only a part leaves the comparison to the next one. */
  private settles(run: Run, baseline: Run): boolean {
    const asked = new Set(run.header.cases.map(({ id }) => id));
    const isWide = this.selection?.tool === undefined || baseline.header.cases.every(({ id }) => asked.has(id));
    return isWide && isComplete(run) && run.trials.some(({ status }) => status !== 'errored');
  }

  /** The file of the run that was started last, for one whose end never came. */
  private async cutShort(): Promise<string | undefined> {
    const { selection, startedAt } = this.remembered;
    if (startedAt === undefined) return undefined;
    const history = await this.server.request('toolgauge/history', { selection });
    return history.find((run) => run.startedAt === startedAt)?.file;
  }

  private async readBack(): Promise<void> {
    const { turn, remembered } = this;
    await this.quietly('The last run was not restored.', async () => {
      const own = remembered.file ?? (await this.cutShort());
      const found = await this.readIfThere(own);
      const { earlier } = remembered;
      const isEmpty = !found?.trials.length && earlier !== undefined;
      const [shown, run] = isEmpty
        ? [earlier, await this.readIfThere(earlier.file)]
        : [{ ...remembered, file: own, earlier: undefined }, found];
      const { file } = shown;
      if (!run || file === undefined) return;
      const { startedAt } = run.header;
      // The file may hold another run by now, even one of another toolset.
      const kept =
        shown.startedAt === startedAt ? shown : { file, startedAt, selection: await this.sourceOf(file, run.header) };
      const baseline = await this.readIfThere('baseline' in kept ? kept.baseline : undefined);
      if (turn !== this.turn) return;
      this.remember(kept);
      this.panel.set({ run, file, baseline, caseEdits: [] });
      await this.checkEdits();
    });
  }

  /** For what nobody asked for: a run file may have been deleted since. */
  private async quietly(lapse: string, work: () => Promise<void>): Promise<void> {
    await work().catch((error: unknown) => this.log.warn(`${lapse} ${messageOf(error)}`));
  }
}
