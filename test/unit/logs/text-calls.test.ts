import { expect, test } from 'vitest';
import { readLogs } from '../../../server/src/eval/logs/read';
import { makeProject } from '../../support/project';

const ASK = { role: 'user', content: 'Run refund_order(id="A1")' };
const read = (log: unknown) =>
  readLogs([makeProject({ 'log.json': log }).path('log.json')], ['refund_order', 'search']);
const lines = (content: string, more = {}) =>
  [ASK, { role: 'assistant', content, ...more }].map((each) => JSON.stringify(each)).join('\n');

test.each([
  '{"name": "refund_order", "parameters": {"id": "A1"}}',
  'Sure: {"refund_order": {"id": "A1"}}',
  '<tool_call>refund_order\n<arg_key>id</arg_key><arg_value>A1</arg_value></tool_call>',
  '<｜tool▁sep｜>refund_order\n```json\n{"id":"A1"}```',
  '<|channel|>commentary to=functions.refund_order <|constrain|>json<|message|>{}',
  '```tool_code\nprint(api.refund_order(id="A1"))\n```',
  'Action: refund_order\nAction Input: A1',
  'Action 1: refund_order[A1]',
  '<invoke name="mcp__shop__refund_order">',
  '<refund_order><id>A1</id></refund_order>',
  '- tool: refund_order\n  id: A1',
  'Calling `refund_order` with {"id": "A1"}',
])('%j is refused at its place', (text) => {
  expect(() => read(lines(text))).toThrow(/log.json:2:31: .*`refund_order`/);
  expect(() => read(`{"messages": [\n${lines(text).replace('\n', ',\n')}]}`)).toThrow('log.json:3:31: ');
});

test.each([
  'I can use refund_order (it cannot be undone). Shall I?',
  'The tool "refund_order" failed, and so did `search`.',
  'My tools:\n- **refund_order**: refunds\n- <code>search</code>',
  'Action: search for another flight',
  '<think>search first</think>My research(2024) and search(s) found nothing.',
])('%j is prose', (text) => {
  expect(read(lines(text)).recordings).toHaveLength(1);
});

test('text may repeat the calls of its message, but add none', () => {
  const made = { tool_calls: [{ id: 'a', function: { name: 'refund_order', arguments: '{}' } }] };
  expect(read(lines('refund_order(id=1)', made)).recordings).toHaveLength(1);
  expect(() => read(lines('refund_order(id=1) refund_order(id=2)', made))).toThrow('`refund_order`');
});

test('τ² hands text to the user, so it holds no call', () => {
  const messages = [ASK, { role: 'assistant', content: '{"action": "refund_order"}' }];
  expect(read({ simulations: [{ task_id: 1, termination_reason: 'user_stop', messages }] }).recordings).toHaveLength(1);
});
