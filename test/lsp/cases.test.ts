import { expect, test } from 'vitest';
import { SHOP_TOOLS } from '../support/shop';
import { FULL_EDITOR, startSession } from './session';

const SHOP = JSON.stringify(SHOP_TOOLS, null, 2);
const CASES = 'cases:\n  - id: a\n    user: Refund 7.\n    expect: [{tool: refund_order, args: {order_id: "7"}}]\n';

test('a case goes stale as soon as its toolset is edited, unsaved, and the editor is told to ask again', async () => {
  const capabilities = { ...FULL_EDITOR, workspace: { diagnostics: { refreshSupport: true } } };
  const { open, connection } = await startSession({ 'tools.json': SHOP }, capabilities);
  let told = () => {};
  connection.onRequest('workspace/diagnostic/refresh', () => told());
  const cases = await open('tools.cases.yaml', CASES);
  const tools = await open('tools.json', SHOP);
  expect(await cases.diagnostics()).toEqual([]);

  await tools.replace('"order_id"', '"order_no"');
  await new Promise<void>((resolve) => (told = resolve));
  expect(await cases.diagnostics()).toMatchObject([
    { message: expect.stringContaining('no parameter'), range: cases.rangeOf('order_id') },
  ]);

  await tools.replace('"refund_order"', '"refund_order');
  expect(await cases.diagnostics()).toEqual([]);
});

test('a configured case file shows faults of format and stale cases together', async () => {
  const { open } = await startSession({
    'src/tools.json': SHOP,
    'toolgauge.json': { toolsets: { shop: { files: 'src/*.json', cases: 'checks.yaml' } } },
  });
  const cases = await open(
    'checks.yaml',
    `${CASES.replace('refund_order', 'refund')}  - {id: b, user: Hi, expect: [], becuase: missing}`,
  );
  expect((await cases.diagnostics()).map(({ range }) => cases.document.getText(range))).toEqual(['becuase', 'refund']);
});

test("without a toolset the format is still checked, but not another program's file", async () => {
  const { open } = await startSession();
  expect(await (await open('lost.cases.yaml', `${CASES}nwo: 1`)).diagnostics()).toHaveLength(1);
  expect(await (await open('parser.cases.yaml', 'inputs: [1, 2]')).diagnostics()).toEqual([]);
});

test('an argument leads to its parameter', async () => {
  const { at, uriOf } = await startSession({ 'tools.json': SHOP });
  const { uri, range } = await (
    await at('tools.cases.yaml', CASES.replace('order_id', '‸order_id'))
  ).here('definition');
  expect([uri, SHOP.split('\n')[range.start.line].trim()]).toEqual([uriOf('tools.json'), '"order_id": {']);
});
