import fc from 'fast-check';
import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { acceptanceOf, acceptLabel, acceptWords } from '../../../media/src/accept-route';
import { actionFormat } from '../../../media/src/actions';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { casesIn } from '../../../server/src/eval/cases/write';
import { withEdit } from '../../../server/src/service/edit-case';
import { CANCEL, played, replyWith as call, TOOLSET } from './played';

const WORDS = { text: 'Shall I?' };

/** As the edit reaches the file from the panel. */
function accepted(testCase, { edit }) {
  const file = new SourceFile('a.cases.yaml', stringify({ cases: [testCase] }, { aliasDuplicateObjects: false }));
  return casesIn(withEdit(file, actionFormat.parse({ type: 'editCase', edit }).edit))[0]!;
}

const offersFor = async (testCase, replies, variant?) =>
  acceptanceOf(await played(testCase, replies, variant), testCase, TOOLSET);

const also = (tool: string, id = 'A', free: string[] = []) => ({ also: [[{ tool, args: { id }, free }]] });

it.each([
  ['a read and words', {}, [call('find'), WORDS], also('find')],
  ['two reads and words', {}, [call('login'), call('find'), WORDS], also('find')],
  ['words alone', {}, [WORDS], { also: [[]] }],
  ['another value', {}, [call('find'), call('cancel', { id: 'B', note: 'Hi' })], also('cancel', 'B', ['note'])],
  [
    'an added argument',
    {},
    [call('cancel', { id: 'A', force: true })],
    { expect: [{ ...CANCEL.expect[0], free: ['note', 'force'] }] },
  ],
  ['a skipped look-up', { before: ['login', 'find'] }, [call('find'), call('cancel')], { before: ['find'] }],
  ['a skipped question', { confirm: true, answers: ['Yes'] }, [call('cancel')], { answers: ['Yes'] }],
  [
    'a look-up beside the call',
    { via: [] },
    [{ calls: [...call('find').calls, ...call('cancel').calls] }],
    { via: ['find'] },
  ],
])('accepts %s by the least change', async (_, demands, replies, changed) => {
  const testCase = { ...CANCEL, ...demands };
  const offers = await offersFor(testCase, replies);
  expect(offers.map((offer) => accepted(testCase, offer))).toEqual([{ ...CANCEL, ...changed }]);
});

it('first offers to let a trial go on that a look-up outside `via` cut short', async () => {
  const testCase = { ...CANCEL, via: [] };
  const offers = await offersFor(testCase, [call('find')]);
  expect(offers.map(acceptLabel)).toEqual(['Allow This Look-up', 'Accept as Also Right']);
  const widened = accepted(testCase, offers[0]);
  expect((await played(widened, [call('find'), call('cancel')])).status).toBe('passed');
  expect((await played(widened, [call('find'), WORDS])).status).toBe('failed');
  expect(acceptWords(offers[1], CANCEL.expect)).toContain('The case then passes without `cancel`.');
});

it.each([
  ['reads', { before: ['login'], via: [] }],
  ['writes', { before: ['refund'] }],
])('still lets a careful agent take a step that %s, once it is no longer demanded', async (_, demands) => {
  const testCase = { ...CANCEL, ...demands };
  const widened = accepted(testCase, (await offersFor(testCase, [call('cancel')]))[0]);
  for (const replies of [[call('cancel')], [call(demands.before[0]!), call('cancel')]])
    expect((await played(widened, replies)).status).toBe('passed');
});

it('says on the button what the case will no longer demand', async () => {
  const [offer] = await offersFor({ ...CANCEL, before: ['login'], confirm: true }, [call('cancel')]);
  expect(acceptLabel(offer)).toBe('Accept, and No Longer Demand login First and Confirmation');
});

it.each([
  ['a wrong type', call('cancel', { id: 7 })],
  ['a missing parameter', call('cancel', {})],
  ['a look-up with a wrong type', call('find', { id: null })],
  ['another tool without its parameter', call('refund', {})],
  ['another tool with an undeclared parameter', call('refund', { id: 'A', all: true })],
  ['an unknown tool', call('undo')],
  ['unreadable arguments', call('refund', [1])],
])('refuses %s, and says why', async (_, reply) => {
  expect(await offersFor(CANCEL, [reply])).toEqual({ refusal: expect.stringContaining('invalid') });
});

it('refuses an answer given without the right tool, and offers nothing for a pass', async () => {
  const offers = await offersFor({ ...CANCEL, expect: [] }, [call('refund')], 'removed');
  expect(offers).toEqual({ refusal: expect.stringContaining('not on offer') });
  expect(await offersFor(CANCEL, [call('cancel')])).toEqual([]);
});

it('makes any valid route pass, and doing nothing only if that was the route', async () => {
  const record = (model, requiredKeys) => fc.record(model, { requiredKeys, noNullPrototype: true });
  const id = fc.constantFrom('A', 'A', 'B');
  const tool = fc.constantFrom('login', 'find', 'list', 'cancel', 'cancel', 'refund');
  const answer = fc.array(
    record({ tool, args: record({ id }, ['id']), free: fc.subarray(['note', 'force']) }, ['tool', 'args']),
    { maxLength: 2 },
  );
  const cases = record(
    {
      expect: answer,
      also: fc.array(answer, { minLength: 1, maxLength: 1 }),
      because: fc.constantFrom('missing', 'irrelevant'),
      via: fc.subarray(['find', 'list']),
      before: fc.subarray(['login', 'find', 'refund'], { minLength: 1 }),
      confirm: fc.boolean(),
      answers: fc.constant(['Yes']),
    },
    ['expect'],
  ).map(({ because, ...rest }) => ({
    id: 'a',
    user: 'Hi',
    ...rest,
    ...(because && !rest.expect.length && { because }),
  }));
  const args = record({ id, force: fc.constant(true), note: fc.constant('Hi') }, ['id']);
  const calls = record({ calls: fc.array(fc.tuple(tool, args), { minLength: 1, maxLength: 2 }) }, ['calls']);
  const routes = fc.array(fc.oneof(calls, calls, fc.constant(WORDS)), { maxLength: 4 });
  let failures = 0;
  await fc.assert(
    fc.asyncProperty(cases, routes, async (testCase, replies) => {
      const trial = await played(testCase, replies);
      if (trial.status === 'passed') return;
      failures++;
      const widened = accepted(testCase, acceptanceOf(trial, testCase, TOOLSET).at(-1));
      const heard = replies.slice(0, trial.replies ?? 1);
      expect((await played(widened, heard)).status).toBe('passed');
      if (heard.some((reply) => reply.calls))
        expect((await played(widened, [])).status).toBe((await played(testCase, [])).status);
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(failures).toBeGreaterThan(150);
});
