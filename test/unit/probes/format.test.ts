import fc from 'fast-check';
import { expect, test } from 'vitest';
import { format } from '../../../server/src/probes/format';
import { sampleCases } from '../../../server/src/probes/plan';
import { rewriteSchema } from '../../../server/src/toolset/schema';
import { SHOP_TOOLS } from '../../support/shop';

const tools = SHOP_TOOLS.map((tool) => tool.function);
const cases = [{ id: 'a', user: 'hi', expect: [] }];
const variants = (seed: number, offered = tools) => format.variants({ tools: offered, cases, agent: {}, seed });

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
  ]);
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
