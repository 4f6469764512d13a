import { expect, test } from 'vitest';
import { readRun } from '../../server/src/eval/runner/read';
import { makeProject, runCommandsInProcess, serveModel } from '../support/project';
import { call } from '../support/scripted-server';

runCommandsInProcess();

const schema = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };
const FIND = { name: 'find_order', description: 'Find an order.', input_schema: schema };
const input_examples = [{ id: '7' }];
const CASES = {
  version: 1,
  cases: [{ id: 'a', user: 'Find 1.', expect: [{ tool: 'find_order', args: { id: '1' } }] }],
};

async function setUp(tools: object[]) {
  const project = makeProject({ 'tools.json': tools, 'tools.cases.yaml': CASES });
  const model = await serveModel(() => call('find_order', { id: '1' }));
  const run = (...flags: string[]) =>
    project.cli('run', 'tools.json', '--probes', 'baseline', ...model.flags, ...flags);
  return { project, model, run };
}

test('examples are recorded, reported where they are not sent, and are an edit unless the run is of version 1', async () => {
  const { project, run } = await setUp([FIND]);
  await run('--out', 'before.jsonl');
  project.write('tools.json', [{ ...FIND, input_examples }]);
  const { stdout } = await run('--out', 'after.jsonl');
  expect(stdout).toContain('Chat Completions cannot take `input_examples`');
  expect(readRun(project.path('after.jsonl')).header.toolset.tools[0].native).toEqual({ input_examples });

  const changed = async () =>
    (await run('--baseline', 'before.jsonl', '--format', 'json')).json().baseline.tools.changed;
  expect(await changed()).toEqual(['find_order']);
  expect((await run('--resume', 'before.jsonl')).stderr).toContain('The definitions changed');
  project.write('before.jsonl', project.read('before.jsonl').replace('"version":2', '"version":1'));
  expect(await changed()).toEqual([]);
  expect((await run('--resume', 'before.jsonl')).code).toBe(0);
});

test('namesakes in two namespaces are refused before any request', async () => {
  const tools = [{ type: 'function', name: 'find_order', parameters: schema }];
  const { run, model } = await setUp(['crm', 'shop'].map((name) => ({ type: 'namespace', name, tools })));
  const { code, stderr } = await run();
  expect([code, model.requests]).toEqual([2, []]);
  expect(stderr).toMatch(/tools.json:\d+:\d+: Two tools are named `find_order`, in different namespaces/);
});
