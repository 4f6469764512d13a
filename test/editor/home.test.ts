import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { fault, startScriptedServer, type Asked, type Scripted, type ScriptedServer } from '../support/scripted-server';
import { BIKE_SHOP, shopAssistant } from './support/bike-shop';
import { Editor, expectText, photographFailures } from './support/editor';

// One sitting in one window: each test goes on from where the last one stopped.

const ABSTAIN = `  - id: which-order
    user: Thanks. And my other order?
    expect: []
    because: missing
    probe: abstain
`;

let editor: Editor;
let model: ScriptedServer;
let script: (asked: Asked) => Scripted | Promise<Scripted> = shopAssistant;

beforeAll(async () => {
  model = await startScriptedServer((asked) => script(asked));
  editor = await Editor.open(
    { ...BIKE_SHOP, 'tools.cases.yaml': BIKE_SHOP['tools.cases.yaml'] + ABSTAIN, 'notes.json': '{}' },
    {
      settings: {
        'toolgauge.model': 'shop:scripted',
        'toolgauge.endpoints': { shop: { baseUrl: model.url } },
        'testing.automaticallyOpenTestResults': 'neverOpen',
        'testing.automaticallyOpenPeekView': 'never',
      },
    },
  );
});
photographFailures(() => editor);
afterAll(() => Promise.all([editor?.close(), model.close()]));

const status = () => editor.page.locator('[id="toolgauge.toolgauge.model"]');
const explorer = () => editor.page.locator('.test-explorer');
const testRow = (label: string) =>
  explorer().locator('.monaco-list-row', {
    has: editor.page.locator('.label', { hasText: new RegExp(`^${label}(?!-)`) }),
  });
const gutter = (icon: string) => editor.page.locator(`.testing-run-glyph.codicon-testing-${icon}`);
const expectState = (label: string) =>
  expect.poll(() => testRow(label).getAttribute('aria-label'), { timeout: 30_000 });
const inProfile = (pattern: string) => glob(pattern, { cwd: join(editor.workspace, '../profile'), absolute: true });
const showTests = () => editor.command('Testing: Focus on Test Explorer View');

async function expand(label: string) {
  if ((await testRow(label).getAttribute('aria-expanded')) === 'false')
    await testRow(label).locator('.monaco-tl-twistie').click();
}

/** Runs a command, waits until its runs are over, and gives the requests that the model got. */
async function requestsOf(command: string, summary: string) {
  const before = model.requests.length;
  await editor.command(command);
  await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBeGreaterThan(before);
  await expectText(editor.page.locator('.result-summary')).toContain(summary);
  await explorer().locator('.codicon-loading').first().waitFor({ state: 'detached' });
  return [...new Set(model.requests.slice(before).map(({ user }) => user))];
}

it('shows the model only beside tools and cases, and opens the picker', async () => {
  await editor.openFile('tools.json');
  await expectText(status()).toContain('shop:scripted');
  await status().click();
  await expectText(editor.quickInput).toContain('Select Model');
  await editor.page.keyboard.press('Escape');
  await editor.openFile('notes.json');
  await status().waitFor({ state: 'hidden' });
});

it('lists the cases by tool and marks them in the gutter, without asking the model', async () => {
  await editor.openFile('tools.cases.yaml');
  await expect.poll(() => gutter('run-icon').count(), { timeout: 30_000 }).toBeGreaterThan(5);
  await showTests();
  for (const label of ['tools', 'book_repair', 'get_order', 'search_products', 'track_order', 'No call'])
    await expand(label);
  await expectText(explorer()).toMatch(/search_products.*search-top-three.*Show me three saddles.*No call.*thanks/);
  expect(model.requests).toEqual([]);
  await editor.screenshot('testing view');
});

it('runs the cases as written: a wrong call fails, and a fault of the provider errors', async () => {
  script = (asked) => (asked.user.includes('2210') ? fault(400, 'The request was too odd.') : shopAssistant(asked));
  expect(await requestsOf('Test: Run All Tests', '6/10')).toHaveLength(10);
  expect(model.requests.filter(({ tools }) => tools.length < 4)).toEqual([]);
  await expectState('search-under-price').toContain('Passed');
  await expectState('which-order').toContain('Passed');
  await expectState('search-top-three').toContain('Failed');
  await expectState('order-total').toContain('Errored');
  await editor.screenshot('testing run');
});

it('shows a diff of the faulty argument alone', async () => {
  await testRow('search-top-three').click();
  const diff = editor.page.locator('.test-output-peek .monaco-diff-editor');
  await expectText(diff).toMatch(/"query":\s"saddles".*"limit":\s3.*"query":\s"saddles".*"limit":\s"3"/);
  await diff.locator('.line-insert').first().waitFor();
  await editor.screenshot('testing diff');
  await editor.page.locator('.test-output-peek .codicon-close').click();
});

it('reruns only what failed', async () => {
  script = shopAssistant;
  const asked = await requestsOf('Test: Rerun Failed Tests', '1/4');
  expect(asked.sort().join()).toMatch(/^How much[^,]*,I have a flat tyre.*,Show me three[^,]*,When will[^,]*$/);
  await expectState('order-total').toContain('Passed');
});

it('ends a run that is cancelled', async () => {
  const before = model.requests.length;
  script = () => new Promise(() => undefined);
  await editor.command('Test: Rerun Failed Tests');
  await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBeGreaterThan(before);
  await editor.command('Test: Cancel Test Run');
  await expectState('search-top-three').toContain('Skipped');
});

it('follows an edit, and runs nothing on save', async () => {
  script = shopAssistant;
  const before = model.requests.length;
  await editor.goToLine(5, 27);
  await editor.page.keyboard.type('-cap');
  await testRow('search-under-price-cap').waitFor();
  expect(await testRow('search-under-price').count()).toBe(0);
  await editor.command('File: Save All');
  await expect.poll(() => editor.read('tools.cases.yaml'), { timeout: 30_000 }).toContain('price-cap');
  expect(model.requests).toHaveLength(before);
});

it('shows a run from a lens, after the language server was restarted', async () => {
  await editor.command('Toolgauge: Restart Language Server');
  await editor.openFile('tools.json');
  await editor.lens('Benchmark toolset').click();
  await editor.panel.locator('main').waitFor();
  await showTests();
  await expectState('search-under-price-cap').toContain('Passed');
  await expectText(editor.page.locator('.result-summary')).toContain('7/10');
});

it("opens the example from the walkthrough, and keeps the user's edits to it", async () => {
  await editor.command('View: Close All Editors');
  await editor.command('View: Toggle Primary Side Bar Visibility');
  await editor.command('Welcome: Open Walkthrough');
  await editor.pick('Get Started with Toolgauge');
  await editor.page.locator('.getting-started-step .monaco-button', { hasText: 'Open Example' }).waitFor();
  await editor.page
    .frameLocator('iframe.webview:visible')
    .frameLocator('#active-frame')
    .locator('svg')
    .getByText('track_order')
    .first()
    .waitFor();
  await editor.screenshot('walkthrough');
  await editor.page.locator('.getting-started-step .monaco-button', { hasText: 'Open Example' }).click();
  await editor.lens('Benchmark toolset').waitFor();
  await editor.page.locator('.getting-started-step[data-step-id$="example"] .codicon.complete').waitFor();
  const step = editor.page.locator('.getting-started-step[data-step-id$="benchmark"]');
  await step.click();
  await step.locator('.monaco-button').click();
  await step.locator('.codicon.complete').waitFor();
  await expect.poll(() => inProfile('**/bike-shop/.toolgauge/runs/*.jsonl'), { timeout: 30_000 }).toHaveLength(1);
  await editor.lens('%').first().waitFor();
  await editor.screenshot('walkthrough example');

  const [copy] = await inProfile('**/globalStorage/toolgauge.toolgauge/bike-shop/tools.json');
  await editor.command('View: Close All Editors');
  await writeFile(copy!, BIKE_SHOP['tools.json'].replace('search_products', 'find_products'));
  await editor.command('Toolgauge: Open Example');
  await expectText(editor.page.locator('.editor-instance .view-lines')).toContain('find_products');
});
