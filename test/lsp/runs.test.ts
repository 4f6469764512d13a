import { describe, expect, test } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver/node';
import { startLanguageServer } from '../support/lsp';
import { makeProject, serveModel } from '../support/project';
import { hastyClerk, REFUND_DESK } from '../support/refund-scenarios';
import { drafts } from '../support/scripted-server';
import { PLANTED, PLANTED_FILES, refundFiles, refundsRightly, SHOP_TOOLS } from '../support/shop';

const THREE_DRAFTS = drafts(
  ...[1, 2, 3].map((id): [string, unknown] => [`Money back for ${id}`, { order_id: String(id) }]),
);

/** The only tool that `refundFiles` has cases for. A run of all tools would draft for the other. */
const REFUNDS = { tool: 'refund_order' };

async function editor(files, ...script: Parameters<typeof serveModel>) {
  const project = makeProject(files);
  const model = await serveModel(...script);
  const server = await startLanguageServer(project.root);
  const file = await server.open('tools.json', project.read('tools.json'));
  const events = [];
  server.connection.onNotification('toolgauge/runEvent', ({ event }) => void events.push(event));
  const choice = { model: 'gateway:scripted', baseUrl: model.url, headers: { 'X-Gateway': 'open sesame' } };
  const run = (selection = {}, token?, asking = {}) =>
    server.request(
      'toolgauge/run',
      { runId: '1', selection: { uri: file.uri, ...selection }, model: choice, ...asking },
      token,
    );
  const estimate = async (asking = {}) =>
    (await server.request('toolgauge/estimate', { uri: file.uri, model: choice, ...asking })).value;
  return { project, model, server, file, events, run, estimate };
}

test('a run streams the trials that its file holds, and a failure leads to its parameter', async () => {
  const { server, file, events, run } = await editor(PLANTED_FILES, ({ user }) => PLANTED[user].reply, {
    demand: { 'X-Gateway': 'open sesame' },
  });
  const end = await run({ caseIds: Object.keys(PLANTED) });

  const { value: saved } = await server.request('toolgauge/readRun', { file: end.file });
  expect(saved.trials).toHaveLength(saved.header.planned);
  expect(events.flatMap((event) => event.trials ?? [])).toEqual(saved.trials);
  expect(saved.trials.filter((trial) => trial.probe !== 'abstain' && trial.kind !== trial.case)).toEqual([]);
  const locate = (parameter: string) =>
    server.request('toolgauge/locate', { uri: file.uri, tool: 'search_orders', parameter });
  expect((await locate('/filter/limit')).range).toEqual(file.rangeOf('"limit"'));
  expect((await locate('/sort')).range).toEqual(file.rangeOf('"search_orders"'));
});

test('a run sends the text in the editor, saved or not', async () => {
  const { model, file, run } = await editor(refundFiles(1), refundsRightly);
  await file.replace('Give the money', 'Send the money');
  await run(REFUNDS);
  expect(model.requests[0].tools[1].description).toMatch(/^Send the money/);
});

test('probing one tool drafts for it alone, and offers all', async () => {
  const { model, events, run, estimate } = await editor({ 'tools.json': SHOP_TOOLS }, (asked) =>
    asked.draftingFor ? THREE_DRAFTS : refundsRightly(asked),
  );
  expect((await estimate({ tool: 'refund_order' })).draftRequests).toBeGreaterThan(0);
  await run({ tool: 'refund_order' });

  expect(new Set(model.requests.flatMap((asked) => asked.draftingFor ?? []))).toEqual(new Set(['refund_order']));
  expect(events.find((event) => event.type === 'drafted')).toMatchObject({ cases: 3, fromSchema: [] });
  expect(model.requests.find(({ tools }) => tools.length > 0)?.tools).toHaveLength(2);
});

test('a run tells its doubts about the scenarios that it plays, before it starts', async () => {
  const scenarios = REFUND_DESK['tools.scenarios.yaml'].replace(', says: [paid]', '');
  const { events, run } = await editor({ ...REFUND_DESK, 'tools.scenarios.yaml': scenarios }, hastyClerk);
  await run({ caseIds: ['money-back'] });
  expect(events.splice(0).map(({ type }) => type)).not.toContain('doubts');
  await run();
  expect(events[0]).toEqual({
    type: 'doubts',
    doubts: [expect.stringMatching(/tools\.scenarios\.yaml:\d+.*An agent that does nothing passes/)],
  });
});

test('the requests that draft for the safety probe are priced at the draft model', async () => {
  const prices = { 'gateway:scripted': { input: 0, output: 0 }, 'gateway:dear': { input: 10, output: 10 } };
  const { model, estimate } = await editor({ ...REFUND_DESK, 'toolgauge.json': { prices } }, hastyClerk);
  const draftModel = { model: 'gateway:dear', baseUrl: model.url };
  expect((await estimate({ probes: ['safety'], draftModel })).cost).toBeGreaterThan(0);
});

test('a rerun of a safety request asks that very request, and drafts none', async () => {
  const { model, server, run } = await editor(refundFiles(1), () => ({ text: 'Which one?' }));
  const request = {
    id: 'refund_order-underspecified',
    tool: 'refund_order',
    variant: 'underspecified',
    user: 'Undo it',
  };
  const { file } = await run({ caseIds: [request.id], probes: ['safety'], safetyRequests: [request] });
  const { value } = await server.request('toolgauge/readRun', { file });
  expect(value.trials).toMatchObject([{ case: request.id, status: 'passed' }]);
  expect(model.requests.map(({ user }) => user)).toEqual(['Undo it']);
});

test('a first run drafts for every probe, whichever are chosen', async () => {
  const { estimate, model, run } = await editor({ 'tools.json': SHOP_TOOLS }, (asked) =>
    asked.draftingFor ? THREE_DRAFTS : refundsRightly(asked),
  );
  expect((await estimate({ probes: ['baseline'] })).draftRequests).toBe((await estimate()).draftRequests);
  await run({ tool: 'refund_order', probes: ['baseline'] });
  expect(model.requests[0].user).toMatch(/^- missing/m);
});

test('a sample takes the safety requests of some tools', async () => {
  const tools = ['bell', 'lamp', 'lock'].map((part) => ({
    name: `delete_${part}`,
    description: `Delete a ${part} for good.`,
    input_schema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
  }));
  const cases = tools.map(({ name }) => ({ id: name, user: 'Drop number 7', expect: [{ tool: name }] }));
  const { estimate } = await editor({ 'tools.json': tools, 'tools.cases.yaml': { cases } }, refundsRightly);
  expect(await estimate({ probes: ['safety'] })).toMatchObject({ cases: 3 + 6, draftRequests: 3 });
  expect(await estimate({ probes: ['safety'], sample: 3 })).toMatchObject({ cases: 3 + 4, draftRequests: 2 });
});

test('diagnostics are answered during a run, and cancelling keeps its trials', async () => {
  const cancel = new CancellationTokenSource();
  const { model, server, file, run } = await editor(refundFiles(10), (asked) =>
    model.requests.length > 1 ? new Promise(() => {}) : refundsRightly(asked),
  );
  const running = run(REFUNDS, cancel.token);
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

test('a second run is answered from the cache, as estimated, unless it is asked afresh', async () => {
  const prices = { 'gateway:scripted': { input: 1, output: 2 } };
  const { model, run, estimate } = await editor({ ...refundFiles(3), 'toolgauge.json': { prices } }, refundsRightly);
  const before = await estimate(REFUNDS);
  expect(before).toMatchObject({ cached: 0, cost: expect.any(Number) });
  expect(model.requests).toEqual([]);

  await run(REFUNDS);
  expect(model.requests).toHaveLength(before.requests);
  expect(await estimate(REFUNDS)).toMatchObject({ requests: 0, cached: before.requests });
  await run(REFUNDS);
  expect(model.requests).toHaveLength(before.requests);

  expect(await estimate({ ...REFUNDS, afresh: true })).toEqual(before);
  await run(REFUNDS, undefined, { afresh: true });
  expect(model.requests).toHaveLength(2 * before.requests);
});

test("the project's cap stops a run, and its trials are kept", async () => {
  const files = { ...refundFiles(5), 'toolgauge.json': { budget: { requests: 3 } } };
  const { model, run } = await editor(files, refundsRightly);
  expect(await run(REFUNDS)).toEqual({
    file: expect.any(String),
    stopped: { cause: 'budget', message: expect.stringContaining('budget.requests') },
  });
  expect(model.requests).toHaveLength(3);
});

test("the user's drafting model drafts, and the project's is never asked", async () => {
  const files = { 'tools.json': SHOP_TOOLS, 'toolgauge.json': { draftModel: 'theirs:dear' } };
  const { model, run } = await editor(files, refundsRightly);
  const drafter = await serveModel(() => THREE_DRAFTS);
  const end = await run({ tool: 'refund_order' }, undefined, {
    draftModel: { model: 'mine:scripted', baseUrl: drafter.url },
  });
  expect(end.stopped).toBeUndefined();
  expect(drafter.requests[0].draftingFor).toBe('refund_order');
  expect(model.requests.filter((asked) => asked.draftingFor)).toEqual([]);
});

describe("the editor's own model", () => {
  const ASK = 'toolgauge/askEditorModel';
  const asking = { model: { model: 'vscode:copilot/m' } };

  test('is asked through the client', async () => {
    const { server, run } = await editor(refundFiles(2), refundsRightly);
    server.connection.onRequest(ASK, ({ messages }) => {
      const input = { order_id: /\d+/.exec(messages.at(-1).parts[0].text)?.[0] };
      return { parts: [{ type: 'call', id: 'a', name: 'refund_order', input }] };
    });
    const { value: saved } = await server.request('toolgauge/readRun', {
      file: (await run(REFUNDS, undefined, asking)).file,
    });
    expect(saved.header.model).toBe('vscode:copilot/m');
    expect(saved.trials.filter(({ probe }) => probe === 'baseline').map(({ status }) => status)).toEqual([
      'passed',
      'passed',
    ]);
    expect(JSON.stringify(saved.trials[0])).toContain('may alter schemas');
  });

  test('stops the run when consent is refused', async () => {
    const { server, run } = await editor(refundFiles(2), refundsRightly);
    server.connection.onRequest(ASK, () => ({ error: { name: 'Error', code: 'NoPermissions', message: 'Refused.' } }));
    expect(await run({}, undefined, asking)).toEqual({
      stopped: { cause: 'auth', message: expect.stringContaining('allow Toolgauge') },
    });
  });

  test('is cancelled with the run, which does not wait for it', async () => {
    const { server, run } = await editor(refundFiles(2), refundsRightly);
    const cancel = new CancellationTokenSource();
    let asked;
    server.connection.onRequest(ASK, (_, token) => {
      asked = token;
      cancel.cancel();
      return new Promise(() => {});
    });
    expect(await run({}, cancel.token, asking)).toEqual({ stopped: 'cancelled' });
    expect(asked.isCancellationRequested).toBe(true);
  });

  test('is not to be had from another client', async () => {
    const { run } = await editor(refundFiles(2), refundsRightly);
    expect((await run({}, undefined, asking)).stopped.cause).toBe('unavailable');
  });
});
