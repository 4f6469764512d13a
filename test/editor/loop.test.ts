import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { parse } from 'yaml';
import { EDITS, improvableShop } from '../support/improvable';
import { startScriptedServer, type ScriptedServer } from '../support/scripted-server';
import { BIKE_SHOP, lineOf, TRIALS } from './support/bike-shop';
import { Editor, expectText, photographFailures } from './support/editor';

// One sitting in one window: each test goes on from where the last one stopped.

const KEY = 'sk-loop-secret';
const CASES = BIKE_SHOP['tools.cases.yaml'];
const DRAFTED = CASES.replace('- id: parcel-arrival\n', '$&    origin: drafted\n');

let editor: Editor;
let model: ScriptedServer;
/** Requests from this number on get no answer. */
let stallFrom = Infinity;
const shop = improvableShop();

const onDisk = (name: string) => expect.poll(() => editor.read(name), { timeout: 30_000 });
const runFiles = async () =>
  (await glob('.toolgauge/runs/*.jsonl', { cwd: editor.workspace, dot: true, absolute: true })).sort();
const editOf = (name: keyof typeof EDITS) => editor.panel.locator('.candidate', { hasText: `A ${name} edit.` });

beforeAll(async () => {
  model = await startScriptedServer((asked) =>
    model.requests.length >= stallFrom ? new Promise(() => {}) : shop.script(asked),
  );
  editor = await Editor.open(
    { ...BIKE_SHOP, 'tools.cases.yaml': DRAFTED },
    {
      settings: { 'toolgauge.model': 'openai:scripted', 'files.simpleDialog.enable': true, 'files.autoSave': 'off' },
      env: { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: KEY },
    },
  );
});
photographFailures(() => editor);
afterAll(() => Promise.all([editor?.close(), model.close()]));

it('runs from the lens, and marks the failure on the tool that caused it', async () => {
  await editor.openFile('tools.json');
  await editor.lens('Benchmark toolset').click();
  await editor.finished(TRIALS);
  await expectText(editor.toolRow('track_order')).toMatch(/0%.*2 wrong-tool/);

  await editor.command('View: Focus Problems');
  await expectText(editor.problems).toMatch(/instead of `track_order` in 2 of 2.*scripted.*measured\/wrong-tool/);
  await editor.screenshot('loop 1 run');
});

it('leads from the squiggle to the failed call', async () => {
  await editor.command('View: Toggle Panel Visibility');
  await editor.goToLine(lineOf('"track_order"'), 18);
  await editor.quickFix(/Show \d+ failed calls/);
  await editor.row('1875').waitFor();
  await editor.screenshot('loop 2 failed calls');

  await editor.row('1875').click();
  await expectText(editor.region('Expected')).toContain('track_order');
  await expectText(editor.region('Route')).toMatch(/at fault.*get_order/);
  await expect.poll(() => editor.cursorLine(), { timeout: 30_000 }).toBe(lineOf('"track_order"'));
  await editor.screenshot('loop 3 failed call');
});

it('accepts the drafted case, as an edit that the editor can undo', async () => {
  await editor.button('Accept Case').click();
  await editor.button('Case accepted').waitFor();
  await onDisk('tools.cases.yaml').toBe(CASES);
  await editor.page.locator('.tab.active', { hasText: 'tools.cases.yaml' }).waitFor();
  await editor.screenshot('loop 4 case accepted');

  await editor.command('View: Focus Active Editor Group');
  await editor.page.keyboard.press('ControlOrMeta+Z');
  await editor.page.keyboard.press('ControlOrMeta+S');
  await onDisk('tools.cases.yaml').toBe(DRAFTED);
});

it('copies the call as curl, without the key', async () => {
  await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await editor.button('Copy as curl').click();
  await editor.notification('Copied as curl').waitFor();
  const copied = await editor.page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toContain(`curl '${model.url}/chat/completions'`);
  expect(copied).toMatch(/\$OPENAI_API_KEY.*order 1875/s);
  expect(copied).not.toContain(KEY);
});

it('reruns the case, and leads back to the full run', async () => {
  await editor.button('Rerun').click();
  const outcome = editor.notification('The rerun passed 0 of 1 trial');
  await outcome.waitFor();
  await editor.screenshot('loop 5 rerun');
  await expectText(editor.panel.locator('h1')).toBe('All calls');
  await outcome.getByRole('button', { name: 'Back to the Full Run' }).click();
  // The run arrives before its filter does, and until then a row may turn into another call's.
  await expectText(editor.panel.locator('h1')).toBe('Failed calls');
  await editor.row('3307').press('Enter');
});

it('shows the cost of improving first, and can be cancelled', async () => {
  const asked = model.requests.length;
  await editor.button('Improve track_order').click();
  await expectText(editor.panel.locator('dl')).toMatch(/Fresh cases \d\d.*Requests \d+/i);
  expect(model.requests).toHaveLength(asked);
  await editor.screenshot('loop 6 estimate');

  stallFrom = 0;
  await editor.button('Start').click();
  await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBeGreaterThan(asked);
  await editor.button('Cancel').click();
  await editor.button('Start').waitFor();
  stallFrom = Infinity;
});

it('tells a helpful edit from a useless one, and from one that steals calls', async () => {
  await editor.button('Start').click();
  await expectText(editOf('helpful').locator('h2')).toContain('Better');
  await expectText(editOf('useless').locator('h2')).toContain('Inconclusive');
  await expectText(editOf('stealing').locator('h2')).toContain('Worse');
  expect(await editor.read('tools.json')).toBe(BIKE_SHOP['tools.json']);
  await editor.screenshot('loop 7 verdicts');
});

it('keeps that result past a declined estimate, and across a reload', async () => {
  await editor.button('Draft More Cases').click();
  await editor.button('Not Now').click();
  await expectText(editOf('helpful').locator('h2')).toContain('Better');
  await editor.reload();
  await expectText(editOf('helpful').locator('h2')).toContain('Better');
  await editor.screenshot('loop 7 verdicts after a reload');
});

it('writes the edit once accepted, and undoes it unless the text has changed', async () => {
  await editor.button('Accept').click();
  await onDisk('tools.json').toContain(EDITS.helpful);
  // Asking for the same improvement again leads back to its result.
  await editor.button('Overview').click();
  await editor.toolRow('track_order').click();
  await editor.button('Improve track_order').click();
  await editor.button('Undo').click();
  await onDisk('tools.json').toBe(BIKE_SHOP['tools.json']);

  await editor.button('Accept').click();
  await editor.lens('stale').first().waitFor();
  await editor.screenshot('loop 8 accepted');
  await editor.goToLine(1);
  await editor.page.keyboard.type(' ');
  await editor.page.locator('.tab.active.dirty').waitFor();
  await editor.button('Undo').click();
  await editor.notification('has changed since').waitFor();
  expect(await editor.read('tools.json')).toContain(EDITS.helpful);
  await editor.command('File: Revert File');
  await editor.command('Notifications: Clear All Notifications');
});

it('compares the next run with the one before the edit, also after a reload', async () => {
  await editor.button('Run Again').click();
  await expectText(editor.region('Against the baseline')).toContain('2 cases fixed, 0 broken');
  await expectText(editor.toolRow('track_order')).toContain('100%');
  await editor.screenshot('loop 9 rerun');

  await editor.button('See the comparison').click();
  await expectText(editor.region('Fixed')).toMatch(/Fixed: 2(?=.*3307)(?=.*1875)/i);
  await expectText(editor.region('Definitions')).toMatch(/track_order.*delivery/);
  await editor.screenshot('loop 10 comparison');
  await editor.reload();
  await expectText(editor.region('Fixed')).toMatch(/Fixed: 2/i);
});

it('tries a request, and saves it as a case', async () => {
  const user = 'What is in order 77?';
  await editor.button('Try it').click();
  await editor.panel.getByRole('textbox', { name: 'Request' }).fill(user);
  await editor.button('Send').click();
  await expectText(editor.region('Answer')).toMatch(/get_order.*77.*Valid/);
  await editor.button('Save with This Call').dblclick();
  await onDisk('tools.cases.yaml').toContain(user);
  expect(parse(await editor.read('tools.cases.yaml')).cases.at(-1)).toEqual({
    id: 'what-is-in-order-77',
    user,
    expect: [{ tool: 'get_order', args: { order_id: '77' } }],
  });
  await editor.button('Saved as a case').waitFor();
  await editor.screenshot('loop 11 try it');
});

it('opens a run file from outside the workspace, and exports it', async () => {
  const outside = join(editor.workspace, '../from-ci.jsonl');
  const [first] = await runFiles();
  await writeFile(outside, (await readFile(first!, 'utf8')).replace('"openai:scripted"', '"openai:from-ci"'));
  await editor.button('History').click();
  await expect.poll(() => editor.region('Runs').locator('.row').count(), { timeout: 30_000 }).toBe(3);
  await editor.screenshot('loop 12 history');
  // The two full runs are ticked, and the rerun between them is not.
  await editor.button('Compare').click();
  await expectText(editor.region('Fixed')).toMatch(/Fixed: 2/i);
  await editor.button('History').click();
  await editor.button('Open a run file…').click();
  await editor.choosePath('Open Run File', outside);
  await expectText(editor.panel.locator('header')).toContain('openai:from-ci');

  await editor.toolRow('track_order').click();
  await editor.row('3307').click();
  await editor.page.locator('.tab.active', { hasText: 'tools.json' }).waitFor();
  await expect.poll(() => editor.cursorLine(), { timeout: 30_000 }).toBe(lineOf('"track_order"'));

  await editor.command('Toolgauge: Export HTML Report');
  await editor.choosePath('Export HTML Report', join(editor.workspace, 'report.html'));
  await editor.notification('Saved report.html').waitFor();
  expect(await editor.read('report.html')).toMatch(/^<!doctype html>.*openai:from-ci/s);
});

it('opens a run that a reload cut short as incomplete', async () => {
  stallFrom = model.requests.length + 4;
  await editor.command('Toolgauge: Run Again');
  await expectText(editor.panel.locator('footer')).toMatch(/(?<!\d)3 trials/);
  await editor.reload();
  await expectText(editor.panel.getByRole('status')).toMatch(/Stopped after 3 of \d+ trials/);
});

it('logs what happened, and no key', async () => {
  const logs = await glob('**/Toolgauge.log', { cwd: join(editor.workspace, '..'), absolute: true });
  // Each reload begins a file, and each file begins with a time.
  const text = (await Promise.all(logs.map((file) => readFile(file, 'utf8')))).sort().join('');
  expect(text).toMatch(/Accepted the case parcel-arrival.*Wrote the edit of track_order.*Undid the edit/s);
  expect(text).not.toMatch(/\[warning\].*what-is-in-order-77/);
  expect(text).not.toContain(KEY);
});
