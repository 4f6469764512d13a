import { expect, test } from 'vitest';
import { runTrial } from '../../../server/src/eval/runner/runner';
import { lint, withParameter } from '../../support/lint';
import { calls, tool, trialOf } from '../probes/play';

const SLOW = '^(a+)+$';
const runaway = (n = 0) => `${'a'.repeat(60 + n)}!`;

function judged(tools, testCase, ...replies) {
  const trial = trialOf({ id: 'a', user: 'Go.', ...testCase }, 'baseline', null, { tools });
  return runTrial(trial, 0, { ask: async () => ({ reply: replies.shift() }) });
}

const asValue = (text) => text;
const asName = (text) => ({ [text]: 1 });

test.each([
  ['pattern', { type: 'string', pattern: SLOW }, undefined, asValue],
  ['pattern under allOf', { allOf: [{ pattern: SLOW }] }, undefined, asValue],
  ['patternProperties', { patternProperties: { [SLOW]: {} }, properties: { z: {} } }, undefined, asName],
  ['propertyNames', { propertyNames: { pattern: SLOW } }, undefined, asName],
  ['$regex', { type: 'string' }, { x: { $regex: SLOW } }, asValue],
])('a %s that runs away errors its trial, and later values are checked', async (_, schema, args, valueOf) => {
  const send = (text) =>
    judged([tool('f', 'Do.', { x: schema })], { expect: [{ tool: 'f', args }] }, calls(['f', { x: valueOf(text) }]));
  expect(await send(runaway())).toMatchObject({
    status: 'errored',
    error: { cause: 'unjudged', message: expect.stringContaining(SLOW) },
  });
  expect((await send('a'.repeat(80))).status).toBe('passed');
  expect((await send('b')).status).toBe('failed');
});

test('values are still checked after many runaways', async () => {
  const tools = [tool('f', 'Do.', { x: { pattern: SLOW } })];
  const send = async (x) => (await judged(tools, { expect: [{ tool: 'f' }] }, calls(['f', { x }]))).status;
  for (let n = 0; n < 35; n++) expect(await send(runaway(n))).toBe('errored');
  expect([await send('aaa'), await send('b')]).toEqual(['passed', 'failed']);
});

test('a step in via that cannot be checked is not accepted', async () => {
  const tools = [tool('f', 'Do.'), tool('get_x', 'Get.', { x: { $ref: '#/properties/x' } })];
  const testCase = { expect: [{ tool: 'f' }], via: ['get_x'] };
  expect(await judged(tools, testCase, calls(['get_x', { x: 1 }]), calls(['f', {}]))).toMatchObject({
    status: 'errored',
    error: { message: expect.stringContaining('circle') },
  });
});

test('the linter names a pattern that runs away on its own default', () => {
  expect(lint(withParameter({ type: 'string', pattern: SLOW, default: runaway() }))).toContainEqual(
    expect.stringMatching(/^error uncheckable-schema .* takes too long/),
  );
});
