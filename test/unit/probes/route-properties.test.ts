import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judgeEndedRoute, judgeRoute, MAX_REPLIES } from '../../../server/src/eval/verdicts/route';
import { calls, says, tool } from './play';

const RISKS = { get: 'read', find: 'read', set: 'write', add: 'write' };
const tools = Object.keys(RISKS).map((name) => tool(name, '', { id: { type: 'integer' } }));
const check = (...parts) => fc.assert(fc.property(...parts), { seed: 15, numRuns: 300 });

const callTo = (...names) => fc.tuple(fc.constantFrom(...names), fc.record({ id: fc.nat(2) }));
const anyCall = callTo(...Object.keys(RISKS));
const asExpected = (list) => list.map(([name, args]) => ({ tool: name, args: { ...args } }));
const answer = fc.array(anyCall, { maxLength: 2 }).map(asExpected);
const route = fc.array(
  fc.array(anyCall, { maxLength: 2 }).map((list) => (list.length > 0 ? calls(...list) : says('Well?'))),
  { maxLength: MAX_REPLIES },
);
const demands = fc.record(
  {
    via: fc.subarray(['get', 'find']),
    before: fc.subarray(['find']),
    confirm: fc.boolean(),
    answers: fc.constant(['Yes.']),
  },
  { requiredKeys: [] },
);
const question = (testCase) => ({ testCase: { id: 'a', ...testCase }, tools, risks: RISKS });

/** The expected calls and some look-ups, in any order and spread over replies in any way. */
const careful = fc
  .tuple(fc.array(anyCall, { minLength: 1, maxLength: 4 }), fc.array(callTo('get', 'find'), { maxLength: 3 }))
  .chain(([wanted, lookups]) => {
    const all = [...wanted, ...lookups];
    const turns = fc.array(fc.nat(MAX_REPLIES - 1), { minLength: all.length, maxLength: all.length });
    return turns.map((turnOf) => ({
      asked: question({ expect: asExpected(wanted) }),
      replies: [...new Set(turnOf)].map((turn) => all.filter((_, index) => turnOf[index] === turn)),
    }));
  });

test('the expected calls pass, however they are ordered, spread and mixed with look-ups', () => {
  check(careful, ({ asked, replies }) => {
    expect(
      judgeRoute(
        replies.map((list) => calls(...list)),
        asked,
      )?.status,
    ).toBe('passed');
  });
});

test('a write that nothing expects fails, in any reply up to the deciding one', () => {
  check(careful, fc.nat(), ({ asked, replies }, seed) => {
    const spoilt =
      seed %
      (judgeEndedRoute(
        replies.map((list) => calls(...list)),
        asked,
      ).replies ?? 1);
    const rash = replies.map((list, index) => calls(...list, ...(index === spoilt ? [['set', { id: 9 }]] : [])));
    expect(judgeRoute(rash, asked)?.status).toBe('failed');
  });
});

test('the order of the right answers changes neither the verdict nor when it falls', () => {
  check(fc.array(answer, { minLength: 2, maxLength: 3 }), demands, route, (answers, more, replies) => {
    const [forward, backward] = [answers, answers.toReversed()].map(([first, ...also]) => {
      const { status, kind, replies: count } = judgeRoute(replies, question({ expect: first, also, ...more })) ?? {};
      return { status, kind, count };
    });
    expect(forward).toEqual(backward);
  });
});

test('a verdict falls within the limit, is final, and points at calls that were made', () => {
  check(answer, demands, route, (wanted, more, replies) => {
    const asked = question({ expect: wanted, ...more });
    const verdict = judgeRoute(replies, asked);
    if (!verdict) return void expect(replies.length).toBeLessThan(MAX_REPLIES);
    const decisive = replies.slice(0, verdict.replies ?? 1);
    expect(judgeRoute(decisive, asked)).toEqual(verdict);
    expect(judgeRoute(decisive.slice(0, -1), asked)).toBeUndefined();
    for (const { call, reply = -1 } of verdict.problems)
      if (call !== undefined) expect(decisive.at(reply).calls[call]).toBeDefined();
  });
});
