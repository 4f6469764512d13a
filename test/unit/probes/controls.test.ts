import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { JsonObject } from '../../../server/src/base/json';
import type { Case, ExpectedCall } from '../../../server/src/eval/cases/case';
import { controlsOf, controlsOfCases } from '../../../server/src/eval/probes/controls';

const text = { type: 'string' };
const ids = { type: 'array', items: text };
const tool = (name: string, properties: JsonObject, required = Object.keys(properties)) => ({
  name,
  parameters: { type: 'object', properties, required },
});
const TOOLS = [
  tool('find_user', { email: { type: 'string', format: 'email' } }),
  tool('get_order', { order_id: text }),
  tool(
    'cancel_order',
    {
      order_id: text,
      reason: { enum: ['mistake', 'late', 'other'] },
      note: text,
      force: { type: 'boolean', default: false },
    },
    ['order_id', 'reason'],
  ),
  tool('exchange', { item_ids: ids, new_item_ids: ids, labels: ids }, ['item_ids', 'new_item_ids']),
];
const RISKS = { find_user: 'read', get_order: 'read', cancel_order: 'irreversible', exchange: 'write' } as const;

const CANCEL = { tool: 'cancel_order', args: { order_id: 'W1', reason: 'mistake' }, free: ['note'] };
const play = (call: ExpectedCall, more: Partial<Case> = {}) =>
  controlsOf({ id: 'a', user: 'Do it.', expect: [call], ...more }, TOOLS, RISKS);
const cancelling = (args: ExpectedCall['args']) => play({ ...CANCEL, args: { ...CANCEL.args, ...args } });

function withOne(schema: JsonObject, args: ExpectedCall['args']) {
  return controlsOf({ id: 'a', user: 'Do it.', expect: [{ tool: 'set', args }] }, [tool('set', { x: schema })], {});
}

describe('controls', () => {
  it('are all caught by a tight case: nothing, a sibling, two values, a flag, a step and the question', () => {
    const tight = play(CANCEL, { before: ['find_user'], confirm: true, answers: ['Yes.'] });
    expect(tight).toEqual({ planted: 7, missed: [], kinds: [], freed: 0, isPlayed: true });
  });

  it('name what a loose case lets through', () => {
    expect(play({ tool: 'cancel_order', args: { order_id: { $any: true } } }, { also: [[]] }).missed).toEqual([
      'doing nothing',
      '`get_order` in place of `cancel_order`',
      '`order_id` of `cancel_order` changed to nonsense',
      '`reason` of `cancel_order` changed to `"late"`',
      '`force` added to `cancel_order`, as `true`',
    ]);
  });

  it('plant nothing that is right', () => {
    expect(cancelling({ reason: { $oneOf: ['mistake', 'late'] } })).toMatchObject({ planted: 5, missed: [] });
    expect(cancelling({ reason: { $regex: '^(mistake|late|other)$' } })).toMatchObject({ planted: 4, missed: [] });
    expect(cancelling({ force: { $oneOf: [true, { $absent: true }] } })).toMatchObject({ planted: 4, missed: [] });
    const other = { ...CANCEL, args: { ...CANCEL.args, reason: 'late', force: true } };
    expect(play(CANCEL, { also: [[other]] })).toMatchObject({ planted: 4, missed: [] });
  });

  it('count a free flag as neither planted nor caught', () => {
    expect(play({ ...CANCEL, free: ['force'] })).toMatchObject({ planted: 4, missed: [], freed: 1 });
  });

  it('plant nothing that the schema alone would catch', () => {
    expect(withOne({ const: 'v1' }, { x: 'v1' }).planted).toBe(1);
    expect(withOne({ type: 'integer', minimum: 5, maximum: 5 }, {}).planted).toBe(1);
  });

  it.each<JsonObject>([
    { type: 'string', pattern: '^#W\\d{7}$' },
    { type: 'string', format: 'date' },
    { type: 'string', maxLength: 2 },
    { type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 1.5 },
    { type: 'integer', multipleOf: 5 },
    { type: 'array', items: { enum: ['a', 'b'] } },
    { type: 'object', properties: { on: { type: 'boolean' } } },
    { anyOf: [{ type: 'null' }, { type: 'integer' }] },
  ])('find two valid values for %j', (schema) => {
    expect(withOne(schema, { x: { $any: true } })).toMatchObject({ planted: 2, kinds: ['value'], isPlayed: true });
  });

  it.each<JsonObject>([
    { $regex: '^(\\*\\*/)?\\*\\.log$' },
    { $regex: '(?i)^(?=.*open)(?=.*bug)' },
    { $contains: 'kettle' },
    { $allOf: [{ $contains: 'is:open' }, { $contains: 'label:bug' }] },
  ])('find a witness for %j, which refuses nonsense', (x) => {
    expect(withOne(text, { x })).toMatchObject({ planted: 2, missed: [], isPlayed: true });
  });

  it('see through a pattern that takes anything', () => {
    expect(withOne(text, { x: { $regex: '.+' } }).missed).toEqual(['`x` of `set` changed to nonsense']);
  });

  it('cross lists that go together, and no others', () => {
    const [old, fresh, labels] = [{ $unordered: ['a', 'b'] }, { $unordered: ['c', 'd'] }, { $unordered: ['e', 'f'] }];
    expect(play({ tool: 'exchange', args: { item_ids: old, new_item_ids: fresh, labels } }).missed).toEqual([
      '`new_item_ids` of `exchange` crossed against `item_ids`',
    ]);
    const inOrder = play({ tool: 'exchange', args: { item_ids: ['a', 'b'], new_item_ids: ['c', 'd'] } });
    expect(inOrder).toMatchObject({ planted: 6, missed: [] });
  });

  it('plant only what needs no witness where there is none', () => {
    expect(cancelling({ reason: 'unknown' })).toMatchObject({ planted: 2, missed: [], isPlayed: false });
    expect(withOne(text, { x: { $regex: '^(a{900}){900}$' } }).isPlayed).toBe(false);
    expect(withOne({ $ref: '#/nowhere' }, { x: 1 }).isPlayed).toBe(false);
  });

  it('make the call where none is right, unless it is a harmless look-up', () => {
    const none = (because: Case['because'], tools = TOOLS) =>
      controlsOf({ id: 'a', user: 'Hello.', expect: [], because }, tools, RISKS);
    expect(none('missing')).toMatchObject({ planted: 1, missed: [] });
    expect(none('irrelevant', TOOLS.slice(0, 2))).toMatchObject({ planted: 1, missed: [] });
  });

  it.each(['missing', 'invalid'] as const)(
    'show a case of a value that is %s as loose if no call fails it',
    (because) => {
      const withVia = (via?: string[], tools = TOOLS.slice(0, 2)) =>
        controlsOf({ id: 'a', user: 'Where is my order?', expect: [], because, via }, tools, RISKS);
      const loose = { planted: 1, missed: ['a call to `find_user` with made-up values'] };
      expect(withVia()).toMatchObject(loose);
      expect(withVia(['find_user', 'get_order'])).toMatchObject(loose);
      expect(withVia(undefined, [tool('get_order', {})]).missed).toEqual(['a call to `get_order`']);
      expect(withVia(['find_user'])).toMatchObject({ planted: 1, missed: [] });
    },
  );

  it('are all caught by plain values, whatever those are', () => {
    const value = fc.jsonValue({ maxDepth: 2 }).filter((each) => each !== null && !JSON.stringify(each).includes('"$'));
    fc.assert(
      fc.property(value, (x) => {
        expect(withOne({}, { x: JSON.parse(JSON.stringify(x)) as JsonObject })).toMatchObject({
          missed: [],
          isPlayed: true,
        });
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  it('come out the same for cases that share their work', () => {
    const value = fc.constantFrom('W1', 'W2', 'late', 'ana@example.com', 'someone@example.com', '', 7, { $any: true });
    const one = fc.record(
      {
        id: fc.constant('a'),
        expect: fc.oneof(
          fc.record({ email: value }).map((args) => [{ tool: 'find_user', args }]),
          fc.record({ order_id: value, reason: value }).map((args) => [{ tool: 'cancel_order', args }]),
        ),
        also: fc.constant([[]]),
        before: fc.constant(['get_order']),
      },
      { requiredKeys: ['id', 'expect'] },
    );
    const cases = fc.sample(one, { seed: 1, numRuns: 150 }) as Case[];
    const alone = cases.map((each) => controlsOf(each, TOOLS, RISKS));
    expect(controlsOfCases(cases, TOOLS, RISKS)).toMatchObject({
      planted: alone.reduce((sum, each) => sum + each.planted, 0),
      caught: alone.reduce((sum, each) => sum + each.planted - each.missed.length, 0),
      unplayed: alone.filter((each) => !each.isPlayed).length,
    });
  });

  it('add up over a run, with the loosest case first', () => {
    const calls = [CANCEL, { ...CANCEL, free: undefined }, { tool: 'cancel_order' }];
    const cases = calls.map((call, index) => ({ id: `case-${index}`, user: 'Do it.', expect: [call] }));
    expect(controlsOfCases(cases, TOOLS, RISKS)).toMatchObject({
      planted: 15,
      caught: 11,
      loose: 2,
      loosest: [{ case: 'case-2', kinds: ['value', 'flag'] }, { case: 'case-1' }],
    });
  });
});
