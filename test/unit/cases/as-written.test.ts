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
];
const file = new ToolReader().read(new SourceFile(join(root, 'tools.json'), JSON.stringify(TOOLS)));
const toolset = { name: 'tools', files: [file], tools: file.tools };

/** The one case of a file, or the message of its refusal, on which the editor must agree. */
function open(lines: string, ending = '\n') {
  const source = new SourceFile(join(root, 'a.cases.yaml'), `cases:\n  - id: a\n${lines}\n`.replaceAll('\n', ending));
  const [problem] = caseProblems(source, toolset, project);
  const read = () => openSubject(toolset, project, source.path, () => source).cases[0];
  if (!problem) return read();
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
