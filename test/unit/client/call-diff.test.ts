import fc from 'fast-check';
import { expect, test } from 'vitest';
import { callDiff } from '../../../client/src/testing/diff';
import type { ExpectedCall } from '../../../server/src/eval/cases/case';
import { judge } from '../../../server/src/eval/verdicts/judge';
import { CANCEL, played } from '../panel/played';

const parameters = {
  type: 'object',
  properties: {
    query: { type: 'string' },
    limit: { type: 'integer', maximum: 50 },
    tags: { type: 'array', items: { type: 'string' } },
    filter: { type: 'object', properties: { colour: { type: 'string' }, size: { type: 'integer' } } },
  },
  required: ['query'],
};
const TOOLS = ['search', 'count'].map((name) => ({ name, parameters }));

function judged(expected: ExpectedCall[], sent: [string, unknown][]) {
  const calls = sent.map(([name, args], index) => ({
    id: String(index),
    name,
    arguments: typeof args === 'string' ? args : JSON.stringify(args),
  }));
  const reply = { text: '', calls, raw: null };
  return { ...judge(reply, [expected], TOOLS), reply };
}

/** The lines that only one side has. */
function changes(...judged: Parameters<typeof callDiff>) {
  const { expected, actual } = callDiff(...judged);
  const [wanted, sent] = [expected, actual].map((text) => text.split('\n').map((line) => line.trim()));
  const only = (sign: string, lines: string[], others: string[]) =>
    lines.filter((line) => !others.includes(line)).map((line) => sign + line);
  return [...only('-', wanted!, sent!), ...only('+', sent!, wanted!)];
}

const query = { $contains: 'saddle' };

test.each([
  [
    'a matcher that was met, and the order of keys',
    { query, limit: 3 },
    { limit: '3', query: 'Saddles' },
    ['-"limit": 3', '+"limit": "3"'],
  ],
  [
    'case, and a valid argument that is not listed',
    { query: 'bell', limit: 3 },
    { query: 'BELL', tags: ['new'], limit: 4 },
    ['-"limit": 3', '+"limit": 4'],
  ],
  ['an argument that was left out', { query, limit: 3 }, { query: 'saddle' }, ['-"limit": 3']],
  ['one that should be', { limit: { $absent: true } }, { query: 'a', limit: 3 }, ['+"limit": 3']],
  ['one that is no parameter', { query }, { query: 'saddle', top: 3 }, ['+"top": 3']],
  [
    'a nested value',
    { filter: { colour: { $any: true }, size: 2 } },
    { query: 'a', filter: { size: 3, colour: 'red' } },
    ['-"size": 2', '+"size": 3'],
  ],
  ['an item that is missing', { tags: [query, 'b'] }, { query: 'a', tags: ['saddles'] }, ['-"b"']],
  [
    'a matcher that was not met',
    { query },
    { query: 'bell' },
    ['-"query": {', '-"$contains": "saddle"', '-}', '+"query": "bell"'],
  ],
  [
    'a value that meets the case and breaks the schema',
    { limit: { $any: true } },
    { query: 'a', limit: 99 },
    ['-"limit": "<a valid value>"', '+"limit": 99'],
  ],
  ['a required argument that the case does not list', {}, {}, ['-"query": "<a valid value>"']],
])('shows only the real difference: %s', (_, args, sent, lines) => {
  expect(changes(judged([{ tool: 'search', args }], [['search', sent]]))).toEqual(lines);
});

test('the wrong tool with the right arguments differs by its name', () => {
  const trial = judged([{ tool: 'search', args: { query } }], [['count', { query: 'saddles' }]]);
  expect(changes(trial)).toEqual(['-search({', '+count({']);
});

test('calls are paired in any order', () => {
  const expected = ['a', 'b'].map((text, limit) => ({ tool: 'search', args: { query: text, limit } }));
  const trial = judged(expected, [
    ['search', { query: 'b', limit: 7 }],
    ['search', { query: 'a', limit: 0 }],
  ]);
  expect(changes(trial)).toEqual(['-"limit": 1', '+"limit": 7']);
});

test('no call, an unwanted call and arguments that are no JSON', () => {
  expect(callDiff(judged([{ tool: 'search', args: { query: 'a', limit: { $absent: true } } }], []))).toEqual({
    expected: 'search({\n  "query": "a"\n})',
    actual: '(no call)',
  });
  expect(callDiff(judged([], [['count', {}]]))).toEqual({ expected: '(no call)', actual: 'count({\n})' });
  expect(callDiff(judged([{ tool: 'search' }], [['search', '{"query": ']])).actual).toBe('search({"query": )');
});

test('a look-up stands on both sides, and what was skipped or added on one', async () => {
  const lookup = { calls: [['find', { id: 'A' }]] };
  const strict = { ...CANCEL, before: ['login'], confirm: true };
  const trial = await played(strict, [lookup, { calls: [['cancel', { id: 'A', force: true }]] }]);
  expect(changes(trial, strict)).toEqual(['-login(…)', '-(a question, and the answer to it)', '+"force": true']);
  expect(callDiff(trial, strict).expected).toContain('find({');
});

test('the two sides differ exactly when the reply fails', () => {
  const some = (values: Record<string, unknown[]>) =>
    fc.record(Object.fromEntries(Object.entries(values).map(([key, options]) => [key, fc.constantFrom(...options)])), {
      requiredKeys: [],
      noNullPrototype: true,
    });
  const tool = fc.constantFrom('search', 'count');
  const args = some({
    query: ['saddle', query, { $any: true }],
    limit: [3, { $absent: true }, { $near: [3, 1] }],
    tags: [['a'], { $unordered: ['b', 'a'] }],
    filter: [{ size: 2 }, { size: { $absent: true } }],
  });
  const sent = some({
    query: ['Saddle', 'saddles', 5],
    limit: [3, '3', 99, null],
    tags: [['a'], ['a', 'b'], 'a', ['a', 1]],
    filter: [{ size: 2 }, {}, { shape: 1 }, '{}'],
  });
  const calls = <T>(one: fc.Arbitrary<T>) => fc.array(one, { maxLength: 2 });
  fc.assert(
    fc.property(calls(fc.record({ tool, args })), calls(fc.tuple(tool, sent)), (expected, reply) => {
      const trial = judged(expected as ExpectedCall[], reply);
      const diff = callDiff(trial);
      expect(diff.expected === diff.actual).toBe(trial.status === 'passed');
    }),
    { seed: 1, numRuns: 3000 },
  );
});
