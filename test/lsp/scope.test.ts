import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, ROOT, serveModel } from '../support/project';
import { REFUND_DESK } from '../support/refund-scenarios';
import { call, drafts } from '../support/scripted-server';
import { refundFiles, refundsRightly, SHOP_TOOLS } from '../support/shop';
import { FULL_EDITOR, startSession } from './session';

const server = (name: string) => `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
export const add = (server: McpServer) => server.registerTool('${name}', { description: 'Do it.', inputSchema: {} }, run);
`;
const UNTYPED = JSON.stringify([
  {
    name: 'water',
    description: 'Start the sprinklers in the garden.',
    input_schema: { type: 'object', properties: { area: { description: 'The part of the garden.' } } },
  },
]);

test("each package's case file is checked against its own tools", async () => {
  const session = await startSession({
    'shop/package.json': {},
    'shop/src/a.ts': server('search'),
    'shop/src/b.ts': server('refund'),
    'mail/package.json': {},
    'mail/src/a.ts': server('search'),
    'mail/src/b.ts': server('send'),
  });
  const cases = 'cases:\n  - {id: a, user: Go, expect: [{tool: refund}]}\n';
  expect(await (await session.at('shop/src.cases.yaml', cases)).diagnostics()).toEqual([]);
  expect(await (await session.at('mail/src.cases.yaml', cases)).diagnostics()).toMatchObject([
    { message: expect.stringContaining('no tool `refund`') },
  ]);
});

test.each([{}, { toolsets: { lawn: { files: 'lawn.json' } } }])(
  'ignoring a finding leaves a namesake in another toolset alone, also through a rename, in the config %j',
  async (config) => {
    const session = await startSession({ 'toolgauge.json': config }, FULL_EDITOR);
    const [lawn, beds] = [await session.at('lawn.json', UNTYPED), await session.at('beds.json', UNTYPED)];
    const actions = await lawn.ask('codeAction', { range: lawn.rangeOf('area'), context: { diagnostics: [] } });
    session.project.write('toolgauge.json', session.applied(actions.at(-1).edit)['toolgauge.json']);

    expect(await lawn.diagnostics()).toEqual([]);
    expect(await beds.diagnostics()).toMatchObject([{ code: 'untyped-parameter' }]);
    for (const name of ['water', 'area']) {
      const renamed = async (file) =>
        Object.keys(session.applied(await file.ask('rename', { position: file.rangeOf(name).start, newName: 'x' })));
      expect(await renamed(beds)).toEqual(['beds.json']);
      expect(await renamed(lawn)).toContain('toolgauge.json');
    }
  },
);

test('an entry that names no toolset holds in all', async () => {
  const ignore = [{ rule: 'untyped-parameter', tool: 'water' }];
  const project = makeProject({ 'toolgauge.json': { ignore }, 'lawn.json': UNTYPED, 'beds.json': UNTYPED });
  expect((await project.cli('lint', '.')).stdout).not.toContain('untyped-parameter');
});

test('a case that the user saved does not keep the other tools from being drafted', async () => {
  const model = await serveModel((asked) => {
    if (asked.draftingFor) return drafts(['Find my bell', { query: 'bell' }]);
    return asked.user.includes('bell') ? call('search_orders', { query: 'bell' }) : refundsRightly(asked);
  });
  const session = await startSession(refundFiles(1));
  await session.request('toolgauge/run', {
    runId: '1',
    selection: { uri: session.uriOf('tools.json'), probes: ['baseline'] },
    model: { model: 'test:scripted', baseUrl: model.url },
  });
  expect(new Set(model.requests.flatMap((asked) => asked.draftingFor ?? []))).toEqual(new Set(['search_orders']));
  expect(session.project.read('tools.cases.yaml')).toContain('Find my bell');
});

test('with only scenarios, a ticked probe gets cases in the editor, and is reported as not run by the CLI', async () => {
  const session = await startSession(REFUND_DESK);
  const drafting = async (probes?) =>
    (await session.request('toolgauge/estimate', { uri: session.uriOf('tools.json'), probes })).value.draftRequests;
  expect(await drafting()).toBe(0);
  expect(await drafting(['baseline', 'format'])).toBeGreaterThan(0);

  const model = await serveModel(() => ({ text: 'No.' }));
  const { stdout } = await session.project.cli('run', 'tools.json', '--probes', 'format,scale', ...model.flags);
  expect(stdout).toMatch(/Not run\n +format, scale: the run has no cases/);
});

test.each(['.mcp.json', '.cursor/mcp.json'])("a server's listing goes when its entry in %s changes", async (name) => {
  const entry = (file: string) => ({
    servers: { shop: { command: process.execPath, args: [join(ROOT, 'test/support/mcp-server.mjs'), file] } },
  });
  const listed = SHOP_TOOLS.map(({ function: { name } }) => ({ name, inputSchema: { type: 'object' } }));
  const session = await startSession({ [name]: entry('one.txt'), 'one.txt': listed });
  const [{ uri, server: item }] = await session.request('toolgauge/toolsets', {});
  await session.request('toolgauge/listServer', { uri, shown: item.shown, inputs: {} });
  expect(await session.request('toolgauge/serverText', { uri })).toContain('refund_order');

  session.project.write(name, entry('two.txt'));
  expect(await session.request('toolgauge/serverText', { uri })).toBeNull();
  expect(await session.request('toolgauge/toolsets', {})).toMatchObject([{ tools: [], server: { isListed: false } }]);
  expect(await session.request('toolgauge/estimate', { uri })).toHaveProperty('refusal');
});

test('no case is saved while a mistake in the config hides where the cases are', async () => {
  const config = { toolsets: { shop: { files: 'tools.json', cases: 'test/shop.yaml' } }, modle: '' };
  const session = await startSession({ ...refundFiles(1), 'toolgauge.json': config });
  const answer = await session.request('toolgauge/editCase', {
    selection: { uri: session.uriOf('tools.json') },
    edit: { type: 'accept', case: 'refund-0' },
  });
  expect(answer.refusal.message).toContain('toolgauge.json');
});

test('a mark from the definitions of a server goes stale when something is deleted from the code', async () => {
  const mcp = `node ${JSON.stringify(join(ROOT, 'test/support/mcp-server.mjs'))} tools.txt`;
  const session = await startSession({
    'toolgauge.json': { toolsets: { shop: { files: 'shop.ts', mcp } } },
    'shop.ts': server('search'),
    'shop.cases.yaml': { cases: [{ id: 'a', user: 'Go', expect: [{ tool: 'search' }] }] },
    'tools.txt': [
      { name: 'search', description: 'Do it.', inputSchema: { type: 'object', title: 'Search', properties: {} } },
    ],
  });
  const model = await serveModel(() => ({ text: 'No.' }));
  await session.project.cli('run', 'shop', '--probes', 'baseline', ...model.flags);
  const file = await session.open('shop.ts', server('search'));
  const mark = async () => (await file.diagnostics()).find(({ code }) => code === 'measured/no-call')?.message;
  await expect.poll(mark, { timeout: 20_000 }).toMatch(/^(?!Stale)/);
  await file.replace("description: 'Do it.', ", '');
  expect(await mark()).toMatch(/^Stale/);
});
