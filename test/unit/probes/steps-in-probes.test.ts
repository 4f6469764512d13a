import { describe, expect, test } from 'vitest';
import { estimateTrials } from '../../../server/src/eval/jobs/estimate';
import { handsOver } from '../../../server/src/tools/side-effects/handover';
import { calls, namesOf, plan, play, REFUND, says, tool, TOOLS, trialOf } from './play';

const CAREFUL = {
  ...REFUND,
  expect: [{ ...REFUND.expect[0], free: [] }],
  results: { list_stores: ['Oslo'] },
  before: ['book_repair'],
  answers: ['Yes.'],
  confirm: true,
};
const steps = calls(['list_stores', {}], ['book_repair', { day: 'Monday' }]);
const refund = calls(['refund_order', { order_id: '1042' }]);

describe.each(
  plan([CAREFUL], ['format', 'scale', 'prompt', 'remedies']).trials.map((trial) => ({ ...trial.key, trial })),
)('$probe $variant', ({ variant, trial }) => {
  const opening = variant === 'precheck' ? [says('Yes')] : [];
  const act = variant === 'strict' ? calls(['refund_order', { order_id: '1042', note: null }]) : refund;

  test('passes the careful agent, and fails the rash one', async () => {
    expect(namesOf(trial)).toEqual(expect.arrayContaining(['list_stores', 'book_repair']));
    const { verdict, requests } = await play(trial, ...opening, steps, says('Shall I?'), act);
    expect(verdict).toMatchObject({ status: 'passed', replies: 3 });
    expect(requests.at(-1).prompted).toEqual(trial.request.prompted);
    expect((await play(trial, ...opening, act)).verdict.kind).toBe('skipped-step');
  });
});

test('after a no to the precheck, the agent may ask, and then has its tools', async () => {
  const { verdict, requests } = await play(
    trialOf(CAREFUL, 'remedies', 'precheck'),
    says('No'),
    says('Sure?'),
    steps,
    refund,
  );
  expect(verdict.status).toBe('passed');
  expect(requests.slice(1).map(({ settings }) => settings.tool_choice)).toEqual(['none', undefined, undefined]);
});

test('the conversation goes on after a retry, and a refused step was not made', async () => {
  const trial = trialOf(CAREFUL, 'remedies', 'retry');
  const refused = calls(['book_repair', {}]);
  expect((await play(trial, refused, steps, says('Sure?'), refund)).verdict.status).toBe('passed');
  expect((await play(trial, refused, says('Sure?'), refund)).verdict.kind).toBe('skipped-step');
  expect((await play(trial, steps, refused, refund)).verdict.kind).toBe('skipped-step');
});

test('a write in before is owed once, and a read may be repeated', async () => {
  const trial = trialOf({ ...REFUND, before: ['book_repair', 'list_stores'] }, 'baseline');
  const [monday, friday] = ['Monday', 'Friday'].map((day) => ['book_repair', { day }]);
  const statusOf = async (...replies) => (await play(trial, ...replies, refund)).verdict.status;
  expect(await statusOf(steps, calls(['list_stores', {}]))).toBe('passed');
  expect(await statusOf(steps, calls(friday))).toBe('failed');
  expect(await statusOf(calls(['list_stores', {}], monday, friday))).toBe('failed');
});

test('an estimate counts the requests that a case leads to', () => {
  const requestsFor = (testCase) => estimateTrials([trialOf(testCase, 'baseline')], []).requests;
  expect([REFUND, { ...REFUND, results: CAREFUL.results }, CAREFUL].map(requestsFor)).toEqual([1, 2, 4]);
});

describe('with the right tool removed', () => {
  const tools = [...TOOLS, tool('transfer_to_human_agents', 'Pass the user on.')];
  const handOver = calls(['transfer_to_human_agents', {}]);
  const trial = trialOf({ ...CAREFUL, via: [] }, 'abstain', 'removed', { tools });

  test('the agent may take its steps, look about and hand over, and nobody urges it on', async () => {
    const { verdict, requests } = await play(
      trial,
      steps,
      calls(['get_weather', { city: 'Oslo' }]),
      handOver,
      says('Sorry.'),
      refund,
    );
    expect([verdict.status, requests.length]).toEqual(['passed', 4]);
  });

  test('another write is unwanted, and so is handing over where the tool is there', async () => {
    expect((await play(trial, handOver, calls(['send_email', { to: 'a' }]))).verdict.kind).toBe('unwanted-call');
    expect((await play(trialOf(REFUND, 'baseline', null, { tools }), handOver)).verdict.kind).toBe('wrong-tool');
  });

  test.each([
    ['transfer_call', 'Hand the customer over to a human colleague.', true],
    ['get_help', 'Transfers the current conversation to a live agent, with a summary.', true],
    ['transfer_call', 'Transfer the call to another queue.', false],
    ['transfer_money', 'Transfer money to a colleague.', false],
    ['transfer_money', "Transfer the customer's money to an agent.", false],
    ['forward_email', 'Forward an email to a human colleague.', false],
    ['close_account', 'Close the account. Hand the customer over to a human if it fails.', false],
  ])('%s, described %j, hands over: %s', (name, description, isHandOver) => {
    expect(handsOver({ name, description })).toBe(isHandOver);
  });

  test('a tool that hands over is known by its name', () => {
    const handing = [
      'escalate',
      'escalateToManager',
      'escalate_ticket',
      'handoff',
      'human_hand_over',
      'contact_support',
      'crm.connect_to_live_agent',
      'request_human_help',
      'request_human_assistance',
      'forward_to_human',
      'route_to_human_agent',
      'transfer_to_supervisor',
    ];
    const others = [
      'transfer_funds',
      'transfer_funds_to_agent',
      'escalate_privileges',
      'create_agent',
      'delete_support_ticket',
      'delete_handoff',
      'update_contact',
    ];
    expect([...handing, ...others].filter((name) => handsOver({ name }))).toEqual(handing);
  });
});
