import { resolve } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { call, startScriptedServer, type ScriptedServer } from '../support/scripted-server';
import { lineOf, TIDE_CASES, TIDES, TIDES_GO } from '../support/tide-server';
import { Editor, expectText, photographFailures } from './support/editor';

const SERVER = `"${process.execPath}" "${resolve('test/support/mcp-server.mjs')}" listed.txt`;
const renamed = (text: string) => text.replace('find_tide', 'next_tide');

let editor: Editor;
let model: ScriptedServer;

beforeAll(async () => {
  model = await startScriptedServer(() => call('find_tide', { harbour: 'Brest', depth: '3' }));
  const toolsets = { port: { files: ['port'], mcp: SERVER }, saved: { files: ['saved/*.go', 'saved/list.json'] } };
  const files = {
    'toolgauge.json': JSON.stringify({ toolsets, rules: { 'missing-parameter-description': 'warning' } }),
    'port/tides.go': TIDES_GO,
    'listed.txt': JSON.stringify(TIDES),
    'port.cases.yaml': JSON.stringify(TIDE_CASES),
    'saved/next.go': renamed(TIDES_GO),
    'saved/list.json': renamed(JSON.stringify(TIDES)),
  };
  editor = await Editor.open(files, {
    settings: { 'toolgauge.model': 'openai:scripted' },
    env: { OPENAI_BASE_URL: model.url },
  });
});
photographFailures(() => editor);
afterAll(() => Promise.all([editor?.close(), model.close()]));

it('shows the findings and lenses of a saved list in Go source, with no consent', async () => {
  await editor.openFile('next.go');
  await editor.squiggles('warning').first().waitFor();
  await editor.lens('Probe this tool').waitFor();
  await editor.command('Go to Next Problem (Error, Warning, Info)');
  await expect.poll(() => editor.cursorLine(), { timeout: 30_000 }).toBe(lineOf(TIDES_GO, '"depth"'));
});

it('shows those of a Go server once it is listed, and leads from a failure to its line', async () => {
  await editor.openFile('tides.go');
  await editor.lens('List tools from the server').click();
  await editor.dialog.getByRole('button', { name: 'List Tools', exact: true }).click();
  await editor.squiggles('warning').first().waitFor();

  await editor.lens('Benchmark toolset').click();
  await editor.toolRow('find_tide').waitFor();
  await editor.region('Progress').waitFor({ state: 'detached' });
  await editor.toolRow('find_tide').click();
  await editor.row('three').click();
  await expectText(editor.page.locator('.tab.active').first()).toContain('tides.go');
  await expect.poll(() => editor.cursorLine(), { timeout: 30_000 }).toBe(lineOf(TIDES_GO, '"depth"'));
  await editor.lens('scripted').waitFor();
  await editor.screenshot('go server');
});
