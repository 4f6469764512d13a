import { Ajv } from 'ajv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isPlainlyValid } from '../../../server/src/toolset/plainly-valid';

test('what is plainly valid is valid to ajv', () => {
  const scalar = fc.constantFrom(null, true, 0, 1.5, 3, '', 'ab', '😀');
  const { schema } = fc.letrec((tie) => ({
    schema: fc
      .array(
        fc.oneof(
          { maxDepth: 2 },
          fc.record({ type: fc.constantFrom('string', 'integer', 'number', 'array', 'null') }),
          fc.record({ enum: fc.uniqueArray(scalar, { minLength: 1 }) }),
          fc.dictionary(fc.constantFrom('minimum', 'maximum', 'minLength', 'maxLength', 'minItems'), fc.nat(3)),
          fc.record({ anyOf: fc.array(tie('schema'), { minLength: 1, maxLength: 2 }) }),
          fc.record({ items: tie('schema') }),
        ),
        { maxLength: 2 },
      )
      .map((parts) => Object.assign({}, ...parts)),
  }));
  const ajv = new Ajv({ strict: false });
  fc.assert(
    fc.property(schema, fc.oneof(scalar, fc.array(scalar)), (each, value) => {
      fc.pre(isPlainlyValid(each, value));
      expect(ajv.validate(each, value)).toBe(true);
    }),
  );
});
