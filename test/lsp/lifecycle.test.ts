import { once, EventEmitter } from 'node:events';
import { expect, test } from 'vitest';
import { startLanguageServer } from '../support/lsp';
import { makeProject } from '../support/project';
import { SHOP_TOOLS } from '../support/shop';

test('an editor without workspace folders gets the toolsets of its root', async () => {
  const { request } = await startLanguageServer(makeProject({ 'tools.json': SHOP_TOOLS }).root, { folders: false });
  expect(await request('toolgauge/toolsets', {})).toMatchObject([{ name: 'tools' }]);
});

test('the server logs a request that the editor refuses, and goes on', async () => {
  const capabilities = { textDocument: { diagnostic: {} }, workspace: { codeLens: { refreshSupport: true } } };
  const { connection, open } = await startLanguageServer(makeProject().root, { capabilities });
  const log = new EventEmitter();
  connection.onNotification('window/logMessage', ({ message }) => void log.emit('line', message));
  connection.onRequest('workspace/codeLens/refresh', () => Promise.reject(new Error('Not now')));
  const logged = once(log, 'line');
  const file = await open('tools.json', '[{"name": "a b", "description": "Do it.", "inputSchema": {"type": "objet"}}]');
  expect(await logged).toEqual([expect.stringContaining('Not now')]);
  expect(await file.diagnostics()).not.toEqual([]);
});
