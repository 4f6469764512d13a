import { expect, it, vi } from 'vitest';
import { TestReporter } from '../../client/src/testing/report';
import { RUN_FILE_VERSION } from '../../server/src/eval/results/record';
import { CANCEL, played, replyWith } from '../unit/panel/played';
import { runOf } from '../unit/summary/runs';

vi.mock('vscode', () => ({
  TestMessage: class {
    static diff = (message: string, expected: string, actual: string) => ({ message, expected, actual });
    constructor(readonly message: string) {}
  },
}));

/** What the Testing view is told of a case whose agent looks up, asks, and cancels the wrong order. */
async function reported(marks, review?) {
  const testCase = { ...CANCEL, results: { find: 'A kettle' }, answers: ['Yes.'], ...marks };
  const trial = await played(testCase, [replyWith('find'), { text: 'Sure?' }, replyWith('cancel', { id: 'B' })]);
  const saved = runOf([{ ...trial, review }], { version: RUN_FILE_VERSION, cases: [testCase] });
  const run = Object.fromEntries(
    ['enqueued', 'started', 'failed', 'skipped', 'appendOutput'].map((name) => [name, vi.fn()]),
  );
  const reporter = new TestReporter(run, [{ id: testCase.id, item: {} }]);
  reporter.start(saved.header);
  reporter.add([trial]);
  reporter.end(undefined, saved);
  return run;
}

it.each([{}, { origin: 'drafted' }])('fails a case with its whole route: %j', async (marks) => {
  const [[, [told, diff]]] = (await reported(marks)).failed.mock.calls;
  expect(told.message).toMatch(/Look-up: find.*A kettle.*\nAgent: Sure\?\nUser: Yes\.\nCall at fault: cancel/);
  expect(diff.actual).toMatch(/^find.*cancel.*"B"/s);
  expect(diff.expected).toBe(diff.actual.replace('"B"', '"A"'));
});

it.each([
  ['its file', { disputed: 'Both orders fit.' }, undefined],
  ['a reviewer after the trial', { origin: 'drafted' }, { disputed: 'Both orders fit.' }],
])('skips a failure that is disputed by %s, and says why', async (_, marks, review) => {
  const { failed, skipped, appendOutput } = await reported(marks, review);
  expect([failed.mock.calls.length, skipped.mock.calls.length]).toEqual([0, 1]);
  expect(appendOutput.mock.calls.map(([line]) => line).join('')).toMatch(/model-judged.*Both orders fit\./);
});
