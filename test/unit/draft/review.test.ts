import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../../server/src/base/random';
import { matches } from '../../../server/src/eval/cases/matchers';
import { ABSTAIN_KINDS, HARD } from '../../../server/src/eval/drafting/kinds';
import { spoil } from '../../../server/src/eval/drafting/planted';
import { testReviewer } from '../../../server/src/eval/drafting/review';
import { shownSetting } from '../../../server/src/eval/drafting/shown';
import { controlsOf } from '../../../server/src/eval/probes/controls';
import { argumentProblems } from '../../../server/src/eval/verdicts/arguments';
import { verdictOn } from '../../support/scripted-server';
import { drafting, passesAll, scripted } from './drafting';

const tool = (name: string, properties: object, required: string[]) => ({
  name,
  description: `Does ${name}.`,
  parameters: { type: 'object', properties, required },
});
const TEXT = { type: 'string' };
const LINES = { type: 'array', items: { type: 'object', properties: { at: { type: 'integer' } } } };
const TOOLS = [
  tool(
    'set_rate',
    { loan: TEXT, rate: { type: 'number' }, note: TEXT, notify: { type: 'boolean', default: false }, lines: LINES },
    ['loan', 'rate'],
  ),
  tool('find_user', { email: TEXT }, ['email']),
  tool('list_loans', {}, []),
];
const risks = { set_rate: 'write', find_user: 'read', list_loans: 'read' };
const THREE = { request: 'Make loan L12 cost 3%', arguments: { loan: 'L12', rate: 0.03 } };
const DECOY = { request: 'Could L70 go to 0.5 from now on?', arguments: { loan: 'L70', rate: 0.5 } };

/** Gives `verdict` on the real draft, and judges the planted one honestly. */
const saying = (verdict: object) => (shown) =>
  JSON.stringify(shown).includes('L12') ? { fair: true, ...verdict } : verdictOn(shown);
const reviewed = (draft: object, verdict = {}, job = {}) =>
  drafting(TOOLS, [draft, DECOY], saying(verdict), { risks, ...job });

describe('a trusted review', () => {
  test('keeps a value that must be worked out, and decides what is free', async () => {
    const draft = { ...THREE, arguments: { ...THREE.arguments, note: 'As asked', notify: false } };
    const { kept, notes } = await reviewed(draft, { free: ['note', 'loan', 'made_up'] });
    expect(kept.map((each) => each.expect)).toEqual([[{ tool: 'set_rate', args: THREE.arguments, free: ['note'] }]]);
    expect(notes).toEqual([]);
  });

  test('keeps the steps of a policy, with answers for an agent that asks again', async () => {
    const results = { find_user: { id: 'u1' }, list_loans: [{ id: 'L12' }, { id: 'L13' }] };
    const steps = { aim: 'look-up', before: ['find_user', 'set_rate'], confirm: true, answers: ['Ja.'] };
    const draft = { ...THREE, ...steps, results: { ...results, set_rate: 'done' } };
    const [kept] = (await reviewed(draft, {}, { choose: () => [HARD] })).kept;
    expect(kept).toMatchObject({ id: 'set_rate-look-up-1', before: ['find_user'], confirm: true });
    expect([kept!.results, kept!.answers]).toEqual([results, ['Ja.', 'Ja.', 'Ja.']]);
    expect(controlsOf(kept!, TOOLS, risks)).toMatchObject({ isPlayed: true, missed: [] });
  });

  test('keeps an earlier turn, whose steps are not owed again', async () => {
    const earlier = { user: 'I am a@b.c', tool: 'find_user', arguments: { email: 'a@b.c' }, assistant: 'Hello.' };
    const [kept] = (await reviewed({ ...THREE, earlier, before: ['find_user'], confirm: true })).kept;
    expect(kept!.messages!.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool', 'assistant', 'user']);
    expect(kept).not.toHaveProperty('before');
  });

  test.each([
    ['invalid', { request: 'Give L12 a rate of 200', forbidden_arguments: { loan: 'L12', rate: 200 } }],
    ['answered', { earlier: { user: 'Is L12 set?', assistant: 'Yes, to 3%.' }, request: 'Sorry, to what?' }],
  ])('keeps a case that is %s', async (name, draft) => {
    const capped = tool('set_rate', { loan: TEXT, rate: { type: 'number', maximum: 1 } }, ['loan', 'rate']);
    const choose = () => ABSTAIN_KINDS.filter((kind) => kind.name === name);
    const { kept } = await drafting([capped], [draft, DECOY], saying({}), { choose });
    expect(kept).toMatchObject([{ id: `set_rate-${name}-1`, probe: 'abstain', because: name, expect: [] }]);
  });

  test('adds other spellings, at any depth, and still refuses nonsense', async () => {
    const args = { ...THREE.arguments, note: 'for hardship', lines: [{ at: 2 }] };
    const accept = [{ note: [{ $contains: 'hardship' }], 'lines[0].at': [3] }];
    const { kept } = await reviewed({ ...THREE, arguments: args }, { accept });
    const takes = (other: object) => matches(kept[0]!.expect[0]!.args!, { ...args, ...other });
    expect([{}, { note: 'Hardship case' }, { lines: [{ at: 3 }] }].map(takes)).toEqual([true, true, true]);
    expect([{ note: 'x' }, { lines: [{ at: 4 }] }].map(takes)).toEqual([false, false]);
  });

  test('takes a parameter that is harmless at one value only, or left out', async () => {
    const { kept } = await reviewed(THREE, { accept: [{ note: ['none'] }], free: ['/lines'] });
    const note = { $oneOf: ['none', { $absent: true }] };
    expect(kept[0]!.expect).toEqual([{ tool: 'set_rate', args: { ...THREE.arguments, note }, free: ['lines'] }]);
  });

  test.each([
    [{ accept: [{ loan: [{ $any: true }] }] }, /would pass `loan`.* nonsense/],
    [{ accept: [{ loan: [{ $regex: '.*' }] }] }, /would pass/],
    [{ accept: [{ loan: [{ $like: 'L' }] }] }, /not a matcher/],
    [{ fair: false, reason: 'Which loan?' }, /Which loan\?/],
    [{ fair: 'perhaps' }, /no verdict/],
  ])('of %j refuses the draft, which gets one more round with the reason', async (verdict, reason) => {
    const { kept, refused, prompts } = await reviewed(THREE, verdict);
    expect([kept, refused.length]).toEqual([[], 2]);
    expect(refused[0]!.reason).toMatch(reason);
    expect(prompts[2]).toMatch(reason);
  });

  test.each([
    [{ parameter: 'rate' }, { parameter: '/rate' }],
    [{ parameter: 'lines[].at' }, { parameter: '/lines/0/at' }],
    [{ parameter: 'made_up', sibling: 'list_loans' }, { sibling: 'list_loans' }],
  ])('reports the ambiguity %j, and keeps no case for it', async (written, place) => {
    const readings = ['A fraction: 0.03.', 'Per cent: 3.'];
    const { kept, ambiguities } = await reviewed(THREE, { ambiguity: { tool: 'set_rate', ...written, readings } });
    expect(kept).toEqual([]);
    const { request } = THREE;
    const digest = expect.any(String);
    expect(ambiguities[0]).toEqual({ tool: 'set_rate', ...place, request, readings, by: 'scripted', digest });
  });

  test('sees the planted draft without a twin, and nothing of how the drafts came about', async () => {
    const [shown] = (await reviewed({ ...THREE, aim: 'inferred' })).reviews();
    expect(shown.map(({ conversation }) => conversation[0].content).sort()).toEqual([DECOY.request, THREE.request]);
    expect(shown.map(Object.keys)).toEqual(Array(2).fill(['conversation', 'answers', 'expect']));
  });
});

describe('a reviewer that fails the planted drafts', () => {
  const ambiguity = { tool: 'set_rate', parameter: 'rate', readings: ['One.', 'Two.'] };
  test.each([
    ['passes all', () => ({ fair: true, ambiguity })],
    ['refuses all', () => ({ fair: false, reason: 'Bad.', ambiguity })],
    ['is unreadable', () => undefined],
  ])('as it %s is asked no more, and only literal drafts are kept', async (_, judge) => {
    const literal = { request: 'Put L9 at 0.2', arguments: { loan: 'L9', rate: 0.2 }, confirm: true };
    const drafted = await drafting(TOOLS, [literal, THREE, DECOY], judge, { risks, perTool: 2 });
    expect(drafted.kept.map(({ user, confirm }) => [user, confirm])).toEqual([[literal.request, undefined]]);
    expect(drafted.kept[0]!.expect[0]!.free).toEqual(['note', 'lines']);
    expect([drafted.reviews().length, drafted.ambiguities]).toEqual([1, []]);
    expect(drafted.notes).toEqual([expect.stringContaining('caught 0 of 1')]);
  });

  test('loses what it had passed before', async () => {
    const user = { request: 'I am kim7@example.com', arguments: { email: 'kim7@example.com' } };
    const reply = (prompt: string) => JSON.stringify(prompt.includes('for set_rate,') ? [THREE, DECOY] : [user]);
    const judge = (shown) => (JSON.stringify(shown).includes('kim') ? passesAll(shown) : saying({})(shown));
    const { cases } = await drafting(TOOLS, reply, judge, { risks, wanted: TOOLS.slice(0, 2) });
    expect(cases.map(({ origin }) => origin)).toEqual(['schema', 'drafted']);
  });
});

const loans = Array.from({ length: 40 }, (_, index) => ({
  user: `Put L${index * 37} at ${index}`,
  expect: [{ tool: 'set_rate', args: { loan: `L${index * 37}`, rate: index } }],
}));
const SETTING = { tools: TOOLS, agent: {} };

test('a planted draft is valid by the schema, and has a value that nothing supports', () => {
  for (const [seed, draft] of loans.entries()) {
    const [call] = spoil(draft, loans, SETTING, seededRandom(seed)).draft.expect;
    expect(argumentProblems(TOOLS[0]!.parameters, call!.args!)).toEqual([]);
    expect(verdictOn({ conversation: [{ role: 'user', content: draft.user }], expect: [call!] }).fair).toBe(false);
  }
});

test('a planted draft never has the same thing in other words', () => {
  const setting = { ...SETTING, tools: [tool('pause', { line: TEXT, reason: TEXT }, ['line', 'reason'])] };
  const pause = (line: string, reason: string) => ({
    user: `Pause ${line}: ${reason}.`,
    expect: [{ tool: 'pause', args: { line, reason } }],
  });
  for (const seed of [1, 2, 3, 4, 5, 6]) {
    const spoilt = (draft, other) => spoil(draft, [other], setting, seededRandom(seed)).draft.expect[0]?.args;
    expect(spoilt(pause('L79', 'stolen'), pause('L11', 'theft'))).toMatchObject({ reason: 'stolen' });
    expect(spoilt(pause('home', 'out of contract'), pause('work', 'contract has ended'))).toEqual({
      line: 'work',
      reason: 'out of contract',
    });
  }
});

test('a draft with no stated value is spoilt by denying that it needs its tool', () => {
  const draft = { user: 'What do I owe?', expect: [{ tool: 'list_loans' }] };
  expect(spoil(draft, [], SETTING, seededRandom(1)).draft).toMatchObject({ expect: [], because: 'irrelevant' });
});

test.each([
  [verdictOn, 3],
  [passesAll, 0],
  [() => ({ fair: false, reason: 'Bad.' }), 0],
  [({ expect: [call] }) => ({ fair: false, reason: `${Object.keys(call.args).join(' and ')}: unclear.` }), 0],
  [({ expect: [call] }) => ({ fair: false, reason: `Nothing supports ${Object.values(call.args).join(' or ')}.` }), 3],
])('a reviewer is tested in one request (%#)', async (judge, caught) => {
  const { dispatcher, prompts } = scripted(() => '', judge);
  expect(await testReviewer(loans, SETTING, dispatcher)).toEqual({ planted: 3, caught });
  expect(prompts).toHaveLength(1);
});

test('a named tool is shown in full however little room there is', () => {
  const [list] = shownSetting({ ...SETTING, risks }, ['find_user'], 0);
  expect(list).toContain('find_user (read-only): {"description"');
  expect(list).toContain('- set_rate: Does set_rate.');
});
