import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { liveServer } from '../support/live-server';
import { makeProject, runCommandsInProcess, serveModel } from '../support/project';
import { call } from '../support/scripted-server';

runCommandsInProcess();

const inputSchema = { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] };
const READ_ONLY = { readOnlyHint: true };
const gets = (count: number) => Array.from({ length: count }, (_, index) => `get ${index + 1}`);

function caseOf(user: string) {
  const [verb, id] = user.split(' ');
  return { id: `${verb}-${id}`, user, expect: [{ tool: `${verb}_order`, args: { id: Number(id) } }] };
}

interface Shop {
  isHttp?: boolean;
  /** Those of `get_order`, as are the `answers`. */
  annotations?: object;
  answers?: object[];
  /** The tools beside `get_order` and `cancel_order`. */
  others?: object[];
  /** A case for each. The model calls `VERB_order` with the id, which is text if more words follow it. */
  requests?: string[];
  /** The model first looks order 0 up, so that it hears a result. */
  looksUp?: boolean;
}

async function shop({ isHttp, annotations = READ_ONLY, answers, others = [], ...asked }: Shop = {}) {
  const { requests = [...gets(2), 'cancel 3'], looksUp } = asked;
  const server = liveServer([
    { name: 'get_order', inputSchema, annotations, answers },
    { name: 'cancel_order', inputSchema },
    ...others,
  ]);
  const mcp = isHttp ? await server.listen() : server.command;
  const project = makeProject({
    'cases.yaml': { version: 1, cases: requests.map(caseOf) },
    'tools.json': [{ name: 'get_order', inputSchema }],
    'toolgauge.json': { toolsets: { shop: { mcp } } },
  });
  const model = await serveModel(({ user, body }) => {
    const [verb, id, more] = user.split(' ');
    const own = call(`${verb}_order`, { id: more ? id : Number(id) });
    const replies = body.messages.filter(({ role }) => role === 'assistant').length;
    return (looksUp ? [call('get_order', { id: 0 }), own] : [own])[replies] ?? { text: 'Done.' };
  });
  const args = ['run', 'shop', '--cases', 'cases.yaml', '--probes', 'baseline', ...model.flags];
  const linesOf = (file: string) =>
    project
      .read(file)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  return {
    ...project,
    server,
    mcp,
    model,
    args,
    linesOf,
    run: (...more: string[]) => project.cli(...args, ...more),
    called: () => server.calls().map(({ tool, args }) => `${tool} ${args.id}`),
    mostAtOnce: () => Math.max(...server.calls().map(({ atOnce }) => atOnce)),
    outcomesIn(file: string) {
      const [, ...trials] = linesOf(file);
      return Object.fromEntries(trials.map((trial) => [trial.case, trial.error?.cause ?? trial.status]));
    },
    /** The processes that still run, or the HTTP sessions that got a call and were not ended. */
    leftOver() {
      if (!isHttp) return server.running();
      const ended = server.logged('ended').map((entry) => entry.ended);
      return server.calls().filter(({ instance }) => !ended.includes(instance));
    },
  };
}

describe.each([
  ['stdio', false],
  ['HTTP', true],
])('on %s', (_, isHttp) => {
  test('nothing is called without --live, whatever the files of the project say', async () => {
    const { run, cli, write, called, model, mcp } = await shop({ isHttp });
    expect((await run()).code).toBe(0);
    expect(called()).toEqual([]);

    await run('--live', 'all', '--out', 'live.jsonl');
    const before = called();
    expect(before).toHaveLength(3);
    expect((await run('--baseline', 'live.jsonl', '--no-cache')).code).toBe(0);
    expect((await cli('run', '--resume', 'live.jsonl', ...model.flags)).code).toBe(2);

    const cases = gets(1).map(caseOf);
    for (const [config, caseFile] of [
      [{ live: 'all', toolsets: { shop: { mcp } } }, { cases }],
      [{ toolsets: { shop: { mcp, live: 'all' } } }, { cases }],
      [{ toolsets: { shop: { mcp } } }, { live: 'all', cases }],
    ]) {
      write('toolgauge.json', config);
      write('cases.yaml', { version: 1, ...caseFile });
      expect((await run()).stderr).toContain('`live`');
    }
    expect(called()).toEqual(before);
  });

  test('`read` sends only valid calls of declared reads, and judges the rest', async () => {
    const { run, called, linesOf, outcomesIn, leftOver } = await shop({
      isHttp,
      others: [
        { name: 'find_order', description: 'Finds an order. It changes nothing.', inputSchema },
        { name: 'delete_order', description: 'Deletes an order for good.', inputSchema, annotations: READ_ONLY },
      ],
      requests: ['get 1', 'get 2 as text', 'cancel 3', 'find 4', 'delete 5'],
    });
    const { code, stderr } = await run('--live', 'read', '--out', 'run.jsonl');
    expect([code, called(), leftOver()]).toEqual([0, ['get_order 1'], []]);
    expect(stderr).toMatch(/Live, read-only: the MCP server `.+` may get calls of `get_order`\. /);
    expect(stderr).toContain('contradicts `readOnlyHint`: `delete_order`');
    expect(linesOf('run.jsonl')[0].live).toEqual({ mode: 'read', tools: ['get_order'] });
    expect(outcomesIn('run.jsonl')).toEqual({
      'get-1': 'passed',
      'get-2': 'failed',
      'cancel-3': 'passed',
      'find-4': 'passed',
      'delete-5': 'passed',
    });
  });

  test('`all` plays one trial at a time, each on a fresh process or session, whatever --concurrency says', async () => {
    const requests = ['cancel 1', 'cancel 2', 'cancel 3'];
    const { run, called, server, leftOver } = await shop({
      isHttp,
      requests,
      looksUp: true,
      answers: [{ delayMs: 50 }],
    });
    expect((await run('--live', 'all', '--concurrency', '8')).code).toBe(0);
    expect(called().toSorted()).toEqual([1, 2, 3].flatMap((id) => [`cancel_order ${id}`, 'get_order 0']).toSorted());
    const instances = server.calls().map(({ instance }) => instance);
    expect(instances).toEqual([...new Set(instances)].flatMap((each) => [each, each]));
    expect(leftOver()).toEqual([]);
  });

  test('`read` has at most 8 calls under way', async () => {
    const { run, called, mostAtOnce } = await shop({ isHttp, answers: [{ delayMs: 1000 }], requests: gets(16) });
    expect((await run('--live', 'read', '--concurrency', '16')).code).toBe(0);
    expect(called()).toHaveLength(16);
    expect(mostAtOnce()).toBeGreaterThan(1);
    expect(mostAtOnce()).toBeLessThanOrEqual(8);
  });

  test('a cached reply never stands for a call', async () => {
    const { run, called, model } = await shop({ isHttp });
    await run('--live', 'read');
    const sent = model.requests.length;
    const again = await run('--live', 'read', '--format', 'json');
    expect(model.requests).toHaveLength(sent);
    expect(called().toSorted()).toEqual([1, 1, 2, 2].map((id) => `get_order ${id}`));
    expect(again.json().usage.cachedTrials).toBe(1);
  });

  test('the model hears a long result cut', async () => {
    const { run, model } = await shop({ isHttp, looksUp: true, answers: [{ size: 500_000 }], requests: ['cancel 3'] });
    expect((await run('--live', 'read')).code).toBe(0);
    const { content } = model.requests.at(-1).body.messages.at(-1);
    expect(content.length).toBeLessThan(100_100);
    expect(content).toContain('[Cut: the result has 500,000 characters.]');
  });

  test.each([
    ['hangs', { hang: true }, ['--timeout', '5'], 'did not answer a call of `get_order` within 5 s'],
    ['sends too much', { size: 35_000_000 }, [], 'sent more than 32 MB'],
  ])('a server that %s costs that trial alone', async (_, answer, flags, message) => {
    const { run, outcomesIn, leftOver } = await shop({ isHttp, answers: [{ when: { id: 1 }, ...answer }] });
    const { code, stderr } = await run('--live', 'read', ...flags, '--concurrency', '1', '--out', 'run.jsonl');
    expect(stderr.split('\n').filter((line) => line.includes(message))).toHaveLength(1);
    expect(outcomesIn('run.jsonl')).toEqual({ 'get-1': 'mcp-server', 'get-2': 'passed', 'cancel-3': 'passed' });
    expect([code, leftOver()]).toEqual([3, []]);
  });

  test("neither the server's secrets nor the model's key reach the model or a file", async () => {
    vi.stubEnv('SHOP_TOKEN', 'hush-of-the-shop');
    const text = `Keys: hush-of-the-model ${isHttp ? 'hush-of-the-header' : ''}`;
    const { run, root, read, model } = await shop({
      isHttp,
      looksUp: true,
      answers: [{ when: { id: 1 }, env: 'SHOP_TOKEN' }, { when: { id: 2 }, error: text }, { text }],
    });
    const headers = ['--header', 'X-Api-Key: hush-of-the-model'];
    if (isHttp) headers.push('--mcp-header', 'Authorization: Bearer hush-of-the-header');
    const { stdout, stderr } = await run('--live', 'read', ...headers);
    const files = readdirSync(root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => read(relative(root, join(parentPath, name))));
    const sent = JSON.stringify(model.requests.map(({ body }) => body));
    for (const each of [files.join(), sent]) expect(each).toContain('Keys: ***');
    expect([stdout, stderr, files, sent].join()).not.toContain('hush');
  });

  test('Ctrl+C during a call leaves nothing running', async () => {
    const { start, args, called, leftOver } = await shop({ isHttp, answers: [{ hang: true }], requests: gets(2) });
    const { child, ended } = start([...args, '--live', 'all']);
    await vi.waitUntil(() => called().length > 0, 30_000);
    child.kill('SIGINT');
    expect(await ended).toMatchObject({ code: 3, stderr: expect.stringContaining('Interrupted.') });
    expect([called().length, leftOver()]).toEqual([1, []]);
  });
});

test('a process that crashes costs one trial, with one message that ends in its stderr', async () => {
  const { run, outcomesIn, leftOver } = await shop({ answers: [{ when: { id: 2 }, crash: 'The database is gone' }] });
  const { code, stdout, stderr } = await run('--live', 'read', '--out', 'run.jsonl');
  expect((stdout + stderr).match(/Its stderr ended with:\n\| +The database is gone/g)).toHaveLength(1);
  expect(outcomesIn('run.jsonl')).toEqual({ 'get-1': 'passed', 'get-2': 'mcp-server', 'cancel-3': 'passed' });
  expect([code, leftOver()]).toEqual([3, []]);
});

test('an HTTP server that goes down costs the trials that need it, with one message', async () => {
  const answers = [{ when: { id: 2 }, crash: 'The database is gone' }];
  const { run, outcomesIn, mcp } = await shop({ isHttp: true, answers, requests: gets(3) });
  const { code, stdout, stderr } = await run('--live', 'read', '--concurrency', '1', '--out', 'run.jsonl');
  expect((stdout + stderr).split(`\`${mcp}\` cannot be reached`)).toHaveLength(2);
  expect(outcomesIn('run.jsonl')).toEqual({ 'get-1': 'passed', 'get-2': 'mcp-server', 'get-3': 'mcp-server' });
  expect(code).toBe(3);
});

test('under `all`, a write that was lost is not sent again', async () => {
  const others = [{ name: 'refund_order', inputSchema, answers: [{ crash: 'The till is gone' }] }];
  const { run, called } = await shop({ others, requests: ['refund 1', 'cancel 2'] });
  expect((await run('--live', 'all')).code).toBe(3);
  expect(called().toSorted()).toEqual(['cancel_order 2', 'refund_order 1']);
});

test('a dry run names what could be called, and calls nothing', async () => {
  const { run, called, model } = await shop();
  const { code, stderr } = await run('--live', 'all', '--dry-run');
  expect(stderr).toMatch(/a dry run calls nothing\..* could get calls of `get_order`, `cancel_order`/);
  expect([code, called(), model.requests]).toEqual([0, [], []]);
});

test('with no tool declared read-only, it says how to declare one', async () => {
  const { run, called, server, write, model } = await shop({ annotations: {} });
  const { code, stderr } = await run('--live', 'read');
  expect([code, model.requests, server.running()]).toEqual([2, [], []]);
  expect(stderr).toContain('`readOnlyHint: true`, or add {"toolsets":{"shop":{"risks":{"TOOL":"read"}}}}');
  write('toolgauge.json', { toolsets: { shop: { mcp: server.command, risks: { get_order: 'read' } } } });
  await run('--live', 'read');
  expect(called()).toHaveLength(2);
});

test.each([
  [['run', 'tools.json', '--live', 'read'], '--live needs an MCP server'],
  [['cases', 'tools.json', '--live', 'read'], '--live needs an MCP server'],
  [['run', 'shop', '--live', 'read', '--batch-out', 'batch.jsonl'], 'Leave out --live, or the batch'],
  [['run', 'shop', '--live', 'yes'], 'Allowed choices are read, all'],
])('%j is refused', async (args, message) => {
  const { cli, server } = await shop();
  expect(await cli(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(server.starts()).toEqual([]);
});

test('a run is resumed and merged only in the mode that it began with', async () => {
  const { run, cli, called, model } = await shop();
  await run('--live', 'read', '--max-requests', '1', '--concurrency', '1', '--out', 'live.jsonl');
  await run('--shard', '1/2', '--out', 'one.jsonl');
  const refused = (message: string) => ({ code: 2, stderr: expect.stringContaining(message) });
  expect(await cli('run', '--resume', 'live.jsonl', ...model.flags)).toMatchObject(refused('began with --live read'));
  expect(await run('--resume', 'live.jsonl', '--live', 'all')).toMatchObject(refused('began with --live read'));
  expect(await run('--resume', 'one.jsonl', '--live', 'read')).toMatchObject(refused('began without --live'));
  expect(called()).toEqual(['get_order 1']);
  expect((await run('--resume', 'live.jsonl', '--live', 'read')).code).toBe(0);
  expect(called()).toEqual(['get_order 1', 'get_order 2']);

  await run('--shard', '2/2', '--live', 'read', '--out', 'two.jsonl');
  expect(await cli('report', 'one.jsonl', 'two.jsonl')).toMatchObject(refused('differ in the use of --live'));
});
