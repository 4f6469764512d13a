import { Disposable, FileType, TestRunProfileKind, tests, workspace, type LogOutputChannel, type Uri } from 'vscode';
import { flatMapAsync } from '../../../server/src/base/collections';
import { messageOf } from '../../../server/src/base/errors';
import { decodeLoosely } from '../../../server/src/base/files';
import { COMPANION_KINDS, COMPANIONS, companionKindOf, isSuite, looksLike } from '../../../server/src/protocol';
import type { Benchmark, BenchmarkEvent } from '../run/benchmark';
import type { Server } from '../server';
import { TestRunner } from './runner';
import { TestTree } from './tree';

const CASE_FILES = '**/*.{cases,scenarios}.yaml';
const CONFIGS = '**/toolgauge.json';
const NAMED_OTHERWISE = /"(cases|scenarios)"\s*:\s*"(?![^"]*\.\1\.yaml")/;
const DEPENDENCIES = '**/node_modules/**';
const NEVER_HOLDS_CASES = /\/(?:\.git|\.toolgauge|node_modules|__pycache__)(?:\/|$)/;

/** Puts cases and scenarios in the Testing view. A workspace without any gets no controller, and so no Testing icon from us. */
export class TestingView implements Disposable {
  private readonly registrations: { dispose(): unknown }[];
  private parts?: { tree: TestTree; runner: TestRunner };
  /** Changes to the tree and a run's events are taken in order, so that an old answer never undoes a newer one. */
  private queue = Promise.resolve();
  private isSearchQueued = false;

  constructor(
    private readonly server: Server,
    private readonly benchmark: Benchmark,
    private readonly log: LogOutputChannel,
  ) {
    const caseFiles = workspace.createFileSystemWatcher(CASE_FILES, false, true, true);
    // A folder that is moved or deleted is reported without its files.
    const places = workspace.createFileSystemWatcher('**/*', false, true);
    const configs = workspace.createFileSystemWatcher(CONFIGS);
    const search = (): void => this.queueSearch();
    this.registrations = [
      caseFiles,
      places,
      configs,
      caseFiles.onDidCreate(search),
      places.onDidCreate((place) => this.noticeFolder(place)),
      places.onDidDelete((place) => this.forget(place)),
      configs.onDidCreate(search),
      configs.onDidChange(search),
      workspace.onDidChangeWorkspaceFolders(({ removed }) => {
        for (const { uri } of removed) this.forget(uri);
        search();
      }),
      workspace.onDidSaveTextDocument(({ uri }) => {
        if (companionKindOf(uri.path)) search();
        else void this.inTurn(() => this.parts?.tree.searchAgain());
      }),
      server.onChange(() => this.inTurn(() => this.parts?.tree.update())),
      benchmark.onEvent(({ selection, event }) => isSuite(selection) || this.show({ selection, event })),
    ];
    search();
  }

  dispose(): void {
    Disposable.from(...this.registrations).dispose();
  }

  private show(event: BenchmarkEvent): void {
    if (event.event.type === 'progress' || this.parts?.runner.takes(event)) return;
    void this.inTurn(() => (event.event.type === 'started' ? this.open() : this.parts)?.runner.watch(event));
  }

  private forget(place: Uri): void {
    void this.inTurn(() => {
      if (this.parts?.tree.forget(place)) this.queueSearch();
    });
  }

  private async noticeFolder(place: Uri): Promise<void> {
    if (!this.parts || NEVER_HOLDS_CASES.test(place.path)) return;
    const stat = await workspace.fs.stat(place).then(undefined, () => undefined);
    if (stat?.type === FileType.Directory) this.queueSearch();
  }

  /** One search serves all the changes that come while it waits. */
  private queueSearch(): void {
    if (this.isSearchQueued) return;
    this.isSearchQueued = true;
    void this.inTurn(() => {
      this.isSearchQueued = false;
      return this.searchIfAny();
    });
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
  return flatMapAsync(await workspace.findFiles(glob, DEPENDENCIES), async (file) =>
    fits(decodeLoosely(await workspace.fs.readFile(file))) ? file : [],
  );
}
