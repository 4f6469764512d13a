import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judge } from '../../../server/src/eval/verdicts/judge';

const calls = (...each) => ({
  calls: each.map(([name, args]) => ({
    id: '1',
    name,
    arguments: typeof args === 'string' ? args : JSON.stringify(args),
  })),
});
const object = (properties, more = {}) => ({ type: 'object', properties, ...more });

function judgeValue(schema, value, root = {}) {
  const { kind, parameter, problems } = judge(
    calls(['t', { x: value }]),
    [[{ tool: 't' }]],
    [{ name: 't', parameters: object({ x: schema }, root) }],
  );
  return [kind, parameter, problems.length];
}

describe('one argument', () => {
  const nullable = (schema) => ({ anyOf: [schema, { type: 'null' }] });
  const shapes = {
    oneOf: [
      object({ kind: { const: 'dot' } }, { required: ['kind'] }),
      object({ kind: { const: 'box' }, side: { type: 'number' } }, { required: ['kind', 'side'] }),
    ],
  };

  test.each([
    [{ type: 'integer' }, '5', 'type-coercion'],
    [{ type: 'integer' }, '5.5', 'schema-violation'],
    [{ type: 'integer' }, 'five', 'schema-violation'],
    [{ type: 'integer' }, '007', 'schema-violation'],
    [{ type: 'integer' }, '9007199254740993', 'schema-violation'],
    [{ type: 'string' }, 1042, 'type-coercion'],
    [{ type: 'string' }, null, 'schema-violation'],
    [{ type: 'boolean' }, 'true', 'type-coercion'],
    [{ type: 'boolean' }, 1, 'schema-violation'],
    [{ type: 'object' }, '{"a": 1}', 'type-coercion'],
    [{ type: 'array', items: { type: 'integer' } }, '[1]', 'type-coercion'],
    [{ type: 'array', items: { type: 'string' } }, 'a', 'type-coercion'],
    [{ type: 'array', items: { type: 'integer' } }, 'a', 'schema-violation'],
    [{ type: 'integer', enum: [1, 2] }, '1', 'type-coercion'],
    [{ type: 'array', items: { type: 'string' } }, "['a', 'b']", 'type-coercion'],
    [{ type: 'array', items: { type: 'number' } }, '(1.5, 2)', 'type-coercion'],
    [{ type: 'object' }, "{'a': True}", 'type-coercion'],
    [{ type: 'array', items: { type: 'string' } }, '[a, b]', 'schema-violation'],
    [{ type: 'integer' }, '(5)', 'schema-violation'],
    [{ enum: [1, 2] }, '1', 'type-coercion'],
    [{ type: 'string', format: 'date' }, 'tomorrow', 'schema-violation'],
    [{ type: 'string', pattern: '^[\\w-.]+$' }, 'a b', 'schema-violation'],
    [nullable({ type: 'integer' }), '5', 'type-coercion'],
    [nullable({ type: 'integer', maximum: 3 }), 5, 'schema-violation'],
  ])('%j given %j is %s', (schema, value, kind) => {
    expect(judgeValue(schema, value)).toEqual([kind, '/x', 1]);
  });

  test.each([
    [nullable({ $ref: '#/$defs/range' }), { from: '1' }, 'type-coercion', '/x/from'],
    [nullable({ $ref: '#/$defs/range' }), {}, 'missing-required', '/x/from'],
    [{ type: 'array', items: { $ref: '#/$defs/range' } }, [{ from: 1, till: 2 }], 'unknown-parameter', '/x/0/till'],
    [{ patternProperties: { '^k': object({ a: {} }) } }, { k1: { b: 1 } }, 'unknown-parameter', '/x/k1/b'],
    [shapes, { kind: 'box' }, 'missing-required', '/x/side'],
    [object({ a: {} }, { additionalProperties: false }), { 'b/c': 1 }, 'unknown-parameter', '/x/b~1c'],
    [object({ a: {} }), { constructor: 1 }, 'unknown-parameter', '/x/constructor'],
  ])('%j given %j is one %s at %s', (schema, value, kind, parameter) => {
    const $defs = { range: object({ from: { type: 'integer' } }, { required: ['from'] }) };
    expect(judgeValue(schema, value, { $defs })).toEqual([kind, parameter, 1]);
  });

  test.each([
    [{ type: 'object' }],
    [object({ a: {} }, { additionalProperties: true })],
    [object({ a: {} }, { patternProperties: { '^b': {} } })],
    [{ allOf: [object({ a: {} }), object({ b: {} })] }],
  ])('%j admits another name', (schema) => {
    expect(judgeValue(schema, { b: 1 })).toEqual([null, null, 0]);
  });
});

describe('whole replies', () => {
  const tools = ['a', 'b'].map((name) => ({
    name,
    parameters: object({ n: { type: 'integer' }, note: { type: 'string' } }),
  }));
  const a = (n) => ({ tool: 'a', args: { n } });

  test.each(['', 'null', '{}'])('%j means no arguments', (args) => {
    expect(judge(calls(['a', args]), [[{ tool: 'a' }]], tools).status).toBe('passed');
  });

  test.each(['[]', '"{}"', '{n: 1}'])('%j is malformed', (args) => {
    expect(judge(calls(['a', args]), [[{ tool: 'a' }]], tools).kind).toBe('malformed');
  });

  test('a call that could not be read is malformed, or unwanted', () => {
    const reply = { calls: [], unparsable: 'cut short' };
    expect([judge(reply, [[a(1)]], tools).kind, judge(reply, [[]], tools).kind]).toEqual([
      'malformed',
      'unwanted-call',
    ]);
  });

  test('pairing is not greedy', () => {
    expect(judge(calls(['a', { n: 1 }], ['a', { n: 2 }]), [[a({ $any: true }), a(1)]], tools).status).toBe('passed');
  });

  test('only the tool with a problem is blamed, and all problems are kept in order', () => {
    const verdict = judge(
      calls(['b', { n: 2, note: 3, x: 1 }], ['a', { n: 1 }]),
      [[a(1), { tool: 'b', args: { n: 1 } }]],
      tools,
    );
    expect(verdict.problems.map(({ tool, kind }) => `${tool} ${kind}`)).toEqual([
      'b unknown-parameter',
      'b type-coercion',
      'b wrong-value',
    ]);
  });

  test('a requested optional left out is a wrong value, and one not asked for is only noted', () => {
    expect(judge(calls(['a', { note: 'hi' }]), [[a(1)]], tools)).toMatchObject({
      kind: 'wrong-value',
      unasked: [{ tool: 'a', parameter: '/note' }],
    });
  });

  test('another right answer passes, and a failure is told against the closest', () => {
    expect(judge(calls(), [[a(1)], []], tools)).toMatchObject({ status: 'passed', expected: [] });
    expect(judge(calls(['a', { n: 2 }]), [[], [a(1)]], tools).kind).toBe('wrong-value');
  });

  test('the order of calls never changes the status or the number of problems', () => {
    const some = fc.array(fc.tuple(fc.constantFrom('a', 'b'), fc.integer({ min: 1, max: 3 })), { maxLength: 4 });
    fc.assert(
      fc.property(some, some, (made, wanted) => {
        const verdictOf = (order) =>
          judge(
            calls(...order.map(([name, n]) => [name, { n }])),
            [wanted.map(([tool, n]) => ({ tool, args: { n } }))],
            tools,
          );
        expect(verdictOf(made).problems.length).toBe(verdictOf(made.toReversed()).problems.length);
        expect(verdictOf(made).status === 'passed').toBe(String(made.toSorted()) === String(wanted.toSorted()));
      }),
    );
  });
});
