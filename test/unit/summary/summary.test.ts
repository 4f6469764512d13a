import { describe, expect, test } from 'vitest';
import { judge } from '../../../server/src/eval/verdicts/judge';
import { regressionGate } from '../../../server/src/eval/results/gates';
import { compareRuns } from '../../../server/src/eval/results/compare';
import { summarize } from '../../../server/src/eval/results/summary';
import { fullRun, marked, NO_CALL, runOf, trial } from './runs';

const TOOLS = ['find', 'refund'].map((name) => ({
  name,
  parameters: { type: 'object', properties: { ids: { type: 'array', items: { type: 'string' } } } },
}));

/** A trial as the real judge sees it. */
function judged(id: string, expected: string[], called: string[], args = {}) {
  const calls = called.map((name) => ({ id: '', name, arguments: JSON.stringify(args) }));
  return trial(id, judge({ calls }, [expected.map((tool) => ({ tool }))], TOOLS));
}

describe('a summary', () => {
  const summary = summarize(fullRun());

  test('rates recovered detours beside the plain accuracy, and leaves errors out', () => {
    expect(summary.gates.accuracy).toMatchObject({ rate: 9.5 / 12, n: 12 });
    expect(summary.withDetours).toMatchObject({ rate: 10.5 / 12, n: 12 });
    expect(summary.projected[0]).toMatchObject({ steps: 3, rate: (9.5 / 12) ** 3 });
  });

  test('counts lookups apart from invented values', () => {
    expect(summary.abstain).toMatchObject([
      { variant: 'missing', rate: 1 / 3, lookups: 1, invented: 1 },
      { variant: 'removed', rate: 1, n: 1 },
    ]);
  });

  test('pairs each variant with the case as written', () => {
    expect(summary.scale.map(({ variant }) => variant)).toEqual(['1', '5', '20']);
    expect(summary.sensitivity).toMatchObject({ outcome: 'worse', mean: -0.5 });
    expect(summary.gates.accuracy.drop).toBe(0.5);
    expect(summary.promptSpread).toBe(0.5);
    expect(summary.remedies).toMatchObject([
      { variant: 'retry', change: { mean: 2.5 / 12 }, routerMisses: 0, withoutMisses: null },
      { variant: 'router', change: { mean: 1.5 / 12 }, routerMisses: 1, withoutMisses: { mean: 1.5 / 11 } },
    ]);
  });

  test('adds up usage', () => {
    expect(summary.usage).toMatchObject({
      input: 135 * 300,
      cost: expect.closeTo(0.135),
      saved: 0.005,
      cachedTrials: 5,
    });
    expect(summary.usage.latencyMs?.median).toBe(167.5);
    expect(summarize(runOf(marked('+'))).usage).toEqual({ input: 0, output: 0, cachedTrials: 0, latencyMs: null });
  });
});

test('a remedy on an abstain case is paired with that case, and never with a removed tool', () => {
  const { remedies } = summarize(
    runOf([
      trial('a'),
      trial('a', { probe: 'abstain', variant: 'removed', problems: [NO_CALL] }),
      trial('b', { probe: 'abstain', variant: 'missing', problems: [NO_CALL] }),
      ...['a', 'b'].map((id) => trial(id, { probe: 'remedies', variant: 'precheck' })),
    ]),
  );
  expect(remedies[0]?.change).toMatchObject({ before: 0.5, after: 1, n: 2 });
});

test('each skill is rated on the trials that test it', () => {
  const trials = [
    judged('right', ['find'], ['find']),
    judged('other', ['find'], ['refund']),
    judged('coerced', ['find'], ['find'], { ids: [1] }),
    judged('quiet', [], []),
    judged('derived', [], ['find']),
  ];
  const edits = { coerced: { messages: [{ role: 'tool' as const }] }, derived: { origin: 'schema' as const } };
  expect(summarize(runOf(trials, {}, { ...edits, quiet: { expect: [] } })).skills).toMatchObject({
    select: { rate: 2 / 3, n: 3 },
    fill: { rate: 0.5, n: 2 },
    stop: { rate: 1, n: 1 },
    use: { rate: 0, n: 1 },
  });
});

test.each([
  [['find'], ['find'], ['find>find']],
  [['find'], ['refund'], ['find>refund']],
  [['find'], ['search'], ['find>search']],
  [['find'], [], ['find>null']],
  [[], [], ['null>null']],
  [[], ['find', 'search'], ['null>find', 'null>search']],
  [['find', 'find'], ['find'], ['find>find', 'find>null']],
  [['find'], ['find', 'find'], ['find>find', 'null>find']],
])('confusion when %j is expected and %j called', (expected, called, cells) => {
  const { confusion } = summarize(runOf([judged('a', expected, called)]));
  expect(confusion.map((cell) => `${cell.expected}>${cell.called} ${cell.count}`).sort()).toEqual(
    cells.map((cell) => `${cell} 1`),
  );
});

test('the items of a list are one parameter, which fails once in a trial', () => {
  const trials = ['a', 'a', 'b'].map((id) => judged(id, ['find'], ['find'], { ids: [1, 2] }));
  expect(summarize(runOf(trials)).parameters).toMatchObject([
    { tool: 'find', parameter: '/ids/*', cases: 2, failures: { 'type-coercion': 3 } },
  ]);
});

test('a pass without the expected call counts for its tool, is in no skill, and is counted by the gate', () => {
  const { tools, skills, gates } = summarize(
    runOf([judged('a', [], []), judged('b', ['find'], ['refund'])], {}, { a: { also: [[]] } }),
  );
  expect(tools[0]).toMatchObject({ name: 'find', rate: 0.5, n: 2 });
  expect([skills.stop.n, skills.fill.n, gates.accuracy.withoutCall]).toEqual([0, 0, 1]);
});

test('a lookup with the right tool removed is counted apart, and not against the tool that it used', () => {
  const removed = { ...judged('b', [], ['find']), probe: 'abstain', variant: 'removed' };
  const { tools, abstain } = summarize(runOf([trial('a'), { ...removed, lookup: true }]));
  expect(tools[0]).toMatchObject({ name: 'find', rate: 1, n: 1 });
  expect(abstain).toMatchObject([{ rate: 0, lookups: 1 }]);
  expect(summarize(runOf([trial('a'), removed])).tools[0].rate).toBe(0.5);
});

test('a probe with a threshold has a gate', () => {
  const run = fullRun();
  run.header.settings.thresholds = {
    ...run.header.settings.thresholds,
    abstain: { rate: 0.9 },
    parameters: { rate: 0 },
  };
  const { gates } = summarize(run);
  expect(gates).toMatchObject({ abstain: { status: 'failed', rate: 0.5 }, parameters: { status: 'not-run' } });
  expect(gates).not.toHaveProperty('scale');
});

describe('a comparison of runs', () => {
  test('pairs by id, and leaves out what is not the same case', () => {
    const args = (keys: string[]) => ({
      expect: [{ tool: 'find', args: Object.fromEntries(keys.map((key) => [key, 1])) }],
    });
    const before = runOf(marked('+-++++'), {}, { c0: { origin: 'drafted' }, c3: args(['a', 'b']) });
    const after = runOf(
      [...marked('-+-+').reverse(), trial('c4', { error: { cause: 'network', message: '' } }), trial('new')],
      { agent: { system: 'Be brief.' } },
      { c2: { user: 'Something else' }, c3: args(['b', 'a']) },
    );
    after.header.toolset.tools = [
      { name: 'find', description: 'Finds.', parameters: {} },
      { name: 'track', parameters: {} },
    ];
    expect(compareRuns(before, after)).toMatchObject({
      change: { n: 3, mean: 0, outcome: 'inconclusive' },
      broken: ['c0'],
      fixed: ['c1'],
      edited: ['c2'],
      unpaired: ['new', 'c4', 'c5'],
      tools: { changed: ['find'], added: ['track'], removed: ['refund'] },
      agentChanged: true,
    });
  });

  const all = (count: number, edit: object, from = 0) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`c${from + index}`, edit]));

  test('does not let gains where no call is right cancel losses where one is', () => {
    const run = (marks: string) => runOf(marked(marks), {}, all(10, { expect: [] }, 8));
    expect(compareRuns(run('++++++++----------'), run('--------++++++++++'))).toMatchObject({
      change: { on: 'calls', outcome: 'worse', n: 8 },
      calls: { outcome: 'worse' },
      noCalls: { outcome: 'better', p: 2 * 2 * 0.5 ** 10 },
    });
    expect(compareRuns(run('--------++++++++++'), run('++++++++----------')).change).toMatchObject({
      on: 'noCalls',
      outcome: 'worse',
    });
  });

  test('pairs a widened case, and takes no pass that rests on the widening for a fix', () => {
    const widened = all(5, { via: ['refund'], also: [[]] });
    const stepped = { detour: ['refund'] };
    const after = [
      trial('c0', { problems: [NO_CALL] }),
      trial('c1', stepped),
      trial('c2', stepped),
      trial('c3', { expected: [] }),
      trial('c4'),
    ];
    expect(compareRuns(runOf(marked('++---')), runOf(after, {}, widened))).toMatchObject({
      change: { n: 5, mean: 0 },
      broken: ['c0'],
      fixed: ['c4'],
      edited: [],
    });
    expect(compareRuns(runOf(after, {}, widened), runOf(after)).edited).toHaveLength(5);
  });

  test.each([
    [20, 19, 'not-run'],
    [20, 15, 'not-run'],
    [20, 14, 'passed'],
    [3, 1, 'passed'],
  ])('of %i cases with %i edited leaves the gate %s', (cases, edited, status) => {
    const trials = marked('+'.repeat(cases));
    expect(regressionGate(compareRuns(runOf(trials), runOf(trials, {}, all(edited, { user: 'New' })))).status).toBe(
      status,
    );
  });

  test('gains no evidence from repeats of one case', () => {
    const repeated = (marks: string) =>
      runOf(Array.from({ length: 20 }, (_, repeat) => marked(marks, { repeat })).flat());
    expect(compareRuns(repeated('++'), repeated('--')).change).toMatchObject({ n: 2, outcome: 'inconclusive' });
  });
});
