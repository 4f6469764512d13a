import { readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { DEPOT_CASES, depotAgent } from '../support/depot';
import { SECRET_MARK, startGuardedServer } from '../support/guarded-server';
import { startScriptedServer, type ScriptedServer } from '../support/scripted-server';
import { Editor, expectText, photographFailures } from './support/editor';

// One sitting in one window: each test goes on from where the last one stopped.

let editor: Editor;
let model: ScriptedServer;
let guarded: Awaited<ReturnType<typeof startGuardedServer>>;

const choose = (button: string) => editor.dialog.getByRole('button', { name: button, exact: true }).click();
const entry = (name: string) => JSON.stringify({ mcpServers: { [name]: { url: guarded.url } } });

beforeAll(async () => {
  [model, guarded] = [await startScriptedServer(depotAgent), await startGuardedServer()];
  // code-server drops the path of an address on 127.0.0.1 that it opens. The browser takes this name for the same one.
  guarded.settings.page = (origin) => `${origin.replace('127.0.0.1', 'id.localhost')}/authorize`;
  editor = await Editor.open(
    { '.cursor/mcp.json': entry('draft'), 'depot.cases.yaml': DEPOT_CASES },
    { settings: { 'toolgauge.model': 'openai:scripted' }, env: { OPENAI_BASE_URL: model.url } },
  );
});
afterAll(async () => {
  await editor.close();
  await model.close();
  guarded.close();
});
photographFailures(() => editor);

it('follows .cursor/mcp.json, and sends nothing until it is asked', async () => {
  await editor.page.getByRole('tab', { name: 'Toolgauge' }).click();
  await editor.treeRow('draft').waitFor();
  await writeFile(join(editor.workspace, '.cursor/mcp.json'), entry('depot'));
  await editor.treeRow(/^depot$/).waitFor();
  expect(guarded.mcp.requests).toEqual([]);
});

it('asks before it signs in, and lists the tools once the browser is back', async () => {
  await editor.treeButton(/^depot$/, 'List Tools');
  await choose('List Tools');
  await expectText(editor.dialog).toMatch(/Sign in to this MCP server\?.*\/mcp.*id\.localhost.*secret storage/);
  await editor.screenshot('sign-in offer');
  await choose('Cancel');
  await editor.notification('Listing the tools').waitFor({ state: 'detached' });
  expect(await editor.dialog.count()).toBe(0);

  await editor.treeButton(/^depot$/, 'List Tools');
  const opened = editor.page.context().waitForEvent('page');
  await choose('Sign In');
  const page = await opened;
  await page.getByText('go back to Toolgauge').waitFor();
  await page.close();
  await editor.lens('Benchmark live…').waitFor();
  expect(guarded.grants).toEqual(['authorization_code']);
  await editor.screenshot('sign-in listed');
});

it('runs live on a refreshed token, which it shows and writes nowhere', async () => {
  guarded.expire();
  await editor.lens('Benchmark live…').click();
  await editor.pick('Call read-only tools');
  await choose('Call Read-Only Tools');
  await editor.panel
    .locator('footer')
    .getByText(/^\d+ trials/)
    .waitFor();
  await editor.region('Progress').waitFor({ state: 'detached' });
  expect(guarded.calls).toContain('find_part');
  expect(guarded.grants).toEqual(['authorization_code', 'refresh_token']);
  await expectText(editor.panel.locator('h1')).toBe('depot');
  await editor.screenshot('sign-in live');

  // The profile, with the editor's logs, lies beside the workspace.
  const entries = await readdir(dirname(editor.workspace), { recursive: true, withFileTypes: true });
  const files = entries.filter((each) => each.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  const written = (await Promise.all(files.map((file) => readFile(file, 'utf8')))).join();
  expect(written.includes('P-17 is on A-3, for ***')).toBe(true);
  expect(written.includes(`${SECRET_MARK}-`)).toBe(false);
});

it('asks again after signing out', async () => {
  await editor.command('Toolgauge: Sign Out of MCP Server…');
  await editor.quickInput.getByText(guarded.url).waitFor();
  await editor.screenshot('sign-out');
  await editor.pick(guarded.url);
  await editor.notification('Signed out').waitFor();
  await editor.treeButton(/^depot$/, 'List Tools');
  await expectText(editor.dialog).toContain('Sign in to this MCP server?');
  await choose('Cancel');
});
