import { randomUUID } from 'node:crypto';
import { commands, ProgressLocation, window, type LogOutputChannel } from 'vscode';
import type { RunEvent } from '../../../server/src/protocol';
import { plain } from '../notify';
import type { Server } from '../server';

/** Follows a long request by its events, with its progress in the status bar and Cancel on offer. */
export async function watch<T>(
  server: Server,
  log: LogOutputChannel,
  send: (runId: string) => Promise<T>,
  listen: (event: RunEvent) => void,
): Promise<T> {
  return window.withProgress({ location: ProgressLocation.Window, title: 'Toolgauge' }, async (statusBar) => {
    const runId = randomUUID();
    const listener = server.onRunEvent(({ runId: id, event }) => {
      if (id !== runId) return;
      if (event.type === 'progress') statusBar.report({ message: plain(event.progress.message) });
      if (event.type === 'retry') log.warn(event.message);
      if (event.type === 'note') log.info(event.message);
      listen(event);
    });
    void commands.executeCommand('setContext', 'toolgauge.running', true);
    try {
      return await send(runId);
    } finally {
      listener.dispose();
      void commands.executeCommand('setContext', 'toolgauge.running', false);
    }
  });
}
