import { expect, test } from 'vitest';
import { parseStringPromise } from 'xml2js';
import { disputesOf } from '../../../server/src/eval/results/disputed';
import { evidenceOf } from '../../../server/src/eval/results/evidence';
import { RATED, trialsMatching } from '../../../server/src/eval/results/filter';
import { DEFAULT_THRESHOLDS } from '../../../server/src/eval/results/gates';
import { reportsOf } from '../../../server/src/eval/results/run-report';
import { summarize } from '../../../server/src/eval/results/summary';
import { runJson } from '../../../server/src/report/run-json';
import { runJunit } from '../../../server/src/report/run-junit';
import { runText } from '../../../server/src/report/run-text';
import { painter } from '../../../server/src/report/terminal';
import { played, RIGHT } from './conversation-runs';
import { marked, NO_CALL, runOf, trial } from './runs';

const reviewer = { model: 'openai:strong', planted: 4, caught: 4 };
const review = { disputed: 'The request names no order.' };
const blamed = (id, rest = {}) => trial(id, { problems: [NO_CALL], review, ...rest });
const reviewed = (trials, header = {}, edits = {}) => runOf(trials, { version: 2, reviewer, ...header }, edits);
const textOf = (run) => runText(reportsOf([run]), painter(false));

test('a disputed case is in no figure, with all its trials', () => {
  const apart = [blamed('x'), trial('x', { repeat: 1, problems: [NO_CALL] }), trial('y', { problems: [NO_CALL] })];
  const run = reviewed([...marked('+++'), ...apart], {}, { y: { disputed: 'Two tools fit.' } });
  const [whole, without] = [run, reviewed(marked('+++'))].map((each) => {
    const { gates, tools, skills, confusion, parameters, firstTry, passAll } = JSON.parse(runJson(reportsOf([each])));
    return { gates, tools, skills, confusion, parameters, firstTry, passAll };
  });
  expect(whole).toEqual(without);
  expect(evidenceOf(run)).toEqual([]);
  expect(trialsMatching(run, RATED)).toEqual([]);
  expect(trialsMatching(run, { disputed: true })).toEqual(apart);
  expect(summarize(run).complete).toBe(true);
});

test('reports give its reason, who said it and how to settle it', async () => {
  const run = reviewed([...marked('+'), blamed('x')]);
  expect(textOf(run)).toContain('The request names no order. (model-judged, by openai:strong)');
  expect(textOf(run)).toContain('correct or delete it in shop.cases.yaml');
  expect(textOf(run)).not.toContain('Failed calls');
  const json = JSON.parse(runJson(reportsOf([run])));
  expect(json.disputed).toEqual([{ case: 'x', reasons: [review.disputed], by: 'openai:strong' }]);
  expect(json.trials.map((each) => each.disputed)).toEqual([undefined, true]);
  const { testsuites } = await parseStringPromise(runJunit(reportsOf([run])));
  expect(testsuites.$.failures).toBe('0');
  expect(testsuites.testsuite[1].testcase[1].skipped[0].$.message).toContain(review.disputed);
});

test('a dispute of one variant leaves the case as written in the figures', () => {
  const run = reviewed([...marked('-'), blamed('c0', { probe: 'abstain', variant: 'removed', expected: [] })]);
  expect(disputesOf(run)).toMatchObject([{ case: 'c0', only: { probe: 'abstain', variant: 'removed' } }]);
  expect(summarize(run)).toMatchObject({ gates: { accuracy: { n: 1, rate: 0 } }, abstain: [] });
});

test('a run of version 1 still counts a disputed case, and has no first-try rate', () => {
  const run = runOf(marked('+-'), { version: 1 }, { c1: { disputed: true } });
  expect(summarize(run)).toMatchObject({ disputed: [], firstTry: null, gates: { accuracy: { n: 2, rate: 0.5 } } });
  expect(textOf(run)).toContain('Counted, though other models dispute the case: c1.');
});

test('a reviewer that missed a planted mistake excuses nothing', () => {
  const trials = [blamed('x', { review: { ...review, claim: 'Refunded it.' } })];
  const run = reviewed(trials, { reviewer: { ...reviewer, caught: 3 } });
  expect(summarize(run)).toMatchObject({ disputed: [], claims: [], gates: { accuracy: { status: 'failed' } } });
  expect(textOf(run)).toContain('openai:strong caught 3 of 4 planted mistakes');
});

test('no gate passes since all its cases are disputed', () => {
  const thresholds = { ...DEFAULT_THRESHOLDS, abstain: { rate: 0.5 } };
  const settings = { probes: ['baseline', 'abstain'], seed: 1, repeat: 1, thresholds };
  const abstention = blamed('y', { probe: 'abstain', variant: 'missing', expected: [] });
  const { gates } = summarize(reviewed([blamed('x'), abstention, played('x', { outcome: RIGHT })], { settings }));
  expect(gates).toMatchObject({
    accuracy: { status: 'disputed', scenarios: { status: 'passed' } },
    abstain: { status: 'disputed' },
  });
});

test("a gate that a tool's cases would fail is undecided once all of them are disputed", () => {
  const refund = blamed('x', { expected: [{ tool: 'refund' }] });
  const run = reviewed([...marked('+++'), refund]);
  expect(summarize(run).gates.accuracy).toMatchObject({ status: 'disputed', unsettled: ['refund'] });
  expect(textOf(run)).toContain('Every case of refund is disputed');
  // Here it is met either way.
  expect(summarize(reviewed([...marked('+++++++++'), refund]))).toMatchObject({
    gates: { accuracy: { status: 'passed' } },
    untested: ['refund'],
  });
});
