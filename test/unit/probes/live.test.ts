import { describe, expect, test } from 'vitest';
import { sureArguments } from '../../../server/src/eval/cases/sure-value';
import { runTrial } from '../../../server/src/eval/runner/runner';
import { ModelFault } from '../../../server/src/models/fault';
import { sessionOf } from '../../support/live-session';
import { calls, play, REFUND, says, tool, trialOf } from './play';

const playLive = (trial, live, ...script) => play({ play: (ask) => trial.play(ask, { live }) }, ...script);
const told = (request) => request.messages.filter(({ role }) => role === 'tool').map(({ content }) => content);

const search = (query, more = {}) => ['search_orders', { query, ...more }];
const REFUNDS = ['refund_order', { order_id: '1042' }];
const FIND = { id: 'find', user: 'Find my kettle.', expect: [{ tool: 'search_orders', args: { query: 'kettle' } }] };
const shop = ({ query }) => (/^kett/.test(query) ? [{ id: '1042' }] : 'No matches found');

describe('a case on a live server', () => {
  test('the model is told results and errors, and the last call is sent too', async () => {
    const live = sessionOf(({ query }) => (query === '' ? new Error('Error: Give a query.') : { id: '1042' }));
    const trial = trialOf({ ...REFUND, results: { search_orders: 'canned' } }, 'baseline');
    const { verdict, requests } = await playLive(trial, live, calls(search('')), calls(search('a')), calls(REFUNDS));
    expect(told(requests[2])).toEqual(['Error: Give a query.', '{"id":"1042"}']);
    const facts = { call: 0, tokens: 3, latencyMs: 2 };
    expect(verdict.status).toBe('passed');
    expect(verdict.served).toEqual([
      { ...facts, reply: 0, tool: 'search_orders', args: { query: '' }, error: 'Error: Give a query.' },
      { ...facts, reply: 1, tool: 'search_orders', args: { query: 'a' } },
      { ...facts, reply: 2, tool: 'refund_order', args: { order_id: '1042' }, text: '{"id":"1042"}' },
    ]);
  });

  test('what the session does not take gets `results`, and then the neutral note', async () => {
    const trial = trialOf({ ...REFUND, results: { search_orders: 'canned' } }, 'baseline');
    const looks = calls(search('a'), ['list_stores', {}]);
    const { verdict, requests } = await playLive(
      trial,
      sessionOf(() => undefined),
      looks,
      calls(REFUNDS),
    );
    expect(told(requests[1])).toEqual(['canned', expect.stringContaining('succeeded')]);
    expect(verdict).not.toHaveProperty('served');
  });

  test.each([
    ['an invalid call', 'baseline', null, search(5)],
    ['an undeclared argument', 'baseline', null, search('a', { sort: 'new' })],
    ['a removed tool', 'abstain', 'removed', REFUNDS],
    ['a call that the retry refuses', 'remedies', 'retry', search('a', { limit: 99 })],
  ])('%s is not sent, and the valid call beside it is', async (_, probe, variant, call) => {
    const live = sessionOf(() => 'ok');
    const reply = calls(call, ['get_weather', { city: 'Oslo' }]);
    const { verdict } = await playLive(trialOf(REFUND, probe, variant), live, reply, says('No.'));
    expect(live.log).toEqual([['get_weather', { city: 'Oslo' }]]);
    expect(verdict.served).toMatchObject([{ reply: 0, call: 1 }]);
  });

  test('under strict, the nulls that stand for nothing are left out, and a read passes by effect', async () => {
    const live = sessionOf(shop);
    const trial = trialOf(FIND, 'remedies', 'strict');
    const { verdict } = await playLive(trial, live, calls(search('kettles', { limit: null })));
    expect(live.log[0]).toEqual(search('kettles'));
    expect(verdict).toMatchObject({ status: 'passed', byEffect: true });
  });

  test('a refusal of the expected call is no failure of the model', async () => {
    const live = sessionOf(() => new Error('Closed.'));
    const { verdict } = await playLive(trialOf(REFUND, 'baseline'), live, calls(REFUNDS));
    expect(verdict).toMatchObject({ status: 'passed', served: [{ error: 'Closed.' }] });
  });

  test("a server's fault gives an errored trial", async () => {
    const live = { call: () => Promise.reject(new ModelFault('unjudged', 'It crashed.')) };
    const trial = trialOf(REFUND, 'baseline');
    const ask = async () => ({ reply: calls(REFUNDS) });
    const record = await runTrial({ ...trial, play: (asks) => trial.play(asks, { live }) }, 0, { ask });
    expect(record).toMatchObject({ status: 'errored', error: { message: 'It crashed.' } });
  });
});

describe('judged by effect', () => {
  const judged = async (testCase, live, ...script) =>
    (await playLive(trialOf(testCase, 'baseline'), live, ...script, says('Done.'))).verdict;
  const expecting = (args, more = {}) => ({ ...FIND, expect: [{ tool: 'search_orders', args, ...more }] });

  test('the same result ends the trial as a pass, and the expected call is made once and not recorded', async () => {
    const live = sessionOf((args) => (args.query === 'pot' ? [{ id: '7' }] : shop(args)));
    const verdict = await judged(FIND, live, calls(search('pot')), calls(search('kettles')));
    expect(verdict).toMatchObject({ status: 'passed', byEffect: true, replies: 2 });
    expect(verdict.served.map(({ args }) => args.query)).toEqual(['pot', 'kettles']);
    expect(live.log.filter(([, { query }]) => query === 'kettle')).toHaveLength(1);
  });

  test.each([
    ['another limit', expecting({ query: 'kettle', limit: 5 }), search('kettle', { limit: 9 })],
    ['a barred argument', expecting({ query: 'kettle' }, { free: [] }), search('kettle', { limit: 9 })],
    ['`via: []`', { ...FIND, via: [] }, search('kettles')],
    ['an answer in `also`', { ...expecting({ query: 'pot' }), also: [FIND.expect] }, search('kettles')],
  ])('it passes with %s', async (_, testCase, call) => {
    expect(await judged(testCase, sessionOf(shop), calls(call))).toMatchObject({ status: 'passed', byEffect: true });
  });

  test.each([
    ['null', null],
    ['blank', ' '],
    ['an empty list', []],
    ['an object of empty things', { items: [], next: null }],
    ['a count of none', { items: [], total: 0 }],
    ['words for nothing', 'Keine Treffer.\nBitte anders suchen.'],
    ['an error', new Error('Down.')],
  ])('%s is not the same result', async (_, value) => {
    const verdict = await judged(
      FIND,
      sessionOf(() => value),
      calls(search('nonsense')),
    );
    expect(verdict).toMatchObject({ status: 'failed', kind: 'wrong-value' });
  });

  test.each([{ isCut: true }, { hiddenError: 'Down.' }])('nor is one with %o', async (more) => {
    expect((await judged(FIND, sessionOf(shop, more), calls(search('kettles')))).status).toBe('failed');
  });

  test('nor is a message that two valid values get, where nonsense is refused', async () => {
    const live = sessionOf(({ query }) => (/^\d/.test(query) ? 'No orders found.' : new Error('No date.')));
    expect((await judged(expecting({ query: '2026-03-01' }), live, calls(search('1999-12-31')))).status).toBe('failed');
  });

  test('nor is an empty page, where only a number differs', async () => {
    const tools = [tool('list_orders', 'List orders.', { customer: { type: 'integer' } })];
    const testCase = { ...FIND, expect: [{ tool: 'list_orders', args: { customer: 1 } }] };
    const statusOn = async (items) => {
      const live = sessionOf(() => ({ items, page: 1, per_page: 20 }));
      const script = [calls(['list_orders', { customer: 2 }]), says('Done.')];
      return (await playLive(trialOf(testCase, 'baseline', null, { tools }), live, ...script)).verdict.status;
    };
    expect([await statusOn([]), await statusOn([7])]).toEqual(['failed', 'passed']);
  });

  test('nor is a message that repeats what was sought', async () => {
    const live = sessionOf(({ query }) => `Nothing found for ${query}`);
    const verdict = await judged(expecting({ query: 'kettle', limit: 5 }), live, calls(search('kettle', { limit: 9 })));
    expect(verdict.status).toBe('failed');
  });

  test.each([
    ['another spelling of the folder', { path: '/a', pattern: 'x' }, { path: '/a/', pattern: 'x' }, 'passed'],
    ['another folder that has no match either', { path: '/a', pattern: 'y' }, { path: '/b', pattern: 'y' }, 'failed'],
    ['another pattern that has no match either', { path: '/a', pattern: 'y' }, { path: '/a', pattern: 'z' }, 'failed'],
  ])('where nonsense in one value is refused: %s', async (_, args, sent, status) => {
    const tools = [tool('search_files', 'Find files.', { path: { type: 'string' }, pattern: { type: 'string' } })];
    const live = sessionOf(({ path, pattern }) =>
      path.startsWith('/') ? (pattern === 'x' ? '/a/x' : 'No matches found') : new Error('No such folder.'),
    );
    const trial = trialOf({ ...FIND, expect: [{ tool: 'search_files', args }] }, 'baseline', null, { tools });
    expect((await playLive(trial, live, calls(['search_files', sent]), says('Done.'))).verdict.status).toBe(status);
  });

  test.each([
    ['the right call is beside it', FIND, [search('kettles'), search('kettle')], 'passed'],
    ['a wrong write is beside it', FIND, [search('kettles'), REFUNDS], 'failed'],
    ['the case has no sure value', expecting({ query: { $regex: '^kettle$' } }), [search('kettles')], 'failed'],
    ['the tool writes', REFUND, [['refund_order', { order_id: '7' }]], 'failed'],
  ])('no further call is made if %s', async (_, testCase, made, status) => {
    const live = sessionOf(() => ['a', 'b']);
    const verdict = await judged(testCase, live, calls(...made));
    expect([verdict.status, verdict.byEffect, live.log]).toEqual([status, undefined, made]);
  });

  test('`before` still holds, and a read that comes too early may be made again', async () => {
    const [testCase, read] = [{ ...FIND, before: ['list_stores'] }, calls(search('kettles'))];
    expect((await judged(testCase, sessionOf(shop), read)).status).toBe('failed');
    const verdict = await judged(testCase, sessionOf(shop), read, calls(['list_stores', {}]), read);
    expect(verdict).toMatchObject({ status: 'passed', byEffect: true });
  });

  test('one read stands for one expected call', async () => {
    const both = { ...FIND, expect: [...FIND.expect, { tool: 'search_orders', args: { query: 'kettle lid' } }] };
    expect((await judged(both, sessionOf(shop), calls(search('kettles')))).status).toBe('failed');
  });

  test.each([
    [{ a: { $oneOf: [{ $regex: 'x' }, { $absent: true }, 'b', 'c'] } }, { a: 'b' }],
    [{ a: { $absent: true }, b: [{ c: { $exact: { $d: 1 } } }] }, { b: [{ c: { $d: 1 } }] }],
    [{ a: { $unordered: [1, { $near: [2, 1] }] } }, { a: [1, 2] }],
    [{ a: 1, b: { c: { $any: true } } }, undefined],
    [{ a: [{ $contains: 'x' }] }, undefined],
  ])('the expected call for %j is made with %j', (args, sure) => {
    expect(sureArguments({ tool: 'any', args })).toEqual(sure);
  });
});
