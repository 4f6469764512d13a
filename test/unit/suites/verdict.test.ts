import { describe, expect, test } from 'vitest';
import { bfclAnswers } from '../../../server/src/eval/suites/bfcl/answers';
import { plainSchema } from '../../../server/src/eval/suites/schema';
import { suiteVerdict } from '../../../server/src/eval/suites/verdict';

/** The verdict on `sent`, arguments or text, for a tool `f`. The official verdict is given, not worked out. */
function verdictOf(
  { properties = {}, required = [], allowed = {}, category = 'simple_python', official = null, byWords },
  sent,
) {
  const tools = [{ name: 'f', parameters: plainSchema({ type: 'dict', properties, required }) }];
  const question = {
    entry: { id: '1', category },
    tools,
    answers: bfclAnswers([{ f: allowed }], category, tools),
    mark: (reply) => ({ official, reply, byWords }),
  };
  const calls = typeof sent === 'string' ? [] : [{ id: '1', name: 'f', arguments: JSON.stringify(sent) }];
  return suiteVerdict(question, { text: typeof sent === 'string' ? sent : '', calls, raw: null });
}

const one = (schema, alternatives, more) => ({ properties: { x: schema }, allowed: { x: alternatives }, ...more });
const [text, integer] = [{ type: 'string' }, { type: 'integer' }];

test("a doc's types become JSON's, and an enum goes where it can hold", () => {
  const properties = {
    type: { type: 'any', optional: true },
    pair: { type: 'tuple', items: { type: 'float' } },
    tags: { type: 'array', items: { type: 'String' }, enum: ['a', 'a', 'b'] },
    count: { type: 'integer', enum: ['1'] },
  };
  expect(plainSchema({ type: 'dict', properties })).toEqual({
    type: 'object',
    properties: {
      type: {},
      pair: { type: 'array', items: { type: 'number' } },
      tags: { type: 'array', items: { type: 'string', enum: ['a', 'b'] } },
      count: integer,
    },
  });
});

test.each([
  ['a later alternative', one(text, ['a', 'b']), { x: 'b' }],
  ['an omission', one(text, ['a', '']), {}],
  ['an empty list for an omission', one({ type: 'array' }, ['']), { x: [] }],
  ['a nested alternative', one({ type: 'dict' }, [{ a: [1, 2], b: ['', 3] }]), { x: { a: 2 } }],
  ['a value outside the enum', one({ ...text, enum: ['a'] }, ['z']), { x: 'z' }],
  ['a value of another type', one(integer, ['count', null]), { x: null }],
  ['a value out of bounds', one({ ...integer, maximum: 1 }, [2]), { x: 2 }],
  ['an undeclared member', one({ type: 'dict', properties: { a: integer } }, [{ b: [1] }]), { x: { b: 1 } }],
])('the official answer gets no kind: %s', (_, row, sent) => {
  expect(verdictOf(row, sent)).toMatchObject({ status: 'passed', kind: null, problems: [] });
  expect(verdictOf(row, sent)).not.toHaveProperty('note');
});

describe('an official failure', () => {
  const official = 'some_error';
  const java = { category: 'simple_java' };
  const long = 'The same long beginning, which fills all the room that a message has for a value, ends';

  test.each([
    [one(text, ['a', 'b', null, '']), { x: 'c' }, 'wrong-value', '`x` should be `"a"`, `"b"` or left out, and `"c"`'],
    [one(text, [`${long} here`]), { x: `${long} so` }, 'wrong-value', /ends here"`, and `….*ends so"` was sent/],
    [one({ type: 'dict' }, [{ a: [1] }, '']), { x: { a: 2 } }, 'wrong-value', '`x.a` should be `1`'],
    [one({ type: 'dict' }, [{ a: [1] }]), { x: { a: 1, b: 1 } }, 'wrong-value', '`x.b` should be left out'],
    [{ properties: { x: { ...integer, default: 1 } } }, { x: 2 }, 'wrong-value', '`x` should be left out'],
    [{ properties: { x: integer } }, { y: 2 }, 'unknown-parameter', '`y` is not a parameter'],
    [one(text, ['a', '']), { x: null }, 'schema-violation', 'must be a string'],
    [one({ ...integer, default: '1' }, [1, '']), { x: '1' }, 'type-coercion', 'must be an integer'],
    [one(text, [5], java), { x: '6' }, 'wrong-value', 'should be `5`'],
    [one(text, [5], java), { x: 5 }, 'type-coercion', 'must be a string'],
    [one(text, [[1, 2]], java), { x: [1, 2] }, 'type-coercion', 'must be a string'],
    [one(text, [[1, 2]], java), { x: '[1, 2]' }, 'type-coercion', 'must be Java source for a list'],
    [one(text, [[1, 2]], java), { x: '1 and 2' }, 'schema-violation', 'must be Java source for a list'],
    [one(text, [[1, 2]], java), { x: 'new int[]{1, 3}' }, 'wrong-value', 'should be `[1,2]`'],
    [{}, 'Which one (of the two)?', 'no-call', 'No call was made'],
    [{}, '{"name": "f", "parameters": {"x": "a}}', 'malformed', 'not valid JSON'],
    [{}, '{"name": "f", "parameters": {"x": true}}', 'malformed', 'well-formed call to `f`, but in plain text'],
    [{ category: 'live_relevance' }, 'No.', 'no-call', 'any call would have been right'],
    [{ category: 'irrelevance', byWords: true }, {}, 'unwanted-call', '`f` was called'],
  ])('gets our kind: %j given %j is %s', (row, sent, kind, message) => {
    const verdict = verdictOf({ ...row, official }, sent);
    expect(verdict).toMatchObject({ status: 'failed', official, kind });
    expect(verdict.problems[0].message).toMatch(message);
    expect(verdict).not.toHaveProperty('note');
  });

  test.each([
    [one({ type: 'float' }, [1], { official: 'type_error:nested' }), { x: 1 }, '`5` from `5.0`'],
    [{ properties: { x: { ...integer, default: 1 } } }, { x: 1 }, 'its default'],
    [one({ ...integer, default: 1 }, [1]), {}, 'its default'],
    [one({ ...integer, default: 1 }, [2, '']), { x: 1 }, 'its default'],
    [one(integer, [1, ''], { required: ['x'] }), {}, 'docs and its answer disagree'],
    [{ properties: { x: integer }, required: ['x'] }, { x: 1 }, 'docs and its answer disagree'],
    [one({ type: 'array' }, []), { x: [] }, 'no value at all for `x`'],
    [one(text, [5], java), { x: '5' }, 'source text'],
    [one(text, [['a']], java), { x: 'new String[]{"a"}' }, 'source text'],
    [one(text, [{ a: [1] }], { category: 'simple_javascript' }), { x: '{\n"a": 1}' }, 'source text'],
    [one(integer, [1], { official: 'ast_decoder:decoder_failed' }), { x: 1 }, 'decoder cannot read'],
    [{ category: 'irrelevance', byWords: true }, 'I cannot.', 'lacks the words'],
  ])('by a quirk alone gets a note: %j given %j', (row, sent, note) => {
    expect(verdictOf({ official, ...row }, sent)).toMatchObject({
      status: 'failed',
      kind: null,
      problems: [],
      note: expect.stringContaining(note),
    });
  });
});

test.each([
  [one(integer, [1]), { x: 2 }, 'wrong-value', 'or not at all'],
  [one(integer, [1]), {}, 'wrong-value', 'left out'],
  [one(text, ['-5']), { x: '5' }, 'wrong-value', 'compares text loosely'],
  [one({ ...text, enum: ['a'] }, ['a']), { x: 'A' }, 'schema-violation', 'its schema'],
  [{ properties: { x: integer }, category: 'live_relevance' }, { x: '1' }, 'type-coercion', 'its schema'],
  [{ category: 'irrelevance' }, '[f(x=1)]', 'unwanted-call', 'cannot decode'],
])('an official pass keeps our kind, with a note: %j given %j', (row, sent, kind, note) => {
  expect(verdictOf(row, sent)).toMatchObject({ status: 'passed', kind, note: expect.stringContaining(note) });
});
