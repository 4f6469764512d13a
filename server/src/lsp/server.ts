import {
  DidChangeWatchedFilesNotification,
  TextDocumentSyncKind,
  type ClientCapabilities,
  type Connection,
} from 'vscode-languageserver';
import { nodeHost } from '../service/node/host';
import { createLanguageService } from '../service/service';
import { serveBenchmarks } from './benchmarks';
import { WATCHERS } from './disk-events';
import { serveDocuments } from './documents';
import { editingCapabilities, serveEditing } from './editing';
import { signInHostOf } from './sign-in';
import { serveViews } from './views';

export function serve(connection: Connection): void {
  const service = createLanguageService(nodeHost(signInHostOf(connection)));
  const { workspace } = service;
  let client: ClientCapabilities = {};
  const update = serveDocuments(connection, service, () => client);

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

  serveEditing(connection, service, () => client);
  serveViews(connection, service, update);
  serveBenchmarks(connection, service);
  connection.listen();
}
