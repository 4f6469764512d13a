import { DocumentDiagnosticReportKind, type ClientCapabilities, type Connection } from 'vscode-languageserver';
import { diagnosticsOf } from './diagnostics';
import type { Workspace } from './workspace';

const REFRESH_DELAY_MS = 200;

/** Answers an editor that pulls diagnostics, and sends them to one that cannot. */
export function serveDiagnostics(connection: Connection, workspace: Workspace, client: () => ClientCapabilities): void {
  const { documents } = workspace;
  const pulls = (): boolean => client().textDocument?.diagnostic !== undefined;

  connection.languages.diagnostics.on(({ textDocument: { uri } }) => ({
    kind: DocumentDiagnosticReportKind.Full,
    items: documents.get(uri) ? diagnosticsOf(workspace, uri) : [],
  }));

  // One document's findings depend on others, such as the config, so all are sent. Those that are unchanged are cached.
  let pending: NodeJS.Immediate | undefined;
  const pushAll = (): void => {
    clearImmediate(pending);
    pending = setImmediate(() => {
      for (const { uri, version } of documents.all())
        void connection.sendDiagnostics({ uri, version, diagnostics: diagnosticsOf(workspace, uri) });
    });
  };
  // An editor pulls for the document that changed, and need not know which others depend on it.
  let pause: NodeJS.Timeout | undefined;
  const refreshAll = (): void => {
    if (!client().workspace?.diagnostics?.refreshSupport) return;
    clearTimeout(pause);
    pause = setTimeout(() => void connection.languages.diagnostics.refresh(), REFRESH_DELAY_MS);
  };
  const update = (): void => (pulls() ? refreshAll() : pushAll());

  documents.onDidChangeContent(update);
  documents.onDidClose(({ document: { uri } }) => {
    if (!pulls()) void connection.sendDiagnostics({ uri, diagnostics: [] });
    update();
  });
  connection.onDidChangeWatchedFiles(update);
}
