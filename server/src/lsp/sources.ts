import type { Connection } from 'vscode-languageserver';
import { answer, onRequest } from './requests';
import { sourcesOf } from '../service/selection';
import { listingAt, listServer } from '../service/servers';
import { toolsetItems } from '../service/toolset-items';
import type { Workspace } from '../service/workspace';

/** The requests about where tools come from. */
export function serveSources(connection: Connection, workspace: Workspace): void {
  onRequest(connection, 'toolgauge/toolsets', ({ afresh }) => {
    if (afresh) workspace.files.forgetDisk();
    return toolsetItems(workspace);
  });
  onRequest(connection, 'toolgauge/sources', (selection) => answer(() => sourcesOf(workspace, selection)));
  onRequest(connection, 'toolgauge/serverText', ({ uri }) => listingAt(workspace, uri)?.source.text ?? null);
  onRequest(connection, 'toolgauge/listServer', (params, signal) =>
    answer(async () => {
      const listed = await listServer(workspace, params, signal);
      await connection.sendNotification('toolgauge/changed', {});
      return listed;
    }),
  );
}
