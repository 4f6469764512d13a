import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPythonCalls } from '../../../server/src/models/prompted/python-calls';
import { pythonLiteral } from '../../../server/src/base/python/literal';

const valueOf = (literal: string) => readPythonCalls(`f(a=${literal})`).calls?.[0].arguments.slice('{"a":'.length, -1);

test.each([
  ['5', '5'],
  ['5.0', '5.0'],
  ['5.', '5.0'],
  ['- .5e3', '-0.5e3'],
  ['01.5', '1.5'],
  ['1.E2', '1.0E2'],
  ['+1_000', '1000'],
  ['-0xFF', '-255'],
  ['0o17', '15'],
  ['0b101', '5'],
  ['12345678901234567890123', '12345678901234567890123'],
  ['[True, False, None,]', '[true,false,null]'],
  ['((), (1), (1,), (1, 2))', '[[],1,[1],[1,2]]'],
  [`{'2': {"b": []}, '1': 0, '__proto__': 1}`, '{"2":{"b":[]},"1":0,"__proto__":1}'],
  [`'a' "b" # joined\n 'c'`, '"abc"'],
  [`'''it's\n"so"'''`, JSON.stringify(`it's\n"so"`)],
  [String.raw`'\a\b\f\n\r\t\v\\\'\"\101\x41\u0041\U0001F600\d'`, JSON.stringify(`\x07\b\f\n\r\t\v\\'"AAA😀\\d`)],
  ["'a\\\nb'", '"ab"'],
  [String.raw`r'\d\x\''`, JSON.stringify(String.raw`\d\x\'`)],
])('%s is %s', (literal, json) => expect(valueOf(literal)).toBe(json));

test.each([
  'true',
  'word',
  '1 + 2',
  '007',
  '1j',
  '{1, 2}',
  '{1: 2}',
  'g(b=1)',
  '__import__("os").getcwd()',
  'f"{a}"',
  'b"a"',
  '"a\nb"',
  '"""a"',
  String.raw`"\x4"`,
  String.raw`"\U00110000"`,
  String.raw`"\N{EM DASH}"`,
  '1, a=2',
  '1, 2',
  '['.repeat(50_000),
])('value %# is refused', (literal) => {
  expect(readPythonCalls(`f(a=${literal})`)).toEqual({ end: expect.any(Number), unparsable: expect.any(String) });
});

test('names may be dotted, hyphenated or quoted, and the reading stops after the calls', () => {
  const text = `[git.list-issues(user-id=1, $top=2, from=3, "a b"=4, **{"c": 5}), g(),] and so on`;
  expect(readPythonCalls(text)).toEqual({
    end: text.indexOf(' and'),
    calls: [
      { name: 'git.list-issues', arguments: '{"user-id":1,"$top":2,"from":3,"a b":4,"c":5}' },
      { name: 'g', arguments: '{}' },
    ],
  });
});

test('a fault is placed', () => {
  expect(readPythonCalls('f("Oslo")').unparsable).toContain('expected name=value at `"Oslo")`');
});

const value = fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' });

test('any JSON value comes back from its Python literal', () => {
  fc.assert(
    fc.property(value, (each) => {
      expect(JSON.stringify(JSON.parse(valueOf(pythonLiteral(each as never))!))).toBe(JSON.stringify(each));
    }),
  );
});

test('a call that breaks off is refused', () => {
  fc.assert(
    fc.property(value, fc.nat(), (each, cut) => {
      const text = `[f(a=${pythonLiteral(each as never)})]`;
      expect(readPythonCalls(text.slice(0, cut % text.length)).unparsable).toBeDefined();
    }),
  );
});

test('junk is refused or gives JSON, and never throws', () => {
  const junk = fc.string({ unit: fc.constantFrom(...`[](){}'"\\,:=#.-_01ex \n`, 'None', 'b='), maxLength: 8 });
  fc.assert(
    fc.property(junk, (text) => {
      const { calls, unparsable } = readPythonCalls(`f(a=${text})`);
      expect(unparsable ?? JSON.parse(calls![0].arguments)).toBeTruthy();
    }),
    { numRuns: 3000 },
  );
});
