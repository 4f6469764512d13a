import { expect, test } from 'vitest';
import { checkDrafts } from '../../../server/src/draft/check';
import { caseFromSchema } from '../../../server/src/draft/from-schema';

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
const brief = { tool, tools: [tool], agent: {}, count: 3, taken: ['A bed in Rome'], faults: [] };
const check = (request: string, args: unknown) =>
  checkDrafts(JSON.stringify({ cases: [{ request, arguments: args }] }), brief);

test.each([
  ['Oslo for ten nights', { city: 'Oslo', nights: 10 }, { city: 'Oslo', nights: 10 }],
  ['Somewhere in Oslo', { city: 'Oslo', nights: 10, room: 'double', from: '2026-03-03' }, { city: 'Oslo' }],
  [
    'Oslo, and tell them that we arrive late at night',
    { city: 'Oslo', note: 'we arrive late at night' },
    { city: 'Oslo', note: { $any: true } },
  ],
  ['Oslo from tomorrow', { city: 'Oslo', from: '2026-03-03' }, { city: 'Oslo', from: '2026-03-03' }],
])('%j expects only what it says', (request, args, expected) => {
  expect(check(request, args).drafts).toEqual([{ user: request, expect: [{ tool: 'book_hotel', args: expected }] }]);
});

test.each([
  ['A bed for the night', { city: 'Oslo' }, /does not state `"Oslo"`/],
  ['Use book_hotel for Oslo', { city: 'Oslo' }, /names the tool/],
  ['Book a hotel room.', { city: 'hotel' }, /copies the description/],
  ['A room that is held in a city for some nights: Oslo', { city: 'Oslo' }, /copies the description/],
  ['Oslo for 2 nights', { city: 'Oslo', nights: 2 }, /at least 7/],
  ['a bed in rome', { city: 'Rome' }, /exists already/],
])('%j is refused', (request, args, reason) => {
  expect(check(request, args)).toEqual({ drafts: [], faults: [expect.stringMatching(reason)] });
});

test('JSON is found among reasoning, prose and fences', () => {
  const reply =
    '<think>{"a": 1}</think>Here [1]:\n```json\n{"cases": [{"request": "To Oslo", "arguments": {"city": "Oslo"}},]}\n```\nEnjoy!';
  expect(checkDrafts(reply, brief).drafts).toHaveLength(1);
});

test('a case from the schema has valid values, and leaves open what it cannot make up', () => {
  const { expect: calls } = caseFromSchema({
    ...tool,
    parameters: { ...tool.parameters, required: ['nights', 'from', 'room', 'code'] },
  });
  expect(calls[0].args).toEqual({ nights: 7, from: '2026-03-02', room: 'single', code: { $any: true } });
});
