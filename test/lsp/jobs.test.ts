import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readRun } from '../../server/src/eval/runner/read';
import { draftsShop, TOOLS } from '../support/drafted-shop';
import { startLanguageServer } from '../support/lsp';
import { makeProject, serveModel } from '../support/project';
import { refundFiles, refundsRightly } from '../support/shop';

async function editor(files, script) {
  const project = makeProject(files);
  const model = await serveModel(script);
  const server = await startLanguageServer(project.root);
  const { uri } = await server.open('tools.json', project.read('tools.json'));
  const choice = { model: 'gateway:scripted', baseUrl: model.url };
  const run = (selection, asking: object = { model: choice }) =>
    server.request('toolgauge/run', { runId: '1', selection: { uri, ...selection }, ...asking });
  return { project, model, choice, run };
}

test('a run repeats its cases, and is finished by asking only for what it lacks', async () => {
  const { model, choice, run } = await editor(refundFiles(2), refundsRightly);
  const selection = { tool: 'refund_order', probes: [], repeat: 3 };
  const { file } = await run(selection);
  expect(
    readRun(file)
      .trials.map(({ repeat }) => repeat)
      .sort(),
  ).toEqual([0, 0, 1, 1, 2, 2]);

  writeFileSync(file, `${readFileSync(file, 'utf8').split('\n').slice(0, 5).join('\n')}\n`);
  model.requests.length = 0;
  const other = await run(selection, { model: { ...choice, model: 'gateway:other' }, resume: file });
  expect(other.stopped.message).toContain('only that model can finish it');
  expect(await run(selection, { model: choice, resume: file, afresh: true })).toEqual({ file });
  expect([readRun(file).trials.length, model.requests.length]).toEqual([6, 2]);
});

test("scenarios are drafted into the toolset's own file", async () => {
  const { project, run } = await editor({ 'tools.json': TOOLS }, draftsShop);
  expect(await run({ draft: 'scenarios' })).toEqual({ file: project.path('tools.scenarios.yaml') });
  expect(project.read('tools.scenarios.yaml')).toContain('origin: drafted');
});

test('logs are scored with no model', async () => {
  const call = { id: 'c', type: 'function', function: { name: 'refund_order', arguments: '{"order_id":"1"}' } };
  const log = [
    { role: 'user', content: 'Money back for 1' },
    { role: 'assistant', content: null, tool_calls: [call] },
    { role: 'tool', tool_call_id: 'c', content: 'Done' },
  ];
  const { project, run } = await editor({ ...refundFiles(1), 'log.json': log }, refundsRightly);
  const { file } = await run({ logs: [project.path('log.json')] }, {});
  expect(readRun(file).trials).toMatchObject([{ probe: 'recorded' }]);
});
