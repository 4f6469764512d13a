import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver/node';
import { caseOfTry } from '../../media/src/case-edits';
import { DEPOT_ARGS, DEPOT_CASES, DEPOT_TOKEN, DEPOT_TOOLS } from '../support/depot';
import { depotAgent, depotFiles, depotLog, depotScript } from '../support/depot';
import { isRunning } from '../support/live-server';
import { call, startScriptedServer } from '../support/scripted-server';
import { withEdit } from '../../server/src/service/edit-case';
import { SourceFile } from '../../server/src/base/syntax/source';
import { startSession } from './session';

const inputs = { token: DEPOT_TOKEN };

/** An editor in which the depot has been listed. */
async function depot(script = depotAgent) {
  const gateway = await startScriptedServer(script);
  onTestFinished(() => gateway.close());
  const editor = await startSession({ ...depotFiles(), 'depot.cases.yaml': DEPOT_CASES });
  const model = { model: 'gateway:scripted', baseUrl: gateway.url };
  const list = async () => {
    const [{ server }] = await editor.request('toolgauge/toolsets', { afresh: true });
    await editor.request('toolgauge/listServer', { uri: server.uri, shown: server.shown, inputs });
    return { uri: server.uri, probes: ['baseline'] };
  };
  const selection = await list();
  const agree = async (mode: string) => {
    const { server, tools } = (await editor.request('toolgauge/callable', { selection, mode })).value;
    return { mode, uri: server.uri, shown: server.shown, tools, inputs };
  };
  return {
    ...editor,
    gateway,
    selection,
    list,
    agree,
    log: () => depotLog(editor.project.root),
    run: (consent?: object, more = {}) =>
      editor.request('toolgauge/run', { runId: 'run', selection: { ...selection, ...more }, model, consent }),
    tryIt: (user: string, consent?: object, token?) =>
      editor.request('toolgauge/try', { selection, user, model, consent }, token),
  };
}

describe('consent', () => {
  test('is for the declared reads or for all, and nothing is called without it', async () => {
    const { agree, run, tryIt, log, request } = await depot();
    const consent = await agree('read');
    expect(consent.tools.toSorted()).toEqual(['count_stock', 'find_part']);
    expect((await agree('all')).tools).toHaveLength(3);
    expect(await run(undefined, { live: 'all' })).toEqual({ file: expect.any(String) });
    expect((await tryIt('Count the bells')).value.route).toBeUndefined();
    expect(log()).toEqual({ calls: [], pids: [expect.any(Number)] });

    const { file } = await run(consent);
    expect((await request('toolgauge/readRun', { file })).value.header.live.mode).toBe('read');
    expect(log().calls).toContainEqual({ tool: 'count_stock', args: { shelf: '3' } });
    expect(log().pids.filter(isRunning)).toEqual([]);
  });

  test('lapses when the declaration changes, even once the new one is listed', async () => {
    const { agree, run, tryIt, log, list, project } = await depot();
    const consent = await agree('read');
    project.write('.vscode/mcp.json', depotFiles('--production')['.vscode/mcp.json']);
    await list();
    expect((await run(consent)).stopped.message).toMatch(/declaration has changed/);
    expect((await tryIt('Count the bells', consent)).refusal.message).toMatch(/declaration has changed/);
    expect(log().calls).toEqual([]);
  });

  test('lapses when a file makes another tool callable', async () => {
    const { agree, run, log, list, project } = await depot();
    const consent = await agree('read');
    project.write('listed.txt', depotScript([...DEPOT_TOOLS, { ...DEPOT_TOOLS[0]!, name: 'find_customer' }]));
    await list();
    expect((await run(consent)).stopped.message).toMatch(/tools that may be called have changed/);
    expect(log().calls).toEqual([]);
  });

  test('is offered by a lens only where there is a server', async () => {
    const mcp = ['node', ...DEPOT_ARGS].join(' ');
    const tools = JSON.stringify(DEPOT_TOOLS);
    const { open } = await startSession({
      'toolgauge.json': { toolsets: { depot: { files: ['paired.json'], mcp } } },
      'paired.json': tools,
      'alone.json': tools,
    });
    const titles = async (name: string) =>
      (await (await open(name, tools)).ask('codeLens')).map(({ command }) => command.title);
    expect(await titles('paired.json')).toContain('Benchmark live…');
    expect(await titles('alone.json')).not.toContain('Benchmark live…');
  });
});

describe('a live try', () => {
  test.each([
    ['read', 'Count the bells', ['find_part', 'count_stock'], { tool: 'count_stock', args: { shelf: 'A-3' } }],
    ['read', 'Scrap the bells', ['find_part'], { tool: 'scrap_part', args: { part: 'P-17' } }],
    ['all', 'Scrap the bells', ['find_part', 'scrap_part'], { tool: 'scrap_part', args: { part: 'P-17' } }],
  ])('under %s, "%s" becomes a case that passes with no server', async (mode, user, sent, expected) => {
    const { agree, tryIt, run, log, project, request, gateway } = await depot();
    const { value } = await tryIt(user, await agree(mode));
    const [lookup, last, words] = value.route.steps;
    expect(lookup).toMatchObject({ isLookup: true, served: { tokens: expect.any(Number) } });
    expect(last.isUnsent).toBe(sent.length === 1 || undefined);
    expect(words?.type).toBe(sent.length === 1 ? undefined : 'words');
    expect(JSON.stringify([value, gateway.requests])).not.toContain(DEPOT_TOKEN);

    const edit = caseOfTry(user, value)!;
    expect(edit).toMatchObject({ expect: [expected], results: { find_part: [{ part: 'P-17', shelf: 'A-3' }] } });
    project.write('depot.cases.yaml', withEdit(new SourceFile('depot.cases.yaml', ''), edit).text);
    expect(project.read('depot.cases.yaml')).toContain('real data');
    const { file } = await run(undefined, { caseIds: [user.toLowerCase().replaceAll(' ', '-')] });
    const { trials } = (await request('toolgauge/readRun', { file })).value;
    expect(trials).toMatchObject([{ status: 'passed', detour: ['find_part'] }]);
    expect(log().calls.map(({ tool }) => tool)).toEqual(sent);
  });

  test('ends at an invalid call, which is not sent and cannot be saved', async () => {
    const { agree, tryIt, log } = await depot(() => call('count_stock', { shelf: 3 }));
    const { value } = await tryIt('Count', await agree('all'));
    expect(value.route.steps).toMatchObject([{ isUnsent: true, problems: [{ parameter: '/shelf' }] }]);
    expect(caseOfTry('Count', value)).toBeUndefined();
    expect(log().calls).toEqual([]);
  });

  test('stops a model that never ends', async () => {
    const { agree, tryIt, log } = await depot(() => call('find_part', { name: 'bell' }));
    const { value } = await tryIt('Look', await agree('read'));
    expect(value.stopped.message).toMatch(/8 replies/);
    expect(log().calls).toHaveLength(8);
  });

  test("keeps the route up to a server's crash, with one message", async () => {
    const { agree, tryIt } = await depot();
    const { value } = await tryIt('Count the crash', await agree('read'));
    expect(value.route.steps).toMatchObject([{ tool: 'find_part' }]);
    expect(value.route.steps[0].isUnsent).toBeUndefined();
    expect(value.stopped.message).toMatch(/code 3/);
    expect(caseOfTry('Count the crash', value)).toBeUndefined();
  });

  test.each(['cancelled', 'shut down'])('leaves no server running once it is %s', async (end) => {
    const { agree, tryIt, log, connection } = await depot();
    const cancel = new CancellationTokenSource();
    void tryIt('Count the hang', await agree('read'), cancel.token).catch(() => undefined);
    await vi.waitUntil(() => log().calls.length > 0, 20_000);
    expect(log().pids.filter(isRunning)).toHaveLength(1);
    if (end === 'cancelled') cancel.cancel();
    else await connection.sendRequest('shutdown').then(() => connection.sendNotification('exit'));
    await expect.poll(() => log().pids.filter(isRunning), { timeout: 20_000 }).toEqual([]);
  });
});
