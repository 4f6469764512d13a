import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { EDITS, improvableShop } from '../support/improvable';
import { call, startScriptedServer, type Asked, type ScriptedServer } from '../support/scripted-server';
import { BIKE_SHOP, TRIALS } from './support/bike-shop';
import { Editor, expectText, photographFailures } from './support/editor';

// The panel stays true to files and keys that change under it. One sitting, with an eager Auto Save.

let editor: Editor;
let model: ScriptedServer;
/** Requests from this number on get no answer. */
let stallFrom = Infinity;
const shop = improvableShop('helpful');
const demand: { authorization?: string } = { authorization: 'Bearer sk-old' };

const ROUTES = `version: 1
cases:
  - id: careful
    user: The bike from order 88 has a puncture. Book a repair for 2026-03-10.
    results: {get_order: {bike: Roadster, warranty: true}}
    answers: [Yes please.]
    before: [get_order]
    confirm: true
    expect: [{tool: book_repair, args: {service: puncture}}]
  - {id: shows, user: Show order 88., expect: [{tool: get_order}]}
  - {id: finds, user: Find a bell like that in order 88., expect: [{tool: search_products}]}
  - id: reads # Either read would do.
    user: Where is order 88?
    expect: [{tool: track_order}]
`;

/** It looks the order up, says what it found, and books only after a yes. */
function careful({ user, body }: Asked) {
  if (user === 'Yes please.') return call('book_repair', { service: 'puncture', day: '2026-03-10' });
  if (body.messages.at(-1)?.role === 'user') return call('get_order', { order_id: '88' });
  return {
    text: user.startsWith('Where') ? 'It has been shipped.' : 'Your Roadster is under warranty. Shall I book it?',
  };
}

const onDisk = (name: string) => expect.poll(() => editor.read(name), { timeout: 30_000 });
const banner = () => expectText(editor.panel.locator('section.notice').first());

async function cancelAfter(trials: number, start: () => Promise<unknown>) {
  stallFrom = model.requests.length + trials + 1;
  await start();
  await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBeGreaterThanOrEqual(stallFrom);
  if (trials > 0) await expectText(editor.panel.locator('footer')).toMatch(new RegExp(`(?<!\\d)${trials} trials`));
  await editor.button('Cancel').click();
  await editor.region('Progress').waitFor({ state: 'detached' });
  stallFrom = Infinity;
}

async function inEditor(keys: string) {
  await editor.command('View: Focus Active Editor Group');
  await editor.page.keyboard.press(keys);
}

beforeAll(async () => {
  model = await startScriptedServer(
    (asked) => {
      if (model.requests.length >= stallFrom) return new Promise(() => {});
      if (asked.body.messages.some(({ content }) => content?.includes('order 88'))) return careful(asked);
      return asked.user === 'Show me three saddles.' ? { text: 'We have none.' } : shop.script(asked);
    },
    { demand },
  );
  editor = await Editor.open(BIKE_SHOP, {
    settings: {
      'toolgauge.model': 'openai:scripted',
      'files.simpleDialog.enable': true,
      'files.autoSave': 'afterDelay',
      'files.autoSaveDelay': 1,
    },
    env: { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: 'sk-old' },
  });
  await editor.openFile('tools.json');
  await editor.lens('Benchmark toolset').click();
  await editor.finished(TRIALS);
});
photographFailures(() => editor);
afterAll(() => Promise.all([editor?.close(), model.close()]));

it('brings the earlier run back, named as such, when a run comes to nothing', async () => {
  await cancelAfter(0, () => editor.command('Toolgauge: Run Again'));
  await banner().toMatch(/Cancelled before the first trial\. The results below are of an earlier run/);
  await editor.screenshot('upkeep 1 cancelled');

  await editor.toolRow('track_order').click();
  await editor.row('3307').click();
  await cancelAfter(0, () => editor.button('Rerun').click());
  await banner().toMatch(/Cancelled before the first trial\. The results below are of an earlier run/);
  await editor.finished(TRIALS);
});

it('offers a case edit again once it is undone', async () => {
  await editor.toolRow('search_products').click();
  await editor.row('three saddles').click();
  await editor.button('Accept as Also Right').click();
  await onDisk('tools.cases.yaml').toContain('also:');
  await editor.page.locator('.tab.active', { hasText: 'tools.cases.yaml' }).waitFor();
  await inEditor('ControlOrMeta+Z');
  await editor.button('Accept as Also Right').waitFor();
  await editor.page.keyboard.press('ControlOrMeta+Shift+Z');
  await editor.button('Accepted as also right').waitFor();
  await editor.page.keyboard.press('ControlOrMeta+Z');
  await editor.button('Accept as Also Right').waitFor();
  await editor.screenshot('upkeep 2 undone');
});

it('improves with the key that was set after the estimate', async () => {
  await editor.button('Overview').click();
  await editor.toolRow('track_order').click();
  await editor.button('Improve track_order').click();
  await editor.button('Start').waitFor();
  demand.authorization = 'Bearer sk-new';
  await editor.command('Toolgauge: Set Key and Headers');
  await editor.answer('API key', 'sk-new');
  await editor.answer('Headers', '');
  await editor.quickInput.waitFor({ state: 'hidden' });
  await editor.command('Notifications: Clear All Notifications');
  await editor.button('Start').click();
  await expectText(editor.panel.locator('.candidate h2')).toContain('Better');
});

it("accepts and undoes beside Auto Save, and follows the editor's own Undo", async () => {
  for (let round = 0; round < 4; round++) {
    await editor.button('Accept').click();
    await editor.button('Undo').waitFor();
    await onDisk('tools.json').toContain(EDITS.helpful);
    await (round < 3 ? editor.button('Undo').click() : inEditor('ControlOrMeta+Z'));
    await editor.button('Accept').waitFor();
    await onDisk('tools.json').toBe(BIKE_SHOP['tools.json']);
  }
  await editor.button('Accept').click();
  await editor.button('Undo').waitFor();
  expect(await editor.notification('could not be saved').count()).toBe(0);
});

it('finishes a cancelled Run Again with fresh replies, and still compares it', async () => {
  await cancelAfter(3, () => editor.button('Run Again').click());
  await banner().toContain(`Cancelled after 3 of ${TRIALS} trials.`);
  await editor.button('Run Again').click();
  await editor.finished(TRIALS);
  await expectText(editor.region('Against the baseline')).toContain('2 cases fixed, 0 broken');

  await cancelAfter(3, () => editor.command('Toolgauge: Run Again'));
  const before = model.requests.length;
  await editor.button('Run Again').click();
  await editor.finished(TRIALS);
  // A trial with a look-up takes further requests.
  const openings = model.requests.slice(before).filter(({ body }) => body.messages.at(-1)?.role === 'user');
  expect(openings).toHaveLength(TRIALS - 3);
});

it('keeps the results on show when a run is refused', async () => {
  demand.authorization = 'Bearer sk-newer';
  await editor.command('Toolgauge: Run Again');
  await banner().toMatch(/401.*The results below are of an earlier run/);
  await editor.finished(TRIALS);
  await editor.screenshot('upkeep 3 refused');
});

it('shows what a rewritten run file holds, and exports nothing else', async () => {
  const [first] = (await glob('.toolgauge/runs/*.jsonl', { cwd: editor.workspace, dot: true, absolute: true })).sort();
  const text = await readFile(first!, 'utf8');
  const file = join(editor.workspace, 'run.jsonl');
  const rewrite = (name: string) => writeFile(file, text.replace('"openai:scripted"', `"openai:${name}"`));
  for (const name of ['first', 'second']) {
    await rewrite(name);
    await editor.command('Toolgauge: Open Toolgauge Run');
    await editor.choosePath('Open Run File', file);
    await expectText(editor.panel.locator('header')).toContain(`openai:${name}`);
  }
  await rewrite('third');
  await editor.command('Toolgauge: Export HTML Report');
  await editor.choosePath('Export HTML Report', join(editor.workspace, 'report.html'));
  await editor.notification('was rewritten').waitFor();
  await expectText(editor.panel.locator('header')).toContain('openai:third');
  await editor.screenshot('upkeep 4 rewritten');
});

it("shows a careful agent's route, and accepts a read that words followed", async () => {
  delete demand.authorization;
  await writeFile(join(editor.workspace, 'tools.cases.yaml'), ROUTES);
  await editor.openFile('tools.cases.yaml');
  await editor.page.locator('.view-line', { hasText: 'careful' }).waitFor();
  await editor.openFile('tools.json');
  await editor.command('Toolgauge: Benchmark Toolset');
  await editor.finished(20);
  await editor.toolRow('book_repair').click();
  await editor.button(/^Passed \d/).click();
  await editor.row('puncture').click();
  await expectText(editor.region('Route')).toMatch(
    /looks up get_order.*Roadster.*Shall I book it\? user answers Yes please\. model calls book_repair/,
  );
  await editor.screenshot('upkeep 5 careful route');

  await editor.button('Overview').click();
  await editor.toolRow('track_order').click();
  await editor.row('Where is order 88').click();
  await editor.button('Accept as Also Right').click();
  await onDisk('tools.cases.yaml').toBe(`${ROUTES}    also: [[{tool: get_order, args: {order_id: "88"}}]]\n`);
  await editor.button('Accepted as also right').waitFor();
  await editor.screenshot('upkeep 6 accepted route');
  await editor.button('Rerun').click();
  await editor.notification('The rerun passed 1 of 1 trial').waitFor();
});
