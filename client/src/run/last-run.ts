import { Uri, window, type LogOutputChannel, type Memento } from 'vscode';
import type { Action } from '../../../media/src/messages';
import type { Selection } from '../../../server/src/protocol';
import { isServerDocument, rangeOf } from '../documents';
import { plain } from '../notify';
import type { Panel } from '../panel';
import type { Server } from '../server';

interface Remembered {
  selection: Selection;
  /** The path of the case file, once the run has started. */
  caseFile?: string;
  /** The run file, once there is one. */
  file?: string;
}

const KEY = 'lastRun';

/** The run in the panel: where it came from, and the ways from it back to the user's files. */
export class LastRun {
  constructor(
    private readonly memory: Memento,
    private readonly server: Server,
    private readonly panel: Panel,
    private readonly log: LogOutputChannel,
  ) {}

  get selection(): Selection | undefined {
    return this.memory.get<Remembered>(KEY)?.selection;
  }

  async begin(selection: Selection): Promise<void> {
    await this.memory.update(KEY, { selection });
  }

  async remember(paths: Omit<Remembered, 'selection'>): Promise<void> {
    await this.memory.update(KEY, { ...this.memory.get<Remembered>(KEY), ...paths });
  }

  /** Fills an empty panel from the run file, as after a reload. */
  async restore(): Promise<void> {
    const file = this.memory.get<Remembered>(KEY)?.file;
    const isEmpty = (): boolean => !this.panel.state.run && this.panel.state.activity.type === 'idle';
    if (file === undefined || !isEmpty()) return;
    const answer = await this.server.request('toolgauge/readRun', { file });
    if ('refusal' in answer) this.log.warn(`The last run was not restored. ${answer.refusal.message}`);
    else if (isEmpty()) this.panel.set({ run: answer.value });
  }

  async reveal({ tool, parameter, focus }: Extract<Action, { type: 'reveal' }>): Promise<void> {
    if (!this.selection) return;
    const { uri, server } = this.selection;
    const location = await this.server.request('toolgauge/locate', { uri, server, tool, parameter });
    if (!location) {
      const message = isServerDocument(uri)
        ? `${tool} is not among the tools listed in this window. Choose List Tools in the Toolsets view.`
        : `The toolset has no tool named ${tool} now.`;
      if (focus) void window.showInformationMessage(plain(message));
      return;
    }
    const target = Uri.parse(location.uri);
    await window.showTextDocument(target, {
      selection: rangeOf(location),
      viewColumn: window.visibleTextEditors.find(({ document }) => document.uri.toString() === target.toString())
        ?.viewColumn,
      preserveFocus: !focus,
    });
  }

  async openCases(): Promise<void> {
    const caseFile = this.memory.get<Remembered>(KEY)?.caseFile;
    if (caseFile !== undefined) await window.showTextDocument(Uri.file(caseFile));
  }
}
