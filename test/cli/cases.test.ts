import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { makeProject, runCommandsInProcess, serveModel } from '../support/project';
import { call, drafts, fault, reviews } from '../support/scripted-server';
import { refundsRightly, SHOP_TOOLS } from '../support/shop';

runCommandsInProcess();

const draftsRefundsOnly = (asked) => {
  if (asked.reviewing) return reviews(asked);
  if (asked.draftingFor === 'refund_order')
    return drafts(['I want my money back for 12', { order_id: '12' }], ['Order 31 came broken', { order_id: 31 }]);
  return asked.draftingFor ? { text: 'Sorry, no.' } : refundsRightly(asked);
};

test('a run without a case file drafts one, keeps only valid drafts, and derives a marked case for the rest', async () => {
  const model = await serveModel(draftsRefundsOnly);
  const project = makeProject({ 'shop/tools.json': SHOP_TOOLS });
  const result = await project.cli('run', 'shop/tools.json', ...model.flags, '--format', 'json');

  expect(parse(project.read('shop/tools.cases.yaml')).cases).toMatchObject([
    { origin: 'schema', expect: [{ tool: 'search_orders' }] },
    {
      origin: 'drafted',
      user: 'I want my money back for 12',
      expect: [{ tool: 'refund_order', args: { order_id: '12' } }],
    },
  ]);
  expect(result.json().gates.accuracy).toMatchObject({ status: 'passed', n: 1 });
  expect(model.requests.findLast(({ draftingFor }) => draftingFor === 'refund_order')?.user).toContain(
    'Earlier drafts were refused',
  );
});

test('a tool that is short of cases is listed', async () => {
  const model = await serveModel(draftsRefundsOnly);
  const { stdout } = await makeProject({ 'tools.json': SHOP_TOOLS }).cli('cases', 'tools.json', ...model.flags);
  expect(stdout).toContain('search_orders has 0 of 3 baseline cases, and one derived from its schema.');
  expect(stdout).toContain('refund_order has 1 of 3 baseline cases.');
  expect(stdout).toContain('Kept 1 draft, and refused 3. `--verbose` gives the reasons.');
});

test('--verbose gives each refused draft with its reason', async () => {
  const model = await serveModel(draftsRefundsOnly);
  const project = makeProject({ 'tools.json': SHOP_TOOLS });
  const { stdout } = await project.cli('cases', 'tools.json', ...model.flags, '--verbose');
  expect(JSON.parse(stdout.split('\n')[1]!)).toEqual({
    tool: 'refund_order',
    draft: { request: 'Order 31 came broken', arguments: { order_id: 31 } },
    reason: expect.stringContaining('`order_id`'),
  });
});

test('a model that passes the planted drafts is named as no reviewer', async () => {
  const model = await serveModel((asked) =>
    asked.reviewing ? reviews(asked, () => ({ fair: true })) : draftsRefundsOnly(asked),
  );
  const { stderr } = await makeProject({ 'tools.json': SHOP_TOOLS }).cli('cases', 'tools.json', ...model.flags);
  expect(stderr).toContain('openai:scripted cannot review drafts: it caught 0 of 1 bad draft');
});

test('an ambiguity is told with its line and saved, and a deprecated tool gets no case', async () => {
  const wait = { type: 'object', properties: { delay: { type: 'integer' } }, required: ['delay'] };
  const tools = [
    { name: 'snooze', description: 'Snooze the alarm.', parameters: wait },
    { name: 'nap', description: 'Doze.', parameters: wait, deprecated: true },
  ];
  const ambiguity = { tool: 'snooze', parameter: 'delay', readings: ['Minutes: 5.', 'Seconds: 300.'] };
  const model = await serveModel((asked) =>
    asked.reviewing
      ? reviews(asked, ({ expect: [call] }) => ({
          fair: false,
          reason: `No unit gives ${call.args.delay}.`,
          ambiguity,
        }))
      : drafts(['Give me 5 more minutes', { delay: 5 }]),
  );
  const project = makeProject({ 'tools.json': tools });
  const { stdout, stderr } = await project.cli('cases', 'tools.json', ...model.flags, '--per-tool', '1');
  expect(stderr).toMatch(/tools\.json:\d+.*Seconds: 300/s);
  expect(parse(project.read('tools.cases.yaml'))).toMatchObject({
    cases: [{ id: 'snooze-1', origin: 'schema' }],
    ambiguities: [{ tool: 'snooze', parameter: '/delay', request: 'Give me 5 more minutes' }],
  });
  expect(stdout + stderr).not.toMatch(/\bnap\b/);
});

test('a tool that writes gets answers, so that an agent may ask first', async () => {
  const model = await serveModel(({ draftingFor }) =>
    draftingFor === 'refund_order'
      ? drafts(['Money back for 12', { order_id: '12' }])
      : drafts(['Find my bell', { query: 'bell' }]),
  );
  const project = makeProject({
    'tools.json': SHOP_TOOLS,
    'tools.cases.yaml': 'system: Confirm before you change anything.',
  });
  await project.cli('cases', 'tools.json', ...model.flags, '--per-tool', '1');
  expect(
    parse(project.read('tools.cases.yaml')).cases.map(({ id, also, answers }) => [id, also, answers?.[0]]),
  ).toEqual([
    ['search_orders-1', undefined, undefined],
    ['refund_order-1', undefined, 'Yes, go ahead.'],
  ]);
});

test('paraphrases are checked, redrafted, and then kept', async () => {
  const tools = [{ name: 'ring', description: 'Rings the bell 3 times.', parameters: { type: 'object' } }];
  const model = await serveModel(({ rewording, user }) =>
    rewording
      ? {
          text: JSON.stringify({
            1: user.includes('must keep 3') ? 'Sounds the bell 3 times.' : 'Sounds the bell a lot.',
          }),
        }
      : drafts(['Give that bell a go', {}]),
  );
  const project = makeProject({ 'tools.json': JSON.stringify(tools) });
  const draft = () => project.cli('cases', 'tools.json', ...model.flags, '--per-tool', '1');
  await draft();
  expect(parse(project.read('tools.cases.yaml')).paraphrases).toEqual({
    'Rings the bell 3 times.': ['Sounds the bell 3 times.'],
  });
  expect(model.requests).toHaveLength(4);
  await draft();
  expect(model.requests).toHaveLength(4);
});

test('cross-validation marks a drafted case only where the other models agree against it', async () => {
  const entry = (id: string, origin = '    origin: drafted\n') =>
    `  - id: ${id}\n    user: ${id}\n    expect: [{tool: refund_order, args: {order_id: "1"}}] # ok?\n${origin}`;
  const written = `cases:\n${entry('agreed')}${entry('split')}${entry('right')}${entry('mine', '')}`;
  const model = await serveModel(
    ({ user, body, tools }) => {
      if (tools.length === 0) return { text: 'No.' };
      const id = { right: '1', split: body.model }[user] ?? '2';
      return call('refund_order', { order_id: id });
    },
    { models: ['scripted', 'a', 'b'] },
  );
  const project = makeProject({ 'tools.json': SHOP_TOOLS, 'tools.cases.yaml': written });
  const result = await project.cli('cases', 'tools.json', ...model.flags, '--model', 'openai:a', '--model', 'openai:b');

  expect(result.stdout).toContain('Cross-validated 3 drafted cases: 1 marked as disputed.\n  agreed');
  expect(project.read('tools.cases.yaml')).toContain(written.replace('drafted\n', 'drafted\n    disputed: true\n'));
  expect(model.requests.filter(({ body, tools }) => body.model === 'scripted' && tools.length > 0)).toEqual([]);
});

test('--gate does not pass on cases derived from the schema alone', async () => {
  const model = await serveModel(() => ({ text: 'No.' }));
  const result = await makeProject({ 'tools.json': SHOP_TOOLS }).cli(
    'run',
    'tools.json',
    ...model.flags,
    '--gate',
    '--format',
    'json',
  );
  expect(result.code).toBe(1);
  expect(result.json().gates.accuracy.status).toBe('not-run');
});

test("topping up drafts for the user's agent, and keeps what they wrote", async () => {
  const model = await serveModel(draftsRefundsOnly);
  const written =
    `# Reviewed in March\nsystem: You sell bells.\nnow: 2026-03-02T09:00:00Z\nrequest: {temperature: 0.3, tool_choice: required}\ncases:\n  - id: refund_order-1 # mine\n    user: Find my bell\n    expect: [{tool: search_orders}]\n`.replaceAll(
      '\n',
      '\r\n',
    );
  const project = makeProject({ 'tools.json': SHOP_TOOLS, 'tools.cases.yaml': written });
  await project.cli('cases', 'tools.json', ...model.flags, '--per-tool', '1');

  expect(project.read('tools.cases.yaml').startsWith(written)).toBe(true);
  expect(parse(project.read('tools.cases.yaml')).cases.map(({ id }) => id)).toEqual([
    'refund_order-1',
    'refund_order-2',
  ]);
  expect(model.requests.filter(({ draftingFor }) => draftingFor)).toHaveLength(1);
  expect(model.requests[0].user).toMatch(/You sell bells\.\s+The current date and time is 2026-03-02/);
  expect(model.requests[0].body.temperature).toBe(0.3);
  expect(model.requests[0].body).not.toHaveProperty('tool_choice');
});

test('drafting does without a reply schema where the server refuses one', async () => {
  const model = await serveModel((asked) =>
    asked.body.response_format ? fault(400, 'response_format is not supported') : draftsRefundsOnly(asked),
  );
  const project = makeProject({ 'tools.json': SHOP_TOOLS });
  expect((await project.cli('cases', 'tools.json', ...model.flags)).code).toBe(0);
  expect(project.read('tools.cases.yaml')).toContain('origin: drafted');
});

test('a wrong key leaves no case file', async () => {
  const model = await serveModel(draftsRefundsOnly, { demand: { Authorization: 'Bearer right' } });
  const project = makeProject({ 'tools.json': SHOP_TOOLS });
  expect((await project.cli('cases', 'tools.json', ...model.flags)).code).toBe(2);
  expect(existsSync(project.path('tools.cases.yaml'))).toBe(false);
});
