import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { argumentLines } from '../../../media/src/argument-lines';
import { toPointer, type Json } from '../../../server/src/base/json';

const outline = (...input: Parameters<typeof argumentLines>) =>
  argumentLines(...input).map(
    ({ faulty, depth, name, value }) => `${faulty ? '!' : ' '}${'  '.repeat(depth)}${name}:${value ? ` ${value}` : ''}`,
  );

describe('argument lines', () => {
  it('marks the faulty argument, and neither its parent nor a name that starts the same', () => {
    const args = { filter: { limit: '5', limits: 2 }, tags: ['a'] };
    expect(outline(args, ['/filter/limit'], 'actual')).toEqual([
      ' filter:',
      '!  limit: "5"',
      '   limits: 2',
      ' tags:',
      '   [0]: "a"',
    ]);
  });

  it('shows what the model left out, where it belongs', () => {
    expect(outline({ filter: {} }, ['/filter/limit', '/constructor'], 'actual')).toEqual([
      ' filter:',
      '!  limit: not sent',
      '!constructor: not sent',
    ]);
  });

  it.each<[Json, string]>([
    [{ $any: true }, 'any value'],
    [{ $contains: 'bell' }, 'contains "bell"'],
    [{ $oneOf: [5, { $absent: true }] }, '5 or left out'],
    [{ $regex: '^B-\\d+$' }, 'matches /^B-\\d+$/'],
    [{ $near: [20, 0.5] }, '20 ± 0.5'],
    [{ $unordered: ['a', { id: { $any: true } }] }, '["a", {id: any value}] in any order'],
    [{ $exact: { $any: true } }, 'exactly {"$any":true}'],
  ])('reads %j as words', (matcher, words) => {
    expect(outline({ a: matcher }, [], 'expected')).toEqual([` a: ${words}`]);
  });

  it('marks a matcher when the fault lies inside it', () => {
    expect(outline({ a: { $unordered: [1] } }, ['/a/0'], 'expected')).toEqual(['!a: [1] in any order']);
  });

  it('takes what a model sent as plain data', () => {
    expect(outline({ a: { $any: true } }, [], 'actual')).toEqual([' a:', '   $any: true']);
  });

  it('marks something for any fault in any arguments, and nothing without one', () => {
    const key = fc.constantFrom('a', 'b/c', '~', '');
    fc.assert(
      fc.property(fc.dictionary(key, fc.jsonValue()), key, (args, name) => {
        expect(argumentLines(args as Json, [toPointer([name])], 'actual').some((line) => line.faulty)).toBe(true);
        expect(argumentLines(args as Json, [], 'actual').some((line) => line.faulty)).toBe(false);
      }),
    );
  });
});
