import { ProgressLocation, Uri, window, workspace, type Memento, type QuickPickItem } from 'vscode';
import { figure, plural } from '../../../server/src/base/text';
import { FORMAT_SENSITIVITY, type Asking, type SuiteJob } from '../../../server/src/protocol';
import { plain } from '../notify';
import type { Server } from '../server';
import type { Benchmark } from './benchmark';
import type { SuiteSelection } from './shown-run';

const TITLE = 'Run Public Suite';
const QUICK_SAMPLE = 50;
const NAMES = { bfcl: 'BFCL', acebench: 'ACEBench' };

const PARTS: (QuickPickItem & { part: SuiteSelection })[] = [
  {
    label: 'BFCL with native calling',
    detail: "The single-turn categories, through the model's tool-calling API",
    part: { name: 'bfcl', prompted: false },
  },
  {
    label: 'BFCL in prompt mode',
    detail: 'The same cases, with the tools in the prompt and the calls in the text',
    part: { name: 'bfcl', prompted: true },
  },
  {
    label: 'BFCL format sensitivity',
    detail: 'How far the score moves as the format of the prompt changes',
    part: { name: 'bfcl', prompted: true, categories: [FORMAT_SENSITIVITY] },
  },
  {
    label: 'ACEBench in English',
    detail: 'Normal and Special',
    part: { name: 'acebench', prompted: true, language: 'en' },
  },
  {
    label: 'ACEBench in Chinese',
    detail: 'Normal and Special',
    part: { name: 'acebench', prompted: true, language: 'zh' },
  },
  { label: 'ACEBench in both languages', detail: 'Normal and Special', part: { name: 'acebench', prompted: true } },
];

const folderKey = (name: SuiteJob['name']): string => `suiteFolder.${name}`;

/** Asks which public suite to run, where its data is and how much of it, and hands that to the benchmark. */
export class Suites {
  constructor(
    private readonly memory: Memento,
    private readonly server: Server,
    private readonly benchmark: Benchmark,
  ) {}

  async run(): Promise<void> {
    if (this.benchmark.saysBusy()) return;
    const picked = await window.showQuickPick(PARTS, { title: TITLE, placeHolder: 'Which suite?' });
    const located = picked && (await this.locate(picked.part));
    const job = located && (await askHowMuch(located.job, located.cases));
    if (job) await this.benchmark.start(job);
  }

  /** A run file does not say where its data was, so the user may have to. */
  async runAgain(part: SuiteSelection, afresh: Asking['afresh']): Promise<void> {
    const folder = this.memory.get<string>(folderKey(part.name));
    const job = folder === undefined ? (await this.locate(part))?.job : { ...part, folder };
    if (job) await this.benchmark.start(job, { afresh });
  }

  /** Only a folder that holds the data is remembered. */
  private async locate(part: SuiteSelection): Promise<{ job: SuiteJob; cases: number } | undefined> {
    const key = folderKey(part.name);
    const folder = await askForFolder(NAMES[part.name], this.memory.get<string>(key));
    if (folder === undefined) return undefined;
    const job = { ...part, folder };
    const answer = await window.withProgress(
      { location: ProgressLocation.Window, title: `Toolgauge: Reading ${NAMES[part.name]}` },
      () => this.server.request('toolgauge/estimate', job),
    );
    if ('refusal' in answer) {
      // The button also unfolds the message, whose end says how to get the data.
      const again = await window.showErrorMessage(plain(answer.refusal.message), 'Choose a Folder');
      return again && this.locate(part);
    }
    await this.memory.update(key, folder);
    return { job, cases: answer.value.cases };
  }
}

async function askForFolder(suite: string, known: string | undefined): Promise<string | undefined> {
  if (known !== undefined) {
    const same = { label: '$(folder) The same folder as last time', detail: known };
    const picked = await window.showQuickPick([same, { label: '$(folder-opened) Another folder…' }], {
      title: TITLE,
      placeHolder: `Where is your copy of ${suite}'s data?`,
    });
    if (!picked) return undefined;
    if (picked === same) return known;
  }
  const chosen = await window.showOpenDialog({
    title: `Folder of ${suite}'s Data`,
    defaultUri: known === undefined ? workspace.workspaceFolders?.[0]?.uri : Uri.file(known),
    canSelectFiles: false,
    canSelectFolders: true,
  });
  return chosen?.[0]?.fsPath;
}

async function askHowMuch(job: SuiteJob, cases: number): Promise<SuiteJob | undefined> {
  if (cases <= QUICK_SAMPLE) return job;
  const items = [
    {
      label: `$(filter) A quick sample of ${figure(QUICK_SAMPLE)}`,
      detail: 'Spread over the categories, and the same each time',
      job: { ...job, sample: QUICK_SAMPLE },
    },
    { label: `$(run-all) All ${plural(cases, 'case')}`, detail: 'A large run shows its size before it starts', job },
  ];
  return (await window.showQuickPick(items, { title: TITLE, placeHolder: 'How much of it?' }))?.job;
}
