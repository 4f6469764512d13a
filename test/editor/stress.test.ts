import { readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { parse } from 'yaml';
import {
  drafts,
  startScriptedServer,
  type Asked,
  type Scripted,
  type ScriptedServer,
} from '../support/scripted-server';
import { refundsRightly, SHOP_TOOLS } from '../support/shop';
import { BIKE_SHOP, shopAssistant, TRIALS } from './support/bike-shop';
import { Editor, expectText, photographFailures } from './support/editor';

// One sitting in one window: each test goes on from where the last one stopped.

const DRAFTS = drafts(...[1, 2, 3].map((id): [string, unknown] => [`Money back for ${id}`, { order_id: String(id) }]));

let editor: Editor;
let model: ScriptedServer;
let script: (asked: Asked) => Scripted | Promise<Scripted>;

beforeAll(async () => {
  model = await startScriptedServer((asked) => script(asked));
  editor = await Editor.open(
    {
      'front/tools.json': BIKE_SHOP['tools.json'],
      'front/tools.cases.yaml': BIKE_SHOP['tools.cases.yaml'],
      'refunds.json': JSON.stringify(SHOP_TOOLS, null, 2),
      'refunds.cases.yaml': 'version: 1\n',
    },
    {
      settings: {
        'toolgauge.model': 'shop:scripted',
        'toolgauge.endpoints': { shop: { baseUrl: model.url } },
        'testing.automaticallyOpenTestResults': 'neverOpen',
        'testing.automaticallyOpenPeekView': 'never',
        'files.autoSave': 'off',
      },
    },
  );
});
photographFailures(() => editor);
afterAll(() => Promise.all([editor?.close(), model.close()]));

/** A run's lock names the language server that writes it. */
async function killServerInRun() {
  const [lock] = await glob('.toolgauge/runs/*.lock', { cwd: editor.workspace, dot: true, absolute: true });
  process.kill(Number(await readFile(lock!, 'utf8')), 'SIGKILL');
}

it('keeps the trials of a run whose server is killed, and exports them', async () => {
  script = (asked) => (model.requests.length > 3 ? new Promise(() => {}) : shopAssistant(asked));
  await editor.openFile('tools.json');
  await editor.command('Toolgauge: Benchmark Toolset');
  await expectText(editor.panel.locator('footer')).toMatch(/(?<!\d)3 trials/);
  await killServerInRun();
  await expectText(editor.panel.getByRole('alert')).toMatch(/language server stopped.*trials that had ended are kept/);
  await editor.screenshot('stress 1 killed');

  await editor.command('Toolgauge: Export HTML Report');
  await editor.choosePath('Export HTML Report', join(editor.workspace, 'report.html'));
  await editor.notification('Saved report.html').waitFor();
  await editor.command('Notifications: Clear All Notifications');
});

it('goes on from those trials, without paying for them again', async () => {
  const before = model.requests.length;
  const sent = ({ user, tools }: Asked) => JSON.stringify([user, tools]);
  const answered = model.requests.slice(0, 3).map(sent);
  script = shopAssistant;
  await editor.button('Run Again').click();
  await editor.finished(TRIALS);
  expect(model.requests.slice(before).filter((asked) => answered.includes(sent(asked)))).toEqual([]);
});

it('follows a folder that is renamed outside the editor', async () => {
  await editor.command('View: Close All Editors');
  await expectText(editor.toolsets).toContain('front/tools.json');
  await rename(join(editor.workspace, 'front'), join(editor.workspace, 'counter'));
  await expectText(editor.toolsets).toContain('counter/tools.json');
  await expectText(editor.toolsets).not.toContain('front/');

  await editor.command('Testing: Focus on Test Explorer View');
  await expectText(editor.page.locator('.test-explorer')).toContain('counter/tools.cases.yaml');
  await expectText(editor.page.locator('.test-explorer')).not.toContain('front/');
  await editor.screenshot('stress 2 renamed');
});

it('adds drafts to a case file with unsaved edits, even those typed while it drafts', async () => {
  let release = () => {};
  const typed = new Promise<void>((resolve) => (release = resolve));
  script = (asked) => (asked.draftingFor ? typed.then(() => DRAFTS) : refundsRightly(asked));
  const type = async (line: string) => {
    await editor.openFile('refunds.cases.yaml');
    await editor.goToLine(1);
    await editor.page.keyboard.type(`${line}\n`);
    await editor.page.locator('.tab.dirty').waitFor();
    await expectText(editor.page.locator('.editor-instance .view-lines')).toContain(line);
  };
  await type('#1');
  await editor.openFile('refunds.json');
  await editor.command('Toolgauge: Benchmark Toolset');
  await expect.poll(() => model.requests.some(({ draftingFor }) => draftingFor), { timeout: 30_000 }).toBe(true);
  await type('#2');
  release();

  await editor.notification('drafted cases').waitFor();
  await editor.page.locator('.tab.dirty').waitFor({ state: 'detached' });
  const saved = await editor.read('refunds.cases.yaml');
  expect(saved).toMatch(/^#2\n#1\nversion: 1\n/);
  expect(parse(saved).cases).toContainEqual(expect.objectContaining({ user: 'Money back for 1' }));
  await editor.region('Progress').waitFor({ state: 'detached' });
  await editor.screenshot('stress 3 drafted');
});
