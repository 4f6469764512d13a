import { expect, test } from 'vitest';
import { seededRandom } from '../../../server/src/base/random';
import { compareRuns, outcomeOf } from '../../../server/src/eval/results/compare';
import { marked, NO_CALL, runOf, trial } from './runs';

const NOW = { version: 2 };

test('a case that is disputed in either run is left out of both, and counted', () => {
  const before = runOf(marked('-+++'), NOW, { c0: { disputed: 'Two orders fit.' } });
  const blamed = trial('c3', { problems: [NO_CALL], review: { disputed: 'It may ask first.' } });
  const after = runOf([...marked('+++'), blamed], NOW);
  for (const comparison of [compareRuns(before, after), compareRuns(after, before)]) {
    expect(comparison).toMatchObject({ fixed: [], broken: [], edited: [], unpaired: [], calls: { n: 2, mean: 0 } });
    expect(comparison.disputed.toSorted()).toEqual(['c0', 'c3']);
  }
});

test.each([
  { results: { find: [] } },
  { answers: ['Yes.'] },
  { before: ['find'] },
  { confirm: true },
  { via: [] },
  { expect: [{ tool: 'find', free: [] }] },
  { because: 'irrelevant' },
])('a case that gains %j is edited', (edit) => {
  const [plain, edited] = [runOf(marked('++'), NOW), runOf(marked('-+'), NOW, { c0: edit })];
  expect(compareRuns(plain, edited)).toMatchObject({ edited: ['c0'], broken: [] });
  expect(compareRuns(edited, plain)).toMatchObject({ edited: ['c0'], fixed: [] });
});

test('across the change of rules, a wavering agent is seldom called better or worse', () => {
  const find = { id: 'c', name: 'find', arguments: '{}' };
  const expected = [{ tool: 'find' }, { tool: 'find' }];
  const reply = (count: number) => ({ text: '', calls: Array(count).fill(find), raw: null });
  const step = { role: 'assistant', content: null, tool_calls: [{ id: 'c', type: 'function', function: find }] };
  const ids = Array.from({ length: 60 }, (_, index) => `c${index}`);
  const cases = Object.fromEntries(ids.map((id) => [id, { expect: expected }]));
  const random = seededRandom(1, 'wavering');
  const play = (version: number) => {
    const trials = ids.map((id) => {
      const way = random.pick(['at once', 'one by one', 'stops halfway']);
      if (way === 'at once') return trial(id, { expected, reply: reply(2) });
      if (version === 1) return trial(id, { expected, reply: reply(1), problems: [NO_CALL] });
      const messages = [{ role: 'user', content: id }, step];
      const isRight = way === 'one by one';
      return trial(id, { expected, messages, reply: reply(Number(isRight)), problems: isRight ? [] : [NO_CALL] });
    });
    return runOf(trials, { version }, cases);
  };
  const outcomes = Array.from({ length: 100 }, () => outcomeOf(compareRuns(play(1), play(2))));
  expect(outcomes.filter((outcome) => outcome !== 'inconclusive').length).toBeLessThanOrEqual(7);
});

test('what a live server may have decided is credited to no edit, in either direction', () => {
  const reply = { text: '', calls: [{ id: 'c', name: 'find', arguments: '{}' }], raw: null };
  const wrong = { kind: 'wrong-value', tool: 'find', call: 0, message: 'Another value.' };
  const lookedUp = [
    { role: 'user', content: 'Request c2' },
    { role: 'assistant', content: null, tool_calls: [{ id: 'c', type: 'function', function: reply.calls[0] }] },
    { role: 'tool', tool_call_id: 'c', content: 'Real data.' },
  ];
  const toolset = { ...runOf([]).header.toolset, risks: { find: 'read' } };
  const withMode = (mode, trials) => runOf(trials, { ...NOW, toolset, live: mode && { mode, tools: ['find'] } });
  const failing = [wrong, wrong, NO_CALL, NO_CALL].map((each, at) => trial(`c${at}`, { reply, problems: [each] }));
  const passing = [{ byEffect: true }, {}, { messages: lookedUp }, {}].map((more, at) =>
    trial(`c${at}`, { reply, ...more }),
  );
  const [plain, live] = [withMode(undefined, failing), withMode('read', passing)];
  const apart = { liveChanged: true, swayed: ['c0', 'c1', 'c2'], unpaired: [] };
  expect(compareRuns(plain, live)).toMatchObject({ ...apart, fixed: ['c3'] });
  const back = compareRuns(live, plain);
  expect({ ...back, swayed: back.swayed.toSorted() }).toMatchObject({ ...apart, broken: ['c3'] });
  expect(compareRuns(withMode('read', failing), live)).toMatchObject({ liveChanged: false, calls: { n: 4 } });
});
