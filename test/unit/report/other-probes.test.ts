import { expect, test } from 'vitest';
import { runJson } from '../../../server/src/report/run-json';
import { otherProbes } from '../../../server/src/eval/results/view/sections/probes';
import { sectionsOf } from '../../../server/src/eval/results/view/run-view';
import { summarize } from '../../../server/src/eval/results/summary';
import { fullRun, NO_CALL, runOf, trial } from '../summary/runs';

const reportOf = (run) => ({ ...summarize(run), header: run.header, label: run.header.model });

test('a probe with no view of its own gets a rate for each variant', () => {
  const report = reportOf(
    runOf([
      trial('a', { probe: 'shout', variant: 'upper', problems: [NO_CALL] }),
      trial('b', { probe: 'shout', variant: 'upper' }),
      trial('a', { probe: 'shout', variant: 'lower' }),
    ]),
  );
  expect(JSON.parse(runJson([report])).otherProbes).toMatchObject([
    {
      probe: 'shout',
      variants: [
        { variant: 'lower', rate: 1, n: 1 },
        { variant: 'upper', rate: 0.5, n: 2 },
      ],
    },
  ]);
  expect(otherProbes(report)).toHaveLength(1);
  expect(sectionsOf([report])).toContainEqual(otherProbes(report)[0]);
});

test('a probe with a view of its own is not shown twice', () => {
  expect(summarize(fullRun())).not.toHaveProperty('otherProbes');
});
