import { CancellationTokenSource, ProgressLocation, Uri, window, workspace, type LogOutputChannel } from 'vscode';
import { plural } from '../../../server/src/base/text';
import type { RunEnd, RunEvent, Selection } from '../../../server/src/protocol';
import type { Panel } from '../panel';
import { selectionOf } from '../selection';
import type { Server } from '../server';
import { untilTrusted } from '../trust';
import type { Definitions } from './definitions';
import { busyWith, Refused } from './refusal';
import type { ShownRun } from './shown-run';
import { watch } from './watch';

const TITLE = 'Score Logs';

/** Judges recorded conversations by a toolset. That takes no model, so it asks for no model and no key. */
export class Logs {
  private scoring?: CancellationTokenSource;

  constructor(
    private readonly server: Server,
    private readonly definitions: Definitions,
    private readonly panel: Panel,
    private readonly shown: ShownRun,
    private readonly log: LogOutputChannel,
  ) {}

  /** The explorer gives the logs: the file that was clicked, and all that are `selected`. Others may give the toolset. */
  async score(argument: unknown, selected?: unknown): Promise<void> {
    const busy = busyWith(this.panel.state);
    if (busy !== undefined) throw new Refused(busy);
    if (!(await untilTrusted('scores logs'))) return;
    const isFile = argument instanceof Uri;
    const files = isFile ? [argument, ...(Array.isArray(selected) ? (selected as Uri[]) : [])] : await askForLogs();
    if (!files?.length) return;
    const wanted = isFile || argument === undefined ? await this.askForToolset() : selectionOf(argument);
    const selection = wanted && (await this.definitions.settle({ uri: wanted.uri }));
    if (!selection) return;

    const notes: string[] = [];
    const { file, stopped } = await this.run(selection, [...new Set(files.map(({ fsPath }) => fsPath))], notes);
    if (typeof stopped === 'object') throw new Refused(stopped.message);
    if (file === undefined) return;
    await this.shown.present(file, { page: 'overview' });
    this.panel.set({ activity: { type: 'idle', notes } });
  }

  cancel(): void {
    this.scoring?.cancel();
  }

  private async run(selection: Selection, logs: string[], notes: string[]): Promise<RunEnd> {
    this.cancel();
    const { token } = (this.scoring = new CancellationTokenSource());
    const title = `Scoring ${plural(logs.length, 'log')}`;
    this.log.info(`${title} by the tools of ${selection.uri}.`);
    const send = (runId: string): Promise<RunEnd> =>
      this.server.request('toolgauge/run', { runId, selection: { ...selection, logs } }, token);
    const listen = (event: RunEvent): void => {
      if (event.type === 'note') notes.push(event.message);
      else if (event.type === 'doubts') notes.push(...event.doubts);
    };
    return window.withProgress({ location: ProgressLocation.Notification, title, cancellable: true }, (_, button) => {
      button.onCancellationRequested(() => this.cancel());
      return watch(this.server, this.log, send, listen);
    });
  }

  private async askForToolset(): Promise<Selection | undefined> {
    const toolsets = await this.server.request('toolgauge/toolsets', {});
    if (toolsets.length === 0)
      throw new Refused("This workspace has no tool definitions to judge the logs by. Open the agent's folder.");
    const items = toolsets.map(({ name, detail, uri }) => ({ label: name, description: detail, uri }));
    return items.length === 1
      ? items[0]
      : window.showQuickPick(items, { title: TITLE, placeHolder: 'Which tools did the agent have?' });
  }
}

async function askForLogs(): Promise<Uri[] | undefined> {
  return window.showOpenDialog({
    title: TITLE,
    defaultUri: workspace.workspaceFolders?.[0]?.uri,
    canSelectMany: true,
    filters: { Logs: ['json', 'jsonl', 'ndjson', 'log'], 'All files': ['*'] },
  });
}
