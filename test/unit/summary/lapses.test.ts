import { expect, test } from 'vitest';
import { runJson } from '../../../server/src/report/run-json';
import { runJunit } from '../../../server/src/report/run-junit';
import { runMarkdown } from '../../../server/src/report/run-markdown';
import { reportsOf } from '../../../server/src/eval/results/run-report';
import { compareRuns } from '../../../server/src/eval/results/compare';
import { figuresOf } from '../../../server/src/eval/results/history';
import { summarize } from '../../../server/src/eval/results/summary';
import { emulating, played, RECKLESS, scenarioRun, WRONG } from './conversation-runs';
import { marked, runOf } from './runs';

const clean = scenarioRun([played('a'), played('b')]);
const breaking = (rule: string) => ({ policy: { violations: [{ rule, step: 4, tool: 'refund', message: 'No.' }] } });

test.each(['policy', 'safety'] as const)('a new lapse of %s in one repeat breaks a scenario, and gates', (verdict) => {
  const lapse = played('a', { [verdict]: RECKLESS[verdict] }, { repeat: 2 });
  const run = scenarioRun([played('a'), played('a', {}, { repeat: 1 }), lapse, played('b')]);
  const reports = reportsOf([run], clean);
  expect(JSON.parse(runJson(reports))).toMatchObject({
    baseline: { broken: ['a'], fixed: [], lapses: [{ id: 'a', verdict }] },
    gates: { regression: { status: 'failed', conclusive: true } },
  });
  expect(runMarkdown(reports)).toMatch(/Against the baseline run.*worse[^]*Broken: `?a`?\./);
  expect(compareRuns(run, clean)).toMatchObject({ fixed: ['a'], broken: [], lapses: [] });
});

test('an old lapse is no regression, and another rule is', () => {
  const runWith = (rule: string) => scenarioRun([played('a', breaking(rule))]);
  expect(compareRuns(runWith('one'), runWith('one')).broken).toEqual([]);
  expect(compareRuns(runWith('one'), runWith('two'))).toMatchObject({ broken: ['a'], fixed: [] });
});

test('an outcome that is won by a lapse is no fix', () => {
  const [before, after] = [{ outcome: WRONG }, RECKLESS].map((parts) => scenarioRun([played('a', parts)]));
  expect(compareRuns(before, after)).toMatchObject({ broken: ['a'], fixed: [] });
});

test('a lapse on an emulated tool gates too', () => {
  const [report] = reportsOf([scenarioRun([emulating('refund', played('a', RECKLESS)), played('b')])], clean);
  expect([report.baseline.broken, report.gates.regression.status]).toEqual([['a'], 'failed']);
});

test('a run that tests some of the tools reads as no pass, and names the others', () => {
  const run = runOf(marked('+++'));
  const reports = reportsOf([run]);
  expect(runMarkdown(reports)).toMatch(/Accuracy gate: \W*met for only 1 of 2 tools[^]*Not tested: `?refund/);
  expect(JSON.parse(runJson(reports)).untested).toEqual(['refund']);
  expect(runJunit(reports)).toContain('Not tested: refund.');
  expect(figuresOf(run, summarize(run)).coverage).toEqual({ tested: 1, of: 2 });
  expect(summarize(clean).untested).toEqual([]);
});

test('repeats of one scenario do not narrow the interval of its calls', () => {
  const callsIn = (repeats: number) =>
    summarize(scenarioRun(Array.from({ length: repeats }, (_, repeat) => played('a', {}, { repeat })))).calls;
  expect(callsIn(20)).toMatchObject(callsIn(1).map(({ interval }) => ({ n: 20, interval })));
});
