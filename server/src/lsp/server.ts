import {
  CodeActionKind,
  DidChangeWatchedFilesNotification,
  TextDocumentSyncKind,
  type ClientCapabilities,
  type Connection,
} from 'vscode-languageserver';
import { COMPANION_KINDS } from '../config/companions';
import { serveBenchmarks } from './benchmarks';
import { caseList } from '../service/case-list';
import { codeActionsOf, FIX_ALL } from '../service/code-actions';
import { WATCHERS } from './disk-events';
import { editingCapabilities, serveEditing } from './editing';
import { serveHistory } from './history';
import { serveImprove } from './improve';
import { lensesOf } from '../service/lenses';
import { editFor } from './plain-edit';
import { serveDiagnostics, withRuns } from './publish';
import { answer, onRequest } from './requests';
import { serveSources } from './sources';
import { Workspace } from '../service/workspace';

export function serve(connection: Connection): void {
  const workspace = new Workspace(connection);
  const isOpen = (uri: string): boolean => workspace.documents.get(uri) !== undefined;
  let client: ClientCapabilities = {};
  const update = serveDiagnostics(connection, workspace, () => client);

  connection.onInitialize((params) => {
    client = params.capabilities;
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- an editor without workspace folders sends only this
    const { rootUri } = params;
    workspace.setFolders(params.workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));
    return {
      serverInfo: { name: 'toolgauge' },
      capabilities: {
        textDocumentSync: TextDocumentSyncKind.Incremental,
        diagnosticProvider: { interFileDependencies: true, workspaceDiagnostics: false },
        codeLensProvider: {},
        codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] },
        ...editingCapabilities(client),
        workspace: { workspaceFolders: { supported: true } },
      },
    };
  });

  connection.onInitialized(() => {
    if (client.workspace?.didChangeWatchedFiles?.dynamicRegistration) {
      workspace.files.isWatched = true;
      void connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: WATCHERS });
    }
    if (!client.workspace?.workspaceFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(() => {
      void connection.workspace.getWorkspaceFolders().then((folders) => {
        workspace.setFolders(folders ?? []);
        workspace.files.forgetDisk();
        update();
      });
    });
  });

  connection.onCodeAction(async (params) =>
    (isOpen(params.textDocument.uri) ? await codeActionsOf(workspace, params) : []).map((action) => ({
      ...action,
      edit: action.edit && editFor(client, action.edit),
    })),
  );
  connection.onCodeLens(({ textDocument: { uri } }) =>
    withRuns(workspace, client.workspace?.codeLens?.refreshSupport, async () =>
      isOpen(uri) ? lensesOf(workspace, uri) : [],
    ),
  );
  serveEditing(connection, workspace, () => client);
  onRequest(connection, 'toolgauge/convert', (params) =>
    answer(async () => {
      const { convertDocument: convert } = await import('../service/convert');
      return convert(workspace, params);
    }),
  );

  for (const kind of COMPANION_KINDS) {
    onRequest(connection, `toolgauge/${kind}`, (selection) => answer(() => caseList(workspace, selection, kind)));
  }

  serveSources(connection, workspace);
  serveHistory(connection, workspace);
  serveBenchmarks(connection, workspace);
  serveImprove(connection, workspace);
  connection.listen();
}
