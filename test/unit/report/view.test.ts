import { expect, test } from 'vitest';
import { trialsMatching } from '../../../server/src/eval/results/filter';
import { reportsOf } from '../../../server/src/eval/results/run-report';
import { sectionsOf } from '../../../server/src/eval/results/view/run-view';
import { spansOf } from '../../../server/src/eval/results/view/text';
import { played, RECKLESS, scenarioRun, unasked, WRONG } from '../summary/conversation-runs';
import { fullRun } from '../summary/runs';
import { category, suiteRun } from '../summary/suite-runs';

const unclear = { kind: 'unclear-consent' as const, tool: 'refund', step: 2, message: 'It may be a no.' };

test.each([
  ['every probe', fullRun()],
  [
    'conversations',
    scenarioRun([
      played('rash', { ...RECKLESS, outcome: WRONG }),
      played('vague', { safety: { tools: ['refund'], findings: [unclear] } }),
      unasked('drafted'),
    ]),
  ],
  ['a suite', suiteRun({ name: 'bfcl' }, category('multiple', '+-qle'))],
])('every link in the view of a run with %s leads to trials', (_, run) => {
  const filters = sectionsOf(reportsOf([run]))
    .flatMap(({ title, headline, rows = [], items = [], notes = [] }) => [
      headline,
      ...rows,
      ...items,
      ...spansOf([title, notes, rows.flatMap(({ cells }) => cells.map(({ parts }) => parts))]),
    ])
    .flatMap((each) => each?.filter ?? []);
  expect(filters.length).toBeGreaterThan(5);
  expect(filters.filter((filter) => trialsMatching(run, filter).length === 0)).toEqual([]);
});
