import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromJava } from '../../../../server/src/eval/suites/bfcl/java';
import { fromJavaScript } from '../../../../server/src/eval/suites/bfcl/javascript';

const SEED = { seed: 8 };
const word = fc.stringMatching(/^w[a-z]{0,6}$/);
const plain = fc.oneof(word, fc.bigInt(), fc.boolean());
const written = (value: unknown) => (typeof value === 'string' ? `"${value}"` : String(value));

test.each([
  ['7', 'long', undefined, '7'],
  ['7L', 'long', undefined, 7n],
  ['7', 'double', undefined, 7],
  ['1.5', 'float', undefined, '1.5'],
  ['1e2F', 'float', undefined, 100],
  ['７\n', 'integer', undefined, 7n],
  ['new String[]{"a", "b",}', 'Array', 'String', ['"a"', '"b"']],
  ['new int[]{1,\n2}', 'Array', 'integer', 'new int[]{1,\n2}'],
  ['new ArrayList<>(Arrays.asList("a, b"))', 'ArrayList', 'String', ['', '']],
  ['new HashMap<>() {{ put("k", f(1)); }}', 'HashMap', undefined, new Map([['k', 'f(1']])],
])('Java %j as %s', (text, type, item, value) => {
  expect(fromJava(text, type, item)).toEqual(value);
});

test.each([
  ["'a'", 'String', undefined, 'a'],
  ['1e3', 'float', undefined, '1e3'],
  ['new Array(1, 2) + more', 'array', 'float', [1, 2]],
  ['[[1_0, "a"],\n [.5]]', 'array', 'String', [[10n, 'a'], [0.5]]],
  ['[[1,\n2]]', 'array', 'integer', '[[1,\n2]]'],
  ['{a: "5"}', 'dict', undefined, new Map([['a', 5n]])],
  ['{a: [1, 2]}', 'dict', undefined, new Map([['a', [1n, 2n]]])],
])('JavaScript %j as %s', (text, type, item, value) => {
  expect(fromJavaScript(text, type, item)).toEqual(value);
});

test('lists are read back from each way of writing them', () => {
  fc.assert(
    fc.property(fc.array(plain, { minLength: 1 }), (items) => {
      const list = items.map(written).join(', ');
      const adds = items.map((item) => `add(${written(item)});`).join('\n');
      expect(fromJava(`new Object[]{${list}}`, 'Array')).toEqual(items);
      expect(fromJava(`new ArrayList<>(Arrays.asList(${list}))`, 'ArrayList')).toEqual(items);
      expect(fromJava(`new ArrayList<Object>() {{ ${adds} }}`, 'ArrayList')).toEqual(items);
      expect(fromJavaScript(`[${list}]`, 'array')).toEqual(items);
      expect(fromJavaScript(`[[${list}], [${list}]]`, 'array')).toEqual([items, items]);
    }),
    SEED,
  );
});

test('maps are read back', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(word, plain)), (entries) => {
      const puts = entries.map(([key, value]) => `put("${key}", ${written(value)});`).join('\n');
      const members = entries.map(([key, value]) => `${key}: ${written(value)}`).join(', ');
      expect(fromJava(`new HashMap<String, Object>() {{ ${puts} }}`, 'HashMap')).toEqual(new Map(entries));
      expect(fromJavaScript(`{${members}}`, 'dict')).toEqual(new Map(entries));
    }),
    SEED,
  );
});

test('any text becomes the declared kind, or stays as it is', () => {
  const pieces = fc.constantFrom('new int[]{', 'new Array(', ...Array.from('[]{}(),:"1-.L\n٣'));
  fc.assert(
    fc.property(fc.string({ unit: pieces }), (text) => {
      expect(fromJava(text, 'long')).toBeOneOf([text, expect.any(BigInt)]);
      expect(fromJava(text, 'Array', 'double')).toBeOneOf([text, expect.any(Array)]);
      expect(fromJavaScript(text, 'array', 'integer')).toBeOneOf([text.trim(), expect.any(Array)]);
      expect(fromJavaScript(text, 'dict')).toBeOneOf([text.trim(), expect.any(Map)]);
    }),
    { ...SEED, numRuns: 500 },
  );
});
