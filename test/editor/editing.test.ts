import { afterAll, beforeAll, expect, it } from 'vitest';
import { digestOfAmbiguous } from '../../server/src/eval/cases/ambiguity';
import { BIKE_SHOP, lineOf } from './support/bike-shop';
import { Editor, expectText, photographFailures } from './support/editor';

const BELL = `- name: ring_bell
  description: Ring the shop's bell \`times\` times, to call a mechanic to the counter.
  annotations: {readOnlyHint: false}
  inputSchema:
    type: object
    properties:
      times:
        type: integer
        description: How often to ring.
        default: "2"
      loud:
        type: number
`;

const TIMER = {
  name: 'set_timer',
  description: 'Start a timer that rings in the workshop when it runs out.',
  parameters: {
    type: 'object',
    properties: { duration: { type: 'number', description: 'How long the timer runs.' } },
    required: ['duration'],
  },
};
const TIMER_FILES = {
  'timer.json': JSON.stringify([{ type: 'function', function: TIMER }], null, 2),
  'timer.cases.yaml': `ambiguities:
  - tool: set_timer
    parameter: /duration
    request: Ring in five minutes.
    readings: ["In minutes: 5", "In seconds: 300"]
    by: some:model
    digest: "${digestOfAmbiguous({ tool: 'set_timer' }, [TIMER])}"
cases:
  - id: thanks
    user: Thanks!
    expect: []
    before: []
`,
};

let editor: Editor;
const lines = () => editor.page.locator('.editor-instance .view-lines');
const press = (key: string) => editor.page.keyboard.press(key);
const colourOf = (text: string) =>
  lines()
    .getByText(text)
    .last()
    .evaluate((token) => getComputedStyle(token).color);

beforeAll(async () => {
  editor = await Editor.open(
    { ...BIKE_SHOP, ...TIMER_FILES, 'bell.yaml': BELL },
    { settings: { 'files.autoSave': 'off' } },
  );
});
photographFailures(() => editor);
afterAll(() => editor?.close());

it("lints a YAML toolset, colours its references, and opens a rule's section", async () => {
  await editor.openFile('bell.yaml');
  await editor.squiggles('warning').first().waitFor();
  await expect.poll(async () => (await colourOf('`times`')) === (await colourOf('mechanic'))).toBe(false);
  await editor.command('View: Focus Problems');
  await editor.problems.getByText('missing-parameter-description').click();
  const heading = editor.panel.getByRole('heading', { name: 'missing-parameter-description' });
  await expect
    .poll(() => heading.evaluate((each) => Math.abs(each.getBoundingClientRect().top)), { timeout: 30_000 })
    .toBeLessThan(100);
  await editor.screenshot('rule section');
  await editor.command('View: Close All Editors');
});

it('fixes one finding, and ignores another in toolgauge.json', async () => {
  await editor.openFile('bell.yaml');
  await editor.goToLine(10, 19);
  await editor.quickFix(/\b2\b/);
  await expectText(lines()).toContain('default: 2');

  await editor.squiggles('info').first().waitFor();
  await editor.goToLine(11, 8);
  await editor.quickFix('Ignore missing-parameter-description');
  await editor.openFile('bell.yaml');
  await expect.poll(() => editor.squiggles('warning').count(), { timeout: 30_000 }).toBe(0);
  await expect.poll(() => editor.squiggles('info').count(), { timeout: 30_000 }).toBe(0);
  await expect.poll(() => editor.read('toolgauge.json').catch(() => ''), { timeout: 30_000 }).toContain('"loud"');
});

it('completes a keyword and a whole tool', async () => {
  await editor.openFile('bell.yaml');
  await editor.goToLine(9, 99);
  await editor.page.keyboard.type('\nmaxim');
  await editor.page.locator('.suggest-widget .monaco-list-row', { hasText: 'The greatest value' }).waitFor();
  await editor.screenshot('completion');
  await press('Enter');
  await editor.page.keyboard.type('5');
  await press('ControlOrMeta+End');
  await editor.page.keyboard.type('- New');
  await editor.page.locator('.suggest-widget .monaco-list-row', { hasText: 'New tool' }).waitFor();
  await press('Enter');
  await expectText(lines()).toMatch(/maximum: 5.*- name: tool_name/);
  await editor.lens('Probe this tool').nth(1).waitFor();
  expect(await editor.squiggles('error').count()).toBe(0);
  await editor.screenshot('new tool');
  await press('Escape');
});

it('converts the toolset, and says what is lost', async () => {
  await editor.command('Toolgauge: Convert Toolset');
  await editor.pick('Anthropic');
  await expectText(lines()).toContain('"input_schema"');
  await expectText(editor.notification('Not everything carries over')).toContain('annotations');
  await editor.screenshot('converted');
});

it('shows a tool on hover, and renames it in the case file too', async () => {
  await editor.openFile('tools.json');
  await editor.goToLine(lineOf('"search_products"'), 18);
  await editor.command('Show or Focus Hover');
  await expectText(editor.page.locator('.monaco-hover')).toMatch(/search_products\(.*query: string.*tokens.*read/);
  await editor.screenshot('hover');
  await press('Escape');

  await press('F2');
  await editor.page.locator('.rename-box input').fill('find_products');
  await press('Enter');
  await expectText(lines()).toContain('"find_products"');
  await editor.openFile('tools.cases.yaml');
  await expectText(lines()).toContain('tool: find_products');
  await expect.poll(async () => (await colourOf('$contains')) === (await colourOf('max_price'))).toBe(false);

  await editor.goToLine(8, 15);
  await editor.page.keyboard.type('x');
  await editor.squiggles('error').waitFor();
  await editor.screenshot('stale case');
});

it('marks an ambiguity on its line until it is dismissed, and completes `before`', async () => {
  await editor.openFile('timer.json');
  await editor.squiggles('warning').first().waitFor();
  await editor.goToLine(12, 34);
  await editor.command('Show or Focus Hover');
  const hover = editor.page.locator('.monaco-hover', { hasText: 'two ways' });
  await expectText(hover).toMatch(/model-judged by some:model.*five minutes.*In seconds: 300.*timer\.cases\.yaml/);
  await editor.screenshot('ambiguity');
  await press('Escape');
  // No light bulb shows for a place that was reached while the hover took the focus.
  await editor.goToLine(12, 40);
  const marked = await editor.squiggles('warning').count();
  await editor.quickFix('Dismiss this ambiguity');
  await editor.openFile('timer.json');
  await expect.poll(() => editor.squiggles('warning').count(), { timeout: 30_000 }).toBe(marked - 1);

  await editor.openFile('timer.cases.yaml');
  await expectText(lines()).not.toContain('ambiguities');
  await editor.goToLine(5, 14);
  await editor.page.keyboard.type('set');
  await editor.page.locator('.suggest-widget .monaco-list-row', { hasText: 'Start a timer' }).waitFor();
  await editor.screenshot('completion in before');
  await press('Enter');
  await expectText(lines()).toContain('before: [set_timer]');
});
