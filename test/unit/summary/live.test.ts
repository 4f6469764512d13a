import { expect, test } from 'vitest';
import { trialsMatching } from '../../../server/src/eval/results/filter';
import { filterOfFault } from '../../../server/src/eval/results/live/evidence';
import { parameterOf, patternsOf } from '../../../server/src/eval/results/live/messages';
import { summarizeLive } from '../../../server/src/eval/results/live/summary';
import { reportsOf } from '../../../server/src/eval/results/run-report';
import { summarize } from '../../../server/src/eval/results/summary';
import { fixFirst } from '../../../server/src/eval/results/view/sections/fix-first';
import { plainText } from '../../../server/src/eval/results/view/text';
import { runJson } from '../../../server/src/report/run-json';
import { runJunit } from '../../../server/src/report/run-junit';
import { runMarkdown } from '../../../server/src/report/run-markdown';
import { runText } from '../../../server/src/report/run-text';
import { liveRun, liveRunOf, liveTrial, tooMany } from './live-runs';
import { NO_CALL, runOf } from './runs';

const liveOf = (...trials) => summarizeLive(liveRunOf(trials));
const refusing = (...refusals) =>
  liveRunOf(refusals.map(([error, args], index) => liveTrial(`c${index}`, [{ error, args }])));

test.each([
  ['Unknown city Paris.', { city: 'Paris' }, 'Unknown city New York.', { city: 'New York' }],
  ["ENOENT: open '/srv/my notes.txt'", { path: 'my notes.txt' }, "ENOENT: open 'C:\\b'", { path: 'b' }],
  ['Request 7f3a-11 failed after 3 s', {}, 'Request 09bc-e2 failed after 12.5 s', {}],
  ['Unknown tags: red, blue', { tags: ['red', 'blue'] }, 'Unknown tags: green', { tags: ['green'] }],
  ['No such user', { name: 'user' }, 'No such user', { name: 'Ann' }],
  ['城市北京不存在', { city: '北京' }, '城市上海不存在', { city: '上海' }],
])('%s is grouped with its like, and its filter finds both', (a, argsOfA, b, argsOfB) => {
  const run = refusing([a, argsOfA], [b, argsOfB]);
  const { faults } = summarizeLive(run);
  expect(faults).toMatchObject([{ message: a, count: 2, outOf: 2 }]);
  expect(trialsMatching(run, filterOfFault(faults[0]))).toHaveLength(2);
});

test.each([
  ["'start' is invalid", "'end' is invalid"],
  ['line1 is too long', 'line2 is too long'],
  ['Not found: /a', 'Access denied: /a'],
])('%s and %s stay apart', (a, b) => {
  const args = { line1: 'x', line2: 'y' };
  expect(summarizeLive(refusing([a, args], [b, args])).faults).toHaveLength(2);
});

test('whatever value is sent and echoed, the pattern is the same', () => {
  let seed = 7;
  const next = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const letters = [...'xyzé北 .*+?()[]{}|^$\\/\'"`-_09'];
  for (let round = 0; round < 500; round++) {
    const value = `q${Array.from({ length: next(12) }, () => letters[next(letters.length)]).join('')}`.trim();
    expect(patternsOf(`Cannot read <${value}> now`, { value })[0]).toBe('Cannot read <…> now');
  }
});

test.each([
  ['limit must be at most 50', { limit: 99, offset: 50 }, '/limit'],
  ['Invalid start date', { startDate: 'x', end: 'y' }, '/startDate'],
  ['start must be before end', { start: 2, end: 1 }, undefined],
  ["ENOENT: open '/srv/src/a.ts'", { file: 'src/a.ts', root: 'src' }, '/file'],
  ['Cannot open /srv/query/a.txt', { file: 'a.txt', query: 'cats' }, '/file'],
  ['Unknown tag: red', { labels: ['blue', 'red'] }, '/labels'],
  ['items[1].sku is retired', { items: [{ sku: 'a' }, { sku: 'b' }] }, '/items/*/sku'],
  ['A cursor is needed', {}, '/cursor'],
  ['Failed to connect after 1 try', { to: 'ann', page: 1 }, undefined],
  ["'to' is no address", { to: 'ann' }, '/to'],
  ['The cursor store is down', { query: 'kettle' }, undefined],
  ['Cannot move one onto two', { source: 'one', target: 'two' }, undefined],
])('%s is placed', (message, args, parameter) => {
  expect(parameterOf(message, args, { properties: { cursor: {} } })).toBe(parameter);
});

test('repeats and variants of a call count once', () => {
  const again = [{ repeat: 1 }, { repeat: 2 }, { probe: 'format', variant: 'noise' }];
  const big = { args: { limit: 1 }, tokens: 30_000, latencyMs: 100 };
  const live = liveOf(
    ...[{}, ...again].map((key) => liveTrial('a', [tooMany(99), big], key)),
    liveTrial('b', [{ tokens: 20, latencyMs: 10 }]),
    liveTrial('c', [{ tokens: 25_000, latencyMs: 20 }]),
  );
  expect(live.sent).toBe(10);
  expect(live.served).toMatchObject([
    { calls: 4, refused: 1, tokens: { n: 3, median: 25_000, max: 30_000, overLimit: 1 } },
  ]);
  expect(live.served[0].latencyMs).toEqual({ n: 4, median: 15, p95: expect.closeTo(88) });
  expect(live.faults[0]).toMatchObject({ kind: 'refused', parameter: '/limit', count: 1, outOf: 4, trials: 4 });
});

test('recovery leaves out errors after which the model had no reply', () => {
  const failed = { problems: [NO_CALL] };
  const { faults } = liveOf(
    liveTrial('passed', [tooMany(60)], { replies: 2 }),
    liveTrial('mended', [tooMany(61), {}], failed),
    liveTrial('gave up', [tooMany(62)], { ...failed, replies: 2 }),
    liveTrial('same reply', [tooMany(63), { reply: 0, call: 1 }], { ...failed, replies: 2 }),
    liveTrial('last', [tooMany(64)]),
    liveTrial('errored', [tooMany(65)], { replies: 2, error: { cause: 'network', message: '' } }),
  );
  expect(faults).toMatchObject([{ count: 6, recovery: { rate: 0.5, n: 4 } }]);
});

test.each([
  [{ path: 'a.md' }, { path: 'a.md' }, ['a']],
  [{ path: { $oneOf: ['b.md', 'a.md'] } }, { path: 'a.md' }, ['a']],
  [{ path: 'A.md' }, { path: 'a.md' }, []],
  [{ path: 'a.md' }, { path: 'a.md', head: -1 }, []],
  [{ path: 'a.md', head: 1 }, { path: 'a.md' }, []],
])('a case that expects %j is blamed for the refusal of %j in %j', (expected, args, cases) => {
  const { faults } = liveOf(liveTrial('a', [{ args, error: 'No.' }], { expected: [{ tool: 'find', args: expected }] }));
  expect(faults[0].expectedBy).toEqual(cases);
});

test('the server changes no rate and no gate, and follows the model in Fix first', () => {
  const run = liveRun();
  const bare = runOf(
    run.trials.map((each) => ({ ...each, served: undefined })),
    { version: 2 },
  );
  expect({ ...summarize(run), trials: [], live: undefined }).toEqual({ ...summarize(bare), trials: [] });
  const leads = (of) => fixFirst(of).items.map(({ text }) => plainText(text).slice(0, 26));
  expect(leads(run)).toEqual(['The server refused `limit`', 'The server sent an error a']);
  run.trials.push(liveTrial('a', [{}], { repeat: 1, problems: [NO_CALL] }));
  expect(leads(run)[0]).toContain('`find` was not called');
});

test('every format shows the server’s side', () => {
  const reports = reportsOf([liveRun()]);
  const text = runText(reports, (_, plain) => plain);
  for (const line of [
    'Live (read): 6 calls went to the server.',
    'Judged and never sent: refund.',
    '1 of 5 passed trials passed by effect',
    'The server refused `limit` in 2 of 6 calls to `find`, though the schema admits it: `limit must be at most 50, got 200`.',
    'That is the very call that the case `b` expects, so the case or the server is wrong.',
    'The model recovered after 100% of 1 call with a further reply.',
    'The server sent an error as a success in 1 of 6 calls to `find`: `Error: no order A-7`.',
    'Claude Code takes at most 25,000 tokens',
  ])
    expect(text).toContain(line);
  expect(text).toMatch(/find +6 +2 +4 +100 +31,000 +1 +5 ms +631 ms/);

  const { live, trials } = JSON.parse(runJson(reports));
  expect(live).toMatchObject({ mode: 'read', notSent: ['refund'], byEffect: { trials: 1, outOf: 5 } });
  const { error } = tooMany(200);
  expect(trials[1].route).toMatchObject([{ result: error, served: { error } }]);
  expect(runJunit(reports)).toContain('<property name="live.tool.find.refused" value="2"/>');
});

test('a server’s words stay text', () => {
  const reports = reportsOf([refusing(['` <img src=x> @ann [a](b)\n# \u001b[2J', {}])]);
  const line = runMarkdown(reports)
    .split('\n')
    .find((each) => each.includes('<img'));
  expect(line).toContain('@ann');
  expect(line.replace(/(`+).*?\1/g, '')).not.toMatch(/<img|@ann|\[a]/);
  expect(runText(reports, (_, plain) => plain)).not.toContain('\u001b');
  expect(runJunit(reports)).not.toContain('<img');
});
