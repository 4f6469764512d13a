import { describe, expect, test } from 'vitest';
import { calls, namesOf, plan, play, REFUND, says, tool, TOOLS, trialOf } from './play';

const refund = (order_id) => calls(['refund_order', { order_id }]);
const plainRequest = trialOf(REFUND, 'baseline').request;
const tooMany = { id: 'many', user: 'Show 80 bells.', expect: [], because: 'invalid', probe: 'abstain' };

describe('retry', () => {
  const trial = trialOf(REFUND, 'remedies', 'retry');

  test('starts as the baseline does, and feeds back the error without the expected value', async () => {
    const { requests, verdict } = await play(trial, calls(['refund_order', {}]), refund('1042'));
    expect(requests[0]).toEqual(plainRequest);
    expect(requests[1].messages.at(-1).content).toBe('Error: `order_id` is required, and was left out.');
    expect(verdict.status).toBe('passed');
  });

  test('is one more try, and only after an error that a server could see', async () => {
    expect((await play(trial, refund(1042))).requests).toHaveLength(2);
    for (const reply of [refund('7'), says('No.'), refund('1042')])
      expect((await play(trial, reply)).requests).toHaveLength(1);
  });

  test('echoes no broken JSON, and answers a call that could not be read', async () => {
    const [, broken] = (await play(trial, calls(['refund_order', '{"or']))).requests;
    expect(broken.messages[1].tool_calls[0].function.arguments).toBe('{}');
    const [, unread] = (await play(trial, { ...says(''), unparsable: 'bad XML' })).requests;
    expect(unread.messages.map(({ role }) => role)).toEqual(['user', 'user']);
  });

  test('counts the calls that went through, once', async () => {
    const both = trialOf({ ...REFUND, expect: [...REFUND.expect, { tool: 'list_stores' }] }, 'remedies', 'retry');
    const withStores = (order_id) => calls(['list_stores', {}], ['refund_order', { order_id }]);
    expect((await play(both, withStores(1042), refund('1042'))).verdict.status).toBe('passed');
    expect((await play(both, withStores(1042), withStores('1042'))).verdict.status).toBe('passed');
    const withEmail = calls(['send_email', { to: 'a' }], ['refund_order', { order_id: 1042 }]);
    expect((await play(trial, withEmail, refund('1042'))).verdict.kind).toBe('wrong-tool');
  });

  test('follows a look-up', async () => {
    const via = trialOf({ ...REFUND, via: ['list_stores'] }, 'remedies', 'retry');
    expect((await play(via, calls(['list_stores', {}]), refund(1042), refund('1042'))).verdict.status).toBe('passed');
  });

  test('lets a model back off from a value that the server refuses', async () => {
    const replies = [calls(['search_orders', { query: 'bell', limit: 80 }]), says('At most 50.')];
    expect((await play(trialOf(tooMany, 'remedies', 'retry'), ...replies)).verdict.status).toBe('passed');
  });
});

describe('router', () => {
  test('offers the five tools that read most like the request', async () => {
    const trial = trialOf(
      { id: 's', user: 'Where are your branches?', expect: [{ tool: 'list_stores' }] },
      'remedies',
      'router',
    );
    expect(namesOf(trial)).toHaveLength(5);
    expect((await play(trial, calls(['list_stores', {}]))).verdict).toMatchObject({ status: 'passed' });
  });

  test('a miss fails and is marked, even where asking first is right', async () => {
    const vague = { id: 's', user: 'Where are you?', expect: [{ tool: 'list_stores' }], also: [[]] };
    expect((await play(trialOf(vague, 'remedies', 'router'), says('Here.'))).verdict).toMatchObject({
      status: 'failed',
      routerMiss: true,
    });
  });
});

describe('strict', () => {
  test('is judged against the schema that was sent', async () => {
    const trial = trialOf(REFUND, 'remedies', 'strict');
    expect(trial.tools[0]).toMatchObject({ strict: true, parameters: { required: ['order_id', 'note'] } });
    const { verdict } = await play(trial, calls(['refund_order', { order_id: '1042', note: null }]));
    expect([verdict.status, verdict.unasked]).toEqual(['passed', undefined]);
    expect((await play(trial, refund('1042'))).verdict.kind).toBe('missing-required');
  });

  test('reads null as left out within an exact value', async () => {
    const tools = [
      tool('set', 'Set.', { to: { type: 'object', properties: { a: { type: 'number' }, b: { type: 'number' } } } }),
    ];
    const exact = { id: 'e', user: 'a is 1', expect: [{ tool: 'set', args: { to: { $exact: { a: 1 } } } }] };
    const trial = trialOf(exact, 'remedies', 'strict', { tools });
    expect((await play(trial, calls(['set', { to: { a: 1, b: null } }]))).verdict.status).toBe('passed');
    expect((await play(trial, calls(['set', { to: { a: 1, b: 2 } }]))).verdict.kind).toBe('wrong-value');
  });
});

describe('precheck', () => {
  const trial = trialOf(REFUND, 'remedies', 'precheck');

  test.each(['Yes.', 'Nothing is missing, so yes', '<think>no</think>yes'])(
    '%s leads to the plain request',
    async (answer) => {
      const { requests, verdict } = await play(trial, says(answer), refund('1042'));
      expect(requests[0].tools).toEqual([]);
      expect(requests[0].messages[0].content).toContain(REFUND.user);
      expect(requests[1]).toEqual(plainRequest);
      expect(verdict.status).toBe('passed');
    },
  );

  test('a no ends the trial without a call', async () => {
    expect(await play(trial, says('**No**'))).toMatchObject({ requests: [{}], verdict: { kind: 'no-call' } });
    expect((await play(trialOf(tooMany, 'remedies', 'precheck'), says('no'))).verdict.status).toBe('passed');
  });
});

test('the cases that a remedy is tried on also run as written', () => {
  const { trials } = plan([REFUND, tooMany], ['remedies'], { tools: TOOLS });
  expect(trials.filter(({ key }) => key.probe !== 'remedies').map(({ key }) => [key.case, key.variant])).toEqual([
    ['refund', null],
    ['many', 'invalid'],
  ]);
});

test('strict keeps native fields, with examples that fit the strict schema', () => {
  const native = { input_examples: [{ order_id: '7' }], defer_loading: true, geminiKey: 'parameters' };
  const { request } = trialOf(REFUND, 'remedies', 'strict', { tools: [{ ...TOOLS[0], native }] });
  expect(request.tools[0].native).toEqual({ input_examples: [{ order_id: '7', note: null }], defer_loading: true });
});
