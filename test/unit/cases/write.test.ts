import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { digestOfAmbiguous } from '../../../server/src/eval/cases/ambiguity';
import type { Ambiguity, Case } from '../../../server/src/eval/cases/case';
import { changedCases } from '../../../server/src/eval/cases/changed';
import { casesIn, withAdditions } from '../../../server/src/eval/cases/write';
import { tool } from '../probes/play';

const added = (text, additions) =>
  withAdditions(new SourceFile('a.cases.yaml', text), { cases: [], paraphrases: {}, ...additions });

const ORDERS = ['kettle', 'toaster', 'teapot'].map((item, index) => ({ id: `W${index}`, item, status: 'pending' }));
const CANCEL: Case = {
  origin: 'drafted',
  expect: [{ free: ['note', 'rush'], args: { order_id: 'W0' }, tool: 'cancel_order' }],
  confirm: true,
  before: ['find_user', 'list_orders'],
  answers: ['Yes, go ahead.'],
  results: { find_user: { id: '007' }, list_orders: ORDERS },
  user: 'Cancel my kettle.',
  id: 'cancel',
};

test('a drafted case reads as its conversation goes', () => {
  expect(added('version: 1\n', { cases: [CANCEL] }).text).toBe(`version: 1
cases:
  - id: cancel
    user: Cancel my kettle.
    results:
      find_user: {id: "007"}
      list_orders:
        - {id: W0, item: kettle, status: pending}
        - {id: W1, item: toaster, status: pending}
        - {id: W2, item: teapot, status: pending}
    answers: ["Yes, go ahead."]
    before: [find_user, list_orders]
    confirm: true
    expect:
      - tool: cancel_order
        args: {order_id: W0}
        free: [note, rush]
    origin: drafted
`);
});

test('any results and answers are read back as they were given', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a0 #,:-&*[]{}"\'\n\t'), minLength: 1 });
  const data = fc.oneof(text, fc.array(fc.dictionary(text, fc.oneof(text, fc.integer(), fc.array(text)))));
  fc.assert(
    fc.property(data, fc.array(text, { maxLength: 2 }), (result, answers) => {
      const each = { ...CANCEL, results: { find_user: result }, answers };
      expect(casesIn(added('version: 1\r\n', { cases: [each] }))).toEqual([each]);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('ambiguities replace those that have lapsed or are on the same topic', () => {
  const tools = [tool('wait', 'Wait.'), tool('sleep', 'Sleep.')];
  const found = (about, request): Ambiguity => ({
    ...about,
    request,
    readings: ['R &D', 'two'],
    by: 'm',
    digest: digestOfAmbiguous(about, tools),
  });
  const kept = found({ tool: 'wait', parameter: '/time' }, 'kept');
  const old = [
    { ...found({ tool: 'sleep' }, 'lapsed'), digest: '0' },
    kept,
    found({ tool: 'wait', sibling: 'sleep' }, 'old'),
  ];
  const first = added('', { cases: [CANCEL], ambiguities: old });
  const fresh = found({ tool: 'sleep', sibling: 'wait' }, 'new');
  const second = added(first.text, { ambiguities: [fresh], tools });
  expect(parse(second.text)).toMatchObject({ ambiguities: [kept, fresh], cases: [CANCEL] });
  expect(added(second.text, { tools: [] }).text).toBe(added('', { cases: [CANCEL] }).text);
});

test.each([
  [{ results: { find_user: 1 } }, true],
  [{ answers: ['No.'] }, true],
  [{ before: ['find_user'] }, true],
  [{ confirm: false }, true],
  [{ via: [] }, true],
  [{ expect: [{ ...CANCEL.expect[0], free: undefined }] }, true],
  [{ before: ['list_orders', 'find_user'] }, false],
  [{ expect: [{ ...CANCEL.expect[0], free: ['rush', 'note'] }] }, false],
  [{ origin: undefined, disputed: 'A reason' }, false],
])('%j changes a case: %s', (change, isChanged) => {
  expect(changedCases([CANCEL], [{ ...CANCEL, ...change }]).has('cancel')).toBe(isChanged);
});
