import { Disposable, TestRunProfileKind, tests, workspace, type LogOutputChannel, type Uri } from 'vscode';
import { messageOf } from '../../../server/src/base/errors';
import { COMPANION_KINDS, COMPANIONS, companionKindOf, isSuite, looksLike } from '../../../server/src/protocol';
import type { Benchmark, BenchmarkEvent } from '../run/benchmark';
import type { Server } from '../server';
import { TestRunner } from './runner';
import { TestTree } from './tree';

const CASE_FILES = '**/*.{cases,scenarios}.yaml';
const CONFIGS = '**/toolgauge.json';
const NAMED_OTHERWISE = /"(cases|scenarios)"\s*:\s*"(?![^"]*\.\1\.yaml")/;
const DEPENDENCIES = '**/node_modules/**';

/** Puts cases and scenarios in the Testing view. A workspace without any gets no controller, and so no Testing icon from us. */
export class TestingView implements Disposable {
  private readonly registrations: { dispose(): unknown }[];
  private parts?: { tree: TestTree; runner: TestRunner };
  /** Changes to the tree and a run's events are taken in order, so that an old answer never undoes a newer one. */
  private queue = Promise.resolve();

  constructor(
    private readonly server: Server,
    private readonly benchmark: Benchmark,
    private readonly log: LogOutputChannel,
  ) {
    const caseFiles = workspace.createFileSystemWatcher(CASE_FILES, false, true);
    const configs = workspace.createFileSystemWatcher(CONFIGS);
    const search = (): Promise<void> => this.inTurn(() => this.searchIfAny());
    this.registrations = [
      caseFiles,
      configs,
      caseFiles.onDidCreate(search),
      caseFiles.onDidDelete((file) => this.inTurn(() => this.parts?.tree.forget(file))),
      configs.onDidCreate(search),
      configs.onDidChange(search),
      workspace.onDidChangeWorkspaceFolders(search),
      workspace.onDidSaveTextDocument(({ uri }) =>
        companionKindOf(uri.path) ? search() : this.inTurn(() => this.parts?.tree.searchAgain()),
      ),
      server.onChange(() => this.inTurn(() => this.parts?.tree.update())),
      benchmark.onEvent(({ selection, event }) => isSuite(selection) || this.show({ selection, event })),
    ];
    void search();
  }

  dispose(): void {
    Disposable.from(...this.registrations).dispose();
  }

  private show(event: BenchmarkEvent): void {
    if (event.event.type === 'progress' || this.parts?.runner.takes(event)) return;
    void this.inTurn(() => (event.event.type === 'started' ? this.open() : this.parts)?.runner.watch(event));
  }

  private async searchIfAny(): Promise<void> {
    // Other programs keep files of this name too.
    for (const kind of COMPANION_KINDS) {
      const { suffix } = COMPANIONS[kind];
      for (const file of await filesWith(`**/*${suffix}`, (text) => looksLike(kind, text)))
        this.open().tree.add(file, suffix);
    }
    // Only the language server can tell the files that a config names otherwise.
    const hasOthers = (await filesWith(CONFIGS, (text) => NAMED_OTHERWISE.test(text))).length > 0;
    // VS Code asks for a file's items as it opens, which may have been before the file was listed.
    const isOpen = workspace.textDocuments.some(({ uri }) => companionKindOf(uri.path));
    const tree = (hasOthers ? this.open() : this.parts)?.tree;
    await (hasOthers || isOpen ? tree?.search() : tree?.searchAgain());
  }

  private open(): { tree: TestTree; runner: TestRunner } {
    if (this.parts) return this.parts;
    const controller = tests.createTestController('toolgauge', 'Toolgauge');
    const tree = new TestTree(controller, this.server);
    const runner = new TestRunner(controller, tree, this.benchmark);
    const search = (): Promise<void> => this.inTurn(() => tree.search());
    // VS Code asks for the roots whenever any file is opened, and those are there already.
    controller.resolveHandler = (item) => item && search();
    controller.refreshHandler = search;
    // No continuous runs: each costs money.
    controller.createRunProfile('Ask the model', TestRunProfileKind.Run, async (request, token) => {
      await search();
      await runner.run(request, token);
    });
    this.registrations.push(controller);
    return (this.parts = { tree, runner });
  }

  private inTurn(work: () => Promise<void> | void): Promise<void> {
    return (this.queue = this.queue.then(work).catch((error: unknown) => this.log.error(messageOf(error))));
  }
}

async function filesWith(glob: string, fits: (text: string) => boolean): Promise<Uri[]> {
  const files: Uri[] = [];
  for (const file of await workspace.findFiles(glob, DEPENDENCIES)) {
    if (fits(new TextDecoder().decode(await workspace.fs.readFile(file)))) files.push(file);
  }
  return files;
}
