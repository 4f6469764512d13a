import { expect, test } from 'vitest';
import { mentionsIn } from '../../../server/src/service/editing/mentions';
import { lint, tool } from '../../support/lint';

const flagged = (description: string) =>
  lint([tool('create_order', 'Place an order.', { client_id: {}, note: {} }), tool('find_client', description)]).filter(
    (finding) => finding.includes('unknown-mention'),
  );

test.each([
  'Then call create_order(customer_id=…).',
  'Then `create_order(note="a, b=c", customer_id=7)`.',
  'Then create_order({"customer_id": 7}).',
  'Then create_order(customer_id, note).',
])('an argument that the called tool lacks is flagged: %s', (text) => {
  expect(flagged(text)).toEqual([expect.stringContaining('`create_order` has no parameter `customer_id`')]);
});

test.each([
  'Then create_order(client_id=customer_id, note={any_key: 1}).',
  'Then create_order("some_value").',
  'As in other_function(customer_id=1).',
  'Then create_order (see: above).',
])('no argument is missing in: %s', (text) => {
  expect(flagged(text)).toEqual([]);
});

const NAME = {
  kind: 'parameter',
  text: 'customer_id',
  tool: 'create_order',
  parents: ['create_order'],
  tools: new Set(['create_order', 'find_customer']),
} as const;
const SIBLING = { isInSibling: true };

test.each([
  ['Places an order for customer_id, and returns its number.', {}, [true]],
  ['Returns the order_id and customer_id.', {}, [false]],
  ['The `customer_id` field is returned too.', {}, [false]],
  ['Args:\n  customer_id: Who.\nReturns:\n  customer_id: Who.', { isAlsoOutput: true }, [true, false]],
  ['Place it.\n\nReturns:\n  total: The sum.\n  customer_id: Who.', {}, [false]],
  ['返回订单的 customer_id。', {}, [false]],
  ['Returns an error if the customer_id parameter is wrong.', {}, [true]],
  ['Each line has a customer_id.', { isAlsoOutput: true }, [false]],
  ['Use the customer_id from find_customer.', {}, [false]],
  ['First find_customer(customer_id=1).', {}, []],
  ['Then create_order(note="x", customer_id=customer_id).', SIBLING, [true, false]],
  ['Then create_order({"customer_id": 1}).', SIBLING, [true]],
  ['Then create_order(gift={customer_id: 1}).', SIBLING, []],
  ['For the customer_id parameter of create_order.', SIBLING, [true]],
  ["For create_order's `customer_id` argument.", SIBLING, [true]],
  ['Gives the customer_id for create_order.', SIBLING, [false]],
  ['Looks up a customer_id. See create_order.', SIBLING, []],
])('whether %j surely means the input', (text, more, sure) => {
  expect(mentionsIn(text, { ...NAME, ...more }).map(({ isSure }) => isSure)).toEqual(sure);
});
