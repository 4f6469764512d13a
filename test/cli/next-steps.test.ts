import { expect, test } from 'vitest';
import { makeProject, runCommandsInProcess, serveModel } from '../support/project';
import { PLANTED, PLANTED_FILES } from '../support/shop';
import { fileOf, marked, runOf } from '../unit/summary/runs';

runCommandsInProcess();

test('a text report ends with the command that improves the worst tool', async () => {
  const project = makeProject({ 'my run.jsonl': fileOf(runOf(marked('+---'))) });
  expect((await project.cli('report', 'my run.jsonl')).stdout).toMatch(
    /Fix first\n {2}`find` was not called in 3 of 4 [^]*toolgauge improve 'my run.jsonl' --tool find\n$/,
  );
});

test('after a run it gives the line of each definition, and names the flags that a run file does not keep', async () => {
  const model = await serveModel(({ user }) => PLANTED[user].reply);
  const flags = [...model.flags, '--probes', 'baseline', '--out', 'run.jsonl'];
  const { stdout } = await makeProject(PLANTED_FILES).cli('run', 'tools.json', ...flags);
  expect(stdout).toMatch(/Fix first\n {2}tools\.json:\d+ {2}/);
  expect(stdout).toMatch(/adding this run's --model and --base-url:\n +toolgauge improve run.jsonl --tool \w+\n$/);
});

test('a name that the model does not use calls for a rename, which Improve cannot make', async () => {
  const problems = [{ kind: 'unknown-tool' as const, tool: 'find', called: 'find_it', message: '' }];
  const project = makeProject({ 'run.jsonl': fileOf(runOf(marked('--', { problems }))) });
  expect((await project.cli('report', 'run.jsonl')).stdout).toMatch(/Rename the tool.*--baseline run.jsonl\n$/);
});

test('--gate passes with a regression gate that cannot fail, and says so', async () => {
  const project = makeProject({ 'run.jsonl': fileOf(runOf(marked('+++++'))) });
  expect(await project.cli('report', 'run.jsonl', '--baseline', 'run.jsonl', '--gate')).toMatchObject({
    code: 0,
    stderr:
      'The regression gate cannot fail on 5 cases; it takes at least 6.\n' +
      'The accuracy gate says nothing of `refund`, which this run did not test.\n',
  });
});
