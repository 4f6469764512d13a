import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { definitionChanges, type DiffPiece } from '../../../media/src/definition-changes';
import type { JsonObject } from '../../../server/src/base/json';

const tool = (properties: JsonObject, description = 'Finds orders.') => ({
  name: 'find',
  description,
  parameters: { type: 'object', properties },
});
const marked = (pieces?: DiffPiece[]) =>
  pieces?.map(({ text, isChanged }) => (isChanged ? `«${text}»` : text)).join('');
const rows = (...pair: Parameters<typeof definitionChanges>) =>
  definitionChanges(...pair).map((each) => [each.parameter, each.field, marked(each.before), marked(each.after)]);

describe('the changes of a definition', () => {
  it('mark the words of a description', () => {
    expect(rows(tool({}, 'Get the whole order now.'), tool({}, 'Get a parcel order now.'))).toEqual([
      ['', 'description', 'Get «the whole» order now.', 'Get «a parcel» order now.'],
    ]);
  });

  it('mark no word for added white space', () => {
    expect(rows(tool({}, 'What to find.'), tool({}, ' What  to find.'))[0]?.[2]).toBe('What to find.');
  });

  it('name a nested parameter, even one called like a keyword', () => {
    const nested = (type: string) => tool({ items: { items: { properties: { properties: { type } } } } });
    expect(rows(nested('string'), nested('integer'))).toEqual([
      ['items[].properties', 'type', '"«string»"', '"«integer»"'],
    ]);
  });

  it('have one side for what was added or removed', () => {
    expect(rows(tool({ a: { type: 'string' } }), tool({ b: {} }))).toEqual([
      ['b', '', undefined, '{}'],
      ['a', '', '{"type": "string"}', undefined],
    ]);
  });

  it('include the order of parameters', () => {
    expect(definitionChanges(tool({ a: {}, b: {} }), tool({ b: {}, a: {} }))).toMatchObject([
      { field: 'order of parameters' },
    ]);
  });

  it('are none exactly when the model reads the same', () => {
    const properties = fc.dictionary(fc.constantFrom('a', 'b'), fc.jsonValue({ maxDepth: 2 }));
    fc.assert(
      fc.property(properties, properties, (a, b) => {
        const [before, after] = [tool(a as JsonObject), tool(b as JsonObject)];
        expect(definitionChanges(before, structuredClone(before))).toEqual([]);
        expect(definitionChanges(before, after).length === 0).toBe(JSON.stringify(a) === JSON.stringify(b));
      }),
    );
  });

  it('spell out both descriptions whole', () => {
    fc.assert(
      fc.property(fc.string(), fc.string(), (a, b) => {
        fc.pre(a !== b);
        const [change] = definitionChanges(tool({}, a), tool({}, b));
        expect([change?.before, change?.after].map((side) => side?.map(({ text }) => text).join(''))).toEqual([a, b]);
      }),
    );
  });
});
