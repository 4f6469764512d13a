import type { Connection } from 'vscode-languageserver';
import { editorOf } from './editor-link';
import { withRunEvents } from './event-batcher';
import { answer, onRequest } from './requests';
import type { Workspace } from '../service/workspace';

/** The runner and the model clients load with the first request that needs them. */
export function serveImprove(connection: Connection, workspace: Workspace): void {
  const editor = editorOf(connection);

  onRequest(connection, 'toolgauge/estimateImprove', (params, signal) =>
    answer(async () =>
      (await import('./runs')).estimateImproving(workspace, params, {
        signal,
        listen: () => undefined,
        editor,
      }),
    ),
  );

  onRequest(connection, 'toolgauge/improve', ({ runId, ...params }, signal) =>
    withRunEvents(connection, runId, (listen) =>
      answer(async () => (await import('./runs')).improveSelection(workspace, params, { signal, listen, editor })),
    ),
  );

  onRequest(connection, 'toolgauge/improveEdit', (params) =>
    answer(async () => (await import('./runs')).improveEdit(workspace, params)),
  );
}
