import { CodeActionKind, TextDocumentSyncKind, type ClientCapabilities, type Connection } from 'vscode-languageserver';
import { serveBenchmarks } from './benchmarks';
import { codeActionsOf, FIX_ALL } from './code-actions';
import { lensesOf } from './lenses';
import { serveDiagnostics } from './publish';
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
        diagnosticProvider: { interFileDependencies: true, workspaceDiagnostics: false },
        codeLensProvider: {},
        codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] },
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

  serveDiagnostics(connection, workspace, () => client);
  connection.onCodeAction((params) => (isOpen(params.textDocument.uri) ? codeActionsOf(workspace, params) : []));
  connection.onCodeLens(({ textDocument: { uri } }) => (isOpen(uri) ? lensesOf(workspace.toolFile(uri), uri) : []));

  serveBenchmarks(connection, workspace);
  connection.listen();
}
