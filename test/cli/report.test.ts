import { expect, test } from 'vitest';
import { makeProject, runCommandsInProcess } from '../support/project';
import { fileOf, marked, runOf, trial } from '../unit/summary/runs';

runCommandsInProcess();

const failing = (count: number, model = 'openai:scripted') =>
  fileOf(runOf(marked('-'.repeat(count).padEnd(100, '+')), { model }));

test.each([
  [8, 1, 'failed', 'worse'],
  [3, 0, 'passed', 'inconclusive'],
])('%i cases broken since the baseline: --gate exits with %i', async (count, code, status, outcome) => {
  const project = makeProject({ 'old.jsonl': failing(0), 'new.jsonl': failing(count) });
  const result = await project.cli('report', 'new.jsonl', '--baseline', 'old.jsonl', '--gate', '--format', 'json');
  expect(result.code).toBe(code);
  expect(result.json()).toMatchObject({
    gates: { accuracy: { status: 'passed' }, regression: { status } },
    baseline: { change: { outcome, n: 100 }, broken: expect.arrayContaining(['c0']) },
  });
  expect((await project.cli('report', 'new.jsonl', '--baseline', 'old.jsonl')).code).toBe(0);
});

test('a baseline with no case in common says so, and cannot pass --gate', async () => {
  const project = makeProject({ 'old.jsonl': fileOf(runOf([trial('other')])), 'new.jsonl': failing(0) });
  expect(await project.cli('report', 'new.jsonl', '--baseline', 'old.jsonl', '--gate')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('No case pairs with the baseline run'),
    stderr: expect.stringContaining('--gate cannot pass'),
  });
});

test.each([
  ['{}', /old\.jsonl:1: This is not a run file/],
  [fileOf(runOf([])), /old\.jsonl: This run has no judged trial/],
])('a bad baseline is bad input (%#)', async (text, message) => {
  const project = makeProject({ 'old.jsonl': text, 'new.jsonl': failing(0) });
  expect(await project.cli('report', 'new.jsonl', '--baseline', 'old.jsonl')).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test('several runs are compared with the first, in every format', async () => {
  const project = makeProject({ 'a.jsonl': failing(0, 'openai:a'), 'b.jsonl': failing(20, 'openai:b') });
  const report = (format: string) => project.cli('report', 'a.jsonl', 'b.jsonl', '--format', format);
  expect((await report('text')).stdout).toContain('openai:b against openai:a: worse');
  expect((await report('markdown')).stdout).toContain('| `openai:a` | `openai:b` |');
  expect((await report('junit')).stdout).toContain('name="shop on openai:b: baseline" tests="100" failures="20"');
  expect((await report('json')).json().models[1].againstFirst.change.outcome).toBe('worse');
});
