import fc from 'fast-check';
import { expect, test } from 'vitest';
import format from '../../../server/src/eval/probes/kinds/format';
import { sampleCases } from '../../../server/src/eval/probes/plan';
import { argumentProblems } from '../../../server/src/eval/verdicts/arguments';
import { rewriteSchema } from '../../../server/src/base/schema/schema';
import { SHOP_TOOLS } from '../../support/shop';

const tools = SHOP_TOOLS.map((tool) => tool.function);
const cases = [{ id: 'a', user: 'hi', expect: [] }];
const kept = { 'Search past purchases by keyword.': ['Find earlier purchases by a word.', 'Look for old orders.'] };
const variants = (seed: number, offered = tools, paraphrases: object = kept) =>
  format
    .variants({ tools: offered, cases, agent: {}, paraphrases, risks: {}, seed })
    .map((variant) => ({ ...variant, tools: variant.questions?.[0].tools }));

test('each change alters the text, never the meaning, and the same way for the same seed', () => {
  const meaning = (list) =>
    Object.fromEntries(
      list.map(({ name, parameters }) => [name, rewriteSchema(parameters, (schema) => delete schema.description)]),
    );
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      expect(JSON.stringify(variants(seed))).toBe(JSON.stringify(variants(seed)));
      for (const variant of variants(seed)) {
        expect(JSON.stringify(variant.tools)).not.toBe(JSON.stringify(tools));
        expect(meaning(variant.tools)).toEqual(meaning(tools));
      }
    }),
  );
});

test('noise leaves quoted values alone', () => {
  const quoting = [{ ...tools[1], description: 'Pass "a b c d e f g h" or `i j k l m n`.' }];
  fc.assert(
    fc.property(
      fc.nat(),
      (seed) =>
        void expect(variants(seed, quoting)[2].tools[0].description).toMatch(/"a b c d e f g h" +or +`i j k l m n`/),
    ),
  );
});

test('a change with nothing to change is named as not run', () => {
  expect(variants(1, [tools[1]]).map((variant) => variant.notRun)).toEqual([
    'there is only one tool',
    'no tool has two parameters',
    undefined,
    'the case file keeps no usable rewording of these descriptions',
  ]);
});

test('a rewording that lost a number is never used', () => {
  const paraphrases = { 'How many orders, at most 50.': ['How many, at most 500.', ' ', 'Up to 50 orders.'] };
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const [{ parameters }] = variants(seed, tools, paraphrases)[3].tools;
      expect(parameters.properties.filter.properties.limit.description).toBe('Up to 50 orders.');
    }),
  );
});

test('no change alters which calls are valid, whatever the schema', () => {
  const name = fc.constantFrom('a', 'b', 'description', 'properties', 'constructor', '1');
  const text = fc.constantFrom('one two', 'Search past purchases by keyword.');
  const { value, schema } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 2 }, text, fc.nat(3), fc.dictionary(name, tie('value'), { noNullPrototype: true })),
    object: fc.record({
      type: fc.constant('object'),
      description: text,
      properties: fc.dictionary(name, tie('schema'), { maxKeys: 3 }),
      required: fc.uniqueArray(name, { maxLength: 1 }),
    }),
    schema: fc.oneof(
      { maxDepth: 2 },
      fc.record({ type: fc.constantFrom('string', 'integer'), description: text }),
      // Values that look like schemas must be left alone.
      fc.record({ const: fc.record({ description: text }, { noNullPrototype: true }) }),
      fc.record({ enum: fc.uniqueArray(text, { minLength: 1 }), description: text }),
      fc.record({ anyOf: fc.array(tie('schema'), { minLength: 1, maxLength: 2 }) }),
      tie('object'),
    ),
  }));
  const values = fc.array(fc.oneof(value, fc.record({ description: text }, { noNullPrototype: true })), {
    minLength: 8,
  });
  const outcomes = new Set();
  fc.assert(
    fc.property(schema, values, fc.nat(), (x, tried, seed) => {
      const tool = JSON.parse(JSON.stringify({ name: 't', parameters: { properties: { x, y: {} } } }));
      const validity = ({ parameters }) => tried.map((each) => argumentProblems(parameters, { x: each }).length === 0);
      const before = validity(tool);
      for (const each of before) outcomes.add(each);
      for (const { tools: changed } of variants(seed, [tool]))
        if (changed) expect(validity(changed[0])).toEqual(before);
    }),
    { numRuns: 60 },
  );
  expect(outcomes.size).toBe(2);
});

test('a sample reaches every tool before it repeats one', () => {
  const many = ['a', 'a', 'a', 'a', 'a', 'b', 'c'].map((tool, id) => ({ id: String(id), expect: [{ tool }] }));
  fc.assert(
    fc.property(
      fc.nat(),
      (seed) => void expect(sampleCases(many, 3, seed).map((each) => each.expect[0].tool)).toEqual(['a', 'b', 'c']),
    ),
  );
});
