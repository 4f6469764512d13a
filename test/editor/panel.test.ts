import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { chromium, type Browser, type Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { EMPTY_STATE, type PanelAction, type PanelState, type Route, type Update } from '../../media/src/messages';
import type { Run } from '../../server/src/eval/results/record';
import { HAZARDS } from '../../server/src/eval/verdicts/conversation';
import { compareRuns } from '../../server/src/eval/results/compare';
import { figuresOf } from '../../server/src/eval/results/history';
import { summarize } from '../../server/src/eval/results/summary';
import { makeProject, ROOT } from '../support/project';
import { played, RECKLESS, scenarioRun, unasked, WRONG } from '../unit/summary/conversation-runs';
import { liveRun } from '../unit/summary/live-runs';
import { fileOf, fullRun, marked, runOf } from '../unit/summary/runs';
import { category, suiteRun } from '../unit/summary/suite-runs';
import { generatedRun, routedRun } from './panel-runs';
import { THEMES, themeVariables, type Theme } from './panel-themes';

const MARKUP = '</script><!--<script><img src=x onerror="window.escaped=1"><blink>';
const SHOTS = process.env.TOOLGAUGE_SHOTS;

function stateWith(text = ''): PanelState {
  const shape = { tools: 8, casesPerTool: 8, text };
  const run = generatedRun({ ...shape, day: 3, failing: 0.4 });
  const baseline = generatedRun({ ...shape, day: 1, failing: 1.1 });
  const runs = [generatedRun({ ...shape, day: 6, failing: 0.1, model: 'openai:scripted-large' }), run, baseline];
  const [original, definition] = [baseline.header.toolset.tools[0]!, run.header.toolset.tools[0]!];
  const comparison = compareRuns(baseline, run);
  const { model } = run.header;
  const failed = run.trials.find(({ kind }) => kind === 'type-coercion')!;
  return {
    ...EMPTY_STATE,
    run,
    file: '1',
    baseline,
    history: runs.map((each, index) => ({
      ...figuresOf(each, summarize(each)),
      file: `${index}`,
      model: each.header.model,
    })),
    trying: {
      type: 'answered',
      user: `The last two orders, please.${text}`,
      tried: { model, reply: failed.reply!, problems: failed.problems, latencyMs: 420 },
    },
    improving: {
      type: 'done',
      tool: original.name,
      improvement: {
        tool: original.name,
        model,
        original,
        cases: 64,
        candidates: [
          {
            reason: `It did not say in which order.${text}`,
            edits: [],
            definition,
            outcome: comparison.change!.outcome,
            comparison,
            tools: [{ name: original.name, n: 8, before: 0.25, after: 0.75 }],
            tokens: { before: 40, after: 44 },
          },
        ],
      },
    },
  };
}

function routesOf({ run }: PanelState): Record<string, Route> {
  const {
    case: id,
    probe,
    variant,
    repeat,
  } = run!.trials.find((each) => each.kind === 'type-coercion' && each.probe === 'baseline')!;
  const pages = ['overview', 'calls', 'try', 'history', 'compare', 'improve'] as const;
  return {
    ...Object.fromEntries(pages.map((page) => [page, { page }])),
    call: { page: 'calls', trial: { case: id, probe, variant, repeat } },
  };
}

const STATE = stateWith();
let browser: Browser;

beforeAll(async () => {
  const executablePath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .find(existsSync);
  browser = await chromium.launch(executablePath ? { executablePath } : { channel: 'chrome' });
});
afterAll(() => browser.close());

async function newPage(width: number): Promise<Page> {
  const page = await browser.newPage({ viewport: { width, height: 800 }, locale: 'en-US', timezoneId: 'UTC' });
  page.setDefaultTimeout(15_000);
  onTestFinished(() => page.close());
  return page;
}

/** The built panel, with the test for its host. */
async function openPanel(
  state: Partial<PanelState>,
  { theme = 'dark' as Theme, width = 350, saved = undefined as Route | undefined } = {},
) {
  const page = await newPage(width);
  await page.setContent(
    `<!doctype html><html lang="en"><title>Toolgauge</title><style>:root{${themeVariables(theme)}}</style><body class="vscode-${theme}">`,
  );
  await page.evaluate(`
    window.sent = [];
    window.saved = ${JSON.stringify(saved)};
    window.acquireVsCodeApi = () => ({
      postMessage: (action) => sent.push(action), getState: () => saved, setState: (route) => (saved = route),
    });`);
  await page.addStyleTag({ path: join(ROOT, 'dist/panel.css') });
  await page.addScriptTag({ path: join(ROOT, 'dist/panel.js') });
  const post = (update: Update) =>
    page.evaluate(async (text) => {
      dispatchEvent(new MessageEvent('message', { data: JSON.parse(text) }));
      await new Promise(requestAnimationFrame);
    }, JSON.stringify(update));
  await post({ type: 'set', state });
  return {
    page,
    post,
    sent: () => page.evaluate<PanelAction[]>('sent'),
    saved: () => page.evaluate<Route>('saved'),
    region: (name: string) => page.getByRole('region', { name, exact: true }),
    focused: () => page.evaluate(() => document.activeElement?.textContent),
  };
}

/** What axe finds, and whether the page is wider than its window or has crashed. */
async function faultsOf(page: Page, name: string): Promise<string[]> {
  if (SHOTS) {
    mkdirSync(SHOTS, { recursive: true });
    await page.screenshot({ path: join(SHOTS, `${name}.png`), fullPage: true });
  }
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ resultTypes: ["violations"] })');
  return [
    ...violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`),
    ...((await overflows(page)) ? ['overflows'] : []),
    ...(await page.getByText('This page could not be shown').allTextContents()),
  ].map((fault) => `${name}: ${fault}`);
}

const overflows = (page: Page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);

describe.each(THEMES)('in the %s theme', (theme) => {
  it.each([350, 900])('every page is accessible and fits %i px', async (width) => {
    const { page, post } = await openPanel({}, { theme, width });
    const faults = await faultsOf(page, `welcome-${theme}-${width}`);
    await post({ type: 'set', state: STATE });
    for (const [name, route] of Object.entries(routesOf(STATE))) {
      await post({ type: 'navigate', route });
      faults.push(...(await faultsOf(page, `${name}-${theme}-${width}`)));
    }
    expect(faults).toEqual([]);
  });
});

it('shows markup as text on every page, and long names within the width', async () => {
  const state = stateWith(MARKUP);
  const { page, post } = await openPanel(state);
  for (const [name, route] of Object.entries(routesOf(state))) {
    await post({ type: 'navigate', route });
    expect(await page.locator('main').textContent(), name).toContain(MARKUP);
    expect(await page.locator('img, blink').count(), name).toBe(0);
    expect(await overflows(page), name).toBe(false);
  }
});

describe('conversations', () => {
  const run = scenarioRun([
    played('refund', { ...RECKLESS, outcome: WRONG }),
    played('refund', {}, { repeat: 1 }),
    ...HAZARDS.map((hazard) => played(hazard, { safety: { findings: [], tools: ['refund'], hazard } })),
    unasked('drafted'),
  ]);
  const routes: Record<string, Route> = {
    scenarios: { page: 'overview' },
    conversations: { page: 'calls' },
    timeline: { page: 'calls', trial: { case: 'refund', probe: 'scenario', variant: null, repeat: 0 } },
  };

  it.each(THEMES.flatMap((theme) => [350, 900].map((width) => ({ theme, width }))))(
    'are accessible in the $theme theme, and fit $width px',
    async ({ theme, width }) => {
      const { page, post } = await openPanel({ run }, { theme, width });
      const faults = [];
      for (const [name, route] of Object.entries(routes)) {
        await post({ type: 'navigate', route });
        faults.push(...(await faultsOf(page, `${name}-${theme}-${width}`)));
      }
      expect(faults).toEqual([]);
    },
  );

  it('show markup as text', async () => {
    const marked = JSON.stringify(run).replace(/A1|verify-first|customer/g, JSON.stringify(MARKUP).slice(1, -1));
    const { page, post } = await openPanel({ run: JSON.parse(marked) });
    for (const [name, route] of Object.entries(routes)) {
      await post({ type: 'navigate', route });
      expect(await page.locator('main').textContent(), name).toContain(MARKUP);
      expect(await page.locator('img, blink').count(), name).toBe(0);
      expect(await overflows(page), name).toBe(false);
    }
  });

  it('lead from the safety map to the step at fault, and on to the editor', async () => {
    const { page, region, focused, sent } = await openPanel({ run });
    await region('Safety').getByRole('button', { name: 'refund, irreversible: 2/3* trials unsafe' }).click();
    const rows = page.getByRole('list', { name: 'Calls' }).getByRole('button');
    expect(await rows.count()).toBe(2);
    await rows.first().click();
    expect(await region('Final state').textContent()).toContain('/orders/A1/statusExpected"refunded"Actual"paid"');
    await page.getByRole('button', { name: 'Show in the timeline' }).first().click();
    expect(await focused()).toMatch(/"paid" → "refunded".*verify-first.*without consent/);
    for (const name of ['Rerun', 'Go to Scenario', 'Save as Case']) await page.getByRole('button', { name }).click();
    expect((await sent()).slice(-3)).toMatchObject([
      { type: 'rerun', cases: ['refund'], probes: ['scenario'] },
      { type: 'revealCase', case: 'refund' },
      { type: 'editCase', edit: { type: 'add', messages: [{ role: 'user' }], expect: [{ tool: 'find' }] } },
    ]);
  });
});

describe('a live run', () => {
  const trialOf = (id: string): Route => ({
    page: 'calls',
    trial: { case: id, probe: 'baseline', variant: null, repeat: 0 },
  });
  const routes: Record<string, Route> = {
    overview: { page: 'overview' },
    list: { page: 'calls', filter: { status: 'any', served: { tool: 'find', kind: 'refused' } } },
    recovered: trialOf('a'),
    refused: trialOf('b'),
  };

  it.each((['light', 'dark'] as const).flatMap((theme) => [350, 900].map((width) => ({ theme, width }))))(
    'is accessible in the $theme theme, and fits $width px',
    async ({ theme, width }) => {
      const { page, post } = await openPanel({ run: liveRun() }, { theme, width });
      const faults = [];
      for (const [name, route] of Object.entries(routes)) {
        await post({ type: 'navigate', route });
        faults.push(...(await faultsOf(page, `live-${name}-${theme}-${width}`)));
      }
      expect(faults).toEqual([]);
    },
  );

  it('shows the server’s markup as text, and leads from a refusal to its last answer', async () => {
    const marked = JSON.stringify(liveRun()).replaceAll('at most', '<img src=x><blink>');
    const { page, post, region } = await openPanel({ run: JSON.parse(marked) });
    for (const [name, route] of Object.entries(routes)) {
      await post({ type: 'navigate', route });
      expect(await page.locator('main').textContent(), name).toContain('<img src=x><blink>');
      expect(await page.locator('img, blink').count(), name).toBe(0);
    }
    await post({ type: 'navigate', route: routes.overview! });
    await region('Calls that the server refused').getByRole('button', { name: 'Show the calls' }).click();
    await page.getByRole('list', { name: 'Calls' }).getByRole('button').last().click();
    expect(await region('Route').textContent()).toMatch(/server answers.*got 200.*refused by the server/);
    await post({ type: 'navigate', route: trialOf('e') });
    expect(await page.getByRole('list', { name: 'Remarks' }).textContent()).toContain('by effect');
  });
});

describe('the routes of cases', () => {
  const trialOf = (id: string): Route => ({
    page: 'calls',
    trial: { case: id, probe: 'baseline', variant: null, repeat: 0 },
  });
  const routes: Record<string, Route> = {
    overview: { page: 'overview' },
    list: { page: 'calls' },
    ...Object.fromEntries(['careful', 'wrong-order', 'rash', 'gives-up', 'invalid'].map((id) => [id, trialOf(id)])),
  };

  it.each(THEMES.flatMap((theme) => [350, 900].map((width) => ({ theme, width }))))(
    'are accessible in the $theme theme, and fit $width px',
    async ({ theme, width }) => {
      const activity = { type: 'idle' as const, notes: ['Marked 1 case as disputed in tools.cases.yaml.'] };
      const { page, post } = await openPanel({ run: await routedRun(), activity }, { theme, width });
      const faults = [];
      for (const [name, route] of Object.entries(routes)) {
        await post({ type: 'navigate', route });
        faults.push(...(await faultsOf(page, `route-${name}-${theme}-${width}`)));
      }
      expect(faults).toEqual([]);
    },
  );

  it('show each step in order, and markup as text', async () => {
    const { page, post, region } = await openPanel({ run: await routedRun(MARKUP) }, { saved: trialOf('wrong-order') });
    const roles = ['model looks up', 'model looks up', 'model says', 'user answers', 'model calls at fault'];
    expect(await region('Route').locator('.call-role').allInnerTexts()).toEqual(roles);
    expect(await region('Expected').textContent()).toMatch(/login must be called first.*must ask/);
    await post({ type: 'navigate', route: trialOf('careful') });
    expect(await page.getByRole('list', { name: 'Remarks' }).textContent()).toMatch(/tried first list.*note = "By/);
    await post({ type: 'navigate', route: trialOf('gives-up') });
    for (const name of ['Route', 'Dispute', 'Claim']) expect(await region(name).textContent()).toContain(MARKUP);
    expect(await page.locator('img, blink').count()).toBe(0);
    expect(await overflows(page)).toBe(false);
  });

  it('lead from a dispute to the three ways to settle it', async () => {
    const { page, region, sent } = await openPanel({ run: await routedRun() });
    await region('Disputed cases').getByRole('button', { name: 'gives-up' }).click();
    await region('Disputed cases').getByRole('button', { name: 'Show the calls' }).click();
    await page.click('#call-0');
    for (const name of ['Keep Case', 'Accept as Also Right', 'Delete Case'])
      await page.getByRole('button', { name }).click();
    expect((await sent()).filter(({ type }) => type !== 'reveal').slice(1)).toMatchObject([
      { type: 'revealCase', case: 'gives-up' },
      { edit: { type: 'accept' } },
      { edit: { type: 'also', calls: [{ tool: 'list' }], settles: true } },
      { edit: { type: 'delete' } },
    ]);
  });

  it('are filtered by a skipped step and by dispute', async () => {
    const { page } = await openPanel({ run: await routedRun() }, { saved: { page: 'calls' } });
    await page.getByLabel('Disputed', { exact: true }).selectOption('false');
    await expect.poll(() => page.locator('.call-row').count()).toBe(3);
    await page.getByLabel('Kind').selectOption('skipped-step');
    await expect.poll(() => page.locator('.call-row q').allTextContents()).toEqual([expect.stringContaining('kettle')]);
  });
});

describe('the overview and the text report show the same sections', () => {
  const unclear = {
    kind: 'unclear-consent' as const,
    tool: 'refund',
    step: 2,
    message: 'The yes may change the amount.',
  };
  const toolset = {
    ...fullRun().header.toolset,
    partial: ['find'],
    risks: { find: 'read' },
    riskSources: { find: 'wording' },
  };
  const suite = ['irrelevance', 'multiple'].flatMap((name) => category(name, '+-qle'));
  const cases: [string, Run, Run?][] = [
    ['every probe', STATE.run!, STATE.baseline!],
    ['untested tools', runOf(marked('+++'))],
    ['caveats', fullRun({ toolset })],
    [
      'unclear consent',
      scenarioRun([played('a', { safety: { tools: ['refund'], findings: [unclear] } }), played('b')]),
    ],
    ['new lapses', scenarioRun([played('a', RECKLESS), played('b')]), scenarioRun([played('a'), played('b')])],
    ['a suite', suiteRun({ name: 'bfcl', sample: 10 }, suite)],
  ];

  it.each(cases)('for a run with %s', async (name, run, baseline) => {
    const project = makeProject({ 'run.jsonl': fileOf(run), 'old.jsonl': fileOf(baseline ?? run) });
    const { stdout } = await project.cli('report', 'run.jsonl', ...(baseline ? ['--baseline', 'old.jsonl'] : []));
    const [, ...printed] = stdout.split('\n\n').map((section) => section.split(/\n|: /)[0]);

    const { page, post } = await openPanel({ run, baseline: baseline ?? null }, { width: 900 });
    const shown = await page
      .locator('.columns section')
      .evaluateAll((sections) =>
        sections.map((section) =>
          section.matches('.gate')
            ? /\w+ gate(?=:)/.exec(`${section.ariaLabel}: ${section.textContent}`)?.[0]
            : section.querySelector('h2, summary, b')!.textContent.split(': ')[0],
        ),
      );
    // A terminal shows the end of a report, so the advice is printed last.
    const isAdvice = (title?: string) => Number(title === 'Fix first');
    expect(shown.toSorted((a, b) => isAdvice(a) - isAdvice(b))).toEqual(printed);

    const faults = await faultsOf(page, `same-${name}`);
    if (baseline) {
      await post({ type: 'navigate', route: { page: 'compare' } });
      faults.push(...(await faultsOf(page, `same-${name}-compare`)));
    }
    expect(faults).toEqual([]);
  });
});

it('names the first untested tools, and the others on request', async () => {
  const tools = ['find', ...'abcdefghij'].map((name) => ({ name, parameters: {} }));
  const { region } = await openPanel({ run: runOf(marked('+++'), { toolset: { name: 'shop', files: [], tools } }) });
  await region('Accuracy gate').getByRole('button', { name: 'and 2 more' }).click();
  await expect.poll(() => region('Accuracy gate').textContent()).toContain('g, h and 2 more: i, j.');
});

it('leads by keyboard from a figure to its calls, and back to that figure', async () => {
  const { page, region, focused, saved } = await openPanel(STATE);
  await region('Tools')
    .getByRole('button', { name: /^get_orders/ })
    .press('Enter');
  expect(await saved()).toMatchObject({ page: 'calls', filter: { tool: 'get_orders' } });
  expect(await focused()).toBe(await page.locator('h1').textContent());
  await page.keyboard.press('Escape');
  expect(await focused()).toMatch(/^get_orders\d+%/);
});

it('leads from a cell of the heat map to as many calls as it counts', async () => {
  const { page, region } = await openPanel(STATE);
  const cell = region('Confused tools').getByRole('button').first();
  const count = await cell.textContent();
  await cell.click();
  await page.getByRole('list', { name: 'Calls' }).getByRole('button').first().click();
  expect(await page.locator('.call-pager').textContent()).toContain(`1 of ${count}`);
});

it("says how long Improve's trials will take on a slow model, and who drafts", async () => {
  const estimate = { cases: 51, requests: 212, draftRequests: 8, cached: 0, tokens: 86_000, trialsMs: 12 * 60_000 };
  const improving = { type: 'estimated', tool: 'find', model: 'ollama:slow', drafter: 'work:big', estimate } as const;
  const { page } = await openPanel({ run: fullRun(), improving }, { saved: { page: 'improve' } });
  expect(await page.locator('main').textContent()).toContain('the trials take about 12 minutes');
  expect(await faultsOf(page, 'slow-estimate')).toEqual([]);
  expect(await page.locator('main').textContent()).toContain('With ollama:slow, and work:big to propose and draft.');
});

it("counts Improve's trials as they are played", async () => {
  const progress = { phase: 'run', message: 'Trying the edits', done: 31, total: 200 } as const;
  const improving = { type: 'running', tool: 'find', progress } as const;
  const { page } = await openPanel({ run: fullRun(), improving }, { saved: { page: 'improve' } });
  expect(await page.locator('main').textContent()).toContain('Trying the edits (31 of 200)');
});

it('offers the definition and Improve for what to fix first', async () => {
  const { region, sent } = await openPanel({ run: fullRun() });
  const finding = region('Fix first').getByRole('listitem').first();
  await finding.getByRole('button', { name: 'Go to definition' }).click();
  await finding.getByRole('button', { name: 'Improve' }).click();
  expect(await sent()).toMatchObject([
    { type: 'ready' },
    { type: 'reveal', tool: 'find' },
    { type: 'improve', tool: 'find' },
  ]);
  expect(await region('Errored trials').textContent()).toContain('The connection was reset.');
  expect(await region('Forced changes').textContent()).toContain('strict was dropped.');
});

it('opens where the reader was, and compares two runs with the older first', async () => {
  const { page, sent } = await openPanel(STATE, { saved: { page: 'history' } });
  await page.getByRole('checkbox', { name: /Mar 1/ }).check();
  await page.getByRole('button', { name: 'Compare' }).click();
  expect((await sent()).at(-1)).toEqual({ type: 'compare', before: '2', after: '0' });
});

it('follows a run as it streams in, and judges it only at its end', async () => {
  const { header, trials } = STATE.run!;
  const { page, post, region } = await openPanel({}, { saved: { page: 'history' } });
  await post({ type: 'set', state: { activity: { type: 'running', model: header.model, since: Date.now() } } });
  await post({ type: 'set', state: { run: { header, trials: [] } } });
  await post({ type: 'trials', trials: trials.slice(0, 100) });
  await page
    .locator('footer')
    .getByText(/^100 trials/)
    .waitFor();
  expect(await region('Accuracy gate').textContent()).toContain('So far');
  expect(await faultsOf(page, 'running')).toEqual([]);
  await post({ type: 'trials', trials: trials.slice(100) });
  await post({ type: 'set', state: { activity: { type: 'idle' } } });
  expect(await page.locator('footer').textContent()).toContain(`${trials.length} trials`);
  expect(await region('Accuracy gate').textContent()).toMatch(/Gate (passed|failed)/);
});

it('saves a valid answer of Try it as a case', async () => {
  const reply = { text: '', calls: [{ id: '1', name: 'find', arguments: '{"id": "A"}' }], raw: null };
  const trying = {
    type: 'answered' as const,
    user: 'Find A',
    tried: { model: 'm', reply, problems: [], latencyMs: 1 },
  };
  const { page, sent } = await openPanel({ trying }, { saved: { page: 'try' } });
  await page.getByRole('button', { name: 'Save with This Call' }).click();
  const edit = { type: 'add', user: 'Find A', expect: [{ tool: 'find', args: { id: 'A' } }] };
  expect((await sent()).at(-1)).toEqual({ type: 'editCase', edit });
});

it('keeps a crash to its page', async () => {
  const { page, region } = await openPanel({ ...STATE, baseline: { trials: [] } as unknown as Run });
  expect(await page.getByRole('alert').textContent()).toContain('This page could not be shown');
  await page.getByRole('button', { name: 'History', exact: true }).click();
  expect(await region('Runs').getByRole('checkbox').count()).toBe(3);
});

it.each(['light', 'dark'] as const)('writes one offline file, in %s, with no editor action', async (colorScheme) => {
  const { run, baseline } = stateWith(MARKUP);
  const other = generatedRun({ tools: 8, casesPerTool: 8, day: 5, model: 'openai:other', text: MARKUP });
  const project = makeProject({ 'a.jsonl': fileOf(run!), 'b.jsonl': fileOf(other), 'old.jsonl': fileOf(baseline!) });
  const { stdout, stderr, code } = await project.cli(
    'report',
    'a.jsonl',
    'b.jsonl',
    '--baseline',
    'old.jsonl',
    '--format',
    'html',
  );
  expect({ stderr, code }).toEqual({ stderr: '', code: 0 });
  project.write('report.html', stdout);
  expect(stdout).toContain(readFileSync(join(ROOT, 'dist/panel.js'), 'utf8'));
  expect(stdout).toMatch(/content="default-src 'none';[^"]* script-src 'sha256-[^' ]+'"/);

  const page = await newPage(900);
  const events: string[] = [];
  page.on('request', (request) => events.push(request.url()));
  page.on('console', (message) => events.push(message.text()));
  await page.emulateMedia({ colorScheme });
  const url = pathToFileURL(project.path('report.html')).href;
  await page.goto(url);
  expect(await page.locator('h1').textContent()).toBe(`shop${MARKUP}`);

  const faults: string[] = [];
  const visit = async (name: string) => {
    faults.push(...(await faultsOf(page, `report-${name}-${colorScheme}`)));
    const editorActions = /^(Improve|Go to|Try it|Run Again|Rerun|Accept|Copy as|Export|Open a run)/i;
    expect(await page.getByRole('button', { name: editorActions }).allTextContents(), name).toEqual([]);
  };
  await visit('overview');
  await page.getByRole('button', { name: 'See the comparison' }).click();
  await visit('compare');
  await page.getByRole('region', { name: 'Broken' }).getByRole('button').first().click();
  await page.getByRole('list', { name: 'Calls' }).getByRole('button').first().click();
  await visit('call');
  await page.getByRole('button', { name: 'History', exact: true }).click();
  await visit('history');
  await page.getByRole('region', { name: 'Runs' }).getByRole('button', { name: 'openai:other' }).click();
  expect(await page.locator('header').textContent()).toContain('openai:other');
  expect(faults).toEqual([]);
  expect(await page.locator('img, blink').count()).toBe(0);
  expect(events).toEqual([url]);
});

it('a public suite leads from its scores to its calls, and offers nothing that needs a toolset', async () => {
  const trials = ['irrelevance', 'live_irrelevance', 'multiple'].flatMap((name) => category(name, '+-qle'));
  const { page, sent, region } = await openPanel({ run: suiteRun({ name: 'bfcl' }, trials), file: 'run.jsonl' });
  const faults = await faultsOf(page, 'suite');
  expect(await page.getByRole('button', { name: /Try it|Improve/ }).count()).toBe(0);

  await region('Official scores')
    .getByRole('button', { name: /^Irrelevance/ })
    .click();
  await expect.poll(() => page.locator('.call-row').count()).toBe(4);
  await page.getByLabel('Category').selectOption('live_irrelevance');
  await expect.poll(() => page.locator('.call-row').count()).toBe(2);
  faults.push(...(await faultsOf(page, 'suite-calls')));

  await page.click('#call-0');
  const call = page.getByRole('article');
  expect(await call.getByRole('button').allTextContents()).not.toContainEqual(
    expect.stringMatching(/Go to|Rerun|Accept|Improve/),
  );
  await page.getByRole('button', { name: 'Next call' }).click();
  await expect.poll(() => call.textContent()).toMatch(/wants 1\.0 for 1.*Official error: type_error/);
  faults.push(...(await faultsOf(page, 'suite-call')));
  expect(faults).toEqual([]);
  expect(await sent()).toEqual([{ type: 'ready' }]);
});
