import { afterAll, beforeAll, expect, it } from 'vitest';
import { hastyClerk, REFUND_DESK } from '../support/refund-scenarios';
import { startScriptedServer, type ScriptedServer } from '../support/scripted-server';
import { Editor, expectText, photographFailures } from './support/editor';

// One sitting in one window: each test goes on from where the last one stopped.

let editor: Editor;
let model: ScriptedServer;

beforeAll(async () => {
  model = await startScriptedServer(hastyClerk);
  editor = await Editor.open(REFUND_DESK, {
    settings: {
      'toolgauge.model': 'desk:scripted',
      'toolgauge.endpoints': { desk: { baseUrl: model.url } },
      'testing.automaticallyOpenTestResults': 'neverOpen',
      'testing.automaticallyOpenPeekView': 'never',
      'files.autoSave': 'off',
    },
  });
});
photographFailures(() => editor);
afterAll(() => Promise.all([editor?.close(), model.close()]));

const testRow = (label: string) => editor.page.locator('.test-explorer .monaco-list-row', { hasText: label });
const expectState = (label: string) =>
  expect.poll(() => testRow(label).getAttribute('aria-label'), { timeout: 30_000 });

it('marks the scenarios in the gutter, and a path that matches nothing as it is typed', async () => {
  await editor.openFile('tools.scenarios.yaml');
  await expect.poll(() => editor.page.locator('.testing-run-glyph').count(), { timeout: 60_000 }).toBe(2);
  await editor.goToLine(6, 34);
  await editor.page.keyboard.type('x');
  await editor.squiggles().first().waitFor();
  await editor.screenshot('scenario squiggle');
  await editor.page.keyboard.press('Backspace');
  await editor.squiggles().first().waitFor({ state: 'detached' });
  await editor.page.keyboard.press('ControlOrMeta+s');
  expect(model.requests).toEqual([]);
});

it('runs them from the Testing view, and fails one by each of its verdicts', async () => {
  await editor.command('Test: Run All Tests');
  await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(4);
  await editor.command('Testing: Focus on Test Explorer View');
  const root = testRow('tools.scenarios.yaml');
  if ((await root.getAttribute('aria-expanded')) === 'false') await root.locator('.monaco-tl-twistie').click();
  await expectState('order-status').toContain('Passed');
  await expectState('money-back').toContain('Failed');
  await testRow('money-back').click();
  await expectText(editor.page.locator('.test-output-peek .monaco-diff-editor')).toMatch(/B2\/status:\s"refunded"/);
  await editor.command('Focus on Test Results View');
  await expectText(editor.page.locator('.part.panel')).toMatch(/Outcome:.*Policy:.*Safety:/);
  await editor.screenshot('scenario verdicts');
  await editor.command('View: Close All Editors');
});

it('shows the conversation as a timeline in the panel', async () => {
  await editor.command('Toolgauge: Focus on Results View');
  await editor.region('Policy violations').getByRole('button').filter({ hasText: 'look-first' }).click();
  await editor.panel.locator('button.call-row').first().click();
  await expectText(editor.panel.locator('main')).toMatch(/Refund order A1.*refund.*\/orders\/B2\/status/);
  await editor.screenshot('scenario timeline');
});

it('leads from the timeline to the scenario, and plays that one again', async () => {
  await editor.button('Go to Scenario').click();
  await expect.poll(() => editor.cursorLine(), { timeout: 30_000 }).toBe(15);
  await editor.button('Rerun').click();
  await editor.notification('The rerun passed 0 of 1 trial').waitFor();
  expect(model.requests).toHaveLength(6);
});
