import { expect, test } from 'vitest';
import { lint, withParameter } from '../../support/lint';

const DRAFT_04 = { $schema: 'http://json-schema.org/draft-04/schema#' };
const DRAFT_07 = { $schema: 'http://json-schema.org/draft-07/schema#' };

test.each([
  [{ type: 'float' }, {}, /^error invalid-schema «"float"» .*Use `"number"`/],
  [{ type: ['string', 'nul'] }, {}, /^error invalid-schema «"nul"» .*Use `"null"`/],
  [{ type: 'array', items: { type: 'str' } }, DRAFT_07, /^error invalid-schema «"str"»/],
  [{ type: 'array', items: 'string' }, {}, /^error invalid-schema «"string"» `items` must be a schema/],
  [{ type: 'array', items: [{ type: 'string' }] }, {}, /^error invalid-schema .*prefixItems/],
  [{ type: 'string', required: true }, {}, /^error invalid-schema «true» .*parent object/],
  [{ type: 'integer', minimum: 0, exclusiveMinimum: true }, {}, /^error invalid-schema «true» .*draft-04/],
  [{ type: 'string', minLength: '3' }, {}, /^error invalid-schema «"3"» `minLength` must be an integer/],
  [{ type: 'string', pattern: '(' }, {}, /^error invalid-schema «"\("» .*unterminated group/],
  [{ type: 'string' }, { required: ['X'] }, /^error unknown-required «"X"» .*Did you mean `x`/],
  [{ type: 'integer', default: '10' }, {}, /^warning invalid-default «"10"» .*be an integer/],
  [{ type: 'string', enum: ['a', 'b'], default: 'c' }, {}, /^warning invalid-default «"c"»/],
  [
    { type: 'array', items: { type: 'string' }, default: [1] },
    {},
    /^warning invalid-default «\[1\]» .*`\[0\]` must be a string/,
  ],
  [{ type: 'integer', enum: ['1', '2'] }, {}, /^error enum-type-mismatch «\["1","2"\]»/],
  [{ type: 'integer', exclusiveMinimum: 1, exclusiveMaximum: 2 }, {}, /^error unsatisfiable-schema .*no integer/],
  [{ type: 'string', minLength: 5, maxLength: 2 }, {}, /^error unsatisfiable-schema «5»/],
  [{ type: 'string', enum: [] }, {}, /^error unsatisfiable-schema «\[\]»/],
  [{ type: 'string', const: 1 }, {}, /^error unsatisfiable-schema «1»/],
  [{ type: 'string', enum: ['abc'], maxLength: 2 }, {}, /^error unsatisfiable-schema .*length of at most 2/],
  [{ allOf: [{ type: 'string' }, { type: 'integer' }] }, {}, /^error unsatisfiable-schema .*no type in common/],
  [{ $ref: '#' }, { required: ['x'] }, /^error unsatisfiable-schema .*without end/],
  [{ $ref: 'https://example.com/bed.json' }, {}, /^error dangling-ref .*another document/],
  [
    { $ref: '#/$defs/a' },
    { $defs: { a: { type: 'string' }, b: { $ref: '#/$defs/b' } } },
    /^warning unused-definition «"b"»/,
  ],
  [{}, {}, /^warning untyped-parameter «"x"»/],
  [{ description: 'The label, of any type.' }, {}, /^info untyped-parameter/],
  [{ type: 'string', choices: ['a'] }, {}, /^warning unknown-keyword «"choices"» .*`enum`/],
  [{ type: 'string', max_length: 3 }, {}, /^warning unknown-keyword .*`maxLength`/],
  [{ type: 'string' }, { requried: ['x'] }, /^warning unknown-keyword .*`required`/],
  [{ type: 'integer', examples: [2 ** 60] }, {}, /^warning unsafe-integer «"integer"»/],
  [{ type: 'string', enum: ['a', 2] }, {}, /^warning enum-type-mismatch «2»/],
])('%j %j is one finding', (schema, root, finding) => {
  expect(lint(withParameter(schema, root))).toEqual([expect.stringMatching(finding)]);
});

test.each([
  [{ type: 'array', items: [{ type: 'string' }] }, DRAFT_07],
  [{ type: 'integer', minimum: 0, exclusiveMinimum: true }, DRAFT_04],
  [{ type: ['string', 'null'], default: null }, {}],
  [{ type: 'array', items: { $ref: '#' } }, { required: ['x'] }],
  [{ type: 'integer', maximum: 2 ** 63, module: 'garden', 'x-order': 1 }, {}],
  [{ type: 'number', exclusiveMinimum: 1, exclusiveMaximum: 2 }, {}],
  [
    {
      type: 'object',
      properties: { a: { type: 'string' }, type: { type: 'string' } },
      anyOf: [{ required: ['a'] }, { required: ['type'] }],
    },
    {},
  ],
])('%j %j is sound', (schema, root) => {
  expect(
    lint(withParameter(schema, root)).filter((finding) =>
      /^\w+ (invalid|unknown|enum|unsatisfiable|unsafe|misplaced|dangling)-/.test(finding),
    ),
  ).toEqual([]);
});
