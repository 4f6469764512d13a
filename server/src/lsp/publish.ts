import { DocumentDiagnosticReportKind, type ClientCapabilities, type Connection } from 'vscode-languageserver';
import { diagnosticsOf } from './diagnostics';
import type { Workspace } from './workspace';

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
  documents.onDidChangeContent(() => pulls() || pushAll());
  documents.onDidClose(({ document: { uri } }) => pulls() || connection.sendDiagnostics({ uri, diagnostics: [] }));
  connection.onDidChangeWatchedFiles(() => {
    if (!pulls()) pushAll();
    else if (client().workspace?.diagnostics?.refreshSupport) void connection.languages.diagnostics.refresh();
  });
}
