import fc from 'fast-check';
import { expect, test } from 'vitest';
import { caseFileSchema } from '../../../server/src/eval/cases/format';
import { matches } from '../../../server/src/eval/cases/matchers';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { parseTyped, valueOrThrow } from '../../../server/src/base/syntax/typed';

test.each([
  [5, [5.0], ['5', 6, undefined]],
  ['New  York', [' new york'], ['NewYork']],
  ['2026-03-02T09:00:00+01:00', ['2026-03-02T08:00:00.000Z'], ['2026-03-02T09:00:00Z', '2026-03-02T08:00:00']],
  [{ a: 1 }, [{ a: 1, b: 2 }], [{ b: 2 }, [1]]],
  [
    [1, 2],
    [[1, 2]],
    [
      [2, 1],
      [1, 2, 3],
    ],
  ],
  [{ a: { $absent: true } }, [undefined, { b: 1 }], [{ a: 1 }]],
  [
    { $any: true },
    [0, 'a', false, [0], { a: false }],
    [undefined, null, '', ' \n', '\u200b', [], {}, [''], { a: null }],
  ],
  [{ $absent: true }, [undefined, null], [0, '']],
  [{ $oneOf: ['a', { $absent: true }] }, ['A', undefined], ['b']],
  [
    { $allOf: [{ $contains: 'src' }, { $regex: '\\.ts$' }] },
    ['src/**/*.ts', './SRC/*.ts'],
    ['src/*', '*.ts', undefined],
  ],
  [{ $contains: 'Bell' }, ['the bell broke', ['horn', 'bell']], ['horn', 5]],
  [{ $regex: '^A\\d+$' }, ['A12'], ['a12', 12]],
  [{ $regex: '^(a+)+$' }, ['aa'], ['a!']],
  [{ $near: [1, 0.1] }, [1.1, 0.9], [1.11, '1']],
  [{ $unordered: [{ $any: true }, 'a'] }, [['a', 'b']], [['b', 'b'], ['a']]],
  [{ $exact: { $ref: 'A' } }, [{ $ref: 'A' }], [{ $ref: 'a' }, { $ref: 'A', b: 1 }]],
])('%j', (expected, met, missed) => {
  expect(met.map((actual) => matches(expected, actual))).not.toContain(false);
  expect(missed.map((actual) => matches(expected, actual))).not.toContain(true);
});

test('$exact holds of any value, and $unordered of any order', () => {
  fc.assert(
    fc.property(fc.array(fc.jsonValue(), { maxLength: 6 }), (items) => {
      const expected = { $unordered: items.map((item) => ({ $exact: item })) };
      expect(matches(expected, items.toReversed())).toBe(true);
      expect(matches(expected, [...items, 0])).toBe(false);
    }),
  );
});

test.each([
  [
    'cases:\n  - {id: a, user: b, expect: [{tool: t, args: {x: {$contain: y}}}]}',
    /:2:\d+: `\$contain` is not a matcher. Did you mean `\$contains`/,
  ],
  ['cases:\n  - {id: a, user: b, expect: [{tool: t, args: {x: {$regex: "("}}}]}', /takes a regular expression/],
  ['cases:\n  - id: a\n    user: b\n    expect: []\n    becuase: missing', /:5:5: .*Did you mean `because`/],
  ['cases:\n  - id: a\n    user: b', /:2:5: `expect` is missing/],
  ['cases:\n  - {id: a, expect: []}', /either `user` or `messages`/],
  ['cases:\n  - {id: 1, user: b, expect: []}\n  - {id: 1, user: c, expect: []}', /:3:10: Another case has the id/],
  ['version: 2', /Update Toolgauge/],
  ['request: {model: other}', /`model` cannot be set/],
  ['cases:\n\t- id: a', /:2:1: Tabs/],
])('the case file %j is refused with its place', (text, message) => {
  expect(() => valueOrThrow(parseTyped(new SourceFile('a.cases.yaml', text), caseFileSchema))).toThrow(message);
});

test('`$contains` with a space asks for a space', () => {
  expect(['x', 'x y'].map((text) => matches({ $contains: ' ' }, text))).toEqual([false, true]);
});
