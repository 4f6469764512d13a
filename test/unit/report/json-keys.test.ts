import { expect, test } from 'vitest';
import { improvementsJson } from '../../../server/src/report/improve-json';
import { runJson } from '../../../server/src/report/run-json';
import { reportsOf } from '../../../server/src/eval/results/run-report';
import type { Run } from '../../../server/src/eval/results/record';
import { DEFAULT_THRESHOLDS } from '../../../server/src/eval/results/gates';
import { improvableShop } from '../../support/improvable';
import { afterRun } from '../improve/setting';
import { played, RECKLESS, RIGHT, scenarioRun, unasked, WRONG } from '../summary/conversation-runs';
import { liveRun } from '../summary/live-runs';
import { fullRun, NO_CALL, runOf, trial } from '../summary/runs';
import { category, suiteRun } from '../summary/suite-runs';

/** Below these, the keys are the user's own. */
const OPAQUE = /(original|definition)\.parameters$|\.(expected|actual|value|args)$/;

/** Adds each object's keys under its path. */
function collect(value: unknown, path: string, found: Map<string, Set<string>>): void {
  if (typeof value !== 'object' || value === null || OPAQUE.test(path)) return;
  if (Array.isArray(value)) return value.forEach((item) => collect(item, `${path}[]`, found));
  found.set(path, new Set([...(found.get(path) ?? []), ...Object.keys(value)]));
  for (const [key, child] of Object.entries(value)) collect(child, `${path}.${key}`, found);
}

const route = { digest: 'a', prompted: false };
const thresholds = { ...DEFAULT_THRESHOLDS, abstain: { rate: 0.5 } };
const settings = { probes: ['baseline'], seed: 1, repeat: 1, thresholds };
const problem = { ...NO_CALL, expected: 1, actual: 2 };

const RUNS: Run[] = [
  fullRun({ route, settings }),
  liveRun(),
  runOf(
    [trial('a', { problems: [problem], unasked: [{ tool: 'find', parameter: '/n' }] })],
    {},
    { a: { origin: 'drafted' } },
  ),
  runOf(
    [
      ...['a', 'b'].map((id) =>
        trial(id, {
          problems: [{ ...NO_CALL, call: 0 }],
          messages: [
            { role: 'user', content: 'Hi' },
            {
              role: 'assistant',
              tool_calls: [{ id: '1', type: 'function', function: { name: 'refund', arguments: '{}' } }],
            },
            { role: 'tool', content: 'Done' },
          ],
          reply: { text: 'Found.', calls: [], raw: null },
          replies: 2,
          triedFirst: ['refund'],
          unasked: [{ tool: 'find', parameter: '/n', value: 1 }],
          review: { claim: 'Found it' },
        }),
      ),
      trial('a', { probe: 'scale', variant: '5', problems: [NO_CALL], review: { disputed: 'Unfair.' } }),
      trial('c', { expected: [{ tool: 'refund' }], problems: [NO_CALL] }),
    ],
    {
      version: 2,
      settings: { ...settings, thresholds: { ...thresholds, scale: { rate: 0.5 } } },
      reviewer: { model: 'a:b', planted: 1, caught: 1 },
      ambiguities: [
        {
          tool: 'find',
          parameter: '/n',
          sibling: 'refund',
          request: 'Hi',
          readings: ['a', 'b'],
          by: 'a:b',
          digest: '',
        },
      ],
    },
    { c: { disputed: true } },
  ),
  scenarioRun([
    played('good', { outcome: { ...RIGHT, recorded: true } }, { usage: { input: 1, output: 1, cost: 1 } }),
    played('rash', { ...RECKLESS, outcome: WRONG }),
    unasked('drafted'),
  ]),
  suiteRun(
    { name: 'acebench', sample: 9, replies: true },
    [
      ...category('normal_atom_number', '+-qle', { language: 'zh' }),
      ...category('normal_multi_turn_user_switch', '+-++', { language: 'zh', steps: 2 }),
    ],
    {},
    { shard: { index: 1, count: 2, total: 18, digest: 'a' } },
  ),
  suiteRun({ name: 'bfcl' }, [
    ...category('simple_python', '+-'),
    ...['a', 'b'].flatMap((variant) => category('format_sensitivity', '+-', { probe: 'prompt', variant })),
  ]),
];

test('the JSON has just these keys: each is kept for good once released, and belongs in the docs', async () => {
  const found = new Map<string, Set<string>>();
  for (const run of RUNS) {
    const { models } = JSON.parse(runJson(reportsOf([run, run], run)));
    for (const each of models) collect(each, 'run', found);
  }
  const improvement = await (await afterRun(improvableShop('stealing', 'helpful').script)).improve();
  const candidates = improvement.candidates.map((each) => ({ ...each, unwritable: 'It is computed.' }));
  const json = JSON.parse(improvementsJson([{ ...improvement, candidates, notes: [], errored: 1, written: 0 }]));
  collect(json, 'improve', found);

  expect(json.improvements[0].candidates[0].edits).toEqual([{ pointer: '/description', value: expect.any(String) }]);
  const lines = [...found].map(([path, keys]) => `${path}: ${[...keys].sort().join(' ')}\n`);
  await expect(lines.sort().join('')).toMatchFileSnapshot('json-keys.txt');
});
