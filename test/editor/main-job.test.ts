import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import {
  call,
  drafts,
  startScriptedServer,
  reviews,
  type Asked,
  type Scripted,
  type ScriptedServer,
} from '../support/scripted-server';
import { BIKE_SHOP, lineOf, shopAssistant, TRIALS } from './support/bike-shop';
import { Editor, expectText, photographFailures } from './support/editor';

// One sitting in one window: each test goes on from where the last one stopped.

const KEY = 'sk-right-key';
const GATEWAY_TOKEN = 'gateway-token';
const MARKUP = '<img src="x"> is <b>not</b> a part';
const PARTS = 'bells chains forks frames grips hubs lamps locks pedals rims spokes tyres'.split(' ');
const DEPOT = PARTS.map((part) => ({
  name: `order_${part}`,
  description: `Order ${part}.`,
  input_schema: {
    type: 'object',
    properties: { amount: { type: 'integer', description: 'How many.' } },
    required: ['amount'],
  },
}));

let editor: Editor;
let gateway: ScriptedServer;
let workspaceEndpoint: ScriptedServer;
let ollama: ScriptedServer;
let script: (asked: Asked) => Scripted | Promise<Scripted>;
const demand = { authorization: `Bearer ${KEY}`, 'x-gateway-token': GATEWAY_TOKEN };

beforeAll(async () => {
  gateway = await startScriptedServer((asked) => script(asked), { demand, models: ['other', 'scripted'] });
  workspaceEndpoint = await startScriptedServer(shopAssistant);
  ollama = await startScriptedServer(shopAssistant);
  const files = {
    ...BIKE_SHOP,
    'depot.json': JSON.stringify(DEPOT, null, 2),
    'new.json': '',
    'contract.json': JSON.stringify([
      { type: 'function', name: 'transfer', inputs: [], outputs: [], stateMutability: 'view' },
    ]),
    '.vscode/settings.json': JSON.stringify({
      'toolgauge.model': 'theirs:scripted',
      'toolgauge.endpoints': { theirs: { baseUrl: workspaceEndpoint.url } },
    }),
  };
  editor = await Editor.open(files, { env: { OLLAMA_HOST: ollama.url } });
});
beforeEach(() => {
  script = shopAssistant;
  gateway.requests.length = 0;
});
photographFailures(() => editor);
afterAll(() => Promise.all([editor?.close(), gateway.close(), workspaceEndpoint.close(), ollama.close()]));

it('says what to do before any run', async () => {
  await editor.page.getByRole('tab', { name: 'Toolgauge' }).click();
  await editor.button('Benchmark Toolset').click();
  await expectText(editor.notification('Open a file')).toContain('tool definitions');
  await editor.screenshot('welcome');
  await editor.command('Notifications: Clear All Notifications');
});

it('underlines a mistake while it is typed, and lets go once it is mended', async () => {
  await editor.openFile('new.json');
  await editor.page.keyboard.insertText(
    '{"name": "ring", "description": "Ring the bell.", "input_schema": {"type": "object",\n"properties": {"times": {"type": "integer", "description": "How often."}},\n"required": ["time"]}}',
  );
  await editor.squiggles('error').waitFor();
  await editor.command('View: Focus Problems');
  await expectText(editor.problems).toMatch(/time.*toolgauge.*Ln 3/);

  await editor.problems.getByText('Ln 3').click();
  await editor.command('View: Focus Active Editor Group');
  await editor.page.keyboard.type('"times"');
  await editor.squiggles('error').waitFor({ state: 'detached' });
  await editor.page.keyboard.press('ControlOrMeta+S');
});

it('has nothing to say of other JSON', async () => {
  await editor.openFile('contract.json');
  await editor.command('View: Keep Editor');
  // The server answers in order, so by the findings on the next file it has judged this one.
  await editor.openFile('tools.json');
  await expectText(editor.problems).toContain('tools.json');
  expect(await editor.problems.innerText()).not.toContain('contract.json');
  await editor.openFile('contract.json');
  expect(await editor.lens('Benchmark toolset').count()).toBe(0);
  await editor.command('View: Toggle Panel Visibility');
});

it("sets up a model from the lens, ignoring the workspace's endpoint, and fills the panel live", async () => {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  script = async (asked) => {
    if (gateway.requests.length > 12) await held;
    return shopAssistant(asked);
  };

  await editor.openFile('tools.json');
  await editor.command('View: Close Other Editors in Group');
  await editor.lens('Benchmark toolset').click();
  await expectText(editor.quickInput).toMatch(
    /OpenAI.*Azure.*Anthropic.*Gemini.*OpenRouter.*Ollama.*compatible endpoint/,
  );
  expect(await editor.quickInput.innerText()).not.toMatch(/theirs|own models/);
  await editor.pick('compatible endpoint');
  await editor.answer('Base URL', gateway.url);
  await editor.answer('API key', KEY);
  await editor.answer('Headers, if', `X-Gateway-Token: ${GATEWAY_TOKEN}`);
  await editor.answer('Headers: x-gateway-token', '');
  await editor.pick('scripted');

  await expectText(editor.region('Accuracy gate')).toContain('So far');
  await editor.region('Progress').getByRole('progressbar').waitFor();
  await editor.screenshot('running');
  release();
  await editor.finished(TRIALS);

  await expectText(editor.region('Accuracy gate')).toMatch(/67% accuracy.*Gate failed.*of 9 baseline cases.*35–88%/);
  await expectText(editor.toolRow('search_products')).toMatch(/50%.*1 passed 1 type-coercion 2 cases/);
  await expectText(editor.toolRow('track_order')).toContain('1 wrong-tool');
  await expectText(editor.toolRow('book_repair')).toContain('1 wrong-value');
  await expectText(editor.toolRow('get_order')).toContain('100%');
  await expectText(editor.row('reorder-tools')).toMatch(/−11 points.*9 cases · −\d+ to \+\d+/);
  expect(workspaceEndpoint.requests).toEqual([]);
});

it('keeps the secrets out of the settings, the logs and the run file', async () => {
  const settings = await editor.host.machineSettings();
  expect(settings).toContain(gateway.url);
  const files = await glob(['**/.toolgauge/runs/*.jsonl', '**/Toolgauge.log'], {
    cwd: join(editor.workspace, '..'),
    dot: true,
    absolute: true,
  });
  expect(files).toHaveLength(2);
  for (const text of [settings, ...(await Promise.all(files.map((file) => readFile(file, 'utf8'))))]) {
    expect(text).not.toMatch(new RegExp(`${KEY}|${GATEWAY_TOKEN}`));
  }
});

it('leads from a tool to a failed call, and to its parameter in the file', async () => {
  await editor.toolRow('search_products').click();
  await editor.screenshot('failed calls');
  await editor.row('three saddles').click();
  await expectText(editor.panel.locator('blockquote')).toContain('Show me three saddles.');
  await expectText(editor.region('Expected')).toContain('query: contains "saddle"');
  await expectText(editor.region('Expected').locator('mark')).toBe('limit: 3');
  await expectText(editor.region('Actual').locator('mark')).toBe('limit: "3"');
  await expect.poll(() => editor.cursorLine(), { timeout: 30_000 }).toBe(lineOf('"limit"'));
  await editor.panel.getByText('Raw reply').click();
  await expectText(editor.panel.locator('details[open]')).toContain('chat.completion');
});

it('follows the theme, and goes back by keyboard', async () => {
  const colours = new Set<string>();
  for (const theme of ['Light Modern', 'Dark High Contrast', 'Dark Modern'] as const) {
    await editor.setTheme(theme);
    colours.add(await editor.panel.locator('h1').evaluate((heading) => getComputedStyle(heading).color));
    await editor.screenshot(`failed call ${theme}`);
    await editor.button('Back').press('Escape');
    await expectText(editor.panel.locator(':focus')).toContain('three saddles');
    await editor.page.keyboard.press('Escape');
    await expectText(editor.panel.locator(':focus')).toContain('search_products');
    await editor.screenshot(`overview ${theme}`);
    await editor.page.keyboard.press('Enter');
    await editor.row('three saddles').press('Enter');
  }
  expect(colours.size).toBe(3);
});

it('is where it was after being hidden, and after a reload', async () => {
  await editor.page.getByRole('tab', { name: 'Explorer' }).click();
  await editor.page.getByRole('tab', { name: 'Toolgauge' }).click();
  await expectText(editor.panel.locator('blockquote')).toContain('three saddles');

  await editor.reload();
  await editor.button('Back').click();
  await editor.button('Overview').click();
  await editor.row('reorder-tools').click();
  await expectText(editor.row('passed as written')).toContain('3307');
  await editor.row('passed as written').click();
  await expect.poll(() => editor.cursorLine(), { timeout: 30_000 }).toBe(lineOf('"track_order"'));
  expect(gateway.requests).toEqual([]);
});

it('answers a second benchmark from the cache, and Run Again from the model', async () => {
  const runs = async () => (await glob('.toolgauge/runs/*.jsonl', { cwd: editor.workspace, dot: true })).length;
  await editor.command('Toolgauge: Benchmark Toolset');
  await expect.poll(runs, { timeout: 30_000 }).toBe(2);
  await editor.finished(TRIALS);
  expect(gateway.requests).toEqual([]);

  await editor.command('Toolgauge: Run Again');
  await expect.poll(runs, { timeout: 30_000 }).toBe(3);
  await editor.finished(TRIALS);
  expect(gateway.requests.length).toBeGreaterThanOrEqual(TRIALS);
});

it("probes one tool with the others still offered, showing errors apart and a model's markup as text", async () => {
  script = ({ user }) => (user.includes('helmets') ? { text: 'We have', finish: 'length' } : { text: MARKUP });
  await editor.emptyCache();
  await editor.goToLine(1);
  await editor.clickLens(editor.lensAbove('search_products', 'Probe this tool'), () => gateway.requests.length > 0);
  await editor.finished(10);
  expect(new Set(gateway.requests.map(({ user }) => user)).size).toBe(2);
  // Three when the right tool is taken away.
  expect(new Set(gateway.requests.map(({ tools }) => tools.length))).toEqual(new Set([4, 3]));

  await expectText(editor.region('Errored trials')).toMatch(/5 trials errored.*token limit: 5/);
  await expectText(editor.region('Tools').locator('.row')).toMatch(
    /^search_products 0% 1 no-call 1 errored 1 case · 0–79% · first try 0% \(0–79%\)$/,
  );
  await editor.screenshot('errored');
  await editor.toolRow('search_products').click();
  await editor.row('three saddles').click();
  await expectText(editor.region('Actual')).toContain(MARKUP);
});

it('cancels a run and keeps the trials that had ended', async () => {
  script = (asked) => (gateway.requests.length > 3 ? new Promise(() => {}) : shopAssistant(asked));
  await editor.emptyCache();
  await editor.command('Toolgauge: Benchmark Toolset');
  await editor.panel
    .locator('footer')
    .getByText(/^3 trials/)
    .waitFor();
  await editor.panel.getByRole('button', { name: 'Cancel' }).click();
  await expectText(editor.panel.getByRole('status')).toContain(`Cancelled after 3 of ${TRIALS} trials.`);
  await editor.screenshot('cancelled');
});

it('stops at a wrong key with one message', async () => {
  demand.authorization = 'Bearer sk-new-key';
  await editor.emptyCache();
  await editor.panel.getByRole('button', { name: 'Run Again' }).click();
  await expectText(editor.panel.getByRole('alert')).toContain('401');
  await expectText(editor.panel.getByRole('alert')).toContain('The results below are of an earlier run');
  expect(await editor.notification('401').count()).toBe(0);
  await editor.screenshot('wrong key');
});

it('leaves that run alone when the key is set under Try it', async () => {
  const user = 'Show me three saddles, for a try.';
  await editor.button('Try it').click();
  await editor.panel.getByRole('textbox', { name: 'Request' }).fill(user);
  await editor.button('Send').click();
  await editor.panel.locator('.call-note').getByRole('button', { name: 'Set Key' }).click();
  await editor.answer('API key', 'sk-new-key');
  await editor.answer('Headers: x-gateway-token', '');
  // Nothing shows when the key has been stored.
  const sendUntilAnswered = async () => {
    if (await editor.panel.locator('.call-note[role=alert]').isVisible()) await editor.button('Send').click();
    return editor.region('Answer').isVisible();
  };
  await expect.poll(sendUntilAnswered, { timeout: 30_000, interval: 1000 }).toBe(true);
  await editor.button('Overview').click();
  await expectText(editor.panel.getByRole('alert')).toContain('401');
});

it('runs once the key is set from that message', async () => {
  await editor.panel.getByRole('button', { name: 'Set Key' }).click();
  await editor.answer('API key', 'sk-new-key');
  await editor.answer('Headers: x-gateway-token', '');
  await editor.finished(TRIALS);
});

it('asks before a large run, drafts cases and runs a sample', async () => {
  script = (asked) => {
    const { draftingFor, rewording, user } = asked;
    if (asked.reviewing) return reviews(asked);
    if (draftingFor === 'order_bells' || rewording) return { text: 'I would rather not.' };
    if (draftingFor) {
      const part = draftingFor.replace('order_', '');
      return drafts(
        [`We need 5 more ${part}.`, { amount: 5 }],
        [`Get us 12 ${part}, please.`, { amount: 12 }],
        [`Could you restock 40 ${part}?`, { amount: 40 }],
      );
    }
    return call(`order_${PARTS.find((part) => user.includes(part))}`, { amount: Number(/\d+/.exec(user)?.[0]) });
  };
  await editor.openFile('depot.json');
  await editor.lens('Benchmark toolset').click();
  await expectText(editor.quickInput).toMatch(
    /1\d\d requests \(2\d to draft cases\), about [\d,]+ tokens.*sample of 30 of the 60/,
  );
  expect(gateway.requests).toEqual([]);
  await editor.screenshot('large run');
  await editor.pick('Run a sample');

  await expectText(editor.panel.locator('footer')).toContain('cases from depot.cases.yaml');
  await editor.region('Progress').waitFor({ state: 'detached' });
  await expectText(editor.region('Accuracy gate')).toMatch(/100% accuracy.*29 baseline cases/);
  await expectText(editor.region('Cases derived from the schema')).toContain('order_bells');
  const saved = editor.notification('depot.cases.yaml');
  await expectText(saved).toContain('order_bells');
  await editor.screenshot('drafted');
  await saved.getByRole('button', { name: 'Open Cases' }).click();
  await expectText(editor.page.locator('.editor-instance .view-lines')).toContain('origin: drafted');

  await editor.openFile('tools.json');
  await editor.panel.getByRole('button', { name: 'depot.cases.yaml' }).click();
  await expectText(editor.page.locator('.editor-instance .view-lines')).toContain('origin: drafted');
});

it('leads from the earlier try to the toolset that was tried, not to the one on show', async () => {
  const activeTab = editor.page.locator('.tab.active');
  await editor.button('Try it').click();
  await editor.button('Open Cases').click();
  await expectText(activeTab).toContain('tools.cases.yaml');
  await editor.button('Go to search_products.limit').click();
  await expectText(activeTab).toContain('tools.json');
  await editor.button('Overview').click();
});

it('takes a typed model name, and offers another model when that one is unknown', async () => {
  await editor.openFile('tools.json');
  await editor.command('Toolgauge: Select Model');
  await editor.pick('Ollama');
  await editor.quickInput.getByPlaceholder('Pick a model').fill('missing:7b');
  await editor.pick('missing:7b');
  await expect.poll(() => editor.host.machineSettings(), { timeout: 30_000 }).toContain('ollama:missing:7b');
  // The setting is on disk a moment before the extension is told of it.
  await editor.clickLens(editor.lens('Benchmark toolset'), () => ollama.requests.length > 0);
  await expectText(editor.panel.getByRole('alert')).toContain('ollama pull missing:7b');

  await editor.panel.getByRole('button', { name: 'Select Model' }).click();
  await editor.pick('Ollama');
  await editor.pick('scripted');
  // Until the new run starts, the earlier one is on show.
  await expectText(editor.panel.locator('header')).toContain('ollama:scripted');
  await editor.finished(TRIALS);
  expect(ollama.requests.filter(({ headers }) => 'x-gateway-token' in headers)).toEqual([]);
});

it('switches a provider to prompt mode', async () => {
  ollama.requests.length = 0;
  await editor.command('Toolgauge: Select Model');
  await editor.pick('Ollama');
  await editor.pick('Change the API');
  await editor.pick('Prompt mode');
  await expectText(editor.quickInput).toMatch(/Model of ollama.*Change the API.*Prompt mode/);
  await editor.pick('scripted');
  await editor.clickLens(editor.lens('Benchmark toolset'), () => ollama.requests.length > 0);
  await expect.poll(() => ollama.requests[0]?.body.messages[0]?.content, { timeout: 30_000 }).toContain('<tools>');
  expect(ollama.requests[0]?.tools).toEqual([]);
});
