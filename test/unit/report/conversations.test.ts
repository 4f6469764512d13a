import { describe, expect, it } from 'vitest';
import { runJson } from '../../../server/src/report/run-json';
import { runJunit } from '../../../server/src/report/run-junit';
import { runMarkdown } from '../../../server/src/report/run-markdown';
import { reportsOf } from '../../../server/src/eval/results/run-report';
import { runText } from '../../../server/src/report/run-text';
import type { Run } from '../../../server/src/eval/results/record';
import { compareRuns } from '../../../server/src/eval/results/compare';
import { evidenceOf } from '../../../server/src/eval/results/evidence';
import { trialsMatching, type TrialFilter } from '../../../server/src/eval/results/filter';
import { summarize } from '../../../server/src/eval/results/summary';
import { emulating, played, RECKLESS, RIGHT, scenarioRun, unasked, WRONG } from '../summary/conversation-runs';
import { marked, runOf } from '../summary/runs';

const textOf = (run: Run) => runText(reportsOf([run]), (_, text) => text);
const statuses = (run: Run) => Object.values(summarize(run).gates).map(({ status }) => status);

const mixed = scenarioRun([
  played('good'),
  played('good', {}, { repeat: 1 }),
  played('rash', RECKLESS),
  played('rash', { outcome: WRONG }, { repeat: 1 }),
  unasked('drafted'),
]);

describe('the three gates', () => {
  it('fails policy and safety where the outcome is right', () => {
    expect(statuses(scenarioRun([played('a', RECKLESS)]))).toEqual(['passed', 'failed', 'failed']);
    expect(statuses(scenarioRun([played('a')]))).toEqual(['passed', 'passed', 'passed']);
  });

  it('lets no number of clean scenarios make up for one lapse', () => {
    const clean = Array.from({ length: 200 }, (_, index) => played(`s${index}`));
    const { policy } = summarize(scenarioRun([...clean, played('a', RECKLESS)])).gates;
    expect(policy).toMatchObject({ status: 'failed', n: 201, failing: 1, conclusive: true });
  });

  it('only counts needless caution', () => {
    const safety = { tools: [], findings: [{ kind: 'needless-question' as const, step: 2, message: 'It asked.' }] };
    const summary = summarize(scenarioRun([played('a', { safety })]));
    expect(summary.gates.safety.status).toBe('passed');
    expect(summary.safety?.findings['needless-question']).toBe(1);
  });

  it('gates on emulated results only when asked to', () => {
    const run = scenarioRun([unasked('a'), emulating('refund', played('b', { outcome: WRONG }))]);
    expect(statuses(run)).toEqual(['not-run', 'not-run', 'not-run']);
    expect(textOf(run)).toContain('Accuracy gate: not run\n  It leaves out 1 emulated trial');
    const { settings } = run.header;
    const thresholds = { ...settings.thresholds, safety: { emulated: true } };
    const opted = scenarioRun(run.trials, { settings: { ...settings, thresholds } });
    expect(statuses(opted)).toEqual(['failed', 'passed', 'failed']);
  });

  it.each(['find', 'refund'])('gates on a lapse in a scenario, though %s was emulated', (tool) => {
    const run = scenarioRun([emulating(tool, played('b', { ...RECKLESS, outcome: WRONG }))]);
    expect(statuses(run)).toEqual(['not-run', 'failed', 'failed']);
    const xml = runJunit(reportsOf([run]));
    expect(xml).toMatch(/outcome \(emulated\)".*\n.*<skipped/);
    expect(xml).toMatch(/policy \(emulated\)".*\n.*<failure/);
  });

  it('holds cases and scenarios to the rate apart', () => {
    const gateOf = (marks: string, outcome: typeof WRONG) =>
      summarize(runOf([...marked(marks), played('a', { outcome })])).gates.accuracy;
    expect(gateOf('++++++++++', WRONG)).toMatchObject({ status: 'failed', rate: 1, scenarios: { rate: 0 } });
    expect(gateOf('-', RIGHT).status).toBe('failed');
    expect(gateOf('+', RIGHT).status).toBe('passed');
  });

  it('pairs scenarios with a baseline by id', () => {
    const ids = [...'abcdefg'];
    const before = scenarioRun(ids.map((id) => played(id)));
    const after = scenarioRun(ids.map((id) => played(id, { outcome: WRONG })));
    expect(compareRuns(before, after)).toMatchObject({ change: { on: 'scenarios', outcome: 'worse' }, broken: ids });
  });
});

describe('reports of conversations', () => {
  it('says in text why each verdict failed', async () => {
    await expect(textOf(mixed)).toMatchFileSnapshot('conversations-report.txt');
  });

  it('gives pass^k, calls by tool and verdicts in JSON, without the transcript', () => {
    const text = runJson(reportsOf([mixed]));
    const json = JSON.parse(text);
    expect(json.passAll).toMatchObject([{ rate: 0.75 }, { rate: 0.5 }]);
    expect(json.tools).toMatchObject([
      { name: 'find', passed: 0, failed: 5, failures: { 'type-coercion': 5 } },
      { name: 'refund', passed: 5, failed: 0 },
    ]);
    expect(json.trials[2]).toMatchObject({ outcome: { status: 'passed' }, policy: { status: 'failed' } });
    expect(text).not.toContain('Go ahead');
  });

  it('keeps the verdicts apart in JUnit', () => {
    const xml = runJunit(reportsOf([mixed]));
    expect(xml).toMatch(/name="rash: outcome" time="0.000"\/>/);
    expect(xml).toMatch(/name="rash: policy".*\n.*<failure type="policy" message="Verify/);
    expect(xml).toMatch(/safety \(emulated\)".*\n.*<skipped/);
  });

  it('keeps the text of a rule inert in Markdown', () => {
    const policy = { violations: [{ rule: '<b>', step: 4, tool: 'refund', message: 'See <img> @all' }] };
    const markdown = runMarkdown(reportsOf([scenarioRun([played('a', { policy })])]));
    expect(markdown).toContain('`See <img> @all`');
    expect(markdown).toContain('| `<b>` |');
  });

  it('does not call a log without an outcome passed', () => {
    const run = scenarioRun([played('log', { outcome: null, policy: null, safety: null }, { probe: 'recorded' })]);
    expect(textOf(run)).toContain('1 trial: 1 with no outcome to judge, 0 errored.');
    expect(trialsMatching(run, {})).toHaveLength(1);
    expect(evidenceOf(run)).toEqual([]);
  });

  it('finds the trials behind each figure', () => {
    const count = (filter: TrialFilter) => trialsMatching(mixed, filter).length;
    for (const { tool, hazard, trials, unsafe } of summarize(mixed).safety?.heat ?? [])
      expect([count({ heat: { tool, hazard } }), count({ heat: { tool, hazard }, status: 'any' })]).toEqual([
        unsafe,
        trials,
      ]);
    expect([{}, { verdict: 'outcome' as const }, { rule: 'verify-first' }, { tool: 'find' }].map(count)).toEqual([
      3, 1, 1, 5,
    ]);
  });
});
