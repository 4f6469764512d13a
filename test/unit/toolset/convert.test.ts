import { expect, test } from 'vitest';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { CONVERSIONS, convertTools } from '../../../server/src/tools/convert/convert';
import { ToolReader } from '../../../server/src/tools/readers/read';
import { validatorFor } from '../../../server/src/base/schema/validator';
import { lint } from '../../support/lint';

const specs = (file: unknown) =>
  new ToolReader().read(new SourceFile('t.json', JSON.stringify(file))).tools.map(({ spec }) => spec);
const convert = (inputSchema: object, as) =>
  convertTools(specs([{ name: 'plan', description: 'Plan a trip.', inputSchema }]), as);
const object = (properties: object, ...required: string[]) => ({ type: 'object', properties, required });
const text = { type: 'string' };

const AWKWARD = {
  'no properties': { type: 'object' },
  'a union at the root': { oneOf: [object({ id: text }, 'id'), object({ url: { ...text, format: 'uri' } }, 'url')] },
  'a reference at the root': { $ref: '#/$defs/a', $defs: { a: object({ next: { $ref: '#/$defs/a' } }) } },
  'a reference to a sibling': object({ from: object({ city: text }), to: { $ref: '#/properties/from' } }, 'to'),
  'a tuple': object({ at: { type: 'array', items: [{ type: 'number' }, text] } }),
  allOf: object({ who: { allOf: [object({ name: text }, 'name'), object({ age: { type: 'integer' } })] } }),
  'a draft-04 bound': object({ n: { type: 'number', minimum: 0, exclusiveMinimum: true } }),
};

test.each(Object.entries(AWKWARD))('a schema with %s is written without errors for every target', (_, schema) => {
  for (const as of CONVERSIONS.filter((each) => each !== 'mcp')) {
    const { value } = convert(schema, as);
    expect(specs(value).map(({ name }) => name)).toEqual(['plan']);
    const errors = lint(value, as === 'responses' ? 'openai' : as).filter((line) => line.startsWith('error'));
    expect(errors, as).toEqual([]);
  }
});

test('strict mode takes null for an optional parameter, and for no other', () => {
  const schema = object(
    { from: { ...text, enum: ['a'] }, to: { $ref: '#/properties/from' }, kind: { const: 'x' } },
    'to',
  );
  const { value, notes } = convert(schema, 'openai-strict');
  const validator = validatorFor(value[0].function.parameters);
  expect(validator.breaches({ from: null, to: 'a', kind: null })).toEqual([]);
  expect(validator.breaches({ from: 'a', to: null, kind: 'x' })).not.toEqual([]);
  expect(notes.join('\n')).toMatch(/nullable.*`plan`/);
});

test('Gemini gets its subset only where nothing is lost', () => {
  const declaration = (schema: object) => convert(schema, 'gemini').value[0].functionDeclarations[0];
  expect(declaration(object({ a: { type: ['string', 'null'] } })).parameters.properties).toEqual({
    a: { type: 'string', nullable: true },
  });
  const lossy = object({ a: { type: 'integer', enum: [1, 2] } });
  expect(declaration(lossy).parametersJsonSchema).toEqual(lossy);
});
