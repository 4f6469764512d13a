import { afterAll, beforeAll, expect, it } from 'vitest';
import { startScriptedServer, type ScriptedServer } from '../support/scripted-server';
import { BIKE_SHOP, shopAssistant } from './support/bike-shop';
import { Editor, expectText, photographFailures } from './support/editor';

// One sitting in one window: each test goes on from where the last one stopped.

let editor: Editor;
let model: ScriptedServer;

beforeAll(async () => {
  model = await startScriptedServer(shopAssistant);
  editor = await Editor.open(BIKE_SHOP, {
    settings: { 'toolgauge.model': 'shop:scripted', 'toolgauge.endpoints': { shop: { baseUrl: model.url } } },
  });
});
photographFailures(() => editor);
afterAll(() => Promise.all([editor?.close(), model.close()]));

const probeRow = (id: string) =>
  editor.quickInput.locator('.monaco-list-row', { has: editor.page.locator('.label-name', { hasText: id }) });
const ticked = () => editor.quickInput.locator('.monaco-list-row[aria-checked="true"] .label-name');
const toolCounts = () => [...new Set(model.requests.map(({ tools }) => tools.length))].sort();

async function runAgain() {
  model.requests.length = 0;
  await editor.command('Toolgauge: Run Again');
  await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBeGreaterThan(0);
  await editor.region('Progress').waitFor({ state: 'detached' });
}

it('offers every probe with the default ones ticked, and runs those that the user ticks', async () => {
  await editor.openFile('tools.json');
  await editor.command('Toolgauge: Benchmark with Probes');
  await expectText(editor.quickInput).toMatch(/parameters.*abstain.*format.*scale.*remedies.*prompt.*safety/);
  await expectText(ticked()).toBe('parameters abstain format');
  await editor.screenshot('probe picker');
  for (const id of ['parameters', 'abstain', 'format', 'scale']) await probeRow(id).click();
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await editor.button('Run Other Probes…').scrollIntoViewIfNeeded();
  await editor.screenshot('other probes');
  await editor.region('By the number of tools').waitFor();
  expect(await editor.region('Format changes').count()).toBe(0);
  expect(toolCounts()).toEqual([1, 4]);
});

it('keeps that choice for Run Again, even after a rerun of one case', async () => {
  await editor.toolRow('track_order').click();
  await editor.panel.locator('button.call-row').first().click();
  await editor.button('Rerun').click();
  await editor.notification('The rerun passed').waitFor();
  await runAgain();
  await expect.poll(toolCounts).toEqual([1, 4]);
});

it('starts from the last choice in the panel, and repeats an earlier run with the probes that it had', async () => {
  await editor.button('Overview').click();
  await editor.button('Run Other Probes…').click();
  await expectText(ticked()).toBe('scale');
  await probeRow('scale').click();
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await editor.finished(9);

  await editor.button('History').click();
  await expect.poll(() => editor.panel.locator('.runs button.row').count()).toBe(4);
  await editor.panel.locator('.runs button.row').last().click();
  await editor.region('By the number of tools').waitFor();
  await runAgain();
  await expect.poll(toolCounts).toEqual([1, 4]);
});

it('keeps a choice of fewer probes than the default ones', async () => {
  await editor.button('History').click();
  await expect.poll(() => editor.panel.locator('.runs button.row').count()).toBe(5);
  await editor.panel.locator('.runs button.row').nth(1).click();
  await editor.finished(9);
  await runAgain();
  await editor.finished(9);
});
