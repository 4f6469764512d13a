import { expect, test } from 'vitest';
import { refundFiles } from '../support/shop';
import { startSession } from './session';

const refund = [{ tool: 'refund_order', args: { order_id: '7' } }];

test.each([
  { type: 'accept', case: 'one' },
  { type: 'also', case: 'one', calls: refund },
  { type: 'also', case: 'one', calls: [] },
  { type: 'also', case: 'one', via: ['search_orders'] },
  { type: 'also', case: 'one', free: [{ tool: 'refund_order', parameter: 'order_id' }] },
  { type: 'also', case: 'one', confirm: true },
  { type: 'add', user: 'Refund  order 7', expect: refund },
  { type: 'add', user: 'Seven', messages: [{ role: 'user', content: 'Refund order 7' }], expect: refund },
])('an edit counts as made only while the case file holds it: %j', async (edit) => {
  const before =
    'version: 1\ncases:\n  - id: one\n    origin: drafted\n    user: Hi\n    via: []\n    confirm: true\n    expect: [{tool: refund_order, free: []}]\n';
  const { request, uriOf, project, applied } = await startSession({ ...refundFiles(0), 'tools.cases.yaml': before });
  const made = { selection: { uri: uriOf('tools.json') }, edit };
  const after = applied((await request('toolgauge/editCase', made)).value)['tools.cases.yaml'];
  const heldIn = async (text: string) => {
    project.write('tools.cases.yaml', text);
    return (await request('toolgauge/heldEdits', { edits: [made] })).value;
  };
  expect(await heldIn(after)).toEqual([edit]);
  expect(await heldIn(before)).toEqual([]);
  expect(await heldIn('')).toEqual([]);
  expect(await heldIn('cases: [{')).toBeUndefined();
});
