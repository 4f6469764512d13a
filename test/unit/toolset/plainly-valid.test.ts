import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createAjv, metaErrors } from '../../../server/src/base/schema/dialects';
import { isPlainlySchema, plainBreaches } from '../../../server/src/base/schema/plainly-valid';
import { validatorFor } from '../../../server/src/base/schema/validator';

const KEYWORDS =
  'type description $ref const properties $defs required enum examples items additionalProperties anyOf minimum exclusiveMinimum maximum minLength maxLength minItems';
const scalar = fc.constantFrom('string', 'integer', 'float', '', '😀', '2026-02-28', -1, 0, 2, 1.5, true, null);
const { schema } = fc.letrec((tie) => ({
  schema: fc.dictionary(fc.constantFrom(...KEYWORDS.split(' ')), tie('value'), { maxKeys: 2 }),
  value: fc.oneof({ maxDepth: 2 }, scalar, scalar, fc.array(tie('value'), { maxLength: 2 }), tie('schema')),
}));

test('the short cuts never pass what ajv refuses', () => {
  const ajv = createAjv('2020-12', { meta: false, validateSchema: false });
  let passed = 0;
  fc.assert(
    fc.property(schema, fc.oneof(scalar, fc.array(scalar)), (each, value) => {
      if (!isPlainlySchema(each)) return;
      expect([...metaErrors(each, 'draft-07'), ...metaErrors(each, '2020-12')]).toEqual([]);
      if (Object.keys(each).length === 0 || JSON.stringify(each).includes('$ref')) return;
      if (plainBreaches(each, value)?.length !== 0) return;
      passed++;
      expect(ajv.validate(each, value)).toBe(true);
    }),
    { numRuns: 5000 },
  );
  expect(passed).toBeGreaterThan(100);
});

const name = fc.constantFrom('a', 'b/c', '0', 'constructor');
const type = fc.constantFrom('string', 'number', 'integer', 'boolean', 'array', 'object');
const limit = fc.nat(2);
const ordinary = (depth) =>
  fc.record(
    {
      type: fc.oneof(type, fc.uniqueArray(type, { minLength: 1, maxLength: 2 })),
      nullable: fc.boolean(),
      description: fc.constant('Text.'),
      pattern: fc.constantFrom('^s', '\\d'),
      format: fc.constantFrom('date', 'email', 'uri', 'int32', 'password', 'unheard-of'),
      const: scalar,
      enum: fc.uniqueArray(scalar, { minLength: 1, maxLength: 6 }),
      required: fc.uniqueArray(name, { maxLength: 2 }),
      additionalProperties: fc.boolean(),
      ...Object.fromEntries(
        'minimum maximum exclusiveMinimum minLength maxLength minItems maxItems'.split(' ').map((key) => [key, limit]),
      ),
      ...(depth > 0 && { items: ordinary(depth - 1), properties: fc.dictionary(name, ordinary(depth - 1)) }),
    },
    { requiredKeys: [] },
  );
const nested = (inner) => fc.oneof(inner, fc.array(inner, { maxLength: 3 }), fc.dictionary(name, inner));

test("an ordinary schema's breaches are ajv's", () => {
  // Where ajv puts a wrong type among the breaches of one value depends on the other keywords.
  const typesApart = (breaches) => [
    new Set(breaches.filter(({ keyword }) => keyword === 'type')),
    breaches.filter(({ keyword }) => keyword !== 'type'),
  ];
  const keywords = new Set();
  fc.assert(
    fc.property(ordinary(2), fc.array(nested(nested(scalar)), { minLength: 5 }), (drawn, values) => {
      const each = JSON.parse(JSON.stringify(drawn), (_, node) =>
        Array.isArray(node?.type) ? { ...node, nullable: undefined } : node,
      );
      const unusual = { ...each, $comment: 'This keyword leaves it to ajv.' };
      for (const value of JSON.parse(JSON.stringify(values))) {
        expect(plainBreaches(unusual, value)).toBeUndefined();
        const breaches = plainBreaches(each, value);
        expect(typesApart(breaches)).toEqual(typesApart(validatorFor(unusual).breaches(value)));
        for (const { keyword } of breaches) keywords.add(keyword);
      }
    }),
    { numRuns: 150 },
  );
  expect(keywords.size).toBe(13);
});

test('a property that needs ajv is not overlooked when the value lacks it', () => {
  expect(plainBreaches({ properties: { a: { items: { $ref: '#/nowhere' } } } }, {})).toBeUndefined();
});
