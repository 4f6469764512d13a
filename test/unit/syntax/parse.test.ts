import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { valueOf } from '../../../server/src/base/syntax/tree';
import { parseYaml } from '../../../server/src/base/syntax/yaml';

test('YAML gives back the value that was written', () => {
  const value = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.string(),
      fc.integer(),
      fc.boolean(),
      fc.array(tie('value')),
      fc.dictionary(fc.stringMatching(/^[a-z]+$/), tie('value')),
    ),
  })).value;
  fc.assert(fc.property(value, (each) => void expect(valueOf(parseYaml(stringify({ each })).root!)).toEqual({ each })));
});

test('aliases and merge keys are followed, and own keys win', () => {
  expect(valueOf(parseYaml('a: &base {x: 1, y: 2}\nb: {y: 3, <<: *base}').root!)).toEqual({
    a: { x: 1, y: 2 },
    b: { x: 1, y: 3 },
  });
});

test.each([
  [
    'alias blow-up',
    ['a0: &a0 [x, x]', ...Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)].join('\n'),
    /aliases/,
  ],
  [
    'a long text that aliases double',
    [
      `a0: &a0 ${'x'.repeat(1e5)}`,
      ...Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`),
    ].join('\n'),
    /aliases/,
  ],
  ['an alias inside its own anchor', 'a: &a [*a]', /No anchor/],
  ['endless nesting', `${'['.repeat(10_000)}${']'.repeat(10_000)}`, /levels deep/],
])('%s is refused', (_, text, message) => {
  expect(parseYaml(text).problems[0].message).toMatch(message);
});
