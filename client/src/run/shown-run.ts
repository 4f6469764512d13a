import { isDeepStrictEqual } from 'node:util';
import type { LogOutputChannel, Memento } from 'vscode';
import type { Route } from '../../../media/src/messages';
import { messageOf } from '../../../server/src/base/errors';
import {
  isSuite,
  PROBE_CHOICES,
  probeHas,
  type CaseEdit,
  type Runnable,
  type Selection,
  type SuiteJob,
} from '../../../server/src/protocol';
import type { Run, RunHeader } from '../../../server/src/run/record';
import type { Panel } from '../panel';
import type { Server } from '../server';
import { RUNNING, Refused, valueOf } from './refusal';

/** What a suite's run asks, wherever the data is. */
export type SuitePart = Omit<SuiteJob, 'folder'>;

/** All that it takes to fill the panel again after a reload. */
interface Remembered {
  /** Absent for a run file whose toolset is not in this workspace. */
  selection?: Selection;
  /** In place of `selection`, for a suite that has no run to show yet. */
  suite?: SuitePart;
  file?: string;
  /** Finds the file of a run that a reload or the server's end cut short. */
  startedAt?: string;
  baseline?: string;
  /** The run that was on show before a few of its cases were run again. */
  full?: string;
  caseEdits?: CaseEdit[];
}

const SHOWN = 'shownRun';
const BEFORE_IMPROVEMENT = 'beforeImprovement';

const isSameToolset = ({ toolset: a }: RunHeader, { toolset: b }: RunHeader): boolean =>
  a.name === b.name && isDeepStrictEqual(a.files, b.files);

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
  private restored?: Promise<void>;

  constructor(
    private readonly memory: Memento,
    private readonly server: Server,
    private readonly panel: Panel,
    private readonly log: LogOutputChannel,
  ) {}

  /** What to run again: after a rerun of a few cases, all of them. */
  get selection(): Selection | undefined {
    return this.remembered.selection;
  }

  /** What to run again, if the panel is about a public suite. */
  get suite(): SuitePart | undefined {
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
        ? 'The toolset of this run is not in this workspace. Open the folder that holds it.'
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
    return this.remembered.full;
  }

  private get remembered(): Remembered {
    return this.memory.get<Remembered>(SHOWN) ?? {};
  }

  /** Fills the panel as it was before the window was reloaded. It does so once. */
  restore(): Promise<void> {
    return (this.restored ??= this.readBack());
  }

  async open(file: string, baseline?: string): Promise<void> {
    await this.restore();
    if (this.panel.state.activity.type === 'running') throw new Refused(RUNNING);
    const { remembered } = this;
    if (file === this.panel.state.file) {
      if (baseline !== undefined && baseline !== this.baseline) await this.compareWith(baseline);
      return;
    }
    const turn = ++this.turn;
    const [run, before, selection] = await Promise.all([
      this.read(file),
      baseline === undefined ? null : this.read(baseline),
      this.server.request('toolgauge/runSource', { file }),
    ]);
    if (turn !== this.turn) return;
    const isBackToFull = file === remembered.full;
    const caseEdits = isBackToFull ? (remembered.caseEdits ?? []) : [];
    const probes = isBackToFull ? remembered.selection?.probes : chosenProbes(run.header);
    this.remember({ selection: selection ? { ...selection, probes } : undefined, file, baseline, caseEdits });
    this.panel.set({ run, file, baseline: before, caseEdits, activity: { type: 'idle' } });
    this.log.info(`Opened the run ${file}.`);
    await this.refreshHistory();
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
    if (!isSuite(selection) && selection.caseIds) return;
    this.remember(isSuite(selection) ? { suite: selection } : { selection });
    this.panel.set({ run: null, file: null, baseline: null, caseEdits: [] });
  }

  started(runnable: Runnable, header: RunHeader): void {
    const selection = isSuite(runnable) ? undefined : runnable;
    const { file, full = file, caseEdits = [] } = this.remembered;
    const { run } = this.panel.state;
    const isRerun = selection?.caseIds !== undefined && (!run || isSameToolset(run.header, header));
    const { startedAt } = header;
    const probes = isRerun && run ? this.selection?.probes : undefined;
    const whole = selection?.caseIds
      ? { ...selection, caseIds: undefined, safetyRequests: undefined, probes }
      : selection;
    this.remember({ selection: whole, startedAt, ...(isRerun && { full, caseEdits }) });
    this.panel.set({
      run: { header, trials: [] },
      file: null,
      caseEdits: isRerun ? caseEdits : [],
      baseline: null,
    });
  }

  async ended(file: string | undefined): Promise<void> {
    const { run } = this.panel.state;
    const { full } = this.remembered;
    if (run && file === undefined && this.panel.state.file === null && (await this.cutShort()) !== undefined) {
      // The server stopped before it could name the file, which may hold more trials than it had sent.
      await this.readBack();
    } else if (run && file !== undefined) {
      this.remember({ ...this.remembered, file });
      this.panel.set({ file });
      await this.quietly('The run was not compared with the one before.', () => this.pickBaseline(run.header));
    } else if (full !== undefined && this.panel.state.file === null) {
      // The rerun came to nothing.
      this.remember({ selection: this.selection, file: full, caseEdits: this.remembered.caseEdits });
      await this.readBack();
    }
    await this.refreshHistory();
  }

  /** The next run of that toolset is compared with `file`. */
  async noteImprovement(file: string | undefined): Promise<void> {
    await this.memory.update(BEFORE_IMPROVEMENT, file);
  }

  noteCaseEdit(edit: CaseEdit): void {
    const caseEdits = [...this.panel.state.caseEdits, edit];
    this.remember({ ...this.remembered, caseEdits });
    this.panel.set({ caseEdits });
  }

  async refreshHistory(): Promise<void> {
    const { turn, selection } = this;
    const history = await this.server.request('toolgauge/history', { selection });
    if (turn === this.turn || this.panel.state.history === null) this.panel.set({ history });
  }

  private remember(remembered: Remembered): void {
    void this.memory.update(SHOWN, remembered);
  }

  private async read(file: string): Promise<Run> {
    return valueOf(await this.server.request('toolgauge/readRun', { file }));
  }

  private async compareWith(file: string, fits: (run: Run) => boolean = () => true): Promise<boolean> {
    const { turn } = this;
    const baseline = await this.read(file);
    if (turn !== this.turn || !fits(baseline)) return false;
    this.remember({ ...this.remembered, baseline: file });
    this.panel.set({ baseline });
    return true;
  }

  private async pickBaseline(header: RunHeader): Promise<void> {
    const { full } = this;
    const before = full ?? this.memory.get<string>(BEFORE_IMPROVEMENT);
    if (before === undefined) return;
    const isCompared = await this.compareWith(before, (run) => isSameToolset(run.header, header));
    if (isCompared && full === undefined) await this.noteImprovement(undefined);
  }

  /** The file of the run that was started last, for one whose end never came. */
  private async cutShort(): Promise<string | undefined> {
    const { selection, startedAt } = this.remembered;
    if (startedAt === undefined) return undefined;
    const history = await this.server.request('toolgauge/history', { selection });
    return history.find((run) => run.startedAt === startedAt)?.file;
  }

  private async readBack(): Promise<void> {
    const { turn } = this;
    const { baseline, full, caseEdits = [] } = this.remembered;
    await this.quietly('The last run was not restored.', async () => {
      const file = this.remembered.file ?? (await this.cutShort()) ?? full;
      if (file === undefined) return;
      const run = await this.read(file);
      if (turn !== this.turn) return;
      this.remember({ ...this.remembered, file });
      this.panel.set({ run, file, caseEdits });
      if (baseline !== undefined) await this.compareWith(baseline);
    });
  }

  /** For what nobody asked for: a run file may have been deleted since. */
  private async quietly(lapse: string, work: () => Promise<void>): Promise<void> {
    await work().catch((error: unknown) => this.log.warn(`${lapse} ${messageOf(error)}`));
  }
}
