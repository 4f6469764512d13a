import { setTimeout as delay } from 'node:timers/promises';
import {
  CodeLensRefreshRequest,
  DocumentDiagnosticReportKind,
  TextDocuments,
  type ClientCapabilities,
  type Connection,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { messageOf } from '../base/errors';
import type { LanguageService } from '../service/service';
import { bearsOnRuns, bearsOnTools } from './disk-events';

const REFRESH_DELAY_MS = 200;
const EVIDENCE_WAIT_MS = 250;

/**
 * Keeps the service told of documents and of the disk, and the editor of what follows from them: diagnostics, pulled
 * or sent, and lenses. Gives the way to update them.
 */
export function serveDocuments(
  connection: Connection,
  service: LanguageService,
  client: () => ClientCapabilities,
): () => void {
  const { workspace, measurements } = service;
  const documents = new TextDocuments(TextDocument);
  const pulls = (): boolean => client().textDocument?.diagnostic !== undefined;

  // Runs are read in the background. An editor that cannot be told to ask again gets a moment's wait for them.
  const withRuns = async <T>(feature: 'diagnostics' | 'codeLens', work: () => Promise<T>): Promise<T> => {
    const result = await work();
    const loading = client().workspace?.[feature]?.refreshSupport ? undefined : measurements.loading();
    if (!loading) return result;
    await Promise.race([loading, delay(EVIDENCE_WAIT_MS)]);
    return work();
  };
  connection.languages.diagnostics.on(async ({ textDocument: { uri } }) => ({
    kind: DocumentDiagnosticReportKind.Full,
    items: await withRuns('diagnostics', () => service.diagnostics(uri)),
  }));
  connection.onCodeLens(({ textDocument: { uri } }) => withRuns('codeLens', () => service.lenses(uri)));

  // One document's findings depend on others, such as the config, so all are sent. Those that are unchanged are cached.
  let pending: NodeJS.Immediate | undefined;
  const pushAll = (): void => {
    clearImmediate(pending);
    pending = setImmediate(() => {
      for (const { uri, version } of documents.all()) {
        service
          .diagnostics(uri)
          .then(async (diagnostics) => {
            if (documents.get(uri)?.version === version)
              await connection.sendDiagnostics({ uri, version, diagnostics });
          })
          .catch((error: unknown) => connection.console.error(messageOf(error)));
      }
    });
  };
  // An editor pulls for the document that changed, and need not know which others depend on it.
  let pause: NodeJS.Timeout | undefined;
  const update = (): void => {
    if (!pulls()) pushAll();
    clearTimeout(pause);
    pause = setTimeout(() => {
      if (client().workspace?.diagnostics?.refreshSupport) void connection.languages.diagnostics.refresh();
      // A lens says when its rate is stale, which an edit to an imported file can bring about.
      if (client().workspace?.codeLens?.refreshSupport) void connection.sendRequest(CodeLensRefreshRequest.type);
      void connection.sendNotification('toolgauge/changed', {});
    }, REFRESH_DELAY_MS);
  };

  documents.onDidChangeContent(({ document }) => {
    workspace.setDocument(document);
    update();
  });
  documents.onDidClose(({ document: { uri } }) => {
    workspace.closeDocument(uri);
    if (!pulls()) void connection.sendDiagnostics({ uri, diagnostics: [] });
    update();
  });
  let settling: NodeJS.Timeout | undefined;
  connection.onDidChangeWatchedFiles(({ changes }) => {
    if (changes.some(bearsOnRuns)) {
      // A run grows by a line with each trial.
      clearTimeout(settling);
      settling = setTimeout(() => measurements.runsChanged(), REFRESH_DELAY_MS);
    }
    if (changes.length > 0 && !changes.some(bearsOnTools)) return;
    workspace.files.forgetDisk();
    update();
  });

  measurements.onError = (error) => connection.console.error(messageOf(error));
  measurements.onChange = update;
  documents.listen(connection);
  return update;
}
