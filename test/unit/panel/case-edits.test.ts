import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { asExpected } from '../../../media/src/case-edits';
import { matcherFaults, matches } from '../../../server/src/eval/cases/matchers';
import { caseFromCall } from '../../../server/src/eval/verdicts/case-from-call';

const expected = (args: unknown) => asExpected('find', JSON.stringify(args));

it('cannot expect a parameter whose name starts with `$`', () => {
  expect(expected({ $top: 3 })).toBeUndefined();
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
      const call = expected(sent);
      expect(matcherFaults(call!.args ?? {})).toEqual([]);
      expect(matches(call!.args ?? {}, JSON.parse(JSON.stringify(sent)))).toBe(true);
    }),
  );
});

describe('a call that becomes a case', () => {
  it.each(['', ' ', 'null', '""'])('has no arguments where the scorer reads none: %j', (text) => {
    expect(asExpected('find', text)).toEqual({ tool: 'find' });
  });

  it('is the same from a reply as from a conversation', () => {
    const args = { filter: { name: 'bell', price: { $gt: 5 } } };
    const steps = [
      { by: 'user', turn: 0, text: 'Find a bell' },
      { by: 'agent', turn: 1, tool: 'find', args },
    ];
    const calls = [{ tool: 'find', args: { filter: { name: 'bell', price: { $exact: { $gt: 5 } } } } }];
    expect([[expected(args)], caseFromCall({ steps }, 1)?.expect]).toEqual([calls, calls]);
  });
});
