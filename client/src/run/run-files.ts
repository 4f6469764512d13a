import { commands, env, Uri, window, workspace, type LogOutputChannel } from 'vscode';
import { fileStem } from '../../../server/src/base/text';
import type { TrialKey } from '../../../server/src/eval/results/record-parts';
import { providerOf } from '../model/endpoint';
import type { ModelSettings } from '../model/models';
import { plain } from '../notify';
import type { Panel } from '../panel';
import type { Server } from '../server';
import { valueOrRefuse } from './refusal';
import type { ShownRun } from './shown-run';

/** Brings a run file into the panel, and takes the run out of it: as a report, or a trial as a command. */
export class RunFiles {
  constructor(
    private readonly server: Server,
    private readonly models: ModelSettings,
    private readonly panel: Panel,
    private readonly shown: ShownRun,
    private readonly log: LogOutputChannel,
  ) {}

  /** Without a file, the user is asked for one. */
  async open(file?: string): Promise<void> {
    const path = file ?? (await askForRun());
    if (path !== undefined) await this.shown.present(path, { page: 'overview' });
  }

  async exportHtml(): Promise<void> {
    await this.shown.restore();
    const { file } = this.shown;
    const name = `${fileStem(this.panel.state.run?.header.toolset.name ?? 'run')}.report.html`;
    const folder = workspace.workspaceFolders?.[0]?.uri ?? Uri.joinPath(Uri.file(file), '..');
    const target = await window.showSaveDialog({
      title: 'Export HTML Report',
      defaultUri: Uri.joinPath(folder, name),
      filters: { HTML: ['html'] },
    });
    if (!target) return;
    const html = valueOrRefuse(await this.server.request('toolgauge/runHtml', await this.shown.files()));
    await workspace.fs.writeFile(target, Buffer.from(html));
    this.log.info(`Exported ${file} as ${target.fsPath}.`);

    const saved = `Saved ${workspace.asRelativePath(target)}. It holds the run's prompts, requests and replies.`;
    // A browser cannot open a file on a remote machine.
    const isRemote = env.remoteName !== undefined;
    void window
      .showInformationMessage(plain(saved), isRemote ? 'Show in Explorer' : 'Open')
      .then(
        (open) => open && (isRemote ? commands.executeCommand('revealInExplorer', target) : env.openExternal(target)),
      );
  }

  async copyCurl(trial: TrialKey): Promise<void> {
    const { file } = await this.shown.files();
    const { run } = this.panel.state;
    const name = run?.header.model ?? '';
    const model = await this.models.connection(providerOf(name)).choose(name);
    await env.clipboard.writeText(valueOrRefuse(await this.server.request('toolgauge/curl', { file, trial, model })));
    void window.showInformationMessage('Copied as curl. Keys and headers are $VARIABLES.');
  }
}

async function askForRun(): Promise<string | undefined> {
  const picked = await window.showOpenDialog({ title: 'Open Run File', filters: { 'Toolgauge runs': ['jsonl'] } });
  return picked?.[0]?.fsPath;
}
