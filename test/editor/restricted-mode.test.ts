import { afterAll, beforeAll, expect, it } from 'vitest';
import { startScriptedServer, type ScriptedServer } from '../support/scripted-server';
import { BIKE_SHOP, shopAssistant, TRIALS } from './support/bike-shop';
import { Editor, expectText, photographFailures } from './support/editor';

let editor: Editor;
let server: ScriptedServer;

beforeAll(async () => {
  server = await startScriptedServer(shopAssistant, { demand: { authorization: 'Bearer sk-from-env' } });
  const depot = { command: process.execPath, args: ['--version'] };
  const files = { ...BIKE_SHOP, '.mcp.json': JSON.stringify({ mcpServers: { depot } }) };
  editor = await Editor.open(files, {
    restricted: true,
    settings: { 'toolgauge.model': 'openai:scripted' },
    env: { OPENAI_BASE_URL: server.url, OPENAI_API_KEY: 'sk-from-env' },
  });
});
photographFailures(() => editor);
afterAll(() => Promise.all([editor?.close(), server.close()]));

it('reaches no MCP server in Restricted Mode', async () => {
  await editor.page.getByRole('tab', { name: 'Toolgauge' }).click();
  await editor.fold('depot', 'open');
  await editor.treeRow('List Tools').click();
  await expectText(editor.notification('only lints in Restricted Mode')).toContain('MCP server');
  expect(await editor.dialog.count()).toBe(0);
  await editor.command('Notifications: Clear All Notifications');
});

it('lints in Restricted Mode, and runs only once the workspace is trusted', async () => {
  await expectText(editor.page.locator('.statusbar')).toContain('Restricted Mode');
  await editor.openFile('tools.json');
  await editor.squiggles().first().waitFor();

  await editor.button('Try it').click();
  await editor.panel.getByRole('textbox', { name: 'Request' }).fill('Show me three saddles.');
  await editor.button('Send').click();
  await expectText(editor.notification('only lints in Restricted Mode')).toContain('calls a model');
  await editor.command('Notifications: Clear All Notifications');

  await editor.lens('Benchmark toolset').click();
  await editor
    .notification('only lints in Restricted Mode')
    .getByRole('button', { name: 'Manage Workspace Trust' })
    .click();
  const trust = editor.page
    .locator('.workspace-trust-editor')
    .getByRole('button', { name: /^Trust\b/ })
    .first();
  await trust.waitFor();
  await editor.screenshot('restricted mode');
  expect(server.requests).toEqual([]);

  await trust.click();
  await editor.finished(TRIALS);
});
