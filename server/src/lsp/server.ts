import {
  DocumentDiagnosticReportKind,
  TextDocumentSyncKind,
  type ClientCapabilities,
  type Connection,
} from 'vscode-languageserver';
import { serveBenchmarks } from './benchmarks';
import { diagnosticsOf } from './diagnostics';
import { lensesOf } from './lenses';
import { Workspace } from './workspace';

export function serve(connection: Connection): void {
  const workspace = new Workspace(connection);
  const isOpen = (uri: string): boolean => workspace.documents.get(uri) !== undefined;
  let client: ClientCapabilities = {};

  connection.onInitialize(({ capabilities, workspaceFolders }) => {
    client = capabilities;
    workspace.setFolders(workspaceFolders ?? []);
    return {
      serverInfo: { name: 'toolgauge' },
      capabilities: {
        textDocumentSync: TextDocumentSyncKind.Incremental,
        diagnosticProvider: { interFileDependencies: false, workspaceDiagnostics: false },
        codeLensProvider: {},
        workspace: { workspaceFolders: { supported: true } },
      },
    };
  });

  connection.onInitialized(() => {
    if (!client.workspace?.workspaceFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(() => {
      void connection.workspace.getWorkspaceFolders().then((folders) => workspace.setFolders(folders ?? []));
    });
  });

  connection.languages.diagnostics.on(({ textDocument: { uri } }) => ({
    kind: DocumentDiagnosticReportKind.Full,
    items: isOpen(uri) ? diagnosticsOf(workspace.toolFile(uri)) : [],
  }));

  // An editor that cannot pull diagnostics is sent them.
  workspace.documents.onDidChangeContent(({ document: { uri, version } }) => {
    if (client.textDocument?.diagnostic) return;
    setImmediate(() => {
      if (workspace.documents.get(uri)?.version !== version) return;
      void connection.sendDiagnostics({ uri, version, diagnostics: diagnosticsOf(workspace.toolFile(uri)) });
    });
  });
  workspace.documents.onDidClose(({ document: { uri } }) => {
    if (!client.textDocument?.diagnostic) void connection.sendDiagnostics({ uri, diagnostics: [] });
  });

  connection.onCodeLens(({ textDocument: { uri } }) => (isOpen(uri) ? lensesOf(workspace.toolFile(uri), uri) : []));

  serveBenchmarks(connection, workspace);
  connection.listen();
}
