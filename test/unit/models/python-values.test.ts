import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseCalls, parseLiteral } from '../../../server/src/base/python/calls';
import { loadJson } from '../../../server/src/base/python/json';
import {
  dictOf,
  equals,
  kindOf,
  type PythonValue,
  repr,
  str,
  pythonToJson,
  toJsonText,
  Tuple,
} from '../../../server/src/base/python/value';

const text = fc.string({ unit: fc.oneof(fc.constantFrom(...`'"\\\n `), fc.string({ unit: 'binary', maxLength: 1 })) });
const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
const scalar = fc.oneof(fc.constant(null), fc.boolean(), fc.bigInt(), finite, text);
const { json, python } = fc.letrec<{ json: PythonValue; python: PythonValue }>((tie) => {
  const few = <T>(item: fc.Arbitrary<T>) => fc.array(item, { maxLength: 3 });
  return {
    json: fc.oneof({ maxDepth: 3 }, scalar, few(tie('json')), few(fc.tuple(text, tie('json'))).map(dictOf)),
    python: fc.oneof(
      { maxDepth: 3 },
      scalar,
      few(tie('python')),
      few(tie('python')).map((items) => new Tuple(items)),
      few(fc.tuple(scalar, tie('python'))).map(dictOf),
    ),
  };
});
const shown = (value: PythonValue | undefined) => (value === undefined ? undefined : repr(value));

describe('values', () => {
  test.each<[PythonValue, string, string]>([
    [null, 'null', 'None'],
    [true, 'bool', 'True'],
    [5n, 'int', '5'],
    [5, 'float', '5.0'],
    [-0, 'float', '-0.0'],
    [0.0001, 'float', '0.0001'],
    [0.00001, 'float', '1e-05'],
    [1e15, 'float', '1000000000000000.0'],
    [1e16, 'float', '1e+16'],
    [-Infinity, 'float', '-inf'],
    ["it's", 'str', "it's"],
    [["it's", `'"`, '中\u3000\xa0\n😀'], 'list', String.raw`["it's", '\'"', '中\u3000\xa0\n😀']`],
    [new Tuple(['a']), 'tuple', "('a',)"],
    [dictOf([[1n, []]]), 'dict', '{1: []}'],
  ])('value %# has its kind and prints as in Python', (value, kind, printed) => {
    expect([kindOf(value), str(value)]).toEqual([kind, printed]);
  });

  test.each([
    ['[1, 0]', '[True, -0.0]', true],
    ["{1: None, 'a': 2}", "{'a': 2.0, True: None}", true],
    ["{'a': None}", "{'b': None}", false],
    ['(1,)', '[1]', false],
    ["'1'", '1', false],
    ['9007199254740993', '9007199254740992.0', false],
  ])('%s == %s is %s', (a, b, isEqual) => {
    expect(equals(parseLiteral(a)!, parseLiteral(b)!)).toBe(isEqual);
    expect(equals(parseLiteral(b)!, parseLiteral(a)!)).toBe(isEqual);
  });

  test('every value has JSON text, which spells what toJson gives', () => {
    fc.assert(fc.property(python, (value) => void expect(JSON.parse(toJsonText(value))).toEqual(pythonToJson(value))));
    expect(toJsonText([NaN, -Infinity])).toBe('[null,-1e999]');
  });
});

describe('loadJson', () => {
  test.each([
    ['{"2": 5.0, "1": 5, "2": 1E2, "": -0}', "{'2': 100.0, '1': 5, '': 0}"],
    ['[NaN, -Infinity, "NaN", 12345678901234567890]', "[nan, -inf, 'NaN', 12345678901234567890]"],
    ['null', 'None'],
    ...['', '[1,]', '01', '-NaN', '{NaN: 1}', '"a\nb"', '1 // one', '\xa01'].map((bad) => [bad, undefined]),
  ])('%j is %s', (written, value) => expect(shown(loadJson(written!))).toBe(value));

  test('gives back what toJsonText wrote, with its kinds and order', () => {
    fc.assert(fc.property(json, (value) => void expect(shown(loadJson(toJsonText(value)))).toBe(repr(value))));
  });
});

describe('parseCalls', () => {
  const read = (written: string, decoder?: 'bfcl') =>
    parseCalls(written, decoder)
      ?.map(({ name, args }) => name + repr(args))
      .join(' ');

  test.each([
    ['[]', ''],
    ['[a . b(x=1,), # why\n g(),]\n', "a.b{'x': 1} g{}"],
    ['f(), g()', 'f{} g{}'],
    ['[f(1 + 2, {3}, *a, x=true)]', "f{'x': 'true'}"],
    ['[f([y for y in z if y], lambda q: q, f"{r}")]', 'f{}'],
    ['[f(x=1, y=2, x=3)]', "f{'x': 3, 'y': 2}"],
    ['[f(**rest)]', "f{'**': 'rest'}"],
    ['[ﬁnd(城市=...)]', "find{'城市': '...'}"],
    ['[f().g(x=1)]', "g{'x': 1}"],
    ['[f(x=-1.5, y=+2, z=not True)]', "f{'x': -1.5, 'y': -2, 'z': -1}"],
    [`[f(x='a' "b", y=(1), z=(1,))]`, "f{'x': 'ab', 'y': 1, 'z': (1,)}"],
    ["[f(x={1: 'a', True: 'b', k: 00})]", "f{'x': {1: 'b', 'k': 0}}"],
    ['[f(x=g(y=1), z=rows[ "a" ][1:])]', `f{'x': {'g': {'y': 1}}, 'z': "rows['a'][1:]"}`],
    ['[f(x=b"a")]', "f{'x': (97,)}"],
  ])('%j is %s', (written, calls) => expect(read(written)).toBe(calls));

  test.each([
    '[list-issues()]',
    '[f(from=1)]',
    '[f(x=1, 2)]',
    '[f(x=1 + 2)]',
    '[f(x=--1)]',
    '[f(x=007)]',
    '[f(x={1})]',
    '[f(x={[]: 1})]',
    '[f(x=a.b)]',
    '[f(x=f"a")]',
    '[f(x=1,\xa0y=2)]',
    '[f(x=1，y=2)]',
    '[f(), 1]',
    '[f()] then',
    ' [f()]',
    `[f()]${'\n'.repeat(40)}then`,
    'f(),\ng()',
  ])('%j is refused', (written) => expect(read(written)).toBeUndefined());

  test('the suites differ on a lone call, and on a nested one without keywords', () => {
    expect([read('f()'), read('f()', 'bfcl')]).toEqual([undefined, 'f{}']);
    expect(read('[f(x=a.b( "c" ))]')).toBe("f{'x': {'a.b': {}}}");
    expect(read('[f(x=a.b( "c" ))]', 'bfcl')).toBe(`f{'x': "a.b('c')"}`);
  });

  test('a literal has no names, and a plus is a plus', () => {
    expect([' +2', 'true', '-True', '1, 2'].map((each) => shown(parseLiteral(each)))).toEqual([
      '2',
      undefined,
      undefined,
      '(1, 2)',
    ]);
  });

  test('any value comes back from its repr', () => {
    fc.assert(
      fc.property(python, (value) => {
        expect(shown(parseLiteral(repr(value)))).toBe(repr(value));
        expect(read(`[f(a=${repr(value)})]`)).toBe(`f{'a': ${repr(value)}}`);
      }),
    );
  });

  test('a reply that breaks off is refused', () => {
    fc.assert(
      fc.property(python, fc.nat(), (value, cut) => {
        const written = `[f(a=${repr(value)})]`;
        expect(read(written.slice(0, cut % written.length))).toBeUndefined();
      }),
    );
  });

  test('junk is refused or gives arguments that JSON can hold, and never throws', () => {
    const unit = fc.constantFrom(...`[](){}'"\\,:=#.*-01abj \n`, 'not ', ' if ', ' for a in ', 'lambda ', 'NaN');
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 8 }), (junk) => {
        const values = [parseCalls(`f(a=${junk})`, 'bfcl')?.[0]?.args, parseLiteral(junk), loadJson(junk)];
        expect(JSON.parse(toJsonText(values.map((value) => value ?? null)))).toHaveLength(3);
      }),
      { numRuns: 2000 },
    );
  });

  test.each(['[', '(', '{', 'g(', 'g(*', 'a[', '[*', '{**', 'lambda:', 'a if a else ', '[a for a in ', '-', 'not '])(
    'endless %j is refused',
    (opening) => expect(read(`[f(a=${opening.repeat(20_000)}1)]`)).toBeUndefined(),
  );

  test('depth is bounded, and length is not', () => {
    const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);
    for (const parse of [parseLiteral, loadJson])
      expect([200, 201].map((depth) => shown(parse(nested(depth))))).toEqual([nested(200), undefined]);
    const long = `a${'.b'.repeat(20_000)}(${'1 + '.repeat(20_000)}1)`;
    expect(parseCalls(`f(x=${long})`, 'bfcl')?.[0].args.get('x')).toBe(long);
  });
});
