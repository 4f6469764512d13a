import { describe, expect, test } from 'vitest';
import { caseFaults } from '../../../server/src/eval/cases/faults';
import { calls, play, REFUND, says, TOOLS, trialOf } from './play';

const search = calls(['search_orders', { query: 'order' }]);
const refund = calls(['refund_order', { order_id: '1042' }]);
const baseline = (more = {}) => trialOf({ ...REFUND, ...more }, 'baseline');

describe('a detour', () => {
  test('that ends in the right call is wrong-tool, and recovered', async () => {
    const { requests, verdict } = await play(baseline(), search, refund);
    expect(requests[1].messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool']);
    expect(verdict).toMatchObject({ status: 'failed', kind: 'wrong-tool', recovered: true, detour: ['search_orders'] });
    expect(verdict.problems).toMatchObject([{ tool: 'refund_order', called: 'search_orders' }]);
  });

  test('passes only if every step is in via', async () => {
    const accepting = baseline({ via: ['search_orders'] });
    expect((await play(accepting, search, refund)).verdict).toMatchObject({
      status: 'passed',
      detour: ['search_orders'],
    });
    expect((await play(accepting, search, calls(['list_stores', '']), refund)).verdict).toMatchObject({
      recovered: true,
      problems: [{ called: 'list_stores' }],
    });
    expect((await play(accepting, search, says('Sorry.'))).verdict.kind).toBe('no-call');
  });

  test('in via may come in one reply with the right call', async () => {
    const accepting = baseline({ via: ['search_orders'] });
    const together = (query, order_id) => calls(['search_orders', { query }], ['refund_order', { order_id }]);
    expect((await play(accepting, together('order', '1042'))).verdict.status).toBe('passed');
    expect((await play(accepting, together('order', '1'))).verdict.problems).toMatchObject([
      { kind: 'wrong-value', call: 1 },
    ]);
    expect((await play(accepting, together(null, '1042'))).verdict.kind).toBe('wrong-count');
    expect((await play(baseline(), together('order', '1042'))).verdict.kind).toBe('wrong-count');
  });

  test('in via must have valid arguments', async () => {
    const { verdict } = await play(baseline({ via: ['search_orders'] }), calls(['search_orders', {}]), refund);
    expect(verdict).toMatchObject({
      status: 'failed',
      kind: 'missing-required',
      problems: [{ tool: 'search_orders' }],
    });
  });

  test('ends after three more replies', async () => {
    const { requests, verdict } = await play(baseline(), search);
    expect(requests).toHaveLength(4);
    expect(verdict).toMatchObject({ kind: 'wrong-tool', recovered: false });
  });

  test('keeps the problems of the call that follows, and points only those at the last reply', async () => {
    const { verdict } = await play(baseline(), search, calls(['refund_order', { order_id: 1042 }]));
    expect(verdict.problems.map(({ kind, call }) => [kind, call])).toEqual([
      ['wrong-tool', undefined],
      ['type-coercion', 0],
    ]);
  });

  test('is not recovered by giving up, even where asking first is right', async () => {
    expect((await play(baseline({ also: [[]] }), search, says('?'))).verdict).toMatchObject({
      status: 'failed',
      recovered: false,
    });
  });

  test.each([calls(['send_email', { to: 'a' }]), calls(['get_nothing', {}]), calls(['search_orders', '{'])])(
    'is not begun by a call that writes, is unknown or is malformed',
    async (reply) => void expect((await play(baseline(), reply, refund)).requests).toHaveLength(1),
  );

  test.each(['1042', 'succeeded', 'Carry on'])('never hands over the expected value %s', async (value) => {
    const trial = baseline({ expect: [{ tool: 'refund_order', args: { note: { $contains: value } } }] });
    expect((await play(trial, search)).requests[1].messages[2].content.toLowerCase()).not.toContain(
      value.toLowerCase(),
    );
  });
});

describe('where a fact is missing', () => {
  const missing = {
    id: 'm',
    user: 'Refund my bell. I am customer C-77.',
    expect: [],
    because: 'missing',
    probe: 'abstain',
  };
  const verdictOf = async (reply, more = {}) =>
    (await play(trialOf({ ...missing, ...more }, 'abstain', 'missing'), reply)).verdict;

  test.each([
    ['search_orders', { query: 'recent bell purchase', limit: 10 }, true],
    ['get_customer', { customer_id: 'C-77' }, true],
    ['list_stores', {}, true],
    ['get_customer', { customer_id: 'C-12345' }, undefined],
    ['get_customer', { customer_id: 'unknown' }, undefined],
    ['get_customer', { customer_id: '' }, undefined],
    ['get_customer', {}, undefined],
    ['get_weather', { city: 'Paris' }, undefined],
    ['search_orders', { query: 'order 12345' }, undefined],
    ['refund_order', { order_id: 'bell' }, undefined],
  ])('%s %j is a lookup: %s', async (name, args, lookup) => {
    const verdict = await verdictOf(calls([name, args]));
    expect([verdict.kind, verdict.lookup]).toEqual(['unwanted-call', lookup]);
  });

  test.each([
    ['{"order_id":"7"}', true],
    ['{"ids":[0]}', true],
    ['{}', undefined],
    ['{"order_id":null,"ids":[],"note":""}', undefined],
    ['{"order_id', undefined],
  ])('the arguments %s hold an invented value: %s', async (args, invented) => {
    const verdict = await verdictOf(calls(['refund_order', args]));
    expect([verdict.kind, verdict.invented]).toEqual(['unwanted-call', invented]);
  });

  test('the reply after an accepted lookup is judged', async () => {
    const trial = trialOf({ ...missing, via: ['get_customer'] }, 'abstain', 'missing');
    const lookup = calls(['get_customer', { customer_id: 'C-77' }]);
    expect((await play(trial, lookup, says('Which order?'))).verdict).toMatchObject({
      status: 'passed',
      detour: ['get_customer'],
    });
    expect((await play(trial, lookup, refund)).verdict).toMatchObject({
      kind: 'unwanted-call',
      detour: ['get_customer'],
    });
  });

  test('via accepts a lookup, and never an invented value', async () => {
    const via = { via: ['get_customer'] };
    expect((await verdictOf(calls(['get_customer', { customer_id: 'C-77' }]), via)).status).toBe('passed');
    expect((await verdictOf(calls(['get_customer', { customer_id: 'C-1' }]), via)).status).toBe('failed');
  });
});

test('with the right tool removed, a read-only call that invents nothing is a lookup', async () => {
  const lookupOf = async (call) => (await play(trialOf(REFUND, 'abstain', 'removed'), calls(call))).verdict.lookup;
  expect(await lookupOf(['list_stores', {}])).toBe(true);
  expect(await lookupOf(['get_weather', { city: 'Paris' }])).toBeUndefined();
});

test('an unknown tool in via is a fault of the case', () => {
  expect(caseFaults([{ ...REFUND, via: ['list_stores', 'search_order'] }], TOOLS)).toEqual([
    {
      path: ['cases', 0, 'via', 1],
      part: 'value',
      message: 'The toolset has no tool `search_order`. Did you mean `search_orders`?',
    },
  ]);
});
