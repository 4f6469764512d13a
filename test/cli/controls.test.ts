import { expect, test } from 'vitest';
import { makeProject, runCommandsInProcess, serveModel } from '../support/project';
import { refundFiles, refundsRightly } from '../support/shop';

runCommandsInProcess();

/** Twelve cases, of which the first takes any order. The model fails `failing` of the others. */
async function refunds(failing: number) {
  const files = refundFiles(12);
  Object.assign(files['tools.cases.yaml'].cases[0]!.expect[0]!, { args: {} });
  const project = makeProject(files);
  const model = await serveModel((asked) =>
    Number(/\d+/.exec(asked.user)?.[0]) >= 12 - failing ? { text: 'No.' } : refundsRightly(asked),
  );
  const run = (...flags: string[]) =>
    project.cli('run', 'tools.json', ...model.flags, '--probes', 'baseline', ...flags);
  return { project, run };
}

test('every report has the controls, and names the loose case with its remedy', async () => {
  const { project, run } = await refunds(0);
  const json = (await run('--out', 'run.jsonl', '--format', 'json')).json();
  expect(json.controls).toEqual({ planted: 36, caught: 35 });
  expect(json.looseCases).toEqual([{ case: 'refund-0', missed: ['`order_id` of `refund_order` changed to nonsense'] }]);
  for (const format of ['text', 'markdown']) {
    const { stdout } = await project.cli('report', 'run.jsonl', '--format', format);
    expect(stdout).toMatch(/catch 35 of 36 planted mistakes[^]*refund-0[^]*nonsense[^]*To tighten it, list each value/);
  }
});

test('shards, their merge and a resumed run have the controls of the whole run', async () => {
  const { project, run } = await refunds(0);
  const whole = { planted: 36, caught: 35 };
  for (const index of [1, 2]) await run('--shard', `${index}/2`, '--out', `${index}.jsonl`);
  expect((await project.cli('report', '1.jsonl', '2.jsonl', '--format', 'json')).json().controls).toEqual(whole);
  await run('--out', 'run.jsonl');
  project.write('run.jsonl', `${project.read('run.jsonl').split('\n').slice(0, 3).join('\n')}\n`);
  expect((await run('--resume', 'run.jsonl', '--format', 'json')).json().controls).toEqual(whole);
});

test('a rerun of no case has no controls', async () => {
  const { run } = await refunds(0);
  await run('--out', 'run.jsonl');
  expect((await run('--failed', 'run.jsonl', '--format', 'json')).json().controls).toBeNull();
});

test.each([
  [5, true],
  [6, false],
])('with %i failing cases, that no gain can show is %s', async (failing, isSaid) => {
  const { run } = await refunds(failing);
  expect((await run()).stdout.includes('can show no gain')).toBe(isSaid);
});
