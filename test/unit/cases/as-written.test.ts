import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openSubject } from '../../../server/src/eval/jobs/subject';
import { caseProblems } from '../../../server/src/service/case-problems';
import { readScenarioFile } from '../../../server/src/eval/scenarios/file';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { ToolReader } from '../../../server/src/tools/readers/read';
import { tool } from '../probes/play';

const root = import.meta.dirname;
const project = { root, config: {} };
const text = { type: 'string' };
const TOOLS = [
  tool('get_order', 'Get an order.', {
    id: text,
    count: { type: 'integer' },
    either: { type: ['string', 'integer'] },
    maybe: { anyOf: [text, { type: 'null' }] },
    mode: { enum: ['null', 'true', 'paid'] },
    tags: { type: 'array', items: text },
    sizes: { type: 'array', items: { type: 'number' } },
    to: { type: 'object', properties: { zip: text } },
    free: {},
  }),
  tool('delete_order', 'Delete an order.'),
  tool('refund_order', 'Give the money back.'),
  tool('check_out_guest', 'Checks a guest out and charges the card on file.'),
  { ...tool('tidy', 'Tidy up.'), annotations: { destructiveHint: true } },
  tool('run_query', 'Run a query.'),
  tool('refund_status', 'Where the money is.'),
  tool('search_orders', 'Search orders by text. Deleted orders are removed from the results.'),
  tool('find_orders', 'Find orders and drop the duplicates.'),
  tool('catalogue', 'Our products.'),
  {
    name: 'list_stock',
    description: 'List the stock.',
    parameters: {
      type: 'object',
      properties: { shop: text, page: { type: ['integer', 'null'] }, sort: { ...text, default: 'name' } },
      required: ['shop', 'page', 'sort'],
    },
  },
];
const file = new ToolReader().read(new SourceFile(join(root, 'tools.json'), JSON.stringify(TOOLS)));
const toolset = { name: 'tools', files: [file], tools: file.tools };

/** The one case of a file with its warnings, or the message of its refusal, on which the editor must agree. */
function open(lines: string, ending = '\n') {
  const source = new SourceFile(join(root, 'a.cases.yaml'), `cases:\n  - id: a\n${lines}\n`.replaceAll('\n', ending));
  const problems = caseProblems(source, toolset, project);
  const problem = problems.find(({ severity }) => severity !== 'warning');
  const read = () => openSubject(toolset, project, source.path, () => source);
  if (!problem) {
    const { cases, warnings } = read();
    expect(warnings).toEqual(problems.map((each) => source.errorAt(each, each.message).message));
    return { ...cases[0], warnings };
  }
  expect(read).toThrow(source.errorAt(problem, problem.message).message);
  return problem.message;
}

function argsOf(args: string) {
  const found = open(`    user: Hi\n    expect:\n      - tool: get_order\n        args:\n          ${args}`);
  return typeof found === 'string' ? found : found.expect[0].args;
}

describe('a bare value', () => {
  test.each([
    ['id: {$contains: 007}', { id: { $contains: '007' } }],
    ['free: {$contains: 1.10}', { free: { $contains: '1.10' } }],
    ['id: {$oneOf: [1042, 1e3, 0x1F, true]}', { id: { $oneOf: ['1042', '1e3', '0x1F', 'true'] } }],
    ['id: 12345678901234567890', { id: '12345678901234567890' }],
    ['maybe: {$oneOf: [null, 1.10]}', { maybe: { $oneOf: [null, '1.10'] } }],
    ['mode: {$oneOf: [null, true]}', { mode: { $oneOf: ['null', 'true'] } }],
    ['tags: {$unordered: [1, {$oneOf: [02]}]}', { tags: { $unordered: ['1', { $oneOf: ['02'] }] } }],
    ['id: {$allOf: [{$contains: 007}, 007]}', { id: { $allOf: [{ $contains: '007' }, '007'] } }],
    ['tags: {$contains: 7}', { tags: { $contains: '7' } }],
    ['to: {$exact: {zip: 02134}}', { to: { $exact: { zip: '02134' } } }],
    ['sizes: {$contains: 1.10}', { sizes: { $contains: 1.1 } }],
    ['count: {$oneOf: [007, {$near: [1.0, 1]}]}', { count: { $oneOf: [7, { $near: [1, 1] }] } }],
    ['either: 1042', { either: 1042 }],
    ['id: abc # 2 digits too', { id: 'abc' }],
    ['id: abc # of course?', { id: 'abc' }],
    ['id:\n            $contains: abc # a note', { id: { $contains: 'abc' } }],
    ['count: 3 #three', { count: 3 }],
    ['mode: paid #settled', { mode: 'paid' }],
  ])('%s is read by its parameter', (written, args) => expect(argsOf(written)).toEqual(args));

  test.each([
    ['either: 007', /as the number 7/],
    ['free: [12345678901234567890]', /Put it in quotes/],
    ['count: 12345678901234567890', /last digits/],
    ['maybe: #general', /for a comment/],
    ['id: see #12', /for a comment/],
    ['count: {$oneOf: ["5"]}', /no valid call/],
    ['count: {$contains: 5}', /no valid call passes/],
    ['count: {$allOf: [1, {$contains: 5}]}', /no valid call passes/],
    ['sizes: {$unordered: [a]}', /no valid call/],
  ])('%s is refused', (written, message) => expect(argsOf(written)).toMatch(message));

  test('keeps any spelling where text is wanted', () => {
    fc.assert(
      fc.property(fc.stringMatching(/^\d[\d.exo]{0,22}$/), (id) => {
        expect(argsOf(`id: {$oneOf: [${id}]}`)).toEqual({ id: { $oneOf: [id] } });
      }),
      { seed: 1, numRuns: 50 },
    );
  });
});

describe('a request', () => {
  test.each([
    ['What is in order #1042?', 'What is in order #1042?'],
    ['Swap #A-12 for #13  # a note', 'Swap #A-12 for #13'],
    ['Hello  # a note', 'Hello'],
    ['Hello # a note', 'Hello'],
    ['Is it order 1042? #smoke', 'Is it order 1042?'],
    ['Is order #W12 late?', 'Is order #W12 late?'],
    ['Hello  #note', 'Hello'],
    ['Hello. # 2 of 3', 'Hello.'],
    ['"Hello" #1042', 'Hello'],
    ['C# and a#b', 'C# and a#b'],
    ['007', '007'],
  ])('%s', (written, user) => {
    for (const ending of ['\n', '\r\n']) expect(open(`    user: ${written}\n    expect: []`, ending).user).toBe(user);
  });

  test.each([
    'Post it to #general',
    'Where is order # 1042',
    'What is the # of orders',
    'Where is order # A-1042',
    'What is the # of orders?',
    'Show order 1042 #v2 wording',
    'Show my orders #v2',
    'Show my orders #1 regression test',
    'Show order 7 #1 is the regression test.',
    'Hi. #1042 is late',
    '#1042 is late',
  ])('%s needs quotes', (written) => expect(open(`    user: ${written}\n    expect: []`)).toMatch(/quotes/));

  test('that may have lost its end is a warning, with its place', () => {
    const warningsOf = (written) => open(`    user: ${written}\n    expect: []`).warnings;
    expect(warningsOf('Press # to go on')).toEqual([expect.stringMatching(/:3:11: YAML takes `# to go on` for a/)]);
    for (const written of ['Press  # a note', 'Go on. # a note', '"Press # to go on"'])
      expect(warningsOf(written)).toEqual([]);
  });

  test('in messages is whole', () => {
    const { messages } = open('    messages:\n      - role: user\n        content: Order #7, please\n    expect: []');
    expect(messages[0].content).toBe('Order #7, please');
  });
});

describe('via', () => {
  const via = (name) => open(`    user: Hi\n    expect: []\n    via: [${name}]`);
  test.each(['delete_order', 'refund_order', 'check_out_guest', 'tidy'])('refuses %s', (name) =>
    expect(via(name)).toMatch(/is irreversible/),
  );
  test.each(['get_order', 'run_query', 'refund_status', 'catalogue', 'search_orders', 'find_orders'])(
    'takes %s',
    (name) => expect(via(name).via).toEqual([name]),
  );
});

describe('a scenario file', () => {
  const read = (written: string) =>
    readScenarioFile(join(root, 'a.scenarios.yaml'), project, (path) => new SourceFile(path, written), TOOLS).set;

  test('is read as written', () => {
    const { scenarios, state } = read(`
state: {orders: {A: {zip: "10115", total: 1.10}}}
scenarios:
  - id: a
    user:
      goal: Move order #1042  # a note
      knows: {zip: 02134}
    expect:
      says: [007, 1.10]
      actions: [{tool: get_order, args: {id: 1042, count: 2}}]
      diff: {/orders/A/zip: 02134, /orders/A/total: 2.50, /orders/B: {zip: {$oneOf: [10117]}}}
`);
    expect(state).toEqual({ orders: { A: { zip: '10115', total: 1.1 } } });
    expect(scenarios[0].user).toEqual({ goal: 'Move order #1042', knows: { zip: '02134' } });
    expect(scenarios[0].expect).toEqual({
      says: ['007', '1.10'],
      actions: [{ tool: 'get_order', args: { id: '1042', count: 2 } }],
      diff: { '/orders/A/zip': '02134', '/orders/A/total': 2.5, '/orders/B': { zip: { $oneOf: ['10117'] } } },
    });
  });

  test('is refused where nothing says what a value is', () => {
    expect(() => read('state: {zip: 02134}')).toThrow(/:1:14: YAML reads `02134` as the number 2134/);
  });
});

describe('a conversation', () => {
  const REFUND = '[{tool: refund_order}]';
  const withKeys = (keys, calls = REFUND) => open(`    user: Hi\n    ${keys}\n    expect: ${calls}`);

  test.each([
    ['answers: [yes, 007, True, 1.10]', { answers: ['yes', '007', 'True', '1.10'] }],
    ['answers:\n      - It is order #12', { answers: ['It is order #12'] }],
    [
      'results: {get_order: [{zip: 02134, phone: +4912, price: 10.50, n: 0, id: 12345678901234567890}]}',
      { results: { get_order: [{ zip: '02134', phone: '+4912', price: 10.5, n: 0, id: '12345678901234567890' }] } },
    ],
    ['results: {get_order: {access_token: a1b2c3d4e5f6g7h8i9}}', {}],
    ['disputed: Either tool would do', { disputed: 'Either tool would do' }],
    ['before: [get_order]\n    confirm: true\n    answers: [Yes]', { before: ['get_order'] }],
    ['confirm: true\n    also: [[]]', { confirm: true }],
  ])('reads %s', (keys, read) => expect(withKeys(keys)).toMatchObject({ ...read, warnings: [] }));

  test.each([
    ['answers: [order #12]', /`#12]` for a comment, which leaves a bracket open/],
    ['results: {get_order: {id: #W12}}', /`#W12}}` for a comment/],
    ['results:\n      get_order:\n        id: #W12', /`#W12` for a comment/],
    ['results: {get_ordr: 1}', /no tool `get_ordr`. Did you mean `get_order`/],
    ['before: [get_ordr]', /no tool `get_ordr`/],
    ['before: [refund_order]', /cannot also come before it/],
    ['confirm: true', /no `answers`, so no trial can pass/],
    [`results: {get_order: {token: ghp_${'a1B2'.repeat(9)}}}`, /seems to hold a key/],
  ])('refuses %s', (keys, message) => expect(withKeys(keys)).toMatch(message));

  test('takes `before` as an order among expected calls, and `confirm` where nothing is written', () => {
    expect(withKeys('before: [refund_order]', '[{tool: refund_order}, {tool: delete_order}]').warnings).toEqual([]);
    expect(withKeys('confirm: true', '[{tool: get_order}]').warnings).toEqual([]);
  });

  test('checks `free` against the tool', () => {
    expect(withKeys('', '[{tool: list_stock, free: [shop]}]').expect[0].free).toEqual(['shop']);
    expect(withKeys('', '[{tool: get_order, free: [cuont]}]')).toMatch(/no parameter `cuont`. Did you mean `count`/);
    expect(withKeys('', '[{tool: list_stock, free: []}]')).toMatch(/requires `shop`, so no valid call passes/);
    for (const rest of ['args: {shop: a}, free: []', 'args: {}'])
      expect(withKeys('', `[{tool: list_stock, ${rest}}]`).warnings).toEqual([]);
  });

  test.each([
    ['results: {delete_order: ok}', REFUND, /never given: `delete_order` counts as a write/],
    ['results: {get_order: 1}\n    because: irrelevant', '[]', /never given: under `because: irrelevant`/],
    ['', '[{tool: get_order, args: {id: {$oneOf: [a, {$contains: ""}]}}}]', /passes any text/],
  ])('warns of %s %s', (keys, calls, message) =>
    expect(withKeys(keys, calls).warnings).toEqual([expect.stringMatching(message)]),
  );
});
