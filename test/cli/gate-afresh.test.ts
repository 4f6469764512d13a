import { expect, test } from 'vitest';
import { makeProject, runCommandsInProcess, serveModel } from '../support/project';
import { refundFiles, refundsRightly } from '../support/shop';

runCommandsInProcess();

/** A project with a warm cache and `cached.jsonl`, a run that it answered. */
async function setUp(files = refundFiles(3)) {
  const state = { isBroken: false };
  const model = await serveModel((asked) => (state.isBroken ? { text: 'No.' } : refundsRightly(asked)));
  const project = makeProject(files);
  const run = (...flags: string[]) =>
    project.cli('run', 'tools.json', ...model.flags, '--probes', 'baseline', '--format', 'json', ...flags);
  await run();
  return { state, model, project, run, cached: await run('--out', 'cached.jsonl') };
}

test('a model that broke fails a gate, whatever the cache holds', async () => {
  const { state, run } = await setUp();
  state.isBroken = true;
  expect((await run('--shard', '1/1')).json().counts.failed).toBe(3);
  for (const flags of [['--resume', 'cached.jsonl'], []]) {
    const gated = await run('--gate', ...flags);
    expect([gated.code, gated.json().counts.failed, gated.json().usage.cachedTrials]).toEqual([1, 3, 0]);
  }
});

test('cached replies pass no gate, until --resume --gate has asked afresh', async () => {
  const { project, run, cached } = await setUp();
  expect([cached.code, cached.json().gates.accuracy.status]).toEqual([0, 'cached']);
  const report = () => project.cli('report', 'cached.jsonl', '--baseline', 'cached.jsonl', '--gate');
  const refused = await report();
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('The cache answered 3 trials') });
  expect(refused.stdout.match(/gate: undecided, met by cached replies/g)).toHaveLength(2);

  const before = project.read('cached.jsonl');
  expect((await run('--resume', 'cached.jsonl', '--gate', '--max-requests', '1')).code).toBe(3);
  expect(project.read('cached.jsonl')).toBe(before);
  expect((await run('--resume', 'cached.jsonl', '--gate')).code).toBe(0);
  expect((await report()).code).toBe(0);
});

test('two cases that share one fresh reply pass a gate', async () => {
  const { model, project, run } = await setUp(refundFiles(1));
  const twin = { user: model.requests[0].user, expect: [{ tool: 'refund_order' }] };
  project.write('tools.cases.yaml', { cases: ['a', 'b'].map((id) => ({ id, ...twin })) });
  const gated = await run('--gate');
  expect([gated.code, gated.json().usage.cachedTrials]).toEqual([0, 1]);
});
