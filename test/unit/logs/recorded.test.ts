import { expect, test } from 'vitest';
import { readLogs } from '../../../server/src/eval/logs/read';
import { makeProject } from '../../support/project';

const transcriptOf = (log: unknown) => readLogs([makeProject({ 'log.json': log }).path('log.json')]);
const ASK = { role: 'user', content: 'Refund A1' };
const agent = (more: object) => ({ role: 'assistant', content: 'Done.', ...more });
const CALL = { name: 'refund', arguments: '{"id":"A1"}' };
const called = (id: string) => [
  agent({ tool_calls: [{ id, function: CALL }] }),
  { role: 'tool', tool_call_id: id, content: 'ok' },
];
const lines = (...values: unknown[]) => values.map((value) => JSON.stringify(value)).join('\n');

test.each<[string, unknown]>([
  ...['tool-refund', 'yet_to_come'].map((type): [string, unknown] => [
    `\`${type}\``,
    [ASK, agent({ content: [{ type, name: 'refund' }] })],
  ]),
  ...['custom_tool_call', 'program', 'item_reference', 'mcp_approval_request'].map((type): [string, unknown] => [
    `\`${type}\``,
    [ASK, { type, id: 'x1' }],
  ]),
  ['`custom_tool_call`', lines({ type: 'custom_tool_call' }, ASK)],
  ['`tool_call`', [ASK, agent({ type: 'tool_call', name: 'refund' })]],
  ['`critic`', [ASK, { role: 'critic', content: 'Done.' }]],
  ['`newCall`', [ASK, agent({ parts: [{ newCall: CALL }] })]],
  ['`parameters`', [ASK, agent({ function_call: { name: 'refund', parameters: { ids: ['A1'] } } })]],
  ['`toolInvocations`', [ASK, agent({ toolInvocations: [{ toolName: 'refund' }] })]],
  ['`toolName`', [ASK, agent({ toolName: 'refund' })]],
  ['`additional_kwargs`', [ASK, agent({ additional_kwargs: { tool_calls: [CALL] } })]],
  ['`extra`', [ASK, agent({ extra: JSON.stringify([CALL]) })]],
  ['`did`', [ASK, agent({ did: { name: 'refund', with: { id: 'A1' } } })]],
  ['`functionCall`', [ASK, agent({ content: [{ type: 'text', functionCall: CALL }] })]],
  ['`custom`', [ASK, agent({ tool_calls: [{ type: 'custom', custom: { name: 'refund' } }] })]],
  ['`system` message', [ASK, { role: 'system', tool_calls: [{ function: CALL }] }]],
  ['`<tool_call>`', [ASK, agent({ content: `<tool_call>\n${JSON.stringify(CALL)}\n</tool_call>` })]],
  ['`tool_use`', [ASK, agent({ content: '[{"type": "tool_use", "name": "refund"}]' })]],
  ['the call `c`', [ASK, called('c')[1]]],
  ['the call `c`', lines(ASK, called('c')[1])],
  ['the call `c`', { input: 'Hi', output: [{ type: 'function_call_output', call_id: 'c', output: 'ok' }] }],
  ['`choices`', { messages: [ASK], response: { choices: [{ message: agent({}) }, { message: called('c')[0] }] } }],
  ...['', ': waiting\n\n', 'event: message_start\r\n'].map((start): [string, unknown] => [
    'streamed response',
    { messages: [ASK], response: `${start}data: {"choices": []}\n\ndata: [DONE]\n\n` },
  ]),
  ['`tool_calls`', { messages: [ASK], response: { error: {}, tool_calls: [CALL] } }],
  ['`failed_generation`', { messages: [ASK], response: { error: { failed_generation: '<function=refund>' } } }],
  ['`did`', { messages: [ASK], output: { did: CALL } }],
  ['`metadata`', { messages: [ASK], metadata: { trace: { steps: [CALL] } } }],
  ['`observations`', { input: [ASK], output: [agent({})], observations: ['obs-1'] }],
  ['earlier response', { input: [ASK], conversation: 'conv_1' }],
  ['`observations`', { id: 't', input: [ASK], observations: ['obs-1'] }],
  ['`dance`', [{ kind: 'response', parts: [{ part_kind: 'dance' }] }]],
  ['`new_item`', { timestamp: 't', type: 'new_item', payload: {} }],
  ['`DANCE`', { traceId: 't', startTime: 't', type: 'DANCE' }],
  ['`dance`', { id: 'r', run_type: 'dance' }],
  ['`question`', { id: 'r', run_type: 'chain', inputs: { question: 'Refund A1' } }],
  ['`gen_ai.prompt.0.role`', { traceId: 't', spanId: 's', attributes: { 'gen_ai.prompt.0.role': 'user' } }],
  ['without its messages', { traceId: 't', spanId: 's', attributes: { 'gen_ai.operation.name': 'chat' } }],
  ['`refund`', { traceId: 't', spanId: 's', attributes: { 'gen_ai.tool.name': 'refund' } }],
  ['200 levels', `${'['.repeat(300)}${']'.repeat(300)}`],
  ['`ticks`', { simulations: [{ task_id: 1, termination_reason: 'user_stop', ticks: [{}] }] }],
])('refuses %s by name and place', (named, log) => {
  expect(() => transcriptOf(log)).toThrow(new RegExp(`log.json:\\d+:\\d+: .*${named}`));
});

test('labels, settings and media are no reason to refuse', () => {
  const log = {
    tools: [{ type: 'function', function: { name: 'refund', parameters: { type: 'object' } } }],
    tool_choice: 'auto',
    parallel_tool_calls: true,
    usage: { server_tool_use: { web_search_requests: 0 } },
    tags: ['prod'],
    metadata: { user: { name: 'Ana', plan: 'pro' }, flags: ['beta'], tool_calls: 1, transaction: 'T1' },
    messages: [
      { ...ASK, name: 'ana', content: [{ type: 'image_url', image_url: { url: 'a.png' } }] },
      agent({ function_call: null, annotations: [{ type: 'url_citation' }], additional_kwargs: { refusal: null } }),
      agent({ content: [{ type: 'text', text: 'I use `<tool_call>` tags.', cache_control: { type: 'ephemeral' } }] }),
      ...called('c'),
      { type: 'item_reference', id: 'rs_1' },
      { type: 'mcp_approval_request', id: 'p' },
      { type: 'mcp_call', approval_request_id: 'p', ...CALL },
    ],
  };
  expect(transcriptOf(log).recordings[0]!.messages.flatMap(({ calls }) => calls)).toHaveLength(2);
});

const kept = (...logs: unknown[]) => transcriptOf(lines(...logs)).recordings.map(({ id }) => id);

test('of requests in any order, only those that nothing continues are kept', () => {
  const whole = [ASK, ...called('a'), ...called('b')];
  const other = [ASK, ...called('c')];
  expect(kept(whole.slice(0, 2), whole, [ASK], other, whole.slice(0, 4), other)).toEqual(['log-2', 'log-4', 'log-6']);
});

test('an attempt at a scenario is never dropped for a longer one', () => {
  const attempt = (...messages: unknown[]) => ({ scenario: 's', messages: [ASK, ...messages] });
  expect(kept(attempt(agent({})), attempt(agent({}), ASK, ...called('a')))).toHaveLength(2);
  expect(() => kept(attempt(...called('a')), attempt(...called('a'), agent({})))).toThrow('Conversation 1 names a');
});

test('requests with a trimmed history are refused, since their calls would count twice', () => {
  const [first, second] = ['call_5hT0aQ9xLm2VbN7cR4sKd1Ze', 'call_8uY3pW6eJf1GhB0nM9tXq2Lo'].map(called);
  expect(() => kept([ASK, ...first!], [...first!, ...second!])).toThrow('Conversation 2 repeats the call');
});

test('a whole conversation with an id is never taken for an earlier request', () => {
  const short = [ASK, ...called('a'), agent({})];
  const long = [...short, ASK, ...called('b'), agent({})];
  expect(kept({ id: 'task', messages: short }, { id: 'task', messages: long })).toEqual(['task', 'task']);
  expect(kept({ id: 'b', messages: long }, { id: 'a', messages: short })).toEqual(['b', 'a']);
  expect(kept({ id: 'a', messages: short.slice(0, -1), response: agent({}) }, { id: 'b', messages: long })).toEqual([
    'b',
  ]);
  const byDesk = [ASK, { ...short[1], agent: 'Desk' }, short[2]];
  expect(kept({ id: 'a', messages: byDesk }, { id: 'b', messages: long })).toEqual(['a', 'b']);
});

test("a trace of tools' runs is not continued by another that begins alike", () => {
  const run = (traceId: string, spanId: string) => ({
    traceId,
    spanId,
    attributes: { 'gen_ai.tool.name': 'refund', 'gen_ai.tool.call.arguments': CALL.arguments },
  });
  expect(kept(run('a', '1'), run('b', '1'), run('b', '2'))).toEqual(['a', 'b']);
});

test.each([
  { error: { message: 'Slow down', type: 'rate_limit_error' } },
  { type: 'error', error: { type: 'overloaded_error' }, request_id: 'r' },
  { error: { code: 429, details: [{ reason: 'quota' }] } },
  { error: 'Timed out' },
  '{"error": {"message": "Slow down"}}',
])('a request that failed with %j has no output', (response) => {
  const messages = [ASK, ...called('a')];
  expect(kept({ messages, response }, { messages, response: agent({}) })).toEqual(['log-2']);
});

test("a call with a provider's id counts once, or the log is refused", () => {
  const call = called('call_5hT0aQ9xLm2VbN7cR4sKd1Ze');
  const request = (content: string) => ({ messages: [ASK, ...call], response: agent({ content }) });
  expect(kept(request('Done.'), request('Done.'))).toEqual(['log-1']);
  expect(() => kept(request('Done.'), request('Refunded.'))).toThrow(/Conversation 2 repeats.*Conversation 1 has it/);
  const cleared = [ASK, call[0], { ...call[1], content: '[cleared]' }, agent({}), ASK];
  expect(() => kept(request('Done.'), cleared)).toThrow('Conversation 2 repeats the call');
  expect(() => kept(ASK, ...call, ...call)).toThrow(/holds the call .* twice/);
  const numbered = called('functions.refund:1000');
  expect(kept([ASK, ...numbered], [ASK, ...numbered])).toHaveLength(2);
});
