import { expect, test } from 'vitest';
import { caseFromSchema } from '../../../server/src/eval/drafting/from-schema';
import { briefsOf } from '../../../server/src/eval/drafting/brief';
import { draftingPlan } from '../../../server/src/eval/drafting/draft';
import { MISSING } from '../../../server/src/eval/drafting/kinds';
import { drafting, passesAll } from './drafting';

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
const existing = (user: string) => ({ existing: [{ id: 'mine', user, expect: [{ tool: tool.name }] }], perTool: 2 });

/** What code alone makes of a draft: its case, or the reason against it. */
async function check(request: string, args: unknown, job = {}) {
  const reply = [{ request, arguments: args }];
  const { kept, refused } = await drafting([tool], reply, passesAll, { ...existing('A bed in Rome'), ...job });
  return kept[0] ?? refused[0]!.reason;
}

test.each([
  ['Oslo for 10 nights', { city: 'Oslo', nights: 10 }, { city: 'Oslo', nights: 10 }],
  ['Somewhere in Oslo', { city: 'Oslo', nights: 10, room: 'double', from: '2026-03-03' }, { city: 'Oslo' }],
  [
    'Oslo, and tell them we arrive late at night',
    { city: 'Oslo', note: 'we arrive late at night' },
    { city: 'Oslo', note: { $oneOf: ['we arrive late at night', { $contains: 'we arrive late at night' }] } },
  ],
])('without a review, %j expects only what it says, and leaves the rest free', async (request, args, expected) => {
  const free = Object.keys(properties).filter((name) => !(name in expected));
  expect((await check(request, args)).expect).toEqual([{ tool: 'book_hotel', args: expected, free }]);
});

test.each([
  ['A bed for the night', { city: 'Oslo' }, /does not state `"Oslo"`/],
  ['Use book_hotel for Oslo', { city: 'Oslo' }, /names the tool/],
  ['Book a hotel room.', { city: 'hotel' }, /copies the description/],
  ['A room that is held in a city for some nights: Oslo', { city: 'Oslo' }, /copies the description/],
  ['Oslo for 2 nights', { city: 'Oslo', nights: 2 }, /at least 7/],
  ['A bed in Oslofjord', { city: 'Oslo' }, /does not state/],
  ['a bed in rome', { city: 'Rome' }, /exists already/],
])('%j is refused', async (request, args, reason) => {
  expect(await check(request, args)).toMatch(reason);
});

test.each([
  ['zh', '我想在 Oslo 住一晚', true],
  ['Chinese', 'A night in Oslo', false],
  ['Deutsch', 'Ich brauche ein Bett in Oslo', true],
  ['German', 'Can you get me a bed in Oslo, please?', false],
  [undefined, 'Нужен номер в Oslo', false],
  ['Klingon', 'Oslo vIQong', true],
])('in %s, %j is kept: %s', async (language, request, isKept) => {
  expect(await check(request, { city: 'Oslo' }, { language })).toEqual(
    isKept ? expect.objectContaining({ user: request }) : expect.stringMatching(/is not in/),
  );
});

test('a near copy is no new case, unless its numbers differ', async () => {
  const job = existing('Could you find me a bed in Oslo for 8 nights?');
  const again = (request: string, nights: number) => check(request, { city: 'Oslo', nights }, job);
  expect(await again('Could you please find me a bed in Oslo for 8 nights?', 8)).toMatch(/exists already/);
  expect(await again('Could you find me a bed in Oslo for 9 nights?', 9)).toHaveProperty('expect');
});

test('JSON is found among reasoning, prose and fences', async () => {
  const reply =
    '<think>{"a": 1}</think>Here [1]:\n```json\n{"cases": [{"request": "To Oslo", "arguments": {"city": "Oslo"}},]}\n```\nEnjoy!';
  expect((await drafting([tool], () => reply)).kept).toHaveLength(1);
});

test('a case from the schema has valid values', () => {
  const { expect: calls } = caseFromSchema({
    ...tool,
    parameters: { ...tool.parameters, required: ['nights', 'from', 'room', 'code'] },
  });
  expect(calls[0].args).toEqual({
    nights: 7,
    from: '2026-03-02',
    room: 'single',
    code: expect.stringMatching(/^[A-Z]{3}$/),
  });
});

test('a tool without parameters is expected with no arguments, whatever the draft makes up', async () => {
  const request = 'Please get the water going';
  const pump = { name: 'start_pump', parameters: { type: 'object' } };
  const { kept } = await drafting([pump], [{ request, arguments: { request } }]);
  expect(kept[0]!.expect).toEqual([{ tool: 'start_pump', free: [] }]);
});

test.each([
  ['I need a bed', true],
  ['I need a bed in Oslo, please', false],
  ['I need a bed in Bergen', false],
])('without a review, %j lacks its city: %s', async (without, isKept) => {
  const missing = { arguments: { city: 'Oslo' }, request: 'I need a bed in Oslo', same_request_without_it: without };
  const { kept } = await drafting([tool], { missing }, passesAll, { choose: () => [MISSING] });
  expect(kept.map(({ id, because }) => [id, because])).toEqual(isKept ? [['book_hotel-missing-1', 'missing']] : []);
});

test.each([
  ['read', ['list_hotels']],
  ['write', undefined],
])('a missing value for a tool that counts as a %s gives the via %j', async (risk, via) => {
  const others = ['list_hotels', 'pay'].map((name) => ({ name, parameters: { type: 'object' } }));
  const missing = {
    arguments: { city: 'Oslo' },
    request: 'I need a bed in Oslo',
    same_request_without_it: 'I need a bed',
  };
  const risks = { book_hotel: risk, list_hotels: 'read', pay: 'write' };
  const { kept } = await drafting([tool, ...others], { missing }, passesAll, { choose: () => [MISSING], risks });
  expect(kept.map((each) => each.via)).toEqual([via]);
});

const JOB = { agent: {}, existing: [], perTool: 3 };
const tools = ['a', 'b', 'c', 'd'].map((name) => ({ name, parameters: { ...tool.parameters, required: ['room'] } }));

test('each tool gets hard cases, and the reasons to abstain rotate', () => {
  expect(briefsOf({ ...JOB, tools, wanted: tools }).map(({ slots }) => slots.map(({ name }) => name))).toEqual(
    ['invalid', 'missing', 'answered', 'irrelevant'].map((last) => ['plain', 'hard', 'hard', 'converted', last]),
  );
});

test('the plan counts a review for each request, and leaves nothing to draft once its cases exist', () => {
  const job = { ...JOB, tools, wanted: tools, probes: ['abstain'] };
  const { requests, placeholders } = draftingPlan(job);
  expect([requests.length, placeholders.length]).toEqual([8, 16]);
  expect(draftingPlan({ ...job, existing: placeholders }).requests).toEqual([]);
});

test('a deprecated tool gets no case of any origin', async () => {
  const old = { ...tool, description: 'DEPRECATED: use reserve_room.' };
  expect(await drafting([old], [])).toMatchObject({ cases: [], prompts: [] });
});
