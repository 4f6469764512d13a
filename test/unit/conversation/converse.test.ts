import { expect, test, vi } from 'vitest';
import { converse } from '../../../server/src/eval/conversation/converse';
import { layered } from '../../../server/src/eval/conversation/environment';
import { runTrial } from '../../../server/src/eval/runner/runner';
import { ModelFault } from '../../../server/src/models/fault';
import { calls, REFUND, says, trialOf } from '../probes/play';

const LOOK = calls(['list_stores', {}]);
const BROKEN = new Error('Broken.');
const fail = () => Promise.reject(BROKEN);
const found = () => ({ result: 'found', changes: [] });
const setupWith = (environment, more = {}) => ({
  request: { messages: [{ role: 'user', content: 'Hello.' }], tools: [] },
  environment,
  maxReplies: 3,
  judge: (_, end) => end,
  ...more,
});

test('the environment answers calls, and the user answers words', async () => {
  const [lines, replies] = [['Thanks.'], [LOOK, says('Here.'), says('Bye.')]];
  const ask = vi.fn(async () => replies.shift());
  expect(await converse(setupWith({ call: found }, { user: async () => lines.shift() }), ask)).toBe('finished');
  expect(ask.mock.lastCall[1].messages.filter(({ role }) => role !== 'assistant')).toEqual([
    { role: 'user', content: 'Hello.' },
    { role: 'tool', tool_call_id: 'c0', content: 'found' },
    { role: 'user', content: 'Thanks.' },
  ]);
});

test.each([
  ['the agent is done', { ask: async () => says('Done.') }, 'finished'],
  ['the replies run out', {}, 'step-limit'],
  ['the agent fails', { ask: fail }, BROKEN],
  ['a call fails', { call: fail }, BROKEN],
  ['the user fails', { ask: async () => says('Well?'), user: fail }, BROKEN],
  ['the judge fails', { judge: fail }, BROKEN],
])('the environment is closed once when %s', async (_, { ask = async () => LOOK, call = found, ...more }, ending) => {
  const close = vi.fn();
  expect(await converse(setupWith({ call, close }, more), ask).catch((error) => error)).toBe(ending);
  expect(close).toHaveBeenCalledOnce();
});

test('an abort reaches the call under way, asks nothing more, and closes the environment', async () => {
  const cancel = new AbortController();
  const [ask, close] = [vi.fn(async () => LOOK), vi.fn()];
  const call = (_, signal) =>
    new Promise((resolve) => {
      signal.addEventListener('abort', () => resolve(found()));
      cancel.abort(BROKEN);
    });
  await expect(converse(setupWith(layered({ call, close })), ask, { signal: cancel.signal })).rejects.toBe(BROKEN);
  expect([ask.mock.calls.length, close.mock.calls.length]).toEqual([1, 1]);
});

test('a trial that the fault of another aborts leaves no record', async () => {
  const [halt, fault] = [new AbortController(), new ModelFault('unreachable', 'Gone.')];
  const ask = async () => (halt.abort(fault), { reply: LOOK });
  await expect(runTrial(trialOf(REFUND, 'baseline'), 0, { signal: halt.signal, ask })).rejects.toBe(fault);
});

test('layers answer in turn, show the live state, and are all closed though one fails to', async () => {
  const counter = {
    state: { count: 0 },
    call: ({ tool }) => (tool === 'add' ? ((counter.state = { count: 1 }), { changes: [] }) : undefined),
    close: () => {
      throw BROKEN;
    },
  };
  const close = vi.fn();
  const environment = layered(counter, { call: found, close });
  expect(await environment.call({ tool: 'add' })).toEqual({ changes: [] });
  expect(await environment.call({ tool: 'get' })).toEqual(found());
  expect(environment.state).toEqual({ count: 1 });
  await expect(environment.close()).rejects.toBe(BROKEN);
  expect(close).toHaveBeenCalledOnce();
});
