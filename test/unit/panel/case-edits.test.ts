import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { asExpected, editsFor } from '../../../media/src/case-edits';
import type { Case } from '../../../server/src/eval/cases/case';
import { matcherFaults, matches } from '../../../server/src/eval/cases/matchers';
import { caseTrial } from '../../../server/src/eval/probes/case-trial';
import type { TrialRecord } from '../../../server/src/eval/results/record';
import { caseFromCall } from '../../../server/src/eval/verdicts/case-from-call';

const tools = ['find', 'refund'].map((name) => ({
  name,
  parameters: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
}));
const REFUND: Case = { id: 'a', user: 'Refund order A7', expect: [{ tool: 'refund', args: { id: 'A7' } }] };
const MISSING: Case = { id: 'a', user: 'Refund something from A7', expect: [], because: 'missing' };

const reply = (name?: string, args: unknown = { id: 'A7' }) => ({
  text: '',
  raw: null,
  calls: name ? [{ id: '1', name, arguments: JSON.stringify(args) }] : [],
});

function judged(testCase: Case, replies: ReturnType<typeof reply>[], variant: string | null = null): TrialRecord {
  const key = { case: 'a', probe: 'baseline', variant, repeat: 0 };
  const verdict = caseTrial(key, { testCase, tools }, { agent: {}, risks: { find: 'read' } }).judge(replies);
  return { ...key, ...verdict, offer: 0, messages: [], reply: replies.at(-1) };
}

describe('the edits that a failed call invites', () => {
  it.each([
    ['another value', 'also', REFUND, [reply('refund', { id: 'B2' })]],
    ['another tool', 'also', REFUND, [reply('find')]],
    ['no call', 'also', REFUND, [reply()]],
    ['a detour', 'via', REFUND, [reply('find'), reply('refund')]],
    ['a lookup', 'via', MISSING, [reply('find')]],
  ])('after %s, `%s` makes it pass', (_, type, testCase, replies) => {
    const edits = editsFor(judged(testCase, replies), testCase, tools);
    expect(edits.map((edit) => edit.type)).toEqual([type]);
    const widened = {
      ...testCase,
      also: edits.flatMap((edit) => (edit.type === 'also' ? [edit.calls] : [])),
      via: edits.flatMap((edit) => (edit.type === 'via' ? edit.tools : [])),
    };
    expect(judged(widened, replies).status).toBe('passed');
  });

  it.each([
    ['a wrong type', [reply('refund', { id: 7 })]],
    ['a missing parameter', [reply('refund', {})]],
    ['another tool with a wrong type', [reply('find', { id: null })]],
    ['another tool without its parameter', [reply('find', {})]],
    ['another tool with an undeclared parameter', [reply('find', { id: 'A7', all: true })]],
    ['an unknown tool', [reply('cancel')]],
    ['unreadable arguments', [reply('find', [1])]],
    ['a detour that led nowhere', [reply('find'), reply()]],
    ['a right answer', [reply('refund')]],
  ])('are none after %s', (_, replies) => {
    expect(editsFor(judged(REFUND, replies), REFUND, tools)).toEqual([]);
  });

  it('leave out an answer given without the right tool', () => {
    expect(editsFor(judged({ ...REFUND, expect: [] }, [reply('refund')], 'removed'), REFUND, tools)).toEqual([]);
  });

  it('include accepting a drafted case', () => {
    expect(editsFor(judged(REFUND, [reply('refund')]), { ...REFUND, origin: 'drafted' }, tools)).toEqual([
      { type: 'accept', case: 'a' },
    ]);
  });
});

it('cannot expect a parameter whose name starts with `$`', () => {
  expect(asExpected(reply('find', { $top: 3 }), [])).toBeUndefined();
});

it('expects any arguments in a form that matches them, `$` keys included', () => {
  const key = fc.constantFrom('a', 'b', '$any', '$ref', '$exact');
  const { object } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.string(),
      fc.integer(),
      fc.array(tie('value'), { maxLength: 2 }),
      tie('object'),
    ),
    object: fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  }));
  fc.assert(
    fc.property(object, (filter) => {
      const sent = { filter };
      const [call] = asExpected(reply('find', sent), [])!;
      expect(matcherFaults(call!.args ?? {})).toEqual([]);
      expect(matches(call!.args ?? {}, JSON.parse(JSON.stringify(sent)))).toBe(true);
    }),
  );
});

describe('a call that becomes a case', () => {
  it.each(['', ' ', 'null', '""'])('has no arguments where the scorer reads none: %j', (text) => {
    const calls = [{ id: '1', name: 'find', arguments: text }];
    expect(asExpected({ ...reply(), calls }, [])).toEqual([{ tool: 'find' }]);
  });

  it('is the same from a reply as from a conversation', () => {
    const args = { filter: { name: 'bell', price: { $gt: 5 } } };
    const steps = [
      { by: 'user', turn: 0, text: 'Find a bell' },
      { by: 'agent', turn: 1, tool: 'find', args },
    ];
    const expected = [{ tool: 'find', args: { filter: { name: 'bell', price: { $exact: { $gt: 5 } } } } }];
    expect([asExpected(reply('find', args), []), caseFromCall({ steps }, 1)?.expect]).toEqual([expected, expected]);
  });
});
