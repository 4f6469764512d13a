import { expect, test } from 'vitest';
import { lint, tool } from '../../support/lint';

test('a second tool of one name is an error', () => {
  expect(
    lint([tool('renew', 'Extend a loan by three weeks.'), tool('renew', 'Add a year to a library card.')]),
  ).toEqual([expect.stringMatching(/^error duplicate-name «"renew"»/)]);
});

test('missing descriptions are marked at the name', () => {
  expect(lint([{ ...tool('bake', '', { hydration: { type: 'number' } }), description: undefined }])).toEqual([
    expect.stringMatching(/^warning missing-description «"bake"»/),
    expect.stringMatching(/^info missing-parameter-description «"hydration"»/),
  ]);
});

const confusions = (a: string[], b: string[]) =>
  lint([tool(a[0], a[1]), tool(b[0], b[1])]).filter((finding) => finding.includes('confusable-tools'));

test.each([
  [
    ['get_order', 'Get the details of an order.'],
    ['track_order', 'Look up information about an order.'],
  ],
  [
    ['search_docs', 'Search the documentation by keyword.'],
    ['find_docs', 'Find documentation pages by keyword.'],
  ],
  [
    ['van_history', '查询货车的行驶记录'],
    ['van_log', '获取货车行驶记录信息'],
  ],
  [
    ['get_weather', 'Get the current weather for a city.'],
    ['fetch_current_weather', 'Retrieve current weather conditions in a given city.'],
  ],
  [
    ['find_customer', 'Find a customer by their email address.'],
    ['lookup_client', 'Look up a client record using an email address.'],
  ],
  [
    ['get_invoice', 'Get an invoice by its number.'],
    ['get_receipt', 'Get an invoice by its number.'],
  ],
])('%j and %j are confusable', (a, b) => {
  expect(confusions(a, b)).toEqual([expect.stringContaining(`tell \`${b[0]}\` from \`${a[0]}\``)]);
});

test.each([
  [
    ['star_repository', 'Star a repository on the code host.'],
    ['unstar_repository', 'Unstar a repository on the code host.'],
  ],
  [
    ['get_invoice', 'Get one invoice of a customer by its number.'],
    ['delete_invoice', 'Delete one invoice of a customer by its number.'],
  ],
  [
    ['route_walking', '步行路径规划，根据起点终点规划通勤方案'],
    ['route_driving', '驾车路径规划，根据起点终点规划通勤方案'],
  ],
  [
    ['enable_pump', 'Turn on the garden pump.'],
    ['halt_pump', 'Turn off the garden pump.'],
  ],
  [
    ['miles_to_km', 'Convert miles to kilometres.'],
    ['km_to_miles', 'Convert kilometres to miles.'],
  ],
  [
    ['get_user', 'Get a user by id.'],
    ['get_record', 'Get a record by id.'],
  ],
  [
    ['get_inbox', 'List the received messages of the account.'],
    ['get_outbox', 'List the sent messages of the account.'],
  ],
])('%j and %j are a deliberate pair', (a, b) => {
  expect(confusions(a, b)).toEqual([]);
});

test('a list and a single get differ, whatever boilerplate they share', () => {
  const id = { id: { type: 'string', description: 'Which one.' } };
  expect(
    lint([
      tool('get-users', 'Shop | Retrieve users. Errors: 400 bad request'),
      tool('get-user', 'Shop | Retrieve a user. Errors: 400 bad request', id, { required: ['id'] }),
    ]).join(),
  ).not.toContain('confusable-tools');
});

test('a tool that only extends another overlaps with it, until it says when to use which', () => {
  const rest = 'Folders come first, hidden files are left out, and links are marked.';
  const pair = (advice: string) =>
    lint([
      tool('list_files', `List the files of a folder. ${rest}`),
      tool('list_files_with_dates', `List the files of a folder, with dates. ${rest}${advice}`),
    ]);
  expect(pair('')).toEqual([expect.stringMatching(/^info overlapping-tools/)]);
  expect(pair(' Slower than list_files.')).toEqual([]);
});

test('a schema under another key is an error, not a tool without parameters', () => {
  const wrong = {
    type: 'function',
    function: {
      name: 'ping',
      description: 'Check that a host answers.',
      paramters: { type: 'object', properties: {} },
    },
  };
  expect(lint([wrong])).toEqual([expect.stringMatching(/^error invalid-tool «"paramters"»/)]);
});
