import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { McpLiveServer } from '../../../server/src/eval/runner/live/server';
import { liveServer } from '../../support/live-server';

const inputSchema = { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] };
const tool = (name: string, annotations?: object, answers?: object[]) => ({ name, inputSchema, annotations, answers });
const reader = (name: string, ...answers: object[]) => tool(name, { readOnlyHint: true }, answers);

async function start(tools, { http = false, revision = undefined, ...options } = {}) {
  const served = liveServer(tools, revision);
  const told = [];
  const live = await McpLiveServer.start(http ? { url: await served.listen(), headers: {} } : served.server, {
    mode: 'read',
    risks: new Map(),
    among: tools.map(({ name }) => name),
    env: process.env,
    tell: (message) => told.push(message),
    ...options,
  });
  onTestFinished(() => live.close());
  const callOnce = async (name: string, id: unknown = 1) => {
    const session = await live.open();
    return session.call(name, { id }).finally(() => session.close());
  };
  return { ...served, live, told, callOnce };
}

describe.each([
  ['stdio', {}],
  ['HTTP', { http: true }],
  ['stdio, 2026-07-28', { revision: '2026-07-28' }],
  ['HTTP, 2026-07-28', { http: true, revision: '2026-07-28' }],
])('on %s', (_, way) => {
  test('a result, a refusal and a breach all come back', async () => {
    const broken = { content: [{ type: 'text', text: 'Many' }], structuredContent: { total: 'many' } };
    const outputSchema = { type: 'object', properties: { total: { type: 'number' } } };
    const { callOnce } = await start(
      [
        reader('get_order', { when: { id: 2 }, error: 'No order 2' }, { when: { id: 3 }, refuse: 'Too high' }),
        { ...reader('get_total', { result: broken }), outputSchema },
      ],
      way,
    );
    expect(await callOnce('get_order')).toMatchObject({ text: '{"id":1}', value: { id: 1 }, tokens: 2 });
    expect(await callOnce('get_order', 2)).toMatchObject({ error: 'No order 2' });
    expect(await callOnce('get_order', 3)).toMatchObject({ error: 'Too high' });
    expect(await callOnce('get_total')).toMatchObject({ text: 'Many', breach: '`total` must be a number.' });
  });
});

test('`read` sends only valid calls of tools that are declared read-only', async () => {
  const tools = [
    reader('get_order'),
    tool('get_guessed'),
    tool('get_configured'),
    reader('get_overruled'),
    tool('get_both', { readOnlyHint: true, destructiveHint: true }),
    tool('purge_all', { destructiveHint: true }),
    tool('get_loosely', { readOnlyHint: 'true' }),
    reader('delete_order'),
    reader('get_twin'),
    tool('get_twin'),
    reader('get_unoffered'),
  ];
  const risks = new Map(Object.entries({ get_configured: 'read', purge_all: 'read', get_overruled: 'write' }));
  const among = tools.slice(0, -1).map(({ name }) => name);
  const { live, callOnce, calls } = await start(tools, { risks, among });
  for (const name of [...tools.map((each) => each.name), 'unlisted']) await callOnce(name);
  expect(await callOnce('get_order', '1')).toBeUndefined();
  expect(live.tools).toEqual(['get_order', 'get_configured']);
  expect(calls().map(({ tool, args }) => [tool, args])).toEqual(live.tools.map((name) => [name, { id: 1 }]));
});

test('`read` shares one process, with at most 8 calls at once', async () => {
  const { callOnce, calls, starts } = await start([reader('get_order', { delayMs: 30 })]);
  await Promise.all(Array.from({ length: 20 }, () => callOnce('get_order')));
  expect(Math.max(...calls().map(({ atOnce }) => atOnce))).toBeLessThanOrEqual(8);
  expect([calls().length, starts().length]).toEqual([20, 1]);
});

test.each([false, true])('`all` gives each session a fresh server, in turn (HTTP: %s)', async (http) => {
  const { live, calls, running } = await start([tool('add', {}, [{ count: true }])], { mode: 'all', http });
  const converse = async (id: number) => {
    const session = await live.open();
    const counts = [(await session.call('add', { id })).value, (await session.call('add', { id })).value];
    await session.close();
    await expect(session.call('add', { id })).rejects.toThrow();
    return counts.join();
  };
  expect(await Promise.all([1, 2, 3].map(converse))).toEqual(['1,2', '1,2', '1,2']);
  expect(calls().map(({ args }) => args.id)).toEqual([1, 1, 2, 2, 3, 3]);
  expect(running()).toHaveLength(http ? 1 : 0);
});

test('a crash costs only the call that caused it, and is told once', async () => {
  const answers = [{ when: { id: 2 }, crash: 'Out of memory' }, { delayMs: 50 }];
  const { callOnce, told } = await start([reader('get_order', ...answers)]);
  const [first, second, third] = await Promise.allSettled([1, 2, 3].map((id) => callOnce('get_order', id)));
  expect([first.value.value, third.value.value]).toEqual([{ id: 1 }, { id: 3 }]);
  expect(second.reason).toMatchObject({
    cause: 'mcp-server',
    message: 'The MCP server exited with code 3 before it answered a call of `get_order`.',
  });
  expect(told).toEqual([expect.stringMatching(/Its stderr ended with:\n {2}Out of memory$/)]);
});

test.each(['read', 'all'])('under `%s`, a tool that keeps crashing is given up, and then the server', async (mode) => {
  const crash = { crash: 'Broken' };
  const { live, callOnce, calls, running } = await start([reader('get_a', crash), reader('get_b', crash)], { mode });
  for (let count = 0; count < 3; count++) await expect(callOnce('get_a')).rejects.toThrow('exited with code 3');
  await expect(callOnce('get_a')).rejects.toThrow('that tool is no longer called');
  for (let count = 0; count < 2; count++) await expect(callOnce('get_b')).rejects.toThrow('exited with code 3');
  await expect(live.open()).rejects.toThrow('failed 5 times, and is no longer called');
  expect(calls()).toHaveLength(5);
  expect(running()).toEqual([]);
});

test('a server that hangs is ended, and the next call gets a new one', async () => {
  const { callOnce, calls, starts, running } = await start([reader('get_order', { when: { id: 2 }, hang: true })], {
    timeoutMs: 1000,
  });
  await expect(callOnce('get_order', 2)).rejects.toThrow('did not answer a call of `get_order` within 1 s');
  expect(await callOnce('get_order')).toMatchObject({ value: { id: 1 } });
  expect(calls()).toHaveLength(2);
  expect(running()).toEqual([starts()[1]]);
});

test('a cancelled call is no fault, and leaves nothing running', async () => {
  const cancel = new AbortController();
  const { live, callOnce, calls, told, running } = await start([reader('get_order', { hang: true })], {
    signal: cancel.signal,
  });
  const call = callOnce('get_order');
  await vi.waitUntil(() => calls().length > 0, 10_000);
  cancel.abort();
  await expect(call).rejects.toMatchObject({ name: 'AbortError' });
  await live.close();
  expect([told, running()]).toEqual([[], []]);
});

test('the limit of 32 MB holds for each call, not for the connection', async () => {
  const { callOnce } = await start([reader('get_log', { when: { id: 2 }, size: 34e6 }, { size: 12e6 })]);
  for (let count = 0; count < 3; count++) expect(await callOnce('get_log')).toMatchObject({ isCut: true, tokens: 3e6 });
  await expect(callOnce('get_log', 2)).rejects.toThrow('sent more than 32 MB');
});

test("the server's own requests are declined", async () => {
  const methods = ['sampling/createMessage', 'elicitation/create', 'roots/list'];
  const { callOnce, logged } = await start([reader('get_order', ...methods.map((ask, id) => ({ when: { id }, ask })))]);
  for (const id of methods.keys()) await callOnce('get_order', id);
  expect(logged('answered').map(({ answered }) => answered.error.code)).toEqual([-32601, -32601, -32601]);
});

test('a secret of its environment is hidden in its answer', async () => {
  const env = { ...process.env, SHOP_TOKEN: 'pass"word-123' };
  const answers = [{ when: { id: 1 }, env: 'SHOP_TOKEN' }, { json: { seen: env.SHOP_TOKEN } }];
  const { callOnce } = await start([reader('get_setting', ...answers)], { env });
  expect(await callOnce('get_setting')).toMatchObject({ text: '***', value: '***' });
  expect(await callOnce('get_setting', 2)).toMatchObject({ text: '{"seen":"***"}', value: { seen: '***' } });
});
