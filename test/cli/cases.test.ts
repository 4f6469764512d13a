import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { makeProject, serveModel } from '../support/project';
import { drafts, fault } from '../support/scripted-server';
import { refundsRightly, SHOP_TOOLS } from '../support/shop';

const draftsRefundsOnly = (asked) => {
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
    '`order_id` must be a string',
  );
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
  expect(model.requests).toHaveLength(1);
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
