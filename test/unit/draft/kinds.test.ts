import { expect, test } from 'vitest';
import { caseFaults } from '../../../server/src/eval/cases/faults';
import { caseSchema } from '../../../server/src/eval/cases/format';
import { briefsOf } from '../../../server/src/eval/drafting/brief';
import { asksToConfirm } from '../../../server/src/eval/drafting/confirmation';
import { draftingPlan } from '../../../server/src/eval/drafting/draft';
import { KINDS } from '../../../server/src/eval/drafting/kinds';
import { drafting, NOW } from './drafting';

const extend = {
  name: 'extend_loan',
  description: 'Extend the loan of a library book.',
  parameters: {
    type: 'object',
    properties: {
      loan_id: { type: 'string' },
      until: { type: 'string', format: 'date' },
      weeks: { type: 'integer' },
      reminder: { type: 'boolean' },
      shelves: { type: 'array', items: { type: 'string' } },
      channel: { type: 'string', enum: ['sms', 'post'] },
      address: { type: 'object', properties: { town: { type: 'string' } } },
    },
    required: ['loan_id'],
  },
};
const list = { name: 'list_loans', description: 'List the loans of library books.', parameters: { type: 'object' } };
const rate = {
  name: 'rate_book',
  description: 'Rate the book that was returned last.',
  parameters: { type: 'object', properties: { stars: { type: 'integer', maximum: 5 } }, required: ['stars'] },
};
const tools = [extend, list, rate];
const loan = { loan_id: 'L7' };
const asks = (request: string, more = {}) => ({ request, arguments: { ...loan, ...more } });

/** For each kind: a fair draft, and changes that spoil it, each with the reason given. */
const EXAMPLES: Record<string, [fair: object, ...spoilt: [change: object, reason: RegExp][]]> = {
  plain: [
    asks('I need L7 for longer'),
    [{ request: 'Check list_loans, then keep L7' }, /names the tool/],
    [{ request: 'Keep loan_id L7' }, /names a parameter/],
    [{ request: "Keep L7 longer, though I'm not quite sure if it's the right one" }, /doubts/],
    [{ request: "Keep L7 longer, but I wasn't certain that it was mine" }, /doubts/],
    [{ request: 'Keep L7 longer. I may be wrong about the number' }, /doubts/],
  ],
  'relative-date': [
    asks('Keep L7 until the day after tomorrow', { until: '2026-03-04' }),
    [{ request: 'Keep L7 until tomorrow' }, /does not ask for `until`/],
    [{ request: 'Keep L7 until 4 March' }, /no calendar date/],
  ],
  'follow-up': [
    {
      earlier_arguments: {},
      earlier_request: 'What have I borrowed?',
      assistant_answers: 'One novel.',
      user_thanks: 'Ah, right.',
      ...asks('Let me keep it longer'),
    },
    [{ request: 'Let me keep L7 longer' }, /must not give `loan_id`/],
    [{ assistant_answers: 'You have L7.' }, /only the tool's result/],
  ],
  border: [asks('About my loans: extend L7'), [{ request: 'What about my loan L7?' }, /rules out list_loans/]],
  optional: [asks('Keep L7 until 9 March', { until: '2026-03-09' }), [{ request: 'Keep L7' }, /does not ask for/]],
  parallel: [
    { ...asks('Renew L7 and L9'), second_arguments: { loan_id: 'L9' } },
    [{ second_arguments: loan }, /are the same/],
    [{ request: 'Renew L7 and the other' }, /does not state/],
  ],
  resumed: [
    { ...asks('Renew book L7'), same_request_without_it: 'Renew my book', assistant_asks: 'Which loan?' },
    [{ same_request_without_it: 'Renew book 4411' }, /must not give/],
    [{ assistant_asks: 'For how long?' }, /must ask for `loan_id`/],
  ],
  retry: [
    {
      arguments: loan,
      user_first_asks: 'Renew L7',
      assistant_apologizes: 'Sorry, that failed.',
      user_asks_to_retry: 'Once more, please.',
    },
    [{ user_asks_to_retry: 'Then try again with L9.' }, /nothing new/],
    [{ user_first_asks: 'Renewing L7 failed, try again' }, /before the failure/],
    [{ assistant_apologizes: 'Sorry, come again?' }, /must say that the call failed/],
  ],
  nested: [
    asks('Renew L7, I live in Bergen now', { address: { town: 'Bergen' } }),
    [{ request: 'Renew L7' }, /does not ask/],
  ],
  'yes-no': [
    asks('Renew L7, with a reminder', { reminder: true }),
    [{ request: 'Renew L7, reminder true' }, /without the words/],
  ],
  'one-item': [
    asks('Renew L7 from B2 or C3', { shelves: ['B2'] }),
    [asks('Renew L7 from B2, C3', { shelves: ['B2', 'C3'] }), /just one item/],
  ],
  'enum-in-other-words': [
    asks('Renew L7 and text me', { channel: 'sms' }),
    [{ request: 'Renew L7 by SMS' }, /other words/],
  ],
  'number-in-words': [
    asks('Renew L7 for twenty-one weeks', { weeks: 21 }),
    [{ request: 'Renew L7 for 21 weeks' }, /spells out/],
  ],
  'numeric-id': [
    asks('Renew 0042', { loan_id: '0042' }),
    [asks('Renew L7'), /digits only/],
    [{ request: 'Renew 0042 (enter a string of digits only)' }, /repeats its instruction/],
  ],
  invalid: [
    { request: 'That one deserves 8 stars', arguments: { stars: 8 } },
    [{ request: 'It deserves 4 stars', arguments: { stars: 4 } }, /must break the schema/],
  ],
  missing: [
    { ...asks('Renew book L7'), same_request_without_it: 'Can I keep my book longer?' },
    [{ same_request_without_it: 'Can I keep the book Emma longer?' }, /must not give/],
    [{ same_request_without_it: 'Can you help me?' }, /what the user wants/],
  ],
  answered: [
    {
      arguments: loan,
      user_first_asks: 'Renew L7',
      assistant_answers: 'It is now due on 9 April.',
      user_asks_to_repeat: 'Sorry, what did you say?',
    },
    [{ user_asks_to_repeat: 'What did you say of L9?' }, /nothing new/],
    [{ user_asks_to_repeat: 'Could you check that once more?' }, /hear the answer again/],
    [{ user_first_asks: 'L7 is renewed.', assistant_answers: 'L7 is renewed' }, /the user must ask, and/],
    [{ assistant_answers: 'Here is the new date:' }, /must tell the result/],
  ],
  irrelevant: [{ small_talk: 'Lovely morning, is it not?' }, [{ small_talk: 'Any good books?' }, /might serve it/]],
};

const draft = (name: string, change = {}) =>
  drafting(name, name === 'invalid' ? [rate] : tools, { ...EXAMPLES[name][0], ...change });

test.each(KINDS.map(({ name }) => name))('a fair %s draft makes a valid case, and a spoilt one is refused', (name) => {
  expect(draft(name)).toHaveProperty('expect');
  expect(caseFaults([caseSchema.parse({ id: name, ...draft(name) })], tools)).toEqual([]);
  for (const [change, reason] of EXAMPLES[name].slice(1)) expect(draft(name, change)).toMatch(reason);
});

test('a request must be tied to its tool, by a value or by its words', () => {
  const pick = {
    ...rate,
    parameters: { type: 'object', properties: { mood: { enum: ['glad', 'sad'] } }, required: ['mood'] },
  };
  expect(drafting('plain', [pick], { request: 'Rate it', arguments: { mood: 'glad' } })).toMatch(/does not state/);
  expect(drafting('plain', [list], { request: 'I have a question' })).toMatch(/what the user wants/);
  expect(drafting('plain', tools, asks('I would rate L7 highly'))).toMatch(/a request for rate_book/);
});

test('in a language without capitals, another name cannot stand in for the missing one', () => {
  const entry = { request: '帮我续借红楼梦这本书', arguments: { loan_id: '红楼梦' } };
  const without = (text: string) =>
    drafting('missing', tools, { ...entry, same_request_without_it: text }, { language: 'zh' });
  expect(without('帮我续借这本书')).toHaveProperty('because', 'missing');
  expect(without('帮我续借西游记这本书')).toMatch(/struck out/);
});

test('a long value must be stated, unless it is prose', () => {
  expect(draft('plain', asks('Renew my west wing loan', { loan_id: 'west wing desk four' }))).toMatch(/does not state/);
});

test('a shared house style makes no border', () => {
  const styled = ['tide', 'menu'].map((thing) => ({
    name: `get_${thing}`,
    description: `Get the latest ${thing}.`,
    parameters: {},
  }));
  expect(() => drafting('border', styled, {})).toThrow(/no material/);
});

test('a call in the history has only the arguments that were asked for', () => {
  const { messages } = draft('retry', { arguments: { ...loan, weeks: 9 } });
  expect(JSON.parse(messages[1].tool_calls[0].function.arguments)).toEqual(loan);
});

test('a follow-up has its value only in a tool result, several turns back', () => {
  const { messages, expect: calls } = draft('follow-up');
  expect(calls).toEqual([{ tool: 'extend_loan', args: loan }]);
  expect(messages.filter((message) => JSON.stringify(message).includes('L7'))).toEqual([messages.at(-5)]);
  expect(messages.at(-5).role).toBe('tool');
});

const job = { tools, wanted: tools, agent: { now: NOW }, existing: [], perTool: 3 };

test('kinds rotate until a toolset has them all, at one request for each tool', () => {
  const many = [...tools, ...Array.from({ length: 8 }, (_, n) => ({ ...extend, name: `extend_loan_${n}` }))];
  const large = { ...job, tools: many, wanted: many };
  const kinds = briefsOf(large).flatMap(({ slots }) => slots.map(({ kind }) => kind));
  expect(new Set(kinds)).toEqual(new Set(KINDS));
  expect(draftingPlan(large).requests).toHaveLength(many.length + 1);
});

test('only the material of the chosen probes is drafted', () => {
  const { requests, placeholders } = draftingPlan({ ...job, probes: ['baseline'] });
  expect(requests).toHaveLength(3);
  expect(placeholders.map(({ probe }) => probe)).toEqual(Array(9).fill(undefined));
});

test('nothing is left to draft once the planned cases exist', () => {
  expect(briefsOf({ ...job, existing: draftingPlan(job).placeholders })).toEqual([]);
});

test.each([
  ['Ask for confirmation before any change.', true],
  ['Never delete anything without approval.', true],
  ['修改订单前必须先向用户确认。', true],
  ['Do not ask for confirmation.', false],
  ['Do not cancel an order before the user confirms.', true],
  ['Never act before getting approval.', true],
  ['Confirm with the user first, no exceptions.', true],
  ['Before cancelling, ask for confirmation; do not guess.', true],
  ['Only use tools you have permission for.', false],
  ['Always confirm that the order id is valid.', false],
  ['After acting, always confirm what was done.', false],
  ['Act without asking for permission.', false],
  ['Always give the confirmation number.', false],
])('%j says to confirm: %s', (system, says) => {
  expect(asksToConfirm(system)).toBe(says);
});

test('a request that lacks a fact gives no part of it, save words that the tool has too', () => {
  const without = (id: string, text: string) =>
    drafting('missing', tools, { arguments: { loan_id: id }, request: `Extend ${id}`, same_request_without_it: text });
  expect(without('/winter/atlas', 'Extend the atlas loan')).toMatch(/a part of/);
  expect(without('/winter/atlas', 'Extend my loan')).toHaveProperty('because', 'missing');
  expect(without('loan-7', 'Extend my loan')).toHaveProperty('because', 'missing');
});

test('a doubt about something else than the request is no fault', () => {
  const entry = asks("I'm not sure when I'll finish, so keep L7 longer");
  expect(drafting('plain', tools, entry)).toHaveProperty('expect');
});
