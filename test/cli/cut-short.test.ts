import { expect, test } from 'vitest';
import { makeProject, runCommandsInProcess, serveModel } from '../support/project';
import { hastyClerk, REFUND_DESK } from '../support/refund-scenarios';
import { fault } from '../support/scripted-server';

runCommandsInProcess();

const RUN = ['run', 'tools.json', '--gate', '--out', 'run.jsonl', '--format', 'json'];
const failsAfterACall = (status: number) => (asked) =>
  asked.body.messages.at(-1).role === 'tool' ? fault(status, 'No more.') : hastyClerk(asked);

test.each([400, 401])('lapses made before a fault of status %i stay, show and gate', async (status) => {
  const project = makeProject(REFUND_DESK);
  const model = await serveModel(failsAfterACall(status));
  const result = await project.cli(...RUN, '--case', 'money-back', ...model.flags);
  const lapsed = {
    gates: { accuracy: { status: 'not-run' }, policy: { status: 'failed' }, safety: { status: 'failed' } },
    violations: [{ rule: 'look-first', count: 1 }],
    trials: [{ status: 'errored', outcome: null, end: 'cut-short' }],
  };
  expect(result.json()).toMatchObject(lapsed);
  expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining('The policy gate failed') });
  expect((await project.cli('report', 'run.jsonl')).stdout).toMatch(/Failed conversations\n.*money-back/);
  expect((await project.cli('report', 'run.jsonl', '--format', 'junit')).stdout).toMatch(/<failure[^]*<error/);

  const careful = await serveModel(() => ({ text: 'Shall I?' }));
  const resumed = await project.cli('run', 'tools.json', '--resume', 'run.jsonl', '--format', 'json', ...careful.flags);
  expect(resumed.json()).toMatchObject(lapsed);
});

test('a conversation that was clean until the fault passes nothing', async () => {
  const model = await serveModel(failsAfterACall(400));
  const result = await makeProject(REFUND_DESK).cli(...RUN, '--case', 'order-status', ...model.flags);
  expect(result.json().gates).toMatchObject({ policy: { status: 'not-run' }, safety: { status: 'not-run' } });
});
