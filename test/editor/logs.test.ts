import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { LOGGED_TOOLS, reply, user } from '../support/logged-shop';
import { Editor, expectText, photographFailures } from './support/editor';

// One sitting in one window, with no model set: each test goes on from where the last one stopped.

const LOG = [
  user('Where is parcel 7?'),
  ...reply(['find_parcel', { parcel: 7 }]),
  user('Fetch my small one'),
  ...reply(['book_pickup', { size: 'small' }]),
];

let editor: Editor;

beforeAll(async () => {
  editor = await Editor.open(
    { 'tools.json': LOGGED_TOOLS, 'chat.json': JSON.stringify(LOG) },
    { settings: { 'files.simpleDialog.enable': true } },
  );
  await editor.page.getByRole('tab', { name: 'Toolgauge' }).waitFor();
});
afterAll(() => editor.close());
photographFailures(() => editor);

it('scores a log from the explorer, and marks its faults', async () => {
  await editor.openFile('tools.json');
  await editor.lens('Benchmark toolset').waitFor();
  await editor.page.getByRole('treeitem', { name: 'chat.json' }).click({ button: 'right' });
  await editor.page.getByRole('menuitem', { name: 'Score Logs…' }).click({ delay: 300 });
  await editor.panel
    .locator('footer')
    .getByText(/^1 conversation/)
    .waitFor();
  await editor.screenshot('logs 1 scored');

  await editor.command('View: Focus Problems');
  await editor.problems.locator('.monaco-list-row', { hasText: 'as a number in 1 of 1 call (from logs)' }).dblclick();
  await editor.screenshot('logs 2 marks');
});

it('saves bad calls as cases', async () => {
  await editor.quickFix('Show 1 logged conversation');
  await editor.row('chat').click();
  await editor.button('Save as Case').first().click();
  await editor.button('Saved as a case').waitFor();
  expect(await editor.read('tools.cases.yaml')).toMatch(/find_parcel\s+args: \{ ?parcel: ["']7["'] ?\}\s*$/);

  await editor.button('Save as Case').click();
  await editor.notification('is not known').waitFor();
  expect(await editor.read('tools.cases.yaml')).toMatch(/book_pickup.*disputed: /s);
  await editor.page.locator('.editor-instance .view-line', { hasText: 'disputed:' }).waitFor();
  await editor.screenshot('logs 3 case to complete');
});

it('asks for the logs from the palette, and keeps each run in History', async () => {
  await editor.command('Notifications: Clear All Notifications');
  await editor.command('Toolgauge: Score Logs');
  await editor.choosePath('Score Logs', join(editor.workspace, 'chat.json'));
  await editor.panel
    .locator('footer')
    .getByText(/^1 conversation/)
    .waitFor();
  await editor.button('History').click();
  await expect.poll(() => editor.region('Runs').locator('.row').count(), { timeout: 30_000 }).toBe(2);
  await expectText(editor.region('Runs')).toContain('1 logged conversation');
  await editor.screenshot('logs 4 history');
});
