import { setTimeout as delay } from 'node:timers/promises';
import {
  CodeLensRefreshRequest,
  DocumentDiagnosticReportKind,
  type ClientCapabilities,
  type Connection,
} from 'vscode-languageserver';
import { messageOf } from '../base/errors';
import { diagnosticsOf } from '../service/diagnostics';
import { bearsOnRuns, bearsOnTools } from './disk-events';
import { measurementsOf } from '../service/evidence/measurements';
import { runsChanged } from '../service/run-store';
import type { Workspace } from '../service/workspace';

const REFRESH_DELAY_MS = 200;
const EVIDENCE_WAIT_MS = 250;

/** Runs are read in the background. An editor that cannot be told to ask again gets a moment's wait for them. */
export async function withRuns<T>(
  workspace: Workspace,
  refreshes: boolean | undefined,
  work: () => Promise<T>,
): Promise<T> {
  const result = await work();
  const loading = refreshes ? undefined : measurementsOf(workspace).loading();
  if (!loading) return result;
  await Promise.race([loading, delay(EVIDENCE_WAIT_MS)]);
  return work();
}

/** Answers an editor that pulls diagnostics, and sends them to one that cannot. Gives the way to update them. */
export function serveDiagnostics(
  connection: Connection,
  workspace: Workspace,
  client: () => ClientCapabilities,
): () => void {
  const { documents } = workspace;
  const pulls = (): boolean => client().textDocument?.diagnostic !== undefined;

  connection.languages.diagnostics.on(async ({ textDocument: { uri } }) => ({
    kind: DocumentDiagnosticReportKind.Full,
    items: await withRuns(workspace, client().workspace?.diagnostics?.refreshSupport, async () =>
      documents.get(uri) ? diagnosticsOf(workspace, uri) : [],
    ),
  }));

  // One document's findings depend on others, such as the config, so all are sent. Those that are unchanged are cached.
  let pending: NodeJS.Immediate | undefined;
  const pushAll = (): void => {
    clearImmediate(pending);
    pending = setImmediate(() => {
      for (const { uri, version } of documents.all()) {
        diagnosticsOf(workspace, uri)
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

  documents.onDidChangeContent(update);
  documents.onDidClose(({ document: { uri } }) => {
    if (!pulls()) void connection.sendDiagnostics({ uri, diagnostics: [] });
    update();
  });
  let settling: NodeJS.Timeout | undefined;
  connection.onDidChangeWatchedFiles(({ changes }) => {
    if (changes.some(bearsOnRuns)) {
      // A run grows by a line with each trial.
      clearTimeout(settling);
      settling = setTimeout(() => runsChanged(workspace), REFRESH_DELAY_MS);
    }
    if (changes.length > 0 && !changes.some(bearsOnTools)) return;
    workspace.files.forgetDisk();
    update();
  });

  const measurements = measurementsOf(workspace);
  measurements.onError = (error) => connection.console.error(messageOf(error));
  measurements.onChange = update;
  return update;
}
