import { expect, test } from 'vitest';
import { SHOP_TOOLS } from '../support/shop';
import { startSession } from './session';

const CASES = `cases:
  - id: refund
    user: Refund 7.
    expect: [{tool: refund_order, args: {order_id: "7"}}]
    origin: drafted
  - id: 2
    messages: [{role: user, content: Thanks}]
    expect: []
    probe: abstain
`;

test('lists the cases with their places, as they are being edited', async () => {
  const { request, open, uriOf } = await startSession({ 'tools.json': SHOP_TOOLS, 'tools.cases.yaml': CASES });
  const list = async () => (await request('toolgauge/cases', { uri: uriOf('tools.json') })).value;
  expect(await list()).toMatchObject({
    uri: uriOf('tools.cases.yaml'),
    cases: [
      { id: 'refund', tool: 'refund_order', request: 'Refund 7.', origin: 'drafted', range: { start: { line: 1 } } },
      { id: '2', request: 'Thanks', probe: 'abstain', range: { start: { line: 5 } } },
    ],
  });

  const file = await open('tools.cases.yaml', CASES);
  await file.replace('    origin: drafted', '    ori: \n\n');
  expect((await list()).cases).toMatchObject([
    { id: 'refund', tool: 'refund_order' },
    { id: '2', range: { start: { line: 7 } } },
  ]);
});

test('a toolset without a case file has no cases, and a file without tools is refused', async () => {
  const { request, uriOf } = await startSession({ 'tools.json': SHOP_TOOLS, 'other.json': {} });
  expect(await request('toolgauge/cases', { uri: uriOf('tools.json') })).toEqual({
    value: { uri: uriOf('tools.cases.yaml'), cases: [] },
  });
  expect(await request('toolgauge/cases', { uri: uriOf('other.json') })).toMatchObject({ refusal: { cause: 'input' } });
});

test("lists a server's cases without reaching the server", async () => {
  const { request } = await startSession({
    '.mcp.json': { mcpServers: { shop: { command: 'no-such-program' } } },
    'shop.cases.yaml': CASES,
  });
  const [{ uri, server }] = await request('toolgauge/toolsets', {});
  expect(server.isListed).toBe(false);
  expect((await request('toolgauge/cases', { uri })).value.cases).toHaveLength(2);
});
