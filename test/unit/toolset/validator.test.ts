import Ajv07 from 'ajv';
import addFormats from 'ajv-formats';
import Ajv2020 from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toPointer } from '../../../server/src/base/json';
import { isPlainlySchema } from '../../../server/src/base/schema/meta-schema';
import { UnusableSchema, validatorFor } from '../../../server/src/base/schema/validator';
import { TooSlow } from '../../../server/src/base/time-limit';

const OPTIONS = {
  validateSchema: false,
  strict: false,
  allErrors: true,
  logger: false,
  ownProperties: true,
  code: { optimize: false },
};
const ajv = addFormats(new Ajv2020(OPTIONS));
const failures = (schema, value) =>
  validatorFor(schema)
    .breaches(value)
    .map(({ keyword, path }) => `${keyword} ${toPointer(path)}`.trim());

const KEYWORDS =
  'type description $ref const properties $defs required enum examples items additionalProperties anyOf minimum exclusiveMinimum maximum minLength maxLength minItems';
const scalar = fc.constantFrom('string', 'integer', 'float', '', '😀', '2026-02-28', -1, 0, 2, 1.5, true, null);
const { schema } = fc.letrec((tie) => ({
  schema: fc.dictionary(fc.constantFrom(...KEYWORDS.split(' ')), tie('value'), { maxKeys: 2 }),
  value: fc.oneof({ maxDepth: 2 }, scalar, scalar, fc.array(tie('value'), { maxLength: 2 }), tie('schema')),
}));

test('the short cut never passes a schema that ajv refuses', () => {
  const engines = [new Ajv07(OPTIONS), ajv];
  let passed = 0;
  fc.assert(
    fc.property(schema, (each) => {
      if (!isPlainlySchema(each)) return;
      passed += Object.keys(each).length;
      for (const engine of engines) expect(engine.validateSchema(each)).toBe(true);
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
  const keywords = new Set();
  fc.assert(
    fc.property(ordinary(2), fc.array(nested(nested(scalar)), { minLength: 5 }), (drawn, values) => {
      const each = JSON.parse(JSON.stringify(drawn), (_, node) =>
        node && 'nullable' in Object(node) && typeof node.type !== 'string' ? { ...node, nullable: undefined } : node,
      );
      const validate = ajv.compile(each);
      for (const value of JSON.parse(JSON.stringify(values))) {
        const expected = (validate(value) ? [] : validate.errors).map(({ keyword, instancePath, params }) => {
          const property = toPointer([params.missingProperty ?? params.additionalProperty ?? []].flat());
          return `${keyword.replace('const', 'enum')} ${instancePath}${property}`.trim();
        });
        expect(new Set(failures(each, value))).toEqual(new Set(expected));
        for (const failure of expected) keywords.add(failure.split(' ')[0]);
      }
    }),
    { numRuns: 150 },
  );
  expect(keywords.size).toBe(13);
});

const DRAFT_04 = 'http://json-schema.org/draft-04/schema#';
const DRAFT_07 = 'http://json-schema.org/draft-07/schema#';
const $defs = { text: { type: 'string' }, named: { properties: { a: { type: 'string' } } } };

test.each([
  [{ pattern: '(?i)^a\\_b$' }, 'A_B', []],
  [{ pattern: '^a', format: 'email' }, 'b', ['pattern', 'format']],
  [{ format: 'constructor' }, 'b', []],
  [{ format: 'int32' }, 2 ** 31, ['format']],
  [{ multipleOf: 0.01 }, 19.99, []],
  [
    { patternProperties: { '(?i)^X\\-': { type: 'string' }, '-': { minimum: 2 } } },
    { 'x-.': 1, y: 1 },
    ['type /x-.', 'minimum /x-.'],
  ],
  [{ patternProperties: { '^a': {} }, additionalProperties: false }, { ab: 1, '': 1 }, ['additionalProperties /']],
  [
    JSON.parse('{"properties": {"__proto__": {"type": "string"}}}'),
    JSON.parse('{"__proto__": 1}'),
    ['type /__proto__'],
  ],
  [{ properties: { 'a/% #': { type: 'string' } } }, { 'a/% #': 1 }, ['type /a~1% #']],
  [{ $schema: DRAFT_07, $defs, $ref: '#/$defs/text', minLength: 2 }, 'a', ['minLength']],
  [{ $schema: DRAFT_07, prefixItems: [false] }, [1], []],
  [{ $schema: DRAFT_04, minimum: 1, exclusiveMinimum: true }, 1, ['minimum']],
  [{ items: [{}], additionalItems: false }, [1, 2], ['additionalItems']],
  [{ additionalItems: false }, [1], []],
  [
    { $defs, $ref: '#/$defs/named', unevaluatedProperties: false },
    { a: 1, b: 1 },
    ['type /a', 'unevaluatedProperties /b'],
  ],
  [{ items: { $id: 'item', $defs, $ref: '#/$defs/text' } }, [1], ['type /0']],
  [{ $dynamicAnchor: 'tree', type: 'array', items: { $dynamicRef: '#tree' } }, [[1]], ['type /0/0']],
  [{ dependentRequired: { a: ['b', 'c'] } }, { a: 1 }, ['required /b', 'required /c']],
  [{ propertyNames: { maxLength: 1 } }, { a: 1, bc: 1, de: 1 }, ['propertyNames /bc', 'propertyNames /de']],
  [{ items: { oneOf: [{ minimum: 1 }, { type: 'integer' }] } }, [2, 0], ['oneOf /0']],
  [
    { anyOf: [{ type: 'null' }, { required: ['a'], additionalProperties: false }] },
    { b: 1 },
    ['required /a', 'additionalProperties /b'],
  ],
])('%j has against %j: %j', (each, value, expected) => {
  const before = JSON.stringify(each);
  expect(failures(Object.freeze(each), value)).toEqual(expected);
  expect(JSON.stringify(each)).toBe(before);
});

test.each([
  { items: { $ref: '#/nowhere' } },
  { type: 'float' },
  { required: true },
  { minimum: '1' },
  { minimum: 1, exclusiveMinimum: true },
  { enum: [] },
  { pattern: '(' },
  { patternProperties: { '(': {} } },
])('%j makes a schema unusable, even for a value without that property', (a) => {
  const validator = validatorFor({ properties: { a, b: { type: 'string' } } });
  for (const value of [{}, { b: 1 }]) expect(() => validator.breaches(value)).toThrow(UnusableSchema);
  expect(validator.breaches(1, ['properties', 'b'])).toHaveLength(1);
});

test('a pattern for names that runs away is stopped', () => {
  const each = { patternProperties: { '^(b+)+$': {} } };
  expect(() => failures(each, { [`${'b'.repeat(50)}!`]: 1 })).toThrow(TooSlow);
});

test('half of a character in a name does not keep a value from being checked', () => {
  const closed = validatorFor({ properties: { n: { type: 'integer' } }, additionalProperties: false });
  expect(closed.breaches({ n: 1, '\ud83d': 1 })).toMatchObject([{ keyword: 'additionalProperties' }]);
  expect(validatorFor({ additionalProperties: { type: 'string' } }).breaches({ '\ud83d': 'a' })).toEqual([]);
});

test('an empty list of types demands nothing', () => {
  expect(validatorFor({ type: [] }).breaches(1)).toEqual([]);
});
