import { expect, test } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver/node';
import { startLanguageServer } from '../support/lsp';
import { makeProject, serveModel } from '../support/project';
import { drafts } from '../support/scripted-server';
import { PLANTED, PLANTED_FILES, refundFiles, refundsRightly, SHOP_TOOLS } from '../support/shop';

async function editor(files, ...script: Parameters<typeof serveModel>) {
  const project = makeProject(files);
  const model = await serveModel(...script);
  const server = await startLanguageServer(project.root);
  const file = await server.open('tools.json', project.read('tools.json'));
  const events = [];
  server.connection.onNotification('toolgauge/runEvent', ({ event }) => void events.push(event));
  const choice = { model: 'gateway:scripted', baseUrl: model.url, headers: { 'X-Gateway': 'open sesame' } };
  const run = (selection = {}, token?) =>
    server.request('toolgauge/run', { runId: '1', selection: { uri: file.uri, ...selection }, model: choice }, token);
  return { project, model, server, file, events, run };
}

test('a run streams the trials that its file holds, and a failure leads to its parameter', async () => {
  const { server, file, events, run } = await editor(PLANTED_FILES, ({ user }) => PLANTED[user].reply, {
    demand: { 'X-Gateway': 'open sesame' },
  });
  const end = await run();

  const { value: saved } = await server.request('toolgauge/readRun', { file: end.file });
  expect(saved.trials).toHaveLength(44);
  expect(events.flatMap((event) => event.trials ?? [])).toEqual(saved.trials);
  expect(saved.trials.filter((trial) => trial.kind !== trial.case)).toEqual([]);
  const locate = (parameter: string) =>
    server.request('toolgauge/locate', { uri: file.uri, tool: 'search_orders', parameter });
  expect((await locate('/filter/limit')).range).toEqual(file.rangeOf('"limit"'));
  expect((await locate('/sort')).range).toEqual(file.rangeOf('"search_orders"'));
});

test('a run sends the text in the editor, saved or not', async () => {
  const { model, file, run } = await editor(refundFiles(1), refundsRightly);
  await file.replace('Give the money', 'Send the money');
  await run();
  expect(model.requests[0].tools[1].description).toMatch(/^Send the money/);
});

test('probing one tool drafts for it alone, offers all, and costs what was estimated', async () => {
  const three = drafts(...[1, 2, 3].map((id): [string, unknown] => [`Money back for ${id}`, { order_id: String(id) }]));
  const { model, server, file, events, run } = await editor({ 'tools.json': SHOP_TOOLS }, (asked) =>
    asked.draftingFor ? three : refundsRightly(asked),
  );
  const { value: estimate } = await server.request('toolgauge/estimate', { uri: file.uri, tool: 'refund_order' });
  await run({ tool: 'refund_order' });

  expect(estimate).toMatchObject({ cases: 3, draftRequests: 1, requests: model.requests.length });
  expect(events.find((event) => event.type === 'drafted')).toMatchObject({ cases: 3, fromSchema: [] });
  expect(model.requests.at(-1)?.tools).toHaveLength(2);
});

test('diagnostics are answered during a run, and cancelling keeps its trials', async () => {
  const cancel = new CancellationTokenSource();
  const { model, server, file, run } = await editor(refundFiles(10), (asked) =>
    model.requests.length > 1 ? new Promise(() => {}) : refundsRightly(asked),
  );
  const running = run({}, cancel.token);
  await expect.poll(() => model.requests.length, { timeout: 20_000 }).toBeGreaterThan(1);
  expect(await file.diagnostics()).toEqual([]);
  cancel.cancel();

  const end = await running;
  expect(end.stopped).toBe('cancelled');
  expect((await server.request('toolgauge/readRun', { file: end.file })).value.trials).toHaveLength(1);
});

test('a wrong key is one refusal, and no trial', async () => {
  const { events, run } = await editor(refundFiles(5), refundsRightly, { demand: { Authorization: 'Bearer right' } });
  expect(await run()).toEqual({ stopped: { cause: 'auth', message: expect.any(String) } });
  expect(events.filter((event) => event.type === 'trials')).toEqual([]);
});
