import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { valueAt } from '../../../server/src/base/json';
import { applyTextEdits, textEdits, type Edit } from '../../../server/src/base/syntax/edit';
import { parseSource } from '../../../server/src/base/syntax/parse';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { valueOf } from '../../../server/src/base/syntax/tree';

function edited(path: string, text: string, edit: Edit) {
  const source = new SourceFile(path, text);
  const edits = textEdits(source, parseSource(source).root!, [edit]);
  return edits && applyTextEdits(text, edits);
}

test.each<[string, string, Edit, string | undefined]>([
  ['a.json', '{\r\n\t"a": 1 // one\r\n}', { set: ['b'], value: 2 }, '{\r\n\t"a": 1, // one\r\n\t"b": 2\r\n}'],
  ['a.json', '{\n  "a": 1,\n}', { set: ['b'], value: [] }, '{\n  "a": 1,\n  "b": [],\n}'],
  [
    'a.json',
    '{\n  // why\n  "a": 1, // one\n  "b": 2\n}',
    { removeFrom: [], members: ['b'] },
    '{\n  // why\n  "a": 1 // one\n}',
  ],
  ['a.yaml', 'a: >- # why\r\n  One\r\n  # two\r\nb: 2\r\n', { set: ['a'], value: 'New.' }, 'a: New. # why\r\nb: 2\r\n'],
  ['a.json', '{ "a": 1, "b": 2 }', { removeFrom: [], members: ['b'] }, '{ "a": 1 }'],
  [
    'a.yaml',
    '- a: 1 # one\n# next\n- b: 2\n',
    { set: [0, 'c'], value: 'null' },
    '- a: 1 # one\n  c: "null"\n# next\n- b: 2\n',
  ],
  ['a.yaml', '- a: 1\n  b: float # why\n', { set: [0, 'b'], value: 'number' }, '- a: 1\n  b: number # why\n'],
  ['a.yaml', '- a: 1\n  b: 2\n', { removeFrom: [0], members: ['a'] }, '- b: 2\n'],
  ['a.yaml', 'a: &x 1\nb: {c: *x}\n', { set: ['b', 'c'], value: 2 }, undefined],
])('%s %j %j', (path, before, edit, after) => {
  expect(edited(path, before, edit)).toBe(after);
});

const value = fc.letrec((tie) => ({
  any: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom('a', 'a, b', 'x #y', 'true', 'two\nlines', '中', 1, null),
    fc.array(tie('any'), { maxLength: 3 }),
    tie('object'),
  ),
  object: fc.dictionary(fc.constantFrom('a', 'b', 'c', 'd e'), tie('any'), { maxKeys: 4, noNullPrototype: true }),
}));
const LAYOUTS: [string, (value: unknown) => string][] = [
  ['a.json', (each) => JSON.stringify(each)],
  ['a.json', (each) => JSON.stringify(each, null, 2)],
  ['a.json', (each) => JSON.stringify(each, null, '\t').replaceAll('\n', ' // note\r\n')],
  ['a.yaml', (each) => stringify(each)],
  ['a.yaml', (each) => stringify(each, { indentSeq: false }).replaceAll('\n', '\r\n')],
  ['a.yaml', (each) => stringify(each, { collectionStyle: 'flow' })],
];
const containers = (each, path = []) =>
  typeof each === 'object' && each
    ? [path, ...Object.entries(each).flatMap(([key, child]) => containers(child, [...path, key]))]
    : [];

test('an edit of the text is the same edit of the value, in any layout', () => {
  fc.assert(
    fc.property(
      value.object,
      value.any,
      fc.constantFrom(...LAYOUTS),
      fc.nat(),
      fc.nat(15),
      fc.constantFrom('add', 'set', 'remove'),
      (root, fresh, [file, write], where, mask, kind) => {
        const expected = structuredClone(root);
        const path = containers(root)[where % containers(root).length];
        const target = valueAt(expected as never, path) as object;
        const chosen = Object.keys(target).filter((_, index) => mask & (1 << index));
        let edit: Edit;
        if (kind === 'remove' && chosen.length > 0) {
          edit = { removeFrom: path, members: chosen };
          for (const key of chosen.toReversed())
            void (Array.isArray(target) ? target.splice(Number(key), 1) : delete target[key]);
        } else {
          const key = (kind === 'set' && chosen[0]) || (Array.isArray(target) ? undefined : 'new');
          edit =
            key === undefined
              ? { append: path, value: fresh as never }
              : { set: [...path, key], value: fresh as never };
          target[key ?? (target as []).length] = fresh;
        }
        const { root: after, problems } = parseSource(new SourceFile(file, edited(file, write(root), edit)!));
        expect([problems, valueOf(after!)]).toEqual([[], expected]);
      },
    ),
    { numRuns: 1500 },
  );
});
