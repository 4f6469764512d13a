import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { PARTIAL_TOOL, PYTHON_SHOP, TYPESCRIPT_SHOP } from '../support/code-shop';
import { startLanguageServer } from '../support/lsp';
import { makeProject, ROOT, serveModel } from '../support/project';
import { call } from '../support/scripted-server';

async function editor(files: Record<string, unknown>) {
  const project = makeProject(files);
  const server = await startLanguageServer(project.root);
  return { project, server, open: (name: string) => server.open(name, project.read(name)) };
}
const rules = async (file) => (await file.diagnostics()).map(({ code }) => code);

test('a finding in one file follows the typing in another', async () => {
  const { open } = await editor(TYPESCRIPT_SHOP);
  const tracking = await open('src/tracking.ts');
  expect(await rules(tracking)).toEqual(['confusable-tools']);
  const [orders, fields] = [await open('src/orders.ts'), await open('src/fields.ts')];
  expect(await fields.diagnostics()).toMatchObject([{ range: fields.rangeOf('hydration') }]);

  await orders.replace(
    'Show the items and the total of one purchase.',
    'Print a gift receipt for the customer to sign.',
  );
  await fields.replace('z.number()', "z.number().describe('Water as a percentage of the flour.')");
  expect([await rules(tracking), await rules(fields)]).toEqual([[], []]);
});

test('tools are compared while a third file puts them on one server, as in the CLI', async () => {
  const adder = (name: string) =>
    `export const ${name} = (server) => server.registerTool('bake', { description: 'Bake a ${name} loaf.' }, handle);`;
  const { project, open } = await editor({
    'rye.ts': adder('rye'),
    'spelt.ts': adder('spelt'),
    'main.ts': "import { rye } from './rye';\nimport { spelt } from './spelt';\nrye(server);\nspelt(server);",
  });
  const spelt = await open('spelt.ts');
  expect(await rules(spelt)).toEqual(['duplicate-name']);
  expect((await project.cli('lint', '.')).stdout).toMatch(/^spelt\.ts:1:.* duplicate-name$/m);
  await (await open('main.ts')).replace('spelt(server)', 'spelt(other)');
  expect(await rules(spelt)).toEqual([]);
});

test('a tool in code has a lens and a hover, and its language keeps its own outline, completion and rename', async () => {
  const file = await (await editor({ 'server.py': PYTHON_SHOP })).open('server.py');
  const position = file.rangeOf('hydration').start;
  expect((await file.ask('codeLens')).map(({ range }) => range.start.line)).toEqual([5, 5]);
  expect((await file.ask('hover', { position })).contents.value).toContain('hydration: number');
  expect([
    await file.ask('documentSymbol'),
    await file.ask('completion', { position }),
    await file.ask('prepareRename', { position }),
  ]).toEqual([null, [], null]);
});

test.each([
  ['src/fields.ts', 'Add a description', ['placeholder-description']],
  ['src/fields.ts', 'Ignore missing-parameter-description with a comment', []],
  ['server.py', 'Add a description', ['placeholder-description']],
  ['server.py', 'Ignore missing-parameter-description with a comment', []],
])('in %s, "%s" edits the source', async (name, title, after) => {
  const { open } = await editor({ ...TYPESCRIPT_SHOP, 'server.py': PYTHON_SHOP });
  await (await open('src/orders.ts')).diagnostics();
  const file = await open(name);
  const actions = await file.ask('codeAction', { range: file.rangeOf('hydration'), context: { diagnostics: [] } });
  await file.replace(
    file.document.getText(),
    TextDocument.applyEdits(file.document, actions.find((action) => action.title === title).edit.changes[file.uri]),
  );
  expect(await rules(file)).toEqual(after);
});

test("a run from one file offers the whole toolset, and a failure leads to the parameter's line", async () => {
  const model = await serveModel(() => call('bake_loaf', { count: 2, hydration: '70' }));
  const cases = {
    cases: [{ id: 'a', user: 'Two loaves at 70', expect: [{ tool: 'bake_loaf', args: { hydration: 70 } }] }],
  };
  const { server, open } = await editor({ ...TYPESCRIPT_SHOP, 'src.cases.yaml': cases });
  const { uri } = await open('src/tracking.ts');
  const { file } = await server.request('toolgauge/run', {
    runId: '1',
    selection: { uri, tool: 'bake_loaf' },
    model: { model: 'test:scripted', baseUrl: model.url },
  });

  expect((await server.request('toolgauge/readRun', { file })).value.trials[0]).toMatchObject({
    kind: 'type-coercion',
    parameter: '/hydration',
  });
  expect(model.requests[0].tools).toHaveLength(3);
  expect(await server.request('toolgauge/locate', { uri, tool: 'bake_loaf', parameter: '/hydration' })).toMatchObject({
    uri: server.uriOf('src/fields.ts'),
    range: { start: { line: 3, character: 2 } },
  });
  const stale = await open('src.cases.yaml');
  await stale.replace('bake_loaf', 'bake_bread');
  expect(await stale.diagnostics()).toMatchObject([{ message: expect.stringContaining('no tool `bake_bread`') }]);
});

test("a server starts only when asked with the command that was shown, and its definitions are probed on the source's lines", async () => {
  const exact = {
    name: 'pack_box',
    description: 'Wrap the goods.',
    inputSchema: { type: 'object', properties: { label: { type: 'string' } } },
  };
  const launcher = `import { writeFileSync } from 'node:fs';\nwriteFileSync('started', '');\nprocess.argv[1] = ${JSON.stringify(join(ROOT, 'test/support/mcp-server.mjs'))};\nawait import(process.argv[1]);`;
  const { project, server, open } = await editor({
    'box.ts': PARTIAL_TOOL,
    'box.cases.yaml': { cases: [{ id: 'a', user: 'Pack A', expect: [{ tool: 'pack_box' }] }] },
    '.live/tools.json': [exact],
    '.live/start.mjs': launcher,
    '.vscode/mcp.json': {
      servers: { packer: { command: process.execPath, args: ['.live/start.mjs', '.live/tools.json'] } },
    },
  });
  const file = await open('box.ts');
  const toolsets = await server.request('toolgauge/toolsets', {});
  expect(toolsets).toMatchObject([
    { name: 'box', tools: [{ isPartial: true }] },
    { name: 'packer', tools: [], server: { isListed: false } },
  ]);
  const { value: sources } = await server.request('toolgauge/sources', { uri: file.uri });
  const [{ uri, shown }] = sources.servers;
  expect(sources.partial).toEqual(['pack_box']);
  expect(await server.request('toolgauge/listServer', { uri, shown: 'another command', inputs: {} })).toHaveProperty(
    'refusal',
  );
  expect(existsSync(project.path('started'))).toBe(false);

  expect(await server.request('toolgauge/listServer', { uri, shown, inputs: {} })).toEqual({ value: { tools: 1 } });
  const model = await serveModel(() => call('pack_box'));
  await server.request('toolgauge/run', {
    runId: '1',
    selection: { uri: file.uri, server: uri },
    model: { model: 'test:scripted', baseUrl: model.url },
  });
  expect(model.requests[0].tools[0].description).toBe('Wrap the goods.');
  expect(
    await server.request('toolgauge/locate', { uri: file.uri, server: uri, tool: 'pack_box', parameter: '/label' }),
  ).toEqual({ uri: file.uri, range: file.rangeOf('label') });
});

test('a tool that another file names has its findings, lenses and comments where it is defined', async () => {
  const { server, open } = await editor({
    'tools/weather.ts':
      "import { tool } from 'ai';\nimport { z } from 'zod';\n\nexport const weatherTool = tool({\n  description: 'Tell whether it will rain.',\n  inputSchema: z.object({ horizon: z.number() }),\n  execute,\n});\n",
    'route.ts': "import { weatherTool } from './tools/weather';\n\nstreamText({ tools: { forecast: weatherTool } });\n",
  });
  const file = await open('tools/weather.ts');
  expect(await rules(file)).toEqual(['missing-parameter-description']);
  expect((await file.ask('codeLens')).at(-1)).toMatchObject({
    range: { start: { line: 3 } },
    command: { arguments: [{ tool: 'forecast' }] },
  });
  expect(await server.request('toolgauge/estimate', { uri: file.uri })).toMatchObject({ value: { cases: 5 } });
  await file.replace('export', '// toolgauge-ignore missing-parameter-description\nexport');
  expect(await rules(file)).toEqual([]);
});
