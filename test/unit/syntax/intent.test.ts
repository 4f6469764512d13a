import { expect, test } from 'vitest';
import { withAdditions, withCaseEdited } from '../../../server/src/eval/cases/write';
import { withDrafts } from '../../../server/src/eval/scenarios/draft/write';
import { differences, intended } from '../../../server/src/base/syntax/intent';
import { SourceFile } from '../../../server/src/base/syntax/source';

test('the paths of edits all speak of the value before them', () => {
  const value = { list: ['a', 'b', { c: 1 }], old: 1 };
  expect(
    intended(value, [
      { removeFrom: ['list'], members: [0] },
      { removeFrom: ['list'], members: [1] },
      { set: ['list', 2, 'c'], value: 2 },
      { append: ['list'], value: 'd' },
      { rename: ['old'], to: 'new' },
    ]),
  ).toEqual({ list: [{ c: 2 }, 'd'], new: 1 });
  expect(value.old).toBe(1);
});

test('the order of keys is no difference, and a missing key or another type is one', () => {
  expect(differences({ a: 1, b: [1] }, { b: [1], a: 1 })).toEqual([]);
  expect(differences({ a: null, b: [], c: [1] }, { b: {}, c: [1, 2] })).toEqual([['a'], ['b'], ['c', '1']]);
});

const CASES = new SourceFile(
  'a.cases.yaml',
  `cases:
  - &base {id: a, user: One, expect: [], via: &via [look], origin: drafted}
  - {id: b, user: Two, expect: [], via: *via}
  - {<<: *base, id: c, via: [other]}
`,
);

test.each([
  [{ append: ['cases', 0, 'via'], value: 'find' }, ':3:'],
  [{ append: ['cases', 1, 'via'], value: 'find' }, ':2:'],
  [{ removeFrom: ['cases', 0], members: ['origin'] }, ':4:'],
])('an edit of one case is refused at the other case that it would change: %j', (edit, line) => {
  expect(() => withCaseEdited(CASES, 'a', () => [edit])).toThrow(new RegExp(`${line}.*would also change this`));
});

test('a case that shares nothing is edited, and drafts are added, beside aliases', () => {
  expect(withCaseEdited(CASES, 'c', (_, at) => [{ append: [...at, 'via'], value: 'x' }]).text).toContain('[other, x]');
  const added = withAdditions(CASES, { cases: [{ id: 'd', user: 'Four', expect: [] }], paraphrases: {} });
  expect(added.text).toContain(`${CASES.text}  - id: d`);
});

test('drafts do not replace what an alias stands for', () => {
  const file = new SourceFile('a.scenarios.yaml', 'state: {old: &b {look: {returns: state}}}\nbehaviour: *b\n');
  expect(() => withDrafts(file, { behaviour: { pay: { returns: '1' } }, scenarios: [], gaps: [] })).toThrow(/alias/);
});
