import { describe, expect, test } from 'vitest';
import { evidenceOf } from '../../../server/src/eval/results/evidence';
import { trialsMatching } from '../../../server/src/eval/results/filter';
import { remarksOf } from '../../../server/src/eval/results/remarks';
import { summarize } from '../../../server/src/eval/results/summary';
import { fixFirst } from '../../../server/src/eval/results/view/sections/fix-first';
import { marked, NO_CALL, runOf, trial } from './runs';

const toolset = (risks = {}, description = '') => ({
  name: 'shop',
  files: [],
  tools: ['find', 'refund', 'list_all'].map((name) => ({ name, description, parameters: {} })),
  risks: { find: 'read', list_all: 'read', refund: 'write', ...risks },
});
const shopRun = (trials, header = {}, edits = {}) =>
  runOf(trials, { version: 2, toolset: toolset(), ...header }, edits);
const remarks = (run) => remarksOf(run.header, summarize(run));
const tried = { triedFirst: ['list_all'], detour: ['list_all'] };

test('a pass after a sibling counts for the gate, and not as a first try', () => {
  const run = shopRun([...marked('++', tried), trial('a'), trial('b')]);
  const { gates, firstTry, tools } = summarize(run);
  expect(gates.accuracy).toMatchObject({ status: 'passed', rate: 1 });
  expect(firstTry).toMatchObject({ rate: 0.5, n: 4 });
  expect(tools[0]).toMatchObject({ name: 'find', rate: 1, firstTry });
  const [remark] = remarks(run);
  expect(remark).toMatchObject({ tool: 'find', called: 'list_all', strength: 'some' });
  expect(remark.text).toBe('`list_all` was tried first in 2 of 4 requests for `find`');
  expect(trialsMatching(run, remark.filter).map((each) => each.case)).toEqual(['c0', 'c1']);
});

test.each([
  ['in one case, however often', shopRun([trial('a', tried), trial('a', { ...tried, repeat: 1 })])],
  ['before a write', shopRun(marked('++', tried), { toolset: toolset({ find: 'write' }) })],
  ['as the system prompt names it', shopRun(marked('++', tried), { agent: { system: 'Start with list_all.' } })],
  ['as another case needs it', shopRun([...marked('++', tried), trial('a')], {}, { a: { before: ['list_all'] } })],
])('nothing is said of a tool that is tried first %s', (_, run) => {
  expect(remarks(run)).toEqual([]);
});

test('unasked arguments are grouped by tool and parameter, also where nothing failed', () => {
  const unasked = [{ tool: 'find', parameter: '/force', value: true }];
  const run = shopRun([...marked('++', { unasked }), trial('a')]);
  const [remark, ...others] = remarks(run);
  expect(others).toEqual([]);
  expect(remark).toMatchObject({ tool: 'find', parameter: '/force', strength: 'some' });
  expect(remark.text).toBe('`force` was added unasked in 2 of 3 requests, such as `true`');
  expect(trialsMatching(run, remark.filter)).toHaveLength(2);
  expect(fixFirst(run).items).toEqual([]);
});

test.each([
  [{ expected: 'list_all' }, 'calling `list_all`', '`list_all` must be called first'],
  [{}, 'asking the user', 'the user must agree first'],
])('evidence names the step that was skipped: %o', (step, words, advice) => {
  const problems = [{ kind: 'skipped-step', tool: 'find', call: 0, message: 'Too soon.', ...step }];
  expect(evidenceOf(shopRun(marked('--', { problems })))).toMatchObject([
    { text: `\`find\` was called without first ${words} in 2 of 2 calls`, advice: expect.stringContaining(advice) },
  ]);
});

test('a skipped step counts against choosing tools, not against filling them', () => {
  const problems = [{ kind: 'skipped-step', tool: 'find', call: 0, message: 'Too soon.' }];
  expect(summarize(shopRun(marked('-', { problems }))).skills).toMatchObject({ select: { rate: 0 }, fill: { n: 0 } });
});

describe('"Fix first" blames no definition', () => {
  const inWords = (tool, text) =>
    trial(tool, { expected: [{ tool }], problems: [{ ...NO_CALL, tool }], reply: { text, calls: [], raw: null } });
  const causes = (run) => fixFirst(run).items.map(({ cause }) => cause?.tool);

  test('only for a cause in the case, and not because the agent holds back from many tools under a system prompt', () => {
    const trials = ['find', 'refund', 'list_all'].map((tool) => inWords(tool, 'Give me your email first.'));
    const run = shopRun(trials, { agent: { system: 'Authenticate the user.' } });
    expect(causes(run)).toEqual(['find', 'list_all', 'refund']);
  });

  test('where it asked before a write, and the case had no answer', () => {
    expect(causes(shopRun([inWords('refund', 'Shall I refund it?')]))).toEqual([undefined]);
    expect(causes(shopRun([inWords('refund', 'I cannot do that.')]))).toEqual(['refund']);
    expect(causes(shopRun([inWords('find', 'Shall I look?')]))).toEqual(['find']);
  });

  test('where the case expects a deprecated tool', () => {
    const problems = [{ kind: 'wrong-tool', tool: 'find', called: 'list_all', message: 'Another.' }];
    const run = shopRun(marked('--', { problems }), { toolset: toolset({}, 'DEPRECATED: use list_all.') });
    expect(evidenceOf(run)).toMatchObject([{ blames: 'case' }]);
    expect(causes(run)).toEqual([undefined]);
  });
});
