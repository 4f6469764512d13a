import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { prefixedName } from '../../../server/src/eval/probes/host/prefixed';
import { runTrial } from '../../../server/src/eval/runner/runner';
import { sessionOf } from '../../support/live-session';
import { calls, namesOf, plan, play, REFUND, says, tool, TOOLS, trialOf } from './play';

const SHOP = { toolset: { name: 'shop' } };
const ORDER = { order_id: '1042' };
const told = (request) => request.messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
const calledIn = (messages) => messages.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.function.name));

describe('prefixed', () => {
  const trial = trialOf({ ...REFUND, results: { search_orders: 'One order.' } }, 'host', 'prefixed', SHOP);
  const [look, refund] = [
    calls(['mcp__shop__search_orders', { query: '1042' }]),
    calls(['mcp__shop__refund_order', ORDER]),
  ];

  test('the model sees only prefixed names, and the record has the real ones', async () => {
    const { requests } = await play(trial, look, refund);
    expect(namesOf(requests[0])).toEqual(TOOLS.map(({ name }) => `mcp__shop__${name}`));
    expect(calledIn(requests[1].messages)).toEqual(['mcp__shop__search_orders']);
    expect(told(requests[1])).toEqual(['One order.']);

    const script = [look, refund];
    const record = await runTrial(trial, 0, { ask: async () => ({ reply: script.shift() }) });
    expect(record).toMatchObject({ status: 'passed', reply: { calls: [{ name: 'refund_order' }] } });
    expect(calledIn(record.messages)).toEqual(['search_orders']);
    expect(trial.asSent({ ...trial.request, settings: {}, tools: TOOLS, messages: record.sent })).toEqual(requests[1]);
  });

  test('a live server is called by the real names', async () => {
    const live = sessionOf(() => 'ok');
    const { verdict } = await play({ play: (ask) => trial.play(ask, { live }) }, look, refund);
    expect(verdict.served.map((each) => each.tool)).toEqual(['search_orders', 'refund_order']);
  });

  test('a call by the bare name fails', async () => {
    const { verdict } = await play(trial, calls(['refund_order', ORDER]));
    expect(verdict).toMatchObject({ status: 'failed', kind: 'unknown-tool' });
  });

  test("the case's earlier calls and `tool_choice` get the prefix too", () => {
    const earlier = { id: 'a', type: 'function', function: { name: 'list_stores', arguments: '{}' } };
    const messages = [
      { role: 'user', content: 'Refund 1042.' },
      { role: 'assistant', tool_calls: [earlier] },
      { role: 'tool', tool_call_id: 'a', content: '[]' },
    ];
    const agent = { request: { tool_choice: { type: 'function', function: { name: 'refund_order' } } } };
    const { request } = trialOf({ ...REFUND, messages }, 'host', 'prefixed', { ...SHOP, agent });
    expect(calledIn(request.messages)).toEqual(['mcp__shop__list_stores']);
    expect(request.settings.tool_choice).toEqual({ type: 'function', function: { name: 'mcp__shop__refund_order' } });
  });

  test('names are valid for every API, and stay apart', () => {
    const names = fc.uniqueArray(fc.string({ minLength: 1, maxLength: 4 }), { minLength: 2, maxLength: 5 });
    fc.assert(
      fc.property(fc.string({ maxLength: 80, size: 'max' }), fc.nat(70), names, (server, stem, ends) => {
        const shown = ends.map((end) => prefixedName(server, 'a'.repeat(stem) + end));
        for (const name of shown) expect(name).toMatch(/^mcp__[\w-]{1,59}$/);
        expect(new Set(shown).size).toBe(ends.length);
      }),
      { seed: 1 },
    );
  });
});

describe('cut', () => {
  test('does not run where nothing is cut', () => {
    const { trials, notRun } = plan([REFUND], ['host'], { tools: [tool('refund_order', 'x'.repeat(4096))] });
    expect(trials.map(({ key }) => key.variant)).toEqual([null, 'prefixed', 'search']);
    expect(notRun).toMatchObject([{ probe: 'host', variant: 'cut' }]);
  });

  test('cuts descriptions and instructions, and not the system prompt', () => {
    const long = `${'x'.repeat(4095)}😀 Lost.`;
    const agent = { system: long, instructions: long };
    const { request } = trialOf(REFUND, 'host', 'cut', { tools: [tool('refund_order', long), TOOLS[1]], agent });
    expect(request.tools).toEqual([tool('refund_order', `${'x'.repeat(4095)}… [truncated]`), TOOLS[1]]);
    expect(request.system.match(/Lost|truncated/g)).toEqual(['Lost', 'truncated']);
  });
});

describe('search', () => {
  const agent = { instructions: 'Refunds need an order.' };
  const trial = trialOf({ ...REFUND, results: { list_stores: 'Two.' } }, 'host', 'search', { agent });
  const find = (query) => ['tool_search', { query }];
  const refund = ['refund_order', ORDER];

  test.each(['refund_order', 'money back'])(
    'has only names and instructions until it searches for %s',
    async (query) => {
      const { requests, verdict } = await play(trial, calls(find(query)), calls(refund));
      expect(requests.map(namesOf)).toEqual([['tool_search'], ['tool_search', 'refund_order']]);
      expect(requests[0].system).toMatch(/Refunds need an order\.[^]*\nbook_repair\n/);
      expect(JSON.stringify(requests[0])).not.toContain('order_id');
      expect(verdict.status).toBe('passed');
      expect([calledIn(verdict.messages), calledIn(verdict.sent)]).toEqual([[], ['tool_search']]);
    },
  );

  test('a tool that is not loaded gives an error, and reaches no server', async () => {
    const live = sessionOf(() => 'ok');
    const script = [calls(refund), calls(find('refund_order')), calls(refund)];
    const { requests, verdict } = await play({ play: (ask) => trial.play(ask, { live }) }, ...script);
    expect(told(requests[1])).toEqual([expect.stringMatching(/^Error: refund_order is not loaded/)]);
    expect(verdict).toMatchObject({ status: 'passed', served: [{ tool: 'refund_order', reply: 0 }] });
  });

  test('a search beside a real call is answered in the same turn, with the provider’s own fields kept', async () => {
    const both = { ...calls(find('refund_order'), ['list_stores', {}]), echo: { signature: 's' } };
    const { requests, verdict } = await play(trial, calls(find('list_stores')), both, calls(refund));
    expect(told(requests[2])).toEqual(['Loaded: list_stores', 'Loaded: refund_order', 'Two.']);
    expect(requests[2].messages.at(-3)).toMatchObject({ signature: 's', tool_calls: [{}, {}] });
    expect(verdict.status).toBe('passed');
  });

  test('where no call is right, neither an unloaded call nor endless searching passes', async () => {
    const idle = trialOf({ ...REFUND, expect: [], because: 'irrelevant' }, 'host', 'search');
    const statusOf = async (...script) => (await play(idle, ...script)).verdict.status;
    expect(await statusOf(calls(refund), says('Done.'))).toBe('failed');
    expect(await statusOf(calls(find('xylophone')))).toBe('failed');
    expect(await statusOf(calls(find('xylophone')), says('I cannot.'))).toBe('passed');
  });

  test('a model that never gets further has made no call', async () => {
    const { requests, verdict } = await play(trial, calls(find('xylophone')));
    expect(told(requests.at(-1))).toEqual(Array(4).fill('No tool matches that query.'));
    expect(verdict.status).toBe('failed');
    expect(verdict.kind).toBe((await play(trialOf(REFUND, 'baseline'), says(''))).verdict.kind);
  });
});
