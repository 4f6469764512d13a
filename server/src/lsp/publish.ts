import { DocumentDiagnosticReportKind, type ClientCapabilities, type Connection } from 'vscode-languageserver';
import { messageOf } from '../base/errors';
import { withParsers } from '../toolset/code/read';
import { diagnosticsOf } from './diagnostics';
import type { Workspace } from './workspace';

const REFRESH_DELAY_MS = 200;

/** Answers an editor that pulls diagnostics, and sends them to one that cannot. */
export function serveDiagnostics(connection: Connection, workspace: Workspace, client: () => ClientCapabilities): void {
  const { documents } = workspace;
  const pulls = (): boolean => client().textDocument?.diagnostic !== undefined;

  connection.languages.diagnostics.on(async ({ textDocument: { uri } }) => ({
    kind: DocumentDiagnosticReportKind.Full,
    items: await withParsers(() => (documents.get(uri) ? diagnosticsOf(workspace, uri) : [])),
  }));

  // One document's findings depend on others, such as the config, so all are sent. Those that are unchanged are cached.
  let pending: NodeJS.Immediate | undefined;
  const pushAll = (): void => {
    clearImmediate(pending);
    pending = setImmediate(() => {
      void withParsers(() =>
        documents.all().map(({ uri, version }) => ({ uri, version, diagnostics: diagnosticsOf(workspace, uri) })),
      ).then(
        (all) => all.forEach((each) => void connection.sendDiagnostics(each)),
        (error: unknown) => connection.console.error(messageOf(error)),
      );
    });
  };
  // An editor pulls for the document that changed, and need not know which others depend on it.
  let pause: NodeJS.Timeout | undefined;
  const update = (): void => {
    if (!pulls()) pushAll();
    clearTimeout(pause);
    pause = setTimeout(() => {
      if (client().workspace?.diagnostics?.refreshSupport) void connection.languages.diagnostics.refresh();
      void connection.sendNotification('toolgauge/changed', {});
    }, REFRESH_DELAY_MS);
  };

  documents.onDidChangeContent(update);
  documents.onDidClose(({ document: { uri } }) => {
    if (!pulls()) void connection.sendDiagnostics({ uri, diagnostics: [] });
    update();
  });
  connection.onDidChangeWatchedFiles(() => {
    workspace.files.forgetDisk();
    update();
  });
}
