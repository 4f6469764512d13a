import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Json, JsonObject } from '../../../server/src/base/json';
import { diff } from '../../../server/src/eval/scenarios/diff';
import { stateMismatches } from '../../../server/src/eval/scenarios/outcome';
import { World } from '../../../server/src/eval/scenarios/world';

const setOf = (state, behaviour = {}) => ({
  agent: {},
  state,
  behaviour,
  policy: { rules: [] },
  scenarios: [],
  steps: 30,
});
async function called(state, behaviour, args = {}) {
  const world = new World(setOf(state, { tool: behaviour }));
  return { ...(await world.call('tool', args)), state: world.state };
}

const SEEDED = { seed: 7, numRuns: 200 };
const key = fc.constantFrom('a', 'b', 'x/~y', '__proto__', 'constructor');
const { json, object } = fc.letrec<{ json: Json; object: JsonObject }>((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(0, 1, '1', 'A', 'a', null),
    fc.array(tie('json'), { maxLength: 4 }),
    tie('object'),
  ),
  object: fc.array(fc.tuple(key, tie('json')), { maxLength: 3 }).map(Object.fromEntries),
}));
const copy = (value) => JSON.parse(JSON.stringify(value));
const isPlain = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

describe('behaviours', () => {
  it('gives `let` the state before and `returns` the state after', async () => {
    const behaviour = {
      let: { a: 'state.n', b: '$a + 1' },
      effects: [{ merge: '["n"]', value: '$b' }],
      returns: '[$a, state.n]',
    };
    expect(await called({ n: 1 }, behaviour)).toEqual({
      result: [1, 2],
      changes: [{ path: '/n', before: 1, after: 2 }],
      state: { n: 2 },
    });
  });

  it('changes nothing when a call fails', async () => {
    const state = { n: 1 };
    const effects = [{ merge: '["n"]', value: '2' }];
    const refused = await called(state, { require: [{ that: 'args.x > 1', error: 'No' }], effects });
    const raised = await called(state, { effects, returns: '$error("Late")' });
    expect([refused, raised]).toEqual(['No', 'Late'].map((error) => ({ error, changes: [], state: { n: 1 } })));
  });

  it.each([
    [[], 0],
    [5, 5],
    [[1, 2, 3], 6],
  ])('applies an effect for each of %j, in turn', async (items, n) => {
    const effects = [{ each: 'args.items', merge: '["n"]', value: 'state.n + $item' }];
    expect((await called({ n: 0 }, { effects }, { items })).state).toEqual({ n });
  });

  it('keeps a snapshot apart from later edits', async () => {
    const effects = [
      { merge: '["a", "n"]', value: '1' },
      { append: '["log"]', value: 'state.a' },
      { merge: '["a", "n"]', value: '2' },
    ];
    expect((await called({ a: {} }, { effects })).state).toEqual({ a: { n: 2 }, log: [{ n: 1 }] });
  });

  it('reports a removal from a list once, and shares the rest', async () => {
    const state = { list: [{ n: 1 }, { n: 2 }, { n: 3 }], other: {} };
    const after = await called(state, { effects: [{ remove: '["list", 0]' }, { remove: '["no", "such"]' }] });
    expect(after.changes).toEqual([{ path: '/list/0', before: { n: 1 } }]);
    expect(after.state.other).toBe(state.other);
  });

  it.each([
    [{ remove: '["orders", args.id]' }, 'has no value'],
    [{ append: '["orders"]', value: '1' }, 'is not a list'],
    [{ merge: '["n", "x"]', value: '1' }, 'is a number'],
    [{ merge: '["list", 5]', value: '1' }, 'no position'],
    [{ merge: 'state.orders', value: '1' }, 'list of keys'],
  ])('faults %j', async (effect, message) => {
    await expect(called({ orders: {}, n: 1, list: [] }, { effects: [effect] })).rejects.toMatchObject({
      path: ['behaviour', 'tool', 'effects', 0, Object.keys(effect)[0]],
      message: expect.stringContaining(message),
    });
  });

  it('edits a large table as it does a small one', async () => {
    const table = Object.fromEntries(Array.from({ length: 1500 }, (_, n) => [`k${n}`, { n }]));
    const effects = [
      { remove: '["table", "k0"]' },
      { merge: '["table", "k1"]', value: '{"n": null}' },
      { merge: '["table", "__proto__"]', value: '{"n": 7}' },
    ];
    const after = await called({ table }, { effects, returns: '[$count(state.table.*), $keys(state.table)[-1]]' });
    expect(after.result).toEqual([1500, '__proto__']);
    expect(after.changes.map(({ path }) => path)).toEqual(['/table/k0', '/table/k1/n', '/table/__proto__']);
    expect(diff({ table }, copy(after.state))).toEqual(after.changes);
    expect([table.k0, table.k1]).toEqual([{ n: 0 }, { n: 1 }]);
  });

  it('merges as a plain deep merge does, and reports every change', async () => {
    const merged = (old, given) =>
      isPlain(old) && isPlain(given)
        ? Object.fromEntries([
            ...Object.entries(old),
            ...Object.entries(given).map(([name, value]) => [
              name,
              merged(Object.hasOwn(old, name) ? old[name] : undefined, value),
            ]),
          ])
        : given;
    const property = fc.asyncProperty(object, fc.array(object, { maxLength: 3 }), async (state, patches) => {
      const text = JSON.stringify(state);
      const world = new World(setOf(state, { put: { effects: [{ merge: '[]', value: 'args' }] } }));
      for (const patch of patches) {
        const before = world.state;
        const { changes } = await world.call('put', patch);
        expect(JSON.stringify(world.state)).toBe(JSON.stringify(merged(before, patch)));
        expect(changes.map(({ path }) => path).sort()).toEqual(
          diff(copy(before), copy(world.state))
            .map(({ path }) => path)
            .sort(),
        );
      }
      expect(JSON.stringify(state)).toBe(text);
    });
    await fc.assert(property, SEEDED);
  });
});

describe('the outcome', () => {
  const state = { orders: { A1: { status: 'paid', total: 80 } }, tags: ['a', 'b', 'c'] };
  const order = (A1) => ({ orders: { A1 } });

  it.each([
    [{}, {}, []],
    [{}, { extra: 1 }, ['/extra']],
    [{ diff: { '/orders/A1/status': 'done' } }, {}, ['/orders/A1/status']],
    [
      { diff: { '/orders/A1/status': 'done' } },
      order({ status: 'Done', total: '80' }),
      ['/orders/A1/status', '/orders/A1/total'],
    ],
    [{ diff: { '/orders/A1': { status: { $contains: 'ON' } } } }, order({ status: 'done' }), []],
    [{ diff: { '/orders/A1': { status: 'paid' } } }, {}, ['/orders/A1/total']],
    [{ diff: { '/orders/A1/status': { $oneOf: ['PAID'] } } }, {}, ['/orders/A1/status']],
    [{ diff: { '/orders/A1': { $absent: true } } }, { orders: {} }, []],
    [
      { diff: { '/tags/0': { $absent: true }, '/tags/2': { $absent: true }, '/tags/-': 'd' } },
      { tags: ['b', 'd'] },
      [],
    ],
    [{ diff: { '/tags': { $unordered: ['c', { $any: true }] } } }, { tags: ['z', 'c'] }, []],
    [{ ignore: ['/orders/*/total'] }, order({ status: 'x' }), ['/orders/A1/status']],
    [{ ignore: ['/log/*'] }, { log: [1, 2] }, []],
    [{ unordered: ['/tags'] }, { tags: ['c', 'a', 'b'] }, []],
    [{ unordered: ['/tags'] }, { tags: ['c', 'a', 'a'] }, ['/tags/1']],
  ])('%j against %j', async (expected, changed, paths) => {
    const found = await stateMismatches(setOf(state), expected, { ...state, ...changed });
    expect(found.map(({ path }) => path)).toEqual(paths);
  });

  it('expects what the reference path gives, drawn ids included', async () => {
    const set = setOf(
      {},
      { add: { effects: [{ append: '["ids"]', value: '$random()' }] }, look: { returns: '$random()' } },
    );
    const expected = { actions: [{ tool: 'add' }, { tool: 'add' }] };
    const world = new World(set);
    for (const tool of ['look', 'add']) await world.call(tool, {});
    expect(await stateMismatches(set, expected, world.state)).toMatchObject([{ path: '/ids/1' }]);
    await world.call('add', {});
    expect(await stateMismatches(set, expected, world.state)).toEqual([]);
    expect(new Set(world.state.ids as number[]).size).toBe(2);
  });

  it('finds a difference exactly when there is one', () => {
    const sorted = (value) =>
      JSON.stringify(value, (_, each) =>
        isPlain(each)
          ? [
              'object',
              Object.keys(each)
                .sort()
                .map((name) => [name, each[name]]),
            ]
          : each,
      );
    fc.assert(
      fc.property(
        json,
        json,
        (a, b) => diff(a, copy(a)).length === 0 && (diff(a, b).length === 0) === (sorted(a) === sorted(b)),
      ),
      SEEDED,
    );
  });

  it('accepts any order of an unordered list, and no further item', async () => {
    const lists = fc
      .array(json)
      .chain((list) => fc.tuple(fc.constant(list), fc.shuffledSubarray(list, { minLength: list.length })));
    const property = fc.asyncProperty(lists, json, async ([list, shuffled], extra) => {
      const judge = (final) => stateMismatches(setOf({ list }), { unordered: ['/list'] }, { list: copy(final) });
      expect(await judge(shuffled)).toEqual([]);
      expect(await judge([extra, ...shuffled])).toHaveLength(1);
    });
    await fc.assert(property, SEEDED);
  });
});
