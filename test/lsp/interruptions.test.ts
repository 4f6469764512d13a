import { chmodSync, readdirSync, renameSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { FileChangeType } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { parse } from 'yaml';
import { serveModel } from '../support/project';
import { drafts } from '../support/scripted-server';
import { refundFiles, refundsRightly, SHOP_TOOLS } from '../support/shop';
import { startSession } from './session';

const CASES = 'tools.cases.yaml';
const NO_CASES = { 'tools.json': SHOP_TOOLS, [CASES]: 'version: 1\n' };
const DRAFTS = drafts(...[1, 2, 3].map((id): [string, unknown] => [`Money back for ${id}`, { order_id: String(id) }]));
const WATCHING = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true }, workspaceFolders: true } };

type Session = Awaited<ReturnType<typeof startSession>>;

const run = (session: Session, baseUrl: string) =>
  session.request('toolgauge/run', {
    runId: '1',
    selection: { uri: session.uriOf('tools.json'), tool: 'refund_order' },
    model: { model: 'gateway:scripted', baseUrl },
  });

const drafter = (meanwhile = () => {}) =>
  serveModel((asked) => {
    if (!asked.draftingFor) return refundsRightly(asked);
    meanwhile();
    return DRAFTS;
  });

describe('drafts', () => {
  test('go into an open case file through the editor, on the text as it is by then', async () => {
    const session = await startSession(NO_CASES);
    const file = await session.open(CASES, 'version: 1\n# unsaved\n');
    let saved = '';
    session.connection.onRequest('toolgauge/saveEdit', async ({ documentChanges: [{ textDocument, edits }] }) => {
      if (file.document.version === 1) await file.replace('# unsaved', '# unsaved\n# typed meanwhile');
      if (textDocument.version !== file.document.version) return { value: false };
      saved = TextDocument.applyEdits(file.document, edits);
      return { value: true };
    });

    expect((await run(session, (await drafter()).url)).stopped).toBeUndefined();
    expect(saved).toContain('# unsaved\n# typed meanwhile');
    expect(parse(saved).cases).toHaveLength(3);
    expect(session.project.read(CASES)).toBe(NO_CASES[CASES]);
  });

  test('are kept in a file that the error names, if the case file breaks meanwhile', async () => {
    const session = await startSession(NO_CASES);
    const model = await drafter(() => session.project.write(CASES, 'cases: [{id: half'));
    const { stopped } = await run(session, model.url);

    const [name] = readdirSync(session.project.path('.toolgauge/drafts'));
    expect(stopped.message).toMatch(new RegExp(`${CASES}:1:.*The drafts are kept in .*${name}`, 's'));
    expect(parse(session.project.read(`.toolgauge/drafts/${name}`)).cases).toHaveLength(3);
    expect(session.project.read(CASES)).toBe('cases: [{id: half');
  });

  test.skipIf(process.getuid?.() === 0)('are not asked for if the case file is read-only', async () => {
    const session = await startSession(NO_CASES);
    chmodSync(session.project.path(CASES), 0o444);
    const model = await drafter();
    expect((await run(session, model.url)).stopped.message).toMatch(/Cannot write .*permission was denied/);
    expect(model.requests).toEqual([]);
  });
});

test('a server that is ended in the middle of a run leaves no lock', async () => {
  const session = await startSession({ ...refundFiles(2), 'tools.json': SHOP_TOOLS.slice(1) });
  const model = await serveModel(() => new Promise(() => {}));
  const locks = () => readdirSync(session.project.path('.toolgauge/runs')).filter((name) => name.endsWith('.lock'));
  run(session, model.url).catch(() => undefined);
  await expect.poll(() => model.requests.length, { timeout: 20_000 }).toBeGreaterThan(0);
  expect(locks()).toHaveLength(1);

  await session.connection.sendRequest('shutdown');
  await session.connection.sendNotification('exit');
  await expect.poll(locks, { timeout: 20_000 }).toEqual([]);
});

describe('the toolsets', () => {
  const FILES = { 'old/tools.json': SHOP_TOOLS };
  const places = async (session: Session, params = {}) =>
    (await session.request('toolgauge/toolsets', params)).map(({ detail }) => detail);
  const move = ({ project }: Session) => renameSync(project.path('old'), project.path('new'));

  test.each([
    ['old', FileChangeType.Deleted],
    ['new', FileChangeType.Created],
  ])('follow a folder that is reported without its files, as %s', async (name, type) => {
    const session = await startSession(FILES, WATCHING);
    expect(await places(session)).toEqual(['old/tools.json']);
    move(session);
    const changes = [{ uri: session.uriOf(name), type }];
    await session.connection.sendNotification('workspace/didChangeWatchedFiles', { changes });
    expect(await places(session)).toEqual(['new/tools.json']);
  });

  test('are searched afresh on request, whatever the watcher has missed', async () => {
    const session = await startSession(FILES, WATCHING);
    await places(session);
    move(session);
    expect(await places(session, { afresh: true })).toEqual(['new/tools.json']);
  });

  test('change with the roots, and name theirs', async () => {
    const session = await startSession({ 'a/tools.json': SHOP_TOOLS, 'b/tools.json': SHOP_TOOLS }, WATCHING);
    const added = ['a', 'b'].map((name) => ({ uri: session.uriOf(name), name: `Shop ${name}` }));
    session.connection.onRequest('workspace/workspaceFolders', () => added);
    const changed = new Promise((resolve) => session.connection.onNotification('toolgauge/changed', resolve));
    await session.connection.sendNotification('workspace/didChangeWorkspaceFolders', { event: { added, removed: [] } });
    await changed;
    expect(await places(session)).toEqual(['Shop a · tools.json', 'Shop b · tools.json']);
  });

  test('say of a file that has gone that it has', async () => {
    const session = await startSession(FILES, WATCHING);
    await places(session);
    move(session);
    const { refusal } = await session.request('toolgauge/sources', { uri: session.uriOf('old/tools.json') });
    expect(refusal.message).toMatch(/^tools.json has been moved or deleted/);
  });
});
