import { expect, test } from 'vitest';
import { parseStringPromise } from 'xml2js';
import { runJson } from '../../../server/src/report/run-json';
import { runJunit } from '../../../server/src/report/run-junit';
import { runMarkdown } from '../../../server/src/report/run-markdown';
import { reportsOf } from '../../../server/src/eval/results/run-report';
import { runText } from '../../../server/src/report/run-text';
import { painter } from '../../../server/src/report/terminal';
import { marked, runOf } from '../summary/runs';
import { category, suiteRun } from '../summary/suite-runs';

const small = suiteRun({ name: 'acebench' }, category('normal_atom_number', '+-ql', { language: 'zh' }));

test('the text report of a sampled suite, on two models', async () => {
  const runs = ['+-ql', '++++'].map((marks, index) =>
    suiteRun(
      { name: 'bfcl', sample: 10 },
      ['multiple', 'irrelevance', 'live_irrelevance'].flatMap((name) => category(name, marks)),
      { irrelevance: 240 },
      { model: `openai:m${index}` },
    ),
  );
  await expect(runText(reportsOf(runs), painter(false))).toMatchFileSnapshot('suite-report.txt');
});

test('JSON names a trial as the suite does, and counts tools by the official verdict', () => {
  const { trials, tools, suite } = JSON.parse(runJson(reportsOf([small])));
  expect(trials).toMatchObject([
    { case: 'normal_atom_number_0', category: 'normal_atom_number', language: 'zh', official: null, note: null },
    { status: 'failed', kind: 'wrong-value', official: 'value_error' },
    { status: 'failed', kind: null, official: 'type_error', note: expect.any(String) },
    { status: 'passed', kind: 'wrong-value', official: null, note: expect.any(String) },
  ]);
  expect(tools).toMatchObject([{ name: 'find', passed: 2, failed: 2, failures: { 'wrong-value': 1 } }]);
  expect(suite).toMatchObject({ name: 'acebench', overall: null, categories: [{ rate: 0.5, strict: { rate: 0.25 } }] });
});

test('JUnit explains a failure by a quirk, and passes a lenient pass', async () => {
  const { $, testcase } = (await parseStringPromise(runJunit(reportsOf([small])))).testsuites.testsuite[1];
  expect($).toMatchObject({ name: 'acebench on openai:scripted: normal_atom_number (zh)', tests: '4', failures: '2' });
  expect(testcase[2].failure[0].$).toEqual({ type: 'type_error', message: 'The official checker wants 1.0 for 1.' });
  expect(testcase[3].failure).toBeUndefined();
});

test('a shard says which it is', () => {
  const reports = reportsOf([runOf(marked('+-'), { shard: { index: 2, count: 4, total: 8 } })]);
  for (const report of [runText(reports, painter(false)), runMarkdown(reports)])
    expect(report.split('\n')[0]).toContain('shard 2 of 4');
  expect(runJunit(reports)).toContain('shard 2 of 4');
  expect(JSON.parse(runJson(reports)).shard).toEqual({ index: 2, count: 4, total: 8 });
});
