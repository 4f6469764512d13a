import { Range, Uri, window, type LogOutputChannel, type Memento } from 'vscode';
import type { Action } from '../../../media/src/messages';
import type { Selection } from '../../../server/src/protocol';
import { plain } from '../notify';
import type { Panel } from '../panel';
import type { Server } from '../server';

interface Remembered {
  selection: Selection;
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

  async remember(run: Remembered): Promise<void> {
    await this.memory.update(KEY, run);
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
    const uri = this.selection?.uri;
    const location = uri && (await this.server.request('toolgauge/locate', { uri, tool, parameter }));
    if (!location) {
      if (focus) void window.showInformationMessage(plain(`The toolset has no tool named ${tool} now.`));
      return;
    }
    const { start, end } = location.range;
    const target = Uri.parse(location.uri);
    await window.showTextDocument(target, {
      selection: new Range(start.line, start.character, end.line, end.character),
      viewColumn: window.visibleTextEditors.find(({ document }) => document.uri.toString() === target.toString())
        ?.viewColumn,
      preserveFocus: !focus,
    });
  }

  async openCases(): Promise<void> {
    const header = this.panel.state.run?.header;
    if (!header || !this.selection) return;
    // The header's paths are relative to the project's root, which the toolset's own path gives away.
    const toolset = Uri.parse(this.selection.uri);
    const own = header.toolset.files.find((file) => toolset.path.endsWith(`/${file}`)) ?? '';
    await window.showTextDocument(Uri.joinPath(toolset, ...own.split('/').map(() => '..'), header.caseFile));
  }
}
