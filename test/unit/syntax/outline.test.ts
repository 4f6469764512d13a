import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { outlineJson } from '../../../server/src/base/syntax/json-outline';
import { readJson } from '../../../server/src/base/syntax/json-value';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { MAX_NESTING, valueOf } from '../../../server/src/base/syntax/tree';

const text = fc.oneof(
  fc.constantFrom('0', '7', '__proto__'),
  fc.string({ unit: fc.constantFrom(...'"\\{}[]:, \na名😀\u2028') }),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, false, 0, -1.5e-30),
    text,
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(text, tie('value'), { maxKeys: 3 }),
  ),
}));
const plain = ({ type, offset, length, value, children }) => ({
  type,
  offset,
  length,
  value,
  children: children?.map(plain),
});

function expectSameTree(json) {
  const { root } = readJson(json, 'stop');
  expect(plain(outlineJson(json))).toEqual(plain(root));
  if (root.children) expect(outlineJson(json).parsed).toEqual(valueOf(root));
}

test('an outline is the tree that the whole parser gives', () => {
  fc.assert(
    fc.property(value, fc.constantFrom('', ' ', '\t\r\n'), (each, space) =>
      expectSameTree(space + JSON.stringify(each, null, space) + space),
    ),
    { numRuns: 300 },
  );
  expectSameTree('{"b" : 1E2 , "1":[ ], "\\u0061":"\\\\", "0":{}}');
});

test.each([
  '{"a": 1,}',
  '[1] // one',
  '[{"a": 1, "\\u0061": 2}]',
  '{"a": "',
  '['.repeat(MAX_NESTING + 1) + ']'.repeat(MAX_NESTING + 1),
])('what is not plain JSON is left to that parser: %#', (json) => expect(outlineJson(json)).toBeUndefined());

test('a span has the range that an editor gives it', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(...'a\r\n'), maxLength: 20 }),
      fc.nat(21),
      fc.nat(5),
      (each, offset, length) => {
        const document = TextDocument.create('', '', 0, each);
        const range = { start: document.positionAt(offset), end: document.positionAt(offset + length) };
        expect(new SourceFile('a.json', each).rangeOf({ offset, length })).toEqual(range);
      },
    ),
    { numRuns: 500 },
  );
});
