import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lockerSuite } from '../support/locker-suite';
import { startLanguageServer } from '../support/lsp';
import { makeProject, serveModel } from '../support/project';
import { call } from '../support/scripted-server';
import { refundFiles, refundsRightly } from '../support/shop';

async function editor(files = {}) {
  const project = makeProject({ ...lockerSuite('data', 4), ...files });
  const model = await serveModel((asked) =>
    asked.user.includes('locker') ? call('open_locker', { locker: 1 }) : refundsRightly(asked),
  );
  const server = await startLanguageServer(project.root);
  const choice = { model: 'gateway:scripted', baseUrl: model.url };
  const job = { name: 'bfcl', folder: join(project.root, 'data'), prompted: false };
  const run = (selection: object = job) => server.request('toolgauge/run', { runId: '1', selection, model: choice });
  return { project, model, server, choice, job, run };
}

test('a suite is estimated without a request, and keeps to the budget of the workspace', async () => {
  const { model, server, choice, job, run } = await editor({ 'toolgauge.json': { budget: { requests: 3 } } });
  const estimate = async () => (await server.request('toolgauge/estimate', { ...job, model: choice })).value;
  expect(await estimate()).toMatchObject({ cases: 4, requests: 4, cached: 0 });
  expect(model.requests).toEqual([]);

  expect((await run()).stopped).toMatchObject({ cause: 'budget' });
  expect(model.requests).toHaveLength(3);
});

test("a model in prompt mode gets the suite's own prompt", async () => {
  const { server, choice, job } = await editor();
  const model = { ...choice, api: 'prompt' };
  const { file } = await server.request('toolgauge/run', { runId: '1', selection: job, model });
  expect((await server.request('toolgauge/readRun', { file })).value.header.suite.prompted).toBe(true);
});

test("a suite's run is in the workspace's history, and is no toolset's, even one of the same name", async () => {
  const { project, server, choice, run } = await editor(refundFiles(2));
  const { file } = await run();
  const { header, trials } = (await server.request('toolgauge/readRun', { file })).value;
  const mcp = { command: process.execPath };
  project.write('toolgauge.json', { toolsets: { [header.toolset.name]: { files: ['tools.json'], mcp } } });
  const { uri } = await server.open('tools.json', project.read('tools.json'));

  expect(await server.request('toolgauge/history', {})).toMatchObject([
    { file, cases: 4, trials: 4, accuracy: { rate: 0.25 } },
  ]);
  expect(await server.request('toolgauge/history', { selection: { uri } })).toEqual([]);
  expect(await server.request('toolgauge/runSource', { file })).toBeNull();
  const { refusal } = await server.request('toolgauge/curl', { file, trial: trials[0], model: choice });
  expect(refusal.message).toContain("A suite's run file");
});
