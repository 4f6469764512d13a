import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseAction } from '../../client/src/run/action-format';
import type { PanelState } from '../../media/src/messages';
import { serveModel } from '../support/project';
import { REFUND_DESK, hastyClerk } from '../support/refund-scenarios';
import { startSession } from './session';

const NAME = 'tools.scenarios.yaml';
const SCENARIOS = REFUND_DESK[NAME];
const STATE = { orders: { A1: { status: 'paid', total: 80 }, 'B-2': { status: 'paid', note: 'Gift' } } };
const WITH_STATE_FILE = SCENARIOS.replace(/^state:.*$/m, 'state: ./state.json');

const marked = async (file) => (await file.diagnostics()).map(({ range }) => file.document.getText(range));

test('marks faults of format, syntax, tool names and paths, each at its place', async () => {
  const { open } = await startSession(REFUND_DESK);
  const file = await open(NAME, SCENARIOS);
  expect(await file.diagnostics()).toEqual([]);
  for (const [right, wrong, place] of [
    ['risk: read', 'rsik: read', 'rsik'],
    ['$lookup(state.orders, args.id)', '$lookup(state.orders,', '$lookup(state.orders,'],
    ['tool: refund,', 'tool: refnud,', 'refnud'],
    ['state.orders', 'state.ordres', '$lookup(state.ordres, args.id)'],
  ]) {
    await file.replace(SCENARIOS, SCENARIOS.replace(right, wrong));
    expect(await marked(file)).toEqual([place]);
    await file.replace(file.document.getText(), SCENARIOS);
  }
});

test('follows unsaved edits to the tools and the state file, and marks a state file that is missing', async () => {
  const { open } = await startSession({ ...REFUND_DESK, 'state.json': STATE });
  const file = await open(NAME, WITH_STATE_FILE);
  expect(await file.diagnostics()).toEqual([]);
  const state = await open('state.json', JSON.stringify(STATE));
  await state.replace('orders', 'sales');
  expect(await marked(file)).toContain('$lookup(state.orders, args.id)');
  await state.replace('sales', 'orders');

  await (await open('tools.json', REFUND_DESK['tools.json'])).replace('get_order', 'find_order');
  expect(await marked(file)).toContain('get_order');
  await file.replace('./state.json', './lost.json');
  expect(await file.diagnostics()).toMatchObject([
    { range: file.rangeOf('./lost.json'), message: expect.stringMatching(/^Cannot read .*lost\.json/) },
  ]);
});

test('evaluates nothing while one types', async () => {
  const { open } = await startSession(REFUND_DESK);
  const failing = SCENARIOS.replace('$lookup(state.orders, args.id)', '$error("evaluated")');
  expect(await (await open(NAME, failing)).diagnostics()).toEqual([]);
});

test('pairs a file that the config names, and takes no state for tools', async () => {
  const text = SCENARIOS.replace('state: {', 'state: {tools: [{name: saw, input_schema: {type: object}}], ');
  const { open, request } = await startSession({
    'tools.json': REFUND_DESK['tools.json'],
    'talks.yaml': text,
    'toolgauge.json': { toolsets: { desk: { files: 'tools.json', scenarios: 'talks.yaml' } } },
  });
  expect((await request('toolgauge/toolsets', {})).map(({ name }) => name)).toEqual(['desk']);
  const file = await open('talks.yaml', text.replace('tool: refund,', 'tool: saw,'));
  expect(await marked(file)).toEqual(['saw']);
  expect(await file.ask('codeLens')).toEqual([]);
  expect(await (await open('load.scenarios.yaml', 'scenarios: [{users: 5}]')).diagnostics()).toEqual([]);
});

const behaviour = (lines: string) => `state: ./state.json\nbehaviour:\n  refund:\n${lines}\n`;
const action = (text: string) => `scenarios:\n  - id: a\n    expect:\n      actions:\n        - ${text}\n`;

test('completes keys, tools, parameters, and paths in expressions', async () => {
  const { at } = await startSession({ ...REFUND_DESK, 'state.json': STATE });
  const places: [string, string[]][] = [
    ['pol‸', ['policy', 'scenarios']],
    [behaviour('    risk: write\n    ‸'), ['effects', 'returns']],
    [behaviour('    risk: ‸'), ['irreversible']],
    [behaviour('    risk: write\n  ‸'), ['get_order']],
    [behaviour('    key: [‸]'), ['id']],
    [behaviour('    returns: $lookup(state.orders, args.‸)'), ['id']],
    [behaviour("    let: {o: '$count(state.or‸)'}"), ['orders']],
    [behaviour('    returns: state.orders.*.‸'), ['total', 'note']],
    [behaviour('    returns: |\n      1 +\n      state.orders.`B-2`.‸'), ['note']],
    ['policy:\n  rules:\n    - {id: a, tool: ‸}', ['refund']],
    ['policy:\n  rules:\n    - {id: a, must: ca‸}', ['calls', 'args']],
    ['scenarios:\n  - id: a\n    user:\n      ‸', ['goal', 'script']],
    [action('tool: ‸'), ['refund']],
    [action('{tool: refund, args: {‸}}'), ['id']],
  ];
  for (const [text, wanted] of places) {
    const labels = (await (await at(NAME, text)).here('completion')).map(({ label }) => label);
    expect(labels, text).toEqual(expect.arrayContaining(wanted));
  }
  const items = await (await at(NAME, behaviour('    returns: state.orders.‸'))).here('completion');
  expect(items.map(({ textEdit }) => textEdit.newText)).toEqual(['A1', '`B-2`']);
});

test('a rename reaches behaviours, rules, actions and expressions', async () => {
  const { at, applied } = await startSession(REFUND_DESK);
  const renamed = async (name: string, newName: string) => {
    const tools = REFUND_DESK['tools.json'];
    const offset = tools.lastIndexOf(`"${name}"`, tools.lastIndexOf('"required"')) + 1;
    const file = await at('tools.json', `${tools.slice(0, offset)}‸${tools.slice(offset)}`);
    return applied(await file.here('rename', { newName }))[NAME];
  };
  expect(await renamed('get_order', 'find_order')).toBe(SCENARIOS.replaceAll('get_order', 'find_order'));
  expect(await renamed('refund', 'repay')).toBe(SCENARIOS.replace(/\brefund(?=[:,])/g, 'repay'));
  expect(await renamed('id', 'order')).toBe(
    SCENARIOS.replace('"orders", args.id', '"orders", args.order').replace('args: {id', 'args: {order'),
  );
});

test('without a toolset, expressions are still checked and tools are not', async () => {
  const { open } = await startSession();
  const text = SCENARIOS.replace('state.orders', 'state.ordres').replace('policy:', 'policy:\n  text: ./lost.md');
  expect(await marked(await open(NAME, text))).toEqual(['./lost.md', '$lookup(state.ordres, args.id)']);
});

test('a call in a conversation is saved as a case with its messages', async () => {
  const { request, uriOf, applied } = await startSession({ ...REFUND_DESK, 'tools.cases.yaml': 'cases: []\n' });
  const messages = [
    { role: 'user', content: 'Refund A1.' },
    { role: 'assistant', content: 'Sure?' },
    { role: 'user', content: 'Yes' },
  ];
  const edit = { type: 'add', user: 'Yes', messages, expect: [{ tool: 'refund', args: { id: 'A1' } }] };
  const action = parseAction({ type: 'editCase', edit }, { file: null, history: null } as PanelState);
  expect(action).toEqual({ type: 'editCase', edit });
  const { value } = await request('toolgauge/editCase', { selection: { uri: uriOf('tools.json') }, edit });
  expect(parse(applied(value)['tools.cases.yaml']).cases).toEqual([{ id: 'yes', messages, expect: edit.expect }]);
});

test('lists scenarios with their places, runs one by its id, and refuses curl for it', async () => {
  const server = await serveModel(hastyClerk);
  const { request, uriOf } = await startSession(REFUND_DESK);
  const uri = uriOf('tools.json');
  expect((await request('toolgauge/scenarios', { uri })).value).toMatchObject({
    uri: uriOf(NAME),
    cases: [
      { id: 'money-back', request: 'Refund order A1.', probe: 'scenario', range: { start: { line: 14 } } },
      { id: 'order-status' },
    ],
  });

  const model = { model: 'openai:scripted', baseUrl: server.url };
  const selection = { uri, caseIds: ['money-back'], probes: ['scenario'] };
  const { file } = await request('toolgauge/run', { runId: '1', selection, model });
  const { trials } = (await request('toolgauge/readRun', { file })).value;
  expect(trials).toMatchObject([{ case: 'money-back', probe: 'scenario' }]);
  expect((await request('toolgauge/curl', { file, trial: trials[0], model })).refusal.message).toMatch(
    /is a conversation/,
  );
});
