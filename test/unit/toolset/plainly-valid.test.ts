import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createAjv, metaErrors } from '../../../server/src/toolset/dialects';
import { isPlainlySchema, isPlainlyValid } from '../../../server/src/toolset/plainly-valid';

const KEYWORDS =
  'type description $ref const properties $defs required enum examples items additionalProperties anyOf minimum exclusiveMinimum maximum minLength maxLength minItems';
const scalar = fc.constantFrom('string', 'integer', 'float', '', -1, 0, 2, 1.5, true, null);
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
      if (Object.keys(each).length === 0 || JSON.stringify(each).includes('$ref') || !isPlainlyValid(each, value))
        return;
      passed++;
      expect(ajv.validate(each, value)).toBe(true);
    }),
    { numRuns: 5000 },
  );
  expect(passed).toBeGreaterThan(100);
});
