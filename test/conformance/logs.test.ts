import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readRun } from '../../server/src/eval/runner/read';
import { readTranscript } from '../../server/src/eval/logs/read';
import { agentCalls } from '../../server/src/eval/results/verdicts';
import { makeProject } from '../support/project';
import { data } from './shared';

const READ = ['openai-chat', 'anthropic-messages', 'anthropic-mcp-prefixed', 'openai-agents-python'].map(
  (stem) => `${stem}.json`,
);
const expected = () => JSON.parse(readFileSync(data('logs/expected.json'), 'utf8'));

test.each(READ)('%s gives every call, with its fault', async (name) => {
  const project = makeProject();
  await project.cli('score', data(`logs/${name}`), '--tools', data('logs/tools.json'), '--out', 'run.jsonl');
  const { trials } = readRun(project.path('run.jsonl'));
  expect(trials).toMatchObject([{ status: 'failed' }]);
  expect(agentCalls(trials[0]!).map(({ tool, args, problems }) => [tool, args, problems?.[0]?.kind])).toEqual(
    expected().right.calls.map(({ tool, args, fault }) => [tool, args, fault?.kind]),
  );
});

test('the same conversation in any other format is refused, with what was not read and its place', () => {
  for (const name of Object.keys(expected().files).filter((each) => !READ.includes(each)))
    expect(() => readTranscript(data(`logs/${name}`)), name).toThrow(/:\d+:\d+: .*`.* is not read/);
});
