import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sideEffectOf } from '../../../server/src/tools/side-effects/side-effect';

const effect = (name: string, description: string, annotations?: object) =>
  sideEffectOf({ name, description, fields: { annotations } } as never);

test.each([
  ['check_out_guest', 'Checks the guest out and charges the card on file.', 'irreversible'],
  ['resolve_incident', 'Resolve an incident and page everyone on call.', 'write'],
  ['convert_currency', "Convert funds between two of the user's accounts at the live rate.", 'write'],
  ['check_in_passenger', 'Check a passenger in if the flight is open.', 'write'],
  ['verify_email', 'Verify an address with the code from the letter.', 'write'],
  ['track_event', 'Track an analytics event.', 'write'],
  ['evaluate_script', 'Evaluate JavaScript on the page.', 'write'],
  ['query', 'Run a SQL query.', 'irreversible'],
  ['get_next_job', 'Pops the next job off the queue.', 'write'],
  ['fetch_mail', 'Fetch new mail. Also marks it as read.', 'write'],
  ['fetch_mail', 'Fetch new mail, marking it as read.', 'write'],
  ['read_message', 'Read a message. The message is then removed from the queue.', 'write'],
  ['get_voucher', 'Get a voucher. This consumes the code.', 'write'],
  ['get_report', 'Get a credit report. Charges $5 to the account.', 'write'],
  ['get_report', 'Get a credit report. Your card will be charged.', 'write'],
  ['get_cart', 'Get the cart, creating one if there is none.', 'write'],
  ['find_driver', 'Find the nearest driver and dispatch them.', 'write'],
  ['get_quote', 'Get a quote and lock in the price.', 'write'],
  ['resolve_ticket', 'Resolve the current ticket.', 'write'],
  ['check_task', 'Check off the current task.', 'write'],
  ['find_slot', 'Find a free slot and book it.', 'write'],
  ['view_secret', 'View a secret once. This cannot be undone.', 'write'],
  ['list_add_item', 'Add an item to a list.', 'write'],
  ['fetch_and_ack', 'The next message.', 'write'],
  ['send_fax', 'Send a fax. Nothing is stored.', 'irreversible'],
  ['find_replace', 'Find and replace text in a file.', 'write'],
  ['search_replace', 'Search/replace in files.', 'write'],
  ['find_hotel', 'Find and book hotels.', 'write'],
  ['query_db', 'Query the database. Supports INSERT, UPDATE and DELETE.', 'write'],
  ['list_item', 'List an item for sale on the marketplace.', 'write'],
  ['list_property', 'Lists a property at the given price.', 'write'],
  ['get_refund', 'Get a refund for an order.', 'write'],
  ['get_ride', "Get a taxi to the user's location.", 'write'],
  ['get_invoice_pdf', 'Get the invoice. Costs $5 per call, billed to the customer.', 'write'],
  ['get_otp', "Get a one-time code; it is texted to the user's phone.", 'write'],
  ['get_api_key', 'Get a new API key.', 'write'],
  ['get_api_key', 'Get the API key. The old key stops working.', 'write'],
  ['search_orders', 'Search orders by text. Deleted orders are removed from the results.', 'write'],
  ['chaxun', '查询订单并关闭', 'write'],
])('%s, %j, does not only read', (name, description, risk) => {
  expect(effect(name, description)).toEqual({ risk, from: 'wording' });
});

test.each([
  ['get_refund', 'Get a refund by its id, with its amount and the card that it went to.'],
  ['list_orders', "List a customer's orders, with the id, item, total and status of each."],
  ['check_login', 'Check whether the customer has approved this chat.'],
  ['check_order_status', 'Check an order.'],
  ['search_flights', 'Search flights and return the cheapest. Does not book anything.'],
  ['get_invoice', 'Get an invoice. Use it before you send a reminder. Results are ordered by date.'],
  ['get_order', 'Get the details of an order.'],
  ['list_refunds', 'List the refunds of an order.'],
  ['get_forecast', 'Get a forecast for a city.'],
  ['can_cancel', 'Check whether the customer can cancel.'],
  ['web_search', 'Perform a web search.'],
  ['get_terms_and_conditions', 'Get the terms and conditions.'],
  ['validate_address', 'Validate an address. Nothing is saved.'],
  ['translate_text', 'Translate a text into another language.'],
])('%s, %j, only reads', (name, description) => {
  expect(effect(name, description).risk).toBe('read');
});

test('a read-only hint holds unless the wording plainly says otherwise', () => {
  const hint = { readOnlyHint: true };
  expect(effect('query', 'Run a SQL query.', hint)).toEqual({ risk: 'read', from: 'annotations' });
  expect(effect('delete_row', 'Delete a row.', hint)).toEqual({ risk: 'irreversible', from: 'wording' });
});

test('a second action is never a read, whatever its verb', () => {
  const verb = fc.stringMatching(/^z[aeiou][bdgmp]{2}$/);
  const joint = fc.constantFrom(' and', ', then', '. It also', '; this will');
  const isNoRead = (action: string, by: string) =>
    effect('get_lease', `Get a lease${by} ${action} the tenant.`).risk !== 'read';
  fc.assert(fc.property(verb, joint, isNoRead), { seed: 1 });
});
