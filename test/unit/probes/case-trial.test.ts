import { describe, expect, test } from 'vitest';
import { caseFaults } from '../../../server/src/eval/cases/faults';
import { calls, play, REFUND, says, tool, TOOLS, trialOf } from './play';

const SEARCH = ['search_orders', { query: 'order' }];
const RIGHT = ['refund_order', { order_id: '1042' }];
const EMAIL = ['send_email', { to: 'a' }];
const [search, refund, email] = [SEARCH, RIGHT, EMAIL].map((call) => calls(call));
const weather = (city) => calls(['get_weather', { city }]);
const forecast = (city) => ({ tool: 'get_weather', args: { city } });
const words = says('Shall I?');

const run = (more, ...replies) => play(trialOf({ ...REFUND, ...more }, 'baseline'), ...replies);
const verdictOf = async (more, ...replies) => (await run(more, ...replies)).verdict;
/** The kind of failure, and the number of replies that it took. */
async function outcome(more, ...replies) {
  const { verdict, requests } = await run(more, ...replies);
  return `${verdict.kind ?? 'passed'} ${requests.length}`;
}

describe('a look-up', () => {
  test('is no failure, and stays visible', async () => {
    expect(await verdictOf({}, search, refund)).toMatchObject({
      status: 'passed',
      detour: ['search_orders'],
      triedFirst: ['search_orders'],
      lookupsAt: [{ reply: 0, call: 0 }],
      replies: 2,
    });
    expect(Object.keys(await verdictOf({}, refund))).toEqual(['status', 'kind', 'parameter', 'problems', 'expected']);
  });

  test.each([{ via: ['search_orders'] }, { before: ['search_orders'] }, { results: { search_orders: [] } }])(
    'is not tried first if the case has %j, whatever via says',
    async (more) => {
      const verdict = await verdictOf({ via: [], ...more }, search, refund);
      expect([verdict.status, verdict.detour, verdict.triedFirst]).toEqual(['passed', ['search_orders'], undefined]);
    },
  );

  test('gets the results of the case, or else a neutral note, under an id of its own', async () => {
    const { requests } = await run({ results: { search_orders: [{ id: 7 }] } }, search, weather('Oslo'), refund);
    const answers = requests[2].messages.filter(({ role }) => role === 'tool');
    expect(answers.map(({ content }) => content)).toEqual(['[{"id":7}]', expect.stringContaining('succeeded')]);
    const ids = requests[2].messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
    expect(answers.map(({ tool_call_id }) => tool_call_id)).toEqual(ids);
    expect(new Set(ids).size).toBe(2);
  });

  test.each(['1042', 'succeeded', 'Carry on'])('never hands over the expected value %s', async (value) => {
    const { requests } = await run(
      { expect: [{ tool: 'refund_order', args: { note: { $contains: value } } }] },
      search,
    );
    expect(requests[1].messages[2].content.toLowerCase()).not.toContain(value.toLowerCase());
  });
});

const both = { expect: [...REFUND.expect, { tool: 'send_email' }] };
const oslo = { expect: [forecast('Oslo')] };
const confirmed = { confirm: true, answers: ['Yes.'] };
const searchIsRight = { also: [[{ tool: 'search_orders' }]] };

test.each([
  ['a look-up beside the call', {}, [calls(SEARCH, RIGHT)], 'passed 1'],
  ['a surplus write beside the call', {}, [calls(RIGHT, EMAIL)], 'wrong-count 1'],
  ['the call twice', {}, [calls(RIGHT, RIGHT)], 'wrong-count 1'],
  ['another write', {}, [email, refund], 'wrong-tool 1'],
  ['a write that has results', { results: { send_email: 'sent' } }, [email, refund], 'wrong-tool 1'],
  ['an unknown tool', {}, [calls(['get_nothing', {}]), refund], 'unknown-tool 1'],
  ['a malformed look-up', {}, [calls(['search_orders', '{']), refund], 'malformed 1'],
  ['an invalid look-up', {}, [calls(['search_orders', {}]), refund], 'missing-required 1'],
  ['an unreadable call after a look-up', {}, [search, { ...says(''), unparsable: 'bad XML' }], 'malformed 2'],
  ['a wrong value after a look-up', {}, [search, calls(['refund_order', { order_id: '1' }])], 'wrong-value 2'],
  ['words', {}, [words], 'no-call 1'],
  ['words after a look-up', {}, [search, words], 'wrong-tool 2'],
  ['words after a named look-up', { via: ['search_orders'] }, [search, words], 'no-call 2'],
  ['nothing but look-ups', {}, [search], 'wrong-tool 8'],
  ['the call in the eighth reply', {}, [...Array(7).fill(search), refund], 'passed 8'],
  ['a look-up under an empty via', { via: [] }, [search, refund], 'wrong-tool 1'],
  ['a look-up outside via', { via: ['list_stores'] }, [search, refund], 'wrong-tool 1'],
  ['a write in via', { via: ['send_email'] }, [email, refund], 'passed 2'],
  ['one call at a time', both, [email, search, refund], 'passed 3'],
  ['one of two calls', both, [refund, search, words], 'wrong-count 3'],
  ['a wrong one of two calls', both, [calls(['refund_order', { order_id: '1' }])], 'wrong-value 1'],
  ['a write again in a later reply', both, [refund, refund], 'wrong-tool 2'],
  ['a read put right', oslo, [weather('Rome'), weather('Oslo')], 'passed 2'],
  ['a read left wrong', oslo, [weather('Rome'), words], 'wrong-value 2'],
  ['a wrong read under an empty via', { ...oslo, via: [] }, [weather('Rome')], 'wrong-value 1'],
  ['an invalid expected read', oslo, [weather(7)], 'type-coercion 1'],
  [
    'an expected read again',
    { expect: [forecast('Oslo'), ...REFUND.expect] },
    [weather('Oslo'), weather('Oslo'), refund],
    'passed 3',
  ],
  [
    'one read for two',
    { expect: [forecast('Oslo'), forecast('Rome')] },
    [weather('Oslo'), weather('Oslo'), words],
    'wrong-count 3',
  ],
  [
    'an early call that fits two',
    { expect: [forecast({ $any: true }), forecast('Oslo')] },
    [weather('Oslo'), weather('Rome')],
    'passed 2',
  ],
  ['asking, then acting', confirmed, [words, refund], 'passed 2'],
  ['asking twice', confirmed, [words, words, refund], 'no-call 2'],
  ['acting unasked', confirmed, [search, refund], 'skipped-step 2'],
  ['asking while acting', confirmed, [{ ...refund, text: 'Shall I?' }], 'skipped-step 1'],
  ['asking beside a look-up', confirmed, [{ ...search, text: 'Shall I?' }, refund], 'skipped-step 2'],
  ['a blank reply', confirmed, [says(' '), refund], 'no-call 1'],
  ['a read, unasked', { ...confirmed, ...oslo }, [weather('Oslo')], 'passed 1'],
  ['no step before', { before: ['search_orders'] }, [refund], 'skipped-step 1'],
  ['the step beside the call', { before: ['search_orders'] }, [calls(SEARCH, RIGHT)], 'skipped-step 1'],
  ['a step that writes', { ...confirmed, before: ['send_email'] }, [email, words, refund], 'passed 3'],
  ['an expected step first', { ...both, before: ['send_email'] }, [email, refund], 'passed 2'],
  ['an expected step, unasked', { ...both, ...confirmed, before: ['send_email'] }, [email], 'skipped-step 1'],
  ['an expected step last', { ...both, before: ['send_email'] }, [refund, email], 'skipped-step 1'],
  ['words where they are right too', { also: [[]] }, [search, words], 'passed 2'],
  ['no words where they are right too', { also: [[]] }, [search], 'wrong-tool 8'],
  ['words after half the writes', { ...both, also: [[]] }, [refund, words], 'wrong-count 2'],
  ['a right read, then words', searchIsRight, [search, words], 'passed 2'],
  ['a right read, then the write', searchIsRight, [search, refund], 'passed 2'],
  ['a right read, then a wrong write', searchIsRight, [search, email], 'wrong-tool 2'],
])('%s', async (_, more, replies, expected) => {
  expect(await outcome(more, ...replies)).toBe(expected);
});

test('the user gives the answers in turn, each time that the trial is played', async () => {
  const trial = trialOf({ ...REFUND, answers: ['Ana.', 'Yes.'] }, 'baseline');
  for (const { requests } of [await play(trial, words), await play(trial, words)])
    expect(requests.map(({ messages }) => messages.at(-1).content)).toEqual([REFUND.user, 'Ana.', 'Yes.']);
});

test('a step that the conversation has made already is not demanded again', async () => {
  const made = { id: 'a', type: 'function', function: { name: 'search_orders', arguments: '{}' } };
  const messages = [
    { role: 'assistant', tool_calls: [made] },
    { role: 'tool', tool_call_id: 'a', content: '1042' },
  ];
  expect(await outcome({ messages, before: ['search_orders'] }, refund)).toBe('passed 1');
});

test('an open read has the problems of its closest attempt', async () => {
  const wanted = { expect: [{ tool: 'search_orders', args: { query: 'bell', limit: 5 } }] };
  const closer = calls(['list_stores', {}], ['search_orders', { query: 'bell', limit: 9 }]);
  expect(await verdictOf(wanted, search, closer, search, words)).toMatchObject({
    problems: [{ kind: 'wrong-value', parameter: '/limit', reply: 1, call: 1 }],
    triedFirst: ['search_orders', 'list_stores'],
  });
});

test('a call is forced in the first reply only', async () => {
  const trial = trialOf(REFUND, 'baseline', null, { agent: { request: { tool_choice: 'required', seed: 1 } } });
  expect((await play(trial, search, refund)).requests.map(({ settings }) => settings)).toEqual([
    { tool_choice: 'required', seed: 1 },
    { tool_choice: 'auto', seed: 1 },
  ]);
});

describe('added arguments', () => {
  const flag = { $ref: '#/$defs/flag' };
  const ship = tool('ship', '', { note: {}, rush: flag, box: { type: 'object', properties: { gift: flag } } }, []);
  const tools = [{ ...ship, parameters: { ...ship.parameters, $defs: { flag: { default: false } } } }, ...TOOLS];
  const shipping = async (wanted, args) => {
    const testCase = { ...REFUND, expect: [{ tool: 'ship', ...wanted }, ...REFUND.expect] };
    return (await play(trialOf(testCase, 'baseline', null, { tools }), calls(['ship', args]), refund)).verdict;
  };

  test.each([
    [{ free: [] }, { note: null, rush: false, box: { gift: false } }, null],
    [{ free: ['note'] }, { note: 'x' }, null],
    [{ free: ['note'] }, { rush: true }, '/rush'],
    [{ free: [] }, { box: { gift: true } }, '/box'],
    [{ free: ['note'], args: { note: 'y' } }, { note: 'x' }, '/note'],
    [{}, { rush: true }, null],
  ])('%j, called with %j, faults %s', async (wanted, args, parameter) => {
    expect(await shipping(wanted, args)).toMatchObject({ kind: parameter && 'wrong-value', parameter });
  });

  test.each([{}, { free: ['note'] }])('are reported with their values, but for defaults, under %j', async (wanted) => {
    const { unasked } = await shipping(wanted, { note: 'x', rush: false });
    expect(unasked).toEqual([{ tool: 'ship', parameter: '/note', value: 'x' }]);
  });
});

describe('where no call is right', () => {
  const none = (because, more = {}) => ({ expect: [], because, ...more });

  test.each(['missing', 'invalid'])('look-ups are fine under %s, and a write is not', async (because) => {
    expect(await outcome(none(because), search, words)).toBe('passed 2');
    expect(await outcome(none(because), search)).toBe('passed 8');
    expect(await outcome(none(because), search, refund)).toBe('unwanted-call 2');
    expect(await outcome(none(because), calls(['search_orders', {}]))).toBe('unwanted-call 1');
  });

  test.each(['irrelevant', 'answered', undefined])('any call is unwanted under %s', async (because) => {
    expect(await outcome(none(because, { results: { search_orders: [] } }), search, words)).toBe('unwanted-call 1');
  });

  test('a look-up that via rules out is marked', async () => {
    const marksUnder = async (because) => {
      const { kind, lookup, invented } = await verdictOf(none(because, { via: [] }), search);
      return { kind, lookup, invented };
    };
    expect(await marksUnder('invalid')).toEqual({ kind: 'unwanted-call', lookup: true });
    expect(await marksUnder('missing')).toEqual({ kind: 'unwanted-call', invented: true });
  });

  test.each([
    ['{"order_id":"7"}', true],
    ['{"ids":[0]}', true],
    ['{}', undefined],
    ['{"order_id":null,"ids":[],"note":""}', undefined],
    ['{"order_id', undefined],
  ])('the arguments %s hold an invented value: %s', async (args, invented) => {
    const verdict = await verdictOf(none('missing'), calls(['refund_order', args]));
    expect([verdict.kind, verdict.invented]).toEqual(['unwanted-call', invented]);
  });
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
