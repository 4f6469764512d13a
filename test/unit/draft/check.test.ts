import { expect, test } from 'vitest';
import { caseFromSchema } from '../../../server/src/eval/drafting/from-schema';
import { checkDrafts } from '../../../server/src/eval/drafting/check';
import { briefFor, drafting } from './drafting';

const properties = {
  city: { type: 'string' },
  nights: { type: 'integer', minimum: 7 },
  note: { type: 'string' },
  from: { type: 'string', format: 'date' },
  room: { enum: ['single', 'double'] },
  code: { type: 'string', pattern: '^[A-Z]{3}$' },
};
const tool = {
  name: 'book_hotel',
  description: 'Book a hotel room. It is held in a city for some nights.',
  parameters: { type: 'object', properties, required: ['city'] },
};
const check = (request: string, args: unknown, more = {}) =>
  drafting('plain', [tool], { request, arguments: args }, { taken: ['A bed in Rome'], ...more });

test.each([
  ['Oslo for ten nights', { city: 'Oslo', nights: 10 }, { city: 'Oslo', nights: 10 }],
  ['Somewhere in Oslo', { city: 'Oslo', nights: 10, room: 'double', from: '2026-03-03' }, { city: 'Oslo' }],
  [
    'Oslo, and tell them that we arrive late at night',
    { city: 'Oslo', note: 'we arrive late at night' },
    { city: 'Oslo', note: { $any: true } },
  ],
  ['Oslo from tomorrow', { city: 'Oslo', from: '2026-03-03' }, { city: 'Oslo', from: '2026-03-03' }],
  ['Oslo from tomorrow', { city: 'Oslo', from: '2026-03-09' }, { city: 'Oslo' }],
  ['Oslo from April 5th', { city: 'Oslo', from: '2026-04-05' }, { city: 'Oslo', from: '2026-04-05' }],
  ['Oslo from April 5th', { city: 'Oslo', from: '2023-04-05' }, { city: 'Oslo' }],
  [
    'Oslo, and say "no feathers"',
    { city: 'Oslo', note: 'no feathers' },
    { city: 'Oslo', note: { $contains: 'no feathers' } },
  ],
  ['Oslo, and mention allergies', { city: 'Oslo', note: 'allergies' }, { city: 'Oslo', note: { $any: true } }],
])('%j expects only what it says', (request, args, expected) => {
  expect(check(request, args)).toEqual({ user: request, expect: [{ tool: 'book_hotel', args: expected }] });
});

test.each([
  ['A bed for the night', { city: 'Oslo' }, /does not state `"Oslo"`/],
  ['Use book_hotel for Oslo', { city: 'Oslo' }, /names the tool/],
  ['Book a hotel room.', { city: 'hotel' }, /copies the description/],
  ['A room that is held in a city for some nights: Oslo', { city: 'Oslo' }, /copies the description/],
  ['Oslo for 2 nights', { city: 'Oslo', nights: 2 }, /at least 7/],
  ['A bed in Oslofjord', { city: 'Oslo' }, /does not state/],
  ['A bed in <city>', { city: '<city>' }, /placeholder/],
  ['A bed in BIG_CITY_2', { city: 'BIG_CITY_2' }, /placeholder/],
  ['A bed in City1', { city: 'City1' }, /placeholder/],
  ['a bed in rome', { city: 'Rome' }, /exists already/],
])('%j is refused', (request, args, reason) => {
  expect(check(request, args)).toMatch(reason);
});

test.each([
  ['zh', '我想在 Oslo 住一晚', true],
  ['Chinese', 'A night in Oslo', false],
  ['Deutsch', 'Ich brauche ein Bett in Oslo', true],
  ['German', 'Can you get me a bed in Oslo, please?', false],
  [undefined, 'Нужен номер в Oslo', false],
  ['Klingon', 'Oslo vIQong', true],
])('in %s, %j is kept: %s', (language, request, isKept) => {
  expect(check(request, { city: 'Oslo' }, { language })).toEqual(
    isKept ? expect.objectContaining({ user: request }) : expect.stringMatching(/is not in/),
  );
});

test('a near copy is no new case, unless its numbers differ', () => {
  const taken = ['Could you find me a bed in Oslo for 8 nights?'];
  const again = (request: string, nights: number) => check(request, { city: 'Oslo', nights }, { taken });
  expect(again('Could you please find me a bed in Oslo for 8 nights?', 8)).toMatch(/exists already/);
  expect(again('Could you find me a bed in Oslo for 9 nights?', 9)).toHaveProperty('expect');
});

test('JSON is found among reasoning, prose and fences', () => {
  const reply =
    '<think>{"a": 1}</think>Here [1]:\n```json\n{"cases": [{"request": "To Oslo", "arguments": {"city": "Oslo"}},]}\n```\nEnjoy!';
  expect(checkDrafts(reply, briefFor('plain', [tool])).filled).toHaveLength(1);
});

test('a case from the schema has valid values, and leaves open what it cannot make up', () => {
  const { expect: calls } = caseFromSchema({
    ...tool,
    parameters: { ...tool.parameters, required: ['nights', 'from', 'room', 'code'] },
  });
  expect(calls[0].args).toEqual({ nights: 7, from: '2026-03-02', room: 'single', code: { $any: true } });
});

test('a request whose only value is free text must still be about the tool', () => {
  const notes = {
    name: 'search_notes',
    description: 'Search the meeting notes.',
    parameters: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
  };
  const asking = (request: string, query: string) => drafting('plain', [notes], { request, arguments: { query } });
  expect(asking('How tall is Mont Blanc?', 'How tall is Mont Blanc?')).toMatch(/what the user wants done/);
  expect(asking('What did our meetings say on office plants?', 'office plants')).toHaveProperty('expect');
});

const pump = (name: string, description: string) => ({ name, description, parameters: { type: 'object' } });
const PUMPS = [pump('start_pump', 'Switch on the garden pump.'), pump('halt_pump', 'Switch off the garden pump.')];

test('a tool without parameters is expected with no arguments, whatever the draft makes up', () => {
  const request = 'Please switch the pump on';
  expect(drafting('plain', PUMPS, { request, arguments: { request } })).toEqual({
    user: request,
    expect: [{ tool: 'start_pump' }],
  });
});

test.each([
  ['Switch the pump off', PUMPS, /a request for halt_pump/],
  ['Switch the pump on', PUMPS.toReversed(), /a request for start_pump/],
])('%j is refused for the tool that does the opposite', (request, tools, reason) => {
  expect(drafting('plain', tools, { request, arguments: {} })).toMatch(reason);
});

test('an "on" that is a preposition does not name the opposite tool', () => {
  const entry = { request: 'Switch off the pump on the patio', arguments: {} };
  expect(drafting('plain', PUMPS.toReversed(), entry)).toHaveProperty('expect');
});
