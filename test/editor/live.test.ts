import { afterAll, beforeAll, expect, it } from 'vitest';
import { DEPOT_CASES, DEPOT_TOKEN, depotAgent, depotFiles, depotLog } from '../support/depot';
import { isRunning } from '../support/live-server';
import { startScriptedServer, type ScriptedServer } from '../support/scripted-server';
import { Editor, expectText, photographFailures } from './support/editor';

// One sitting in one window: each test goes on from where the last one stopped.

let editor: Editor;
let model: ScriptedServer;

const log = () => depotLog(editor.workspace);
const choose = (button: string) => editor.dialog.getByRole('button', { name: button, exact: true }).click();

beforeAll(async () => {
  model = await startScriptedServer(depotAgent);
  editor = await Editor.open(
    { ...depotFiles(), 'depot.cases.yaml': DEPOT_CASES },
    { settings: { 'toolgauge.model': 'openai:scripted' }, env: { OPENAI_BASE_URL: model.url } },
  );
});
afterAll(async () => {
  await editor.close();
  await model.close();
});
photographFailures(() => editor);

it('calls nothing if the user declines', async () => {
  await editor.page.getByRole('tab', { name: 'Toolgauge' }).click();
  await editor.treeButton('depot', 'List Tools');
  await expectText(editor.dialog).toContain('Listing calls no tool');
  await choose('List Tools');
  await editor.answer('depot: token', DEPOT_TOKEN);
  await editor.lens('Benchmark live…').waitFor();

  await editor.treeButton('depot', 'Benchmark Live…');
  await editor.pick('Call every tool');
  await expectText(editor.dialog).toMatch(/change and delete.*disposable.*find_part, count_stock, scrap_part/);
  await editor.screenshot('live consent to all');
  await choose('Cancel');

  await editor.lens('Benchmark live…').click();
  await editor.pick('Call read-only tools');
  await expectText(editor.dialog).toMatch(
    /callable-server\.mjs.*\$\{input:token\}.*find_part, count_stock\..*openai:scripted, and into the case and run files/,
  );
  await editor.screenshot('live consent');
  await choose('Cancel');
  await editor.dialog.waitFor({ state: 'detached' });
  expect(model.requests).toEqual([]);

  await editor.lens('Benchmark toolset').click();
  await editor.button('Benchmark Live…').waitFor();
  expect(model.requests.length).toBeGreaterThan(0);
  expect(log().calls).toEqual([]);
});

it("marks the server's refusal on its parameter", async () => {
  await editor.button('Benchmark Live…').click();
  await editor.pick('Call read-only tools');
  await choose('Call Read-Only Tools');
  await expectText(editor.panel.locator('main')).toContain('write it like A-3');
  await editor.region('Progress').waitFor({ state: 'detached' });
  expect(log().calls).toContainEqual({ tool: 'count_stock', args: { shelf: '3' } });
  expect(log().pids.filter(isRunning)).toEqual([]);
  await editor.panel.getByText('write it like A-3').first().scrollIntoViewIfNeeded();
  await editor.screenshot('live panel');

  await editor.command('View: Focus Problems');
  await editor.problems.locator('.monaco-list-row', { hasText: 'write it like A-3' }).first().dblclick();
  const line = editor.page.locator('.editor-instance .view-line', { hasText: '"shelf": {' });
  const cursor = editor.page.locator('.editor-instance .cursor').first();
  const distance = async () => Math.abs((await cursor.boundingBox())!.y - (await line.boundingBox())!.y);
  await expect.poll(distance, { timeout: 30_000 }).toBeLessThan(5);
  await editor.command('Show or Focus Hover');
  await expectText(editor.page.locator('.monaco-hover')).toContain('write it like A-3');
  await editor.screenshot('live mark');
  await editor.page.keyboard.press('Escape');
});

it('runs again live under that consent, and not on a plain click', async () => {
  const before = log().calls.length;
  await editor.command('Toolgauge: Run Again');
  await expect.poll(() => log().calls.length, { timeout: 30_000 }).toBe(2 * before);
  await editor.button('Benchmark Live…').waitFor();

  await editor.command('Toolgauge: Benchmark Toolset');
  await expectText(editor.panel.locator('main')).not.toContain('write it like A-3');
  await editor.button('Benchmark Live…').waitFor();
  expect(log().calls).toHaveLength(2 * before);
});

it('tries a request live, and saves it as a case', async () => {
  const before = log().calls.length;
  const send = async (request: string) => {
    await editor.panel.getByLabel('Request').fill(request);
    await editor.button('Send').click();
  };
  await editor.button('Try it').click();
  await editor.panel.getByRole('switch', { name: 'Live' }).check();
  await send('What is on shelf 7?');
  await expectText(editor.region('Answer')).toMatch(/write it like A-3.*The depot knows no such shelf/);
  await editor.screenshot('live try refused');

  await send('Scrap the bells');
  await expectText(editor.region('Answer')).toMatch(/find_part.*tokens.*scrap_part.*not sent/i);
  expect(
    log()
      .calls.slice(before)
      .map(({ tool }) => tool),
  ).toEqual(['count_stock', 'find_part']);
  await editor.button('Save with This Call').click();
  await editor.button('Saved as a case').waitFor();
  await editor.screenshot('live try');
  const cases = await editor.read('depot.cases.yaml');
  expect(cases).toMatch(/results.*find_part.*P-17.*scrap_part/s);
  expect(cases).not.toContain(DEPOT_TOKEN);
});

it('asks again after a reload', async () => {
  const before = log().calls.length;
  await editor.reload();
  await editor.treeButton('depot', 'Benchmark Live…');
  await editor.pick('Call read-only tools');
  await choose('List Tools');
  await editor.answer('depot: token', DEPOT_TOKEN);
  await expectText(editor.dialog).toContain('Let the model call');
  await choose('Cancel');
  expect(log().calls).toHaveLength(before);
});
