import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Case } from '../../../server/src/eval/cases/case';
import { reportsOf } from '../../../server/src/eval/results/run-report';
import { runText } from '../../../server/src/report/run-text';
import { painter } from '../../../server/src/report/terminal';
import type { Run } from '../../../server/src/eval/results/record';
import { compareRuns } from '../../../server/src/eval/results/compare';
import { marked, runOf } from './runs';

const textOf = (run: Run, baseline?: Run) => runText(reportsOf([run], baseline), painter(false));

/** A case for each call, and tools without descriptions that declare what the calls use. */
function calling(marks: string, calls: [tool: string, args?: Record<string, number>][]): Run {
  const edits = calls.map(([tool, args], index) => [`c${index}`, { expect: [{ tool, args }] }]);
  const run = runOf(marked(marks), {}, Object.fromEntries(edits));
  run.header.toolset.tools = [...new Set(calls.map(([tool]) => tool))].map((name) => {
    const keys = calls.flatMap(([tool, args = {}]) => (tool === name ? Object.keys(args) : []));
    return { name, parameters: { properties: Object.fromEntries(keys.map((key) => [key, {}])) } };
  });
  return run;
}

test('cases pair across a rename, which the report names, unless their expectation changed too', () => {
  const before = calling('---', [
    ['get-x', { a: 1 }],
    ['get-x', { a: 2 }],
    ['get-x', { a: 3 }],
  ]);
  const after = calling('+++', [
    ['get_x', { b: 1 }],
    ['get_x', { b: 2 }],
    ['get_x', { b: 4 }],
  ]);
  expect(compareRuns(before, after)).toMatchObject({
    fixed: ['c0', 'c1'],
    edited: ['c2'],
    tools: { changed: ['get_x'], added: [], removed: [] },
  });
  expect(textOf(after, before)).toContain('Renamed get-x → get_x.\n  Renamed a → b in get_x.');
});

test.each([
  ['a split', 'aa', 'bc', ['c0', 'c1']],
  ['a merge', 'ab', 'cc', ['c0', 'c1']],
  ['a move to a tool that was there', 'ab', 'bb', ['c0']],
  ['a move from a tool that stays', 'aa', 'ba', ['c0']],
  ['a swap', 'ab', 'ba', ['c0', 'c1']],
])('%s is no rename', (_, before, after, edited) => {
  const run = (tools: string) =>
    calling(
      '++',
      [...tools].map((tool) => [tool]),
    );
  expect(compareRuns(run(before), run(after))).toMatchObject({ renamed: [], edited });
});

const NAMES = ['find', 'refund', 'track', 'from', 'to', 'filter', 'limit'];
const small = fc.nat(2);
const drawn = fc.record({
  tool: fc.constantFrom('find', 'refund', 'track'),
  values: fc.tuple(small, small, small),
  shape: fc.nat(3),
  passes: fc.tuple(fc.boolean(), fc.boolean()),
  edit: fc.constantFrom('none', 'none', 'value', 'request', 'tool'),
});

type Drawn = typeof drawn extends fc.Arbitrary<infer T> ? T : never;

function runFrom(cases: Drawn[], side: 0 | 1, renamed: string[], described: boolean): Run {
  const n = (name: string) => (renamed.includes(name) ? `new_${name}` : name);
  const caseOf = ({ tool: own, values: [from, to, limit], shape, edit }): Partial<Case> => {
    const isEdited = (what: string) => side === 1 && edit === what;
    // With no description to go by, a case that moves to another tool cannot be told from a rename.
    const tool = n(isEdited('tool') && described ? (own === 'find' ? 'track' : 'find') : own);
    const filter = { [n('limit')]: limit };
    const args = {
      [n('from')]: isEdited('value') ? 9 : from,
      [n('to')]: to,
      [n('filter')]: shape === 1 ? { $oneOf: [[filter]] } : [filter],
    };
    const content = isEdited('request') ? 'Another' : 'Request';
    const call = { id: 'a', type: 'function' as const, function: { name: tool, arguments: JSON.stringify(args) } };
    return {
      user: content,
      expect: [{ tool, args }],
      ...(shape === 2 && { also: [[{ tool, args: { $exact: args } }]], via: [tool] }),
      ...(shape === 3 && {
        messages: [
          { role: 'user', content },
          { role: 'assistant', tool_calls: [call] },
          { role: 'tool', name: tool },
        ],
      }),
    };
  };
  const marks = cases.map(({ passes }) => (passes[side] ? '+' : '-')).join('');
  const run = runOf(marked(marks), {}, Object.fromEntries(cases.map((each, index) => [`c${index}`, caseOf(each)])));
  const about = (name: string) => (described ? { description: `About ${name}.` } : {});
  run.header.toolset.tools = NAMES.slice(0, 3).map((name) => ({
    name: n(name),
    ...about(name),
    parameters: {
      properties: {
        [n('from')]: about('from'),
        [n('to')]: about('to'),
        [n('filter')]: { ...about('filter'), items: { $ref: '#/$defs/filter' } },
      },
      $defs: { filter: { properties: { [n('limit')]: about('limit') } } },
    },
  }));
  return run;
}

test('renaming never changes a comparison', () => {
  fc.assert(
    fc.property(fc.array(drawn, { minLength: 1 }), fc.subarray(NAMES), fc.boolean(), (cases, names, described) => {
      const compared = (renamed: string[]) => ({
        ...compareRuns(runFrom(cases, 0, [], described), runFrom(cases, 1, renamed, described)),
        renamed: null,
        tools: null,
      });
      expect(compared(names)).toEqual(compared([]));
    }),
    { seed: 9, numRuns: 500 },
  );
});

test('a regression gate that cannot fail says so, and how many cases it takes', () => {
  const against = (before: string, after: string) => textOf(runOf(marked(after)), runOf(marked(before)));
  expect(against('+++--', '+----')).toContain('Regression gate: cannot fail on 5 cases; it takes at least 6\n');
  expect(against('++++++', '+++++-')).toContain('Regression gate: passed\n');
  expect(against('++++++', '------')).toContain('Regression gate: failed\n');
});

test('a gate has not passed on part of a run', () => {
  expect(textOf(runOf(marked('+'), { planned: 4 }))).toContain('Accuracy gate: undecided, on an incomplete run');
});
