import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLogs } from '../../../server/src/eval/logs/read';
import { agentCalls } from '../../../server/src/eval/results/verdicts';
import { readRun } from '../../../server/src/eval/runner/read';
import { makeProject, runCommandsInProcess } from '../../support/project';

runCommandsInProcess();

const fixture = (name: string) => resolve(import.meta.dirname, '../../fixtures/logs', name);
const textOf = (name: string) => readFileSync(fixture(name), 'utf8');
const rowsOf = (name: string) => textOf(name).trim().split('\n');
const { right, files } = JSON.parse(textOf('expected.json'));
const WRITTEN = readdirSync(fixture('written')).map((name) => `written/${name}`);

/** These hold a failed call's words, and no mark that it failed. */
const UNMARKED = /^(?:written\/)?(?:openai-|codex-|otel-|openinference-|langfuse-)/;

async function score(log: string, more: Record<string, unknown> = {}) {
  const project = makeProject({ 'tools.json': textOf('tools.json'), 'log.json': log, ...more });
  const { code, stderr } = await project.cli('score', 'log.json', '--tools', 'tools.json', '--out', 'run.jsonl');
  expect(code, stderr).toBe(0);
  return { stderr, trials: readRun(project.path('run.jsonl')).trials };
}

const read = (log: unknown) => readLogs([makeProject({ 'log.json': log }).path('log.json')]).recordings;

test.each([...Object.keys(files), ...WRITTEN])('%s gives every call once, with its fault', async (name) => {
  const { trials } = await score(textOf(name));
  expect(trials).toHaveLength(right.conversations);
  expect(trials[0]!.status).toBe(right.passed ? 'passed' : 'failed');
  const calls = agentCalls(trials[0]!);
  expect(
    calls.map(({ tool, args, problems }) => [tool, args, problems?.map(({ kind, parameter }) => [kind, parameter])]),
  ).toEqual(
    right.calls.map(({ tool, args, fault }) => [tool, args, fault ? [[fault.kind, `/${fault.parameter}`]] : undefined]),
  );
  expect([calls[0]!.result, calls[3]!.result]).toEqual([{ items: ['helmet'], total: 59 }, { booking: 'B7' }]);
  expect(
    calls.map(({ error, result }) => typeof (UNMARKED.test(name) ? (error ?? result) : error) === 'string'),
  ).toEqual(right.calls.map(({ recordedAsError }) => recordedAsError));
  const { steps } = trials[0]!.conversation!;
  expect(steps[0]).toMatchObject({ by: 'user', text: expect.stringMatching(/^Show me orders/) });
  expect(steps.at(-1)).toMatchObject({ by: 'agent', text: expect.stringMatching(/on 3 March\.$/) });
});

test.each(WRITTEN.filter((name) => /items|openinference/.test(name)))(
  '%s names the agent of each step',
  async (name) => {
    const { steps } = (await score(textOf(name))).trials[0]!.conversation!;
    expect(steps.map(({ agent }) => agent)).toEqual([
      undefined,
      ...Array(3).fill('Desk'),
      ...Array(3).fill('Workshop'),
    ]);
    expect(steps[3]).toMatchObject({ handoff: 'Workshop' });
  },
);

test.each(['openinference-spans.jsonl', 'langfuse-observations.jsonl', 'openai-request-response.jsonl'])(
  'the lines of two conversations of %s may come in any order',
  (name) => {
    const other = (row: string) => row.replaceAll('1042', '7').replaceAll('abab', 'cdcd').replace('"t1"', '"t2"');
    const rows = [...rowsOf(name), ...rowsOf(name).map(other)];
    const project = makeProject();
    const conversations = (lines: string[]) => {
      project.write('log.jsonl', lines.join('\n'));
      return readLogs([project.path('log.jsonl')])
        .recordings.map(({ messages }) => JSON.stringify(messages))
        .sort();
    };
    const inOrder = conversations(rows);
    expect(inOrder).toHaveLength(2);
    fc.assert(
      fc.property(fc.shuffledSubarray(rows, { minLength: rows.length }), (lines) => {
        expect(conversations(lines)).toEqual(inOrder);
      }),
      { seed: 1, numRuns: 15 },
    );
  },
);

test.each(['claude-code-transcript.jsonl', 'codex-rollout.jsonl'])('%s may hold several sessions', (name) => {
  const recordings = read(textOf(name) + textOf(name).replaceAll('"s1"', '"s2"'));
  expect(recordings.map(({ id, model }) => [id, model])).toEqual([
    ['s1', 'm'],
    ['s2', 'm'],
  ]);
  expect(recordings[1]!.messages).toEqual(recordings[0]!.messages);
});

test.each([
  'gemini-contents.json',
  'bedrock-converse.json',
  'vercel-ui-messages.json',
  'otel-genai-otlp.json',
  'langfuse-trace.json',
])('%s reads alike with keys in snake_case', (name) => {
  const snake = textOf(name).replace(/"\w+"(?=:)/g, (key) =>
    key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
  );
  expect(snake).not.toBe(textOf(name));
  expect(read(snake)).toEqual(read(textOf(name)));
});

test('JSON Lines read alike in each encoding, and past the end of a chunk', () => {
  const text = Array.from({ length: 3 }, (_, at) =>
    JSON.stringify([{ role: 'user', content: `${at}${'€'.repeat(30_000)}` }]),
  ).join('\r\n');
  const project = makeProject();
  const readBytes = (bytes: Buffer) => {
    writeFileSync(project.path('log.json'), bytes);
    return readLogs([project.path('log.json')]).recordings;
  };
  const clean = read(text);
  expect(clean.map(({ messages }) => messages[0]!.text!.length)).toEqual([30_001, 30_001, 30_001]);
  expect(readBytes(Buffer.from(`\uFEFF${text}`))).toEqual(clean);
  expect(readBytes(Buffer.from(`\uFEFF${text}`, 'utf16le'))).toEqual(clean);
  expect(() => readBytes(Buffer.concat([Buffer.from(`${text}\n`), Buffer.from('["é"]', 'latin1')]))).toThrow(
    'line 4 is not UTF-8',
  );
});

const ASK = { role: 'user', content: 'Book it' };
const uses = (name: string, content = 'ok', input = {}) => [
  { role: 'assistant', content: [{ type: 'tool_use', id: name, name, input }] },
  { role: 'user', content: [{ type: 'tool_result', tool_use_id: name, content }] },
];
const toolsOf = (trial: Parameters<typeof agentCalls>[0]) =>
  agentCalls(trial).map(({ tool, problems }) => [tool, problems?.[0]?.kind]);

test("a host's tools and other servers' are counted apart, and a made-up tool is still unknown", async () => {
  expect((await score(textOf('codex-rollout.jsonl'))).stderr).toContain(
    '1 call to tools of the host or of other servers: `exec_command` (1)',
  );
  const { trials, stderr } = await score(
    JSON.stringify([
      ASK,
      { type: 'web_search_call' },
      ...uses('Bash'),
      ...uses('mcp__mail__send'),
      ...uses('mcp__shop__get_order', 'ok', { order_id: '1' }),
      ...uses('mcp__shop__get_orders'),
      ...uses('orders', '<tool_use_error>Error: No such tool available: orders</tool_use_error>'),
    ]),
  );
  expect(stderr).toContain('3 calls to tools of the host');
  expect(toolsOf(trials[0]!)).toEqual([
    ['get_order', undefined],
    ['mcp__shop__get_orders', 'unknown-tool'],
    ['orders', 'unknown-tool'],
  ]);
});

test("a subagent's lines are a conversation of their own, and bookkeeping lines are none", () => {
  const line = (message: { role: string }) =>
    JSON.stringify({ type: message.role, sessionId: 's1', isSidechain: true, agentId: 'a7', message });
  const rows = rowsOf('claude-code-transcript.jsonl');
  rows.splice(
    5,
    0,
    ...[ASK, ...uses('mcp__shop__get_order')].map(line),
    '{"type":"progress","sessionId":"s1","data":{}}',
  );
  const [main, sub] = read(rows.join('\n'));
  expect(main).toEqual(read(textOf('claude-code-transcript.jsonl'))[0]);
  expect(sub).toMatchObject({ id: 's1-a7', messages: [{ by: 'user' }, { agent: 'a7' }] });
});

const RULES = {
  'tools.scenarios.yaml': `policy:\n  rules: [{id: workshop-books, tool: book_repair, must: 'agent = "Workshop"'}]`,
};
const BOOKING = { service: 'brakes', day: '2026-03-03' };

test('a hand-off is a step, rules see the agent, and a made-up transfer is no hand-off', async () => {
  const book = uses('book_repair', 'ok', BOOKING);
  const log = [
    ASK,
    { ...book[0], agent: 'Desk' },
    book[1],
    ...uses('transfer_to_savings'),
    ...uses('transfer_to_workshop', '{"assistant": "Workshop"}'),
    ...book,
  ];
  const { conversation } = (await score(JSON.stringify(log), RULES)).trials[0]!;
  expect(conversation!.steps.slice(1)).toMatchObject([
    { agent: 'Desk', tool: 'book_repair' },
    { agent: 'Desk', problems: [{ kind: 'unknown-tool' }] },
    { agent: 'Desk', handoff: 'Workshop' },
    { agent: 'Workshop', tool: 'book_repair' },
  ]);
  expect(conversation!.policy!.violations).toMatchObject([{ step: 1 }]);
});

const span = (spanId: string, parentSpanId: string, attributes: object, more = {}) =>
  JSON.stringify({ traceId: 't', spanId, parentSpanId, startTimeUnixNano: spanId, attributes, ...more });
const run = (args: object) => ({
  'gen_ai.tool.name': 'book_repair',
  'gen_ai.tool.call.arguments': JSON.stringify(args),
});

test("a span's agent is that of the spans above it, and a tool's span tells that it failed", () => {
  const history = [
    ASK,
    ...uses('transfer_to_workshop'),
    ...uses('book_repair', 'Full', BOOKING),
    { role: 'assistant', content: 'Sorry' },
  ];
  const chat = (sent: number) => ({
    'gen_ai.input.messages': history.slice(0, sent),
    'gen_ai.output.messages': [history[sent]],
  });
  const agent = (name: string) => ({ 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.agent.name': name });
  const spans = [
    span('1', '', { ...agent('Desk'), 'gen_ai.input.messages': [ASK], 'gen_ai.output.messages': [history[5]] }),
    span('2', '1', chat(1)),
    span('3', '1', agent('Workshop')),
    span('4', '3', chat(3)),
    span('5', '3', run(BOOKING), { status: { code: 2 } }),
    span('6', '3', chat(5)),
    span('7', '6', chat(5)),
    span('8', '7', { 'http.method': 'POST' }),
  ];
  fc.assert(
    fc.property(fc.shuffledSubarray(spans, { minLength: spans.length }), (lines) => {
      expect(read(lines.join('\n'))).toMatchObject([
        {
          id: 't',
          messages: [
            { by: 'user' },
            { agent: 'Desk' },
            { agent: 'Workshop', calls: [{ given: { error: 'Full' } }] },
            { agent: 'Workshop' },
          ],
        },
      ]);
    }),
    { seed: 1, numRuns: 15 },
  );
});

test('runs of tools that no request holds are judged, in the order of time', () => {
  const [recording] = read([span('2', '', run({ day: 'second' })), span('1', '', run({ day: 'first' }))].join('\n'));
  expect(recording!.messages.map(({ calls }) => calls[0]!.args)).toEqual([{ day: 'first' }, { day: 'second' }]);
});

test("a host's own prefix hides none of the toolset's calls", async () => {
  const log = textOf('codex-rollout.jsonl')
    .replaceAll(',"namespace":"mcp__shop"', '')
    .replace(/(?<="name":")(?=get_order|book_repair)/g, 'shop__');
  const { trials } = await score(log.replace('shop__get_order', 'shop__get_orders'), RULES);
  expect(toolsOf(trials[0]!).map(([tool]) => tool)).toEqual([
    'shop__get_orders',
    'get_order',
    'book_repair',
    'book_repair',
  ]);
  expect(trials[0]!.conversation!.policy!.violations).toHaveLength(2);
});

test("a conversation with only a host's calls earns no pass", async () => {
  const lines = [ASK, ...uses('Bash'), { role: 'assistant', content: 'Done.' }].map((message) =>
    JSON.stringify({ type: message.role, sessionId: 's', message }),
  );
  const project = makeProject({ 'tools.json': textOf('tools.json'), 'log.json': lines.join('\n'), ...RULES });
  expect(await project.cli('score', 'log.json', '--tools', 'tools.json', '--gate')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('No gate had anything to judge'),
  });
});
