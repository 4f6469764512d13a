import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { makeProject, runCommandsInProcess, serveModel } from '../support/project';
import { call, fault, startScriptedServer } from '../support/scripted-server';
import { PLANTED, PLANTED_FILES, refundFiles, refundsRightly } from '../support/shop';

runCommandsInProcess();

const SECRET = 'gate-3f9a1c77';

test('each planted failure comes out as its kind, on its tool and parameter, behind a gateway', async () => {
  const model = await serveModel(({ user }) => PLANTED[user].reply, { demand: { 'X-Gateway': SECRET } });
  const project = makeProject(PLANTED_FILES);
  const flags = ['--header', `X-Gateway: ${SECRET}`, '--probes', 'baseline', '--format', 'json', '--out', 'run.jsonl'];
  const result = await project.cli('run', 'tools.json', ...model.flags, ...flags);

  const report = result.json();
  expect(result.code).toBe(0);
  expect(report.counts).toEqual({ passed: 0, failed: 11, errored: 0 });
  for (const [kind, { tool, parameter = null }] of Object.entries(PLANTED)) {
    const trial = report.trials.find((each) => each.case === kind);
    expect(trial, kind).toMatchObject({ status: 'failed', kind, parameter, problems: [{ kind, tool }] });
    expect(report.tools.find(({ name }) => name === tool).failures[kind], kind).toBe(1);
  }
  expect(report.tools[0]).toMatchObject({ name: 'search_orders', passed: 1, failed: 9 });
  expect(project.read('run.jsonl') + result.stdout + result.stderr).not.toContain(SECRET);
  expect((await project.cli('report', 'run.jsonl', '--format', 'json')).json()).toEqual(report);
});

test("the case file's system, now and request reach the model, and nothing else is added", async () => {
  const model = await serveModel(refundsRightly);
  const agent = {
    system: { file: 'prompts/shop.md' },
    now: '2026-03-02T09:00:00+01:00',
    request: { temperature: 0.2 },
  };
  const project = makeProject({ ...refundFiles(1, agent), 'prompts/shop.md': 'Be brief.' });
  await project.cli('run', 'tools.json', ...model.flags);

  const [{ body }] = model.requests;
  expect(Object.keys(body).sort()).toEqual(['messages', 'model', 'temperature', 'tools']);
  expect(body.messages[0]).toEqual({
    role: 'system',
    content: 'Be brief.\n\nThe current date and time is 2026-03-02T09:00:00+01:00, a Monday.',
  });
  expect(project.read('.toolgauge/.gitignore')).toBe('*\n');
  expect(readdirSync(project.path('.toolgauge/runs'))).toHaveLength(1);
});

describe('the accuracy gate', () => {
  const firstToolOnly = ({ user, tools }) =>
    tools[0].name === 'search_orders' ? refundsRightly({ user }) : { text: 'No.' };

  test('passes a model that is always right, and says when the cases are too few to tell', async () => {
    const model = await serveModel(refundsRightly);
    const result = await makeProject(refundFiles(4)).cli('run', 'tools.json', ...model.flags, '--gate');
    expect(result.code).toBe(0);
    expect(result.stdout).toContain('Too few cases to tell');
  });

  test('fails on the drop under a format change, but only under --gate', async () => {
    const model = await serveModel(firstToolOnly);
    const project = makeProject(refundFiles(4));
    const result = await project.cli('run', 'tools.json', ...model.flags, '--format', 'json', '--out', 'run.jsonl');
    expect(result.code).toBe(0);
    expect(result.json().gates.accuracy).toMatchObject({
      status: 'failed',
      rate: 1,
      drop: expect.closeTo(1 / 3),
      n: 4,
    });
    expect(result.json().format.map(({ variant, drop }) => [variant, drop])).toEqual([
      ['reorder-tools', 1],
      ['reorder-parameters', 0],
      ['noise', 0],
    ]);
    expect((await project.cli('report', 'run.jsonl', '--gate')).code).toBe(1);
  });

  test('takes its thresholds from toolgauge.json', async () => {
    const model = await serveModel(firstToolOnly);
    const project = makeProject({
      ...refundFiles(4),
      'toolgauge.json': '{"gates": {"accuracy": {"drop": 0.5}}, // lenient\n}',
    });
    expect((await project.cli('run', 'tools.json', ...model.flags, '--gate')).code).toBe(0);
  });

  test('counts a case once however often it is repeated', async () => {
    const model = await serveModel(refundsRightly);
    const result = await makeProject(refundFiles(2)).cli(
      'run',
      'tools.json',
      ...model.flags,
      '--repeat',
      '3',
      '--probes',
      'baseline',
      '--format',
      'json',
    );
    expect(result.json()).toMatchObject({ counts: { passed: 6 }, gates: { accuracy: { n: 2, drop: null } } });
  });
});

describe("a provider's fault is never the model's failure", () => {
  test.each([
    ['a wrong key', { demand: { Authorization: 'Bearer right' } }, /key/i],
    ['an unknown model', { models: ['other'] }, /model/i],
  ])('%s stops the run at once', async (_, options, advice) => {
    const model = await serveModel(refundsRightly, options);
    const project = makeProject(refundFiles(20));
    const result = await project.start(['run', 'tools.json', ...model.flags, '--out', 'run.jsonl'], {
      OPENAI_API_KEY: 'sk-wrong-123456',
    }).ended;
    expect(result).toMatchObject({ code: 2, stdout: '' });
    expect(result.stderr.trim().split('\n').at(-1)).toMatch(advice);
    expect(model.requests).toHaveLength(1);
    expect(existsSync(project.path('run.jsonl'))).toBe(false);
  });

  test('an endpoint where nothing listens stops the run', async () => {
    const closed = await startScriptedServer(refundsRightly);
    await closed.close();
    const result = await makeProject(refundFiles(3)).cli(
      'run',
      'tools.json',
      '--model',
      'openai:scripted',
      '--base-url',
      closed.url,
    );
    expect(result).toMatchObject({ code: 2, stdout: '' });
    expect(result.stderr).toContain(new URL(closed.url).host);
  });

  test('a passing fault is retried, and a reply cut off is errored and left out of the rate', async () => {
    let faults = 2;
    const model = await serveModel((asked) => {
      if (faults-- > 0) return fault(503, 'Busy');
      return asked.user.endsWith('2') ? { text: 'Let me', finish: 'length' } : refundsRightly(asked);
    });
    const result = await makeProject(refundFiles(3)).cli(
      'run',
      'tools.json',
      ...model.flags,
      '--probes',
      'baseline',
      '--gate',
      '--format',
      'json',
    );
    expect(result.code).toBe(3);
    expect(result.json()).toMatchObject({
      counts: { passed: 2, failed: 0, errored: 1 },
      errors: [{ cause: 'cut-off' }],
      gates: { accuracy: { rate: 1, n: 2 } },
    });
  });
});

test('an interrupted run keeps its trials and exits with 3', async () => {
  const project = makeProject(refundFiles(10));
  const model = await serveModel((asked) => {
    if (model.requests.length <= 3) return refundsRightly(asked);
    running.child.kill('SIGINT');
    return new Promise(() => {});
  });
  const running = project.start(['run', 'tools.json', ...model.flags, '--concurrency', '1', '--out', 'run.jsonl']);
  expect((await running.ended).code).toBe(3);
  expect(await project.cli('report', 'run.jsonl')).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('Incomplete, 3 of 50 trials'),
  });
});

test('--tool runs the cases of one tool with all tools offered, and --dry-run sends nothing', async () => {
  const model = await serveModel(() => call('refund_order'));
  const project = makeProject(PLANTED_FILES);
  const planned = await project.cli(
    'run',
    'tools.json',
    '--tool',
    'search_orders',
    '--sample',
    '2',
    '--dry-run',
    '--format',
    'json',
  );
  await project.cli('run', 'tools.json', ...model.flags, '--tool', 'search_orders', '--sample', '2');
  expect(planned.json().requests).toBe(10);
  // Only the two trials that remove the right tool offer fewer.
  expect(model.requests.map(({ tools }) => tools.length).sort()).toEqual([1, 1, ...Array(8).fill(2)]);
});

test("a model's text cannot drive the terminal", async () => {
  const model = await serveModel(() => call('\x1b[2Jgone\n'));
  const { stdout } = await makeProject(refundFiles(1)).cli('run', 'tools.json', ...model.flags);
  expect(stdout).toContain('\\u001b[2Jgone');
  expect(stdout).not.toContain('\x1b');
});

test.each([
  [
    'a stale case',
    { 'tools.cases.yaml': 'cases:\n  - id: a\n    user: hi\n    expect:\n      - tool: refund_ordr\n' },
    [],
    /tools\.cases\.yaml:5:15: .*Did you mean `refund_order`/,
  ],
  [
    'a half-typed toolset',
    { 'tools.json': '[{"name": "a", "input_schema": {"type": "object"}}, {"name"' },
    [],
    /tools\.json:1:\d+: /,
  ],
  [
    'a prompt outside the project',
    { 'tools.cases.yaml': { system: { file: process.execPath } } },
    [],
    /inside the project/,
  ],
  [
    'an endpoint in the config',
    { 'toolgauge.json': { baseUrl: 'http://127.0.0.1:9' } },
    [],
    /toolgauge\.json:2:3: `baseUrl` is not a key/,
  ],
  [
    'a list for an id',
    { 'tools.cases.yaml': 'cases:\n  - {id: a, user: hi, expect: [{tool: refund_order, args: {order_id: [7]}}]}' },
    [],
    /:2:70: `order_id` takes a string/,
  ],
  [
    'a parameter that is gone',
    { 'tools.cases.yaml': 'cases:\n  - {id: a, user: hi, expect: [{tool: refund_order, args: {orderId: x}}]}' },
    [],
    /no parameter `orderId`. Did you mean `order_id`/,
  ],
  ['--out onto another file', {}, ['--out', 'tools.cases.yaml'], /is not a run file/],
  ['a misspelt probe', {}, ['--probes', 'formats'], /Did you mean `format`/],
  ['a missing case file', {}, ['--cases', 'none.yaml'], /none\.yaml: there is no such file/],
  ['a bad number', {}, ['--repeat', '0'], /whole number/],
])('%s exits with 2 before any request', async (_, files, flags, message) => {
  const model = await serveModel(refundsRightly);
  const result = await makeProject({ ...refundFiles(1), ...files }).cli('run', 'tools.json', ...model.flags, ...flags);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(model.requests).toHaveLength(0);
});

test('a model that cannot start leaves the results of the one before it', async () => {
  const model = await serveModel(refundsRightly);
  const result = await makeProject(refundFiles(1)).cli('run', 'tools.json', ...model.flags, '--model', 'openai:none');
  expect(result).toMatchObject({ code: 2, stdout: expect.stringContaining('Not tested: search_orders.') });
  expect(result.stderr).toContain('No case tests search_orders');
});
