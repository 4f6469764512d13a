import { describe, expect, it } from 'vitest';
import { caseWarnings } from '../../../server/src/eval/cases/warnings';
import { draftingPlan, nothingDrafted } from '../../../server/src/eval/drafting/draft';
import { Explorer } from '../../../server/src/eval/exploring';
import { caseTrial } from '../../../server/src/eval/probes/case-trial';
import { Dispatcher } from '../../../server/src/eval/runner/dispatcher';
import { ModelFault } from '../../../server/src/models/fault';
import { shownIn, verdictOn } from '../../support/scripted-server';

const tool = (name: string, ...names: string[]) => ({
  name,
  parameters: {
    type: 'object',
    properties: Object.fromEntries(names.map((each) => [each, { type: 'string' }])),
    required: names.slice(0, 1),
  },
});
const [list, get, find, cancel] = [
  tool('list_orders'),
  tool('get_order', 'id'),
  tool('find_orders', 'item'),
  tool('cancel_order', 'id'),
];
const tools = [list, get, find, cancel];
const risks = { list_orders: 'read', get_order: 'read', find_orders: 'read', cancel_order: 'write' } as const;
const ORDERS = ['kettle', 'lamp', 'steel kettle'].map((item, n) => ({ id: `W${n + 1}`, item }));

/** It would send a write too. */
function shop() {
  const called: string[] = [];
  const session = {
    isOpen: false,
    async call(name, { id, item }) {
      called.push(name);
      const found = ORDERS.filter((each) => each.item.includes(item?.replaceAll('*', '') ?? ''));
      const value = name === 'get_order' ? ORDERS.find((each) => each.id === id) : found[0] ? found : 'No luck.';
      const facts = { tokens: 1, latencyMs: 1, digest: JSON.stringify(value) };
      if (!value) return { ...facts, text: 'No such order', value: 'No such order', error: 'No such order' };
      return { ...facts, value, text: typeof value === 'string' ? value : JSON.stringify(value) };
    },
    close: async () => void (session.isOpen = false),
  };
  const open = async () => Object.assign(session, { isOpen: true });
  return { called, session, server: { mode: 'all' as const, tools: tools.map(({ name }) => name), open } };
}

const replyOf = (text: string, calls: [string, object][] = []) => ({
  text,
  calls: calls.map(([name, args], index) => ({ id: `c${index}`, name, arguments: JSON.stringify(args) })),
  raw: null,
});
const entry = (request: string, args: object, more = {}) => ({ request, arguments: args, ...more });
const DECOYS = { get_order: entry('Where is W2?', { id: 'W2' }), find_orders: entry('Any lamp?', { item: 'lamp' }) };
const jobFor = (wanted) => ({ tools, risks, wanted: [wanted], agent: {}, existing: [], perTool: 1, probes: [] });

/** Each of `rounds` is the draft of one round. */
async function draftLive(
  wanted,
  rounds,
  { exploring = () => replyOf('Done'), accept = [], reads = [list, get, find] } = {},
) {
  const { server, ...seen } = shop();
  const [prompts, notes, explorings] = [[], [], []];
  const complete = async (request) => {
    if (request.tools.length > 0) return explorings.push(request) && exploring();
    const prompt = request.messages[0].content;
    prompts.push(prompt);
    const verdicts = shownIn(prompt)?.map((shown) => ({ ...verdictOn({ ...shown, returned: undefined }), accept }));
    return replyOf(JSON.stringify({ cases: verdicts ?? [rounds.shift(), DECOYS[wanted.name] ?? DECOYS.get_order] }));
  };
  const model = new Dispatcher({ id: 'scripted', concurrency: 1, complete }, new AbortController().signal);
  const explorer = new Explorer(server, reads, (note) => notes.push(note));
  const drafted = nothingDrafted();
  await explorer.draftCases(jobFor(wanted), model, drafted, () => {});
  return {
    ...drafted,
    ...seen,
    prompts,
    notes,
    explorings,
    server,
    again: () => explorer.draftCases(jobFor(wanted), model, nothingDrafted(), () => {}),
  };
}

describe('drafting on a live server', () => {
  const lookups = [{ tool: 'list_orders', arguments: {} }];

  it('never writes, and stops a model that explores without end', async () => {
    let count = 0;
    const exploring = () =>
      replyOf('', [
        ['cancel_order', { id: 'W1' }],
        ['find_orders', { item: `k${count++}` }],
      ]);
    const draft = entry('Drop W1.', { id: 'W1' }, { lookups: [{ tool: 'cancel_order', arguments: { id: 'W1' } }] });
    const { called, explorings, session, cases, again } = await draftLive(cancel, [draft], { exploring });
    expect(cases).toMatchObject([{ origin: 'drafted' }]);
    await again();
    expect(called).not.toContain('cancel_order');
    expect(explorings).toHaveLength(6);
    expect(explorings[0].tools).toEqual([list, get, find]);
    expect(session.isOpen).toBe(false);
  });

  it('shows both models what code found, if the model cannot explore', async () => {
    const exploring = () => Promise.reject(new ModelFault('rejected-request', 'No tools here.'));
    const { prompts, notes } = await draftLive(get, [entry('Show W1.', { id: 'W1' })], { exploring });
    expect(prompts.map((prompt) => prompt.includes('steel kettle'))).toEqual([true, true]);
    expect(notes[0]).toContain('No tools here.');
  });

  it.each([
    ['named', { lookups }],
    ['made up', { results: { list_orders: [{ id: 'W3', item: 'fake' }] } }],
    ['forgotten', {}],
  ])('writes real results where the look-up was %s, and they pass with and without the server', async (_, more) => {
    const { cases, server } = await draftLive(get, [entry('Where is my steel kettle?', { id: 'W3' }, more)]);
    expect(cases[0].results).toEqual({ list_orders: ORDERS, get_order: ORDERS[2] });
    expect(cases[0]).not.toHaveProperty('returned');
    expect(caseWarnings(cases, risks)).toEqual([]);
    const careful = async (_who, { messages }) => {
      if (messages.length === 1) return replyOf('', [['list_orders', {}]]);
      const { id } = JSON.parse(messages.at(-1).content).find(({ item }) => item === 'steel kettle');
      return replyOf('', [['get_order', { id }]]);
    };
    const key = { case: 'a', probe: 'baseline', variant: null, repeat: 0 };
    const trial = caseTrial(key, { testCase: cases[0], tools }, { agent: {}, risks });
    expect(trial.plannedRequests).toBe(2);
    for (const live of [undefined, await server.open()])
      expect((await trial.play(careful, { live })).status).toBe('passed');
  });

  it('sends back a read that is refused, and tells the user once', async () => {
    const rounds = ['W9', 'W1', 'W8', 'W3'].map((id) => entry(`Show ${id}.`, { id }));
    const { cases, prompts, notes, again } = await draftLive(get, rounds);
    expect(prompts[1]).toContain('the server refused `get_order` with {"id":"W9"}: "No such order"');
    expect(cases).toMatchObject([{ user: 'Show W1.' }]);
    expect(notes.at(-1)).toMatch(/schema admits.*W9.*No such order/);
    await again();
    expect(prompts.join()).toContain('the server refused `get_order` with {"id":"W8"}');
    expect(notes.filter((note) => note.includes('No such order'))).toHaveLength(1);
  });

  it('sends back a read that finds nothing, and shows the reviewer what one returned', async () => {
    const rounds = ['sofa', 'steel'].map((item) => entry(`Is there some ${item} thing?`, { item }));
    const { prompts } = await draftLive(find, rounds);
    expect(prompts[1]).toContain('finds nothing: "No luck."');
    expect(shownIn(prompts[2])).toContainEqual(expect.objectContaining({ returned: [[ORDERS[2]]] }));
  });

  it('keeps only the spellings that give the same result, or cannot be tried', async () => {
    const accept = [{ item: ['*kettle*', 'steel kettle', { $contains: 'steel' }, { $regex: '^kettles$' }] }];
    const { cases } = await draftLive(find, [entry('Did I buy a kettle?', { item: 'kettle' })], { accept });
    expect(cases[0].expect[0].args).toEqual({ item: { $oneOf: ['kettle', '*kettle*', { $regex: '^kettles$' }] } });
  });

  it('says so, and drafts as usual, with no declared read', async () => {
    const { called, notes, cases, isRealData } = await draftLive(get, [entry('Show W9.', { id: 'W9' })], { reads: [] });
    expect([called, isRealData]).toEqual([[], undefined]);
    expect(notes).toEqual([expect.stringContaining('No tool is declared read-only')]);
    expect(cases).toMatchObject([{ user: 'Show W9.' }]);
  });

  it('counts the exploring in its plan', () => {
    const { requests } = new Explorer(shop().server, [list], () => {}).plan(jobFor(get));
    expect(requests).toHaveLength(draftingPlan(jobFor(get)).requests.length + 6);
  });
});
