import { readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { glob } from 'tinyglobby';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { entriesIn } from '../support/mcp-server.mjs';
import { call, startScriptedServer, type ScriptedServer } from '../support/scripted-server';
import { Editor, expectText, photographFailures } from './support/editor';

// One sitting in one window: each test goes on from where the last one stopped.

const ZOD = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.registerTool(
  'search_products',
  {
    description: 'Search the catalogue for bicycles and parts, best match first.',
    inputSchema: {
      query: z.string().describe('Words from the name of the product.'),
      radius: z.number().int().optional(),
    },
    annotations: { readOnlyHint: true },
  },
  async ({ query, radius }) => ({ content: [{ type: 'text', text: query + radius }] }),
);
`;
const FAST_MCP = `from typing import Annotated

from fastmcp import FastMCP
from pydantic import Field

mcp = FastMCP("workshop")


@mcp.tool
def book_repair(
    fault: Annotated[str, Field(description="What is wrong with the bicycle.")],
    duration: int,
) -> str:
    """Book a mechanic to repair a customer's bicycle in the workshop."""
    return fault
`;
const PARTIAL = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { partNumber } from 'depot-schemas';
import { z } from 'zod';

new McpServer({ name: 'depot', version: '1.0.0' }).registerTool(
  'count_stock',
  {
    description: 'Count how many of one part the depot has on its shelves.',
    inputSchema: {
      shelf: z.number().int().describe('The number of the shelf.'),
      part: partNumber(),
    },
  },
  async () => ({ content: [] }),
);
`;
const LISTED = [
  {
    name: 'count_stock',
    description: 'Count how many of one part the depot has on its shelves.',
    inputSchema: {
      type: 'object',
      properties: {
        shelf: { type: 'integer', description: 'The number of the shelf.' },
        part: { type: 'string', default: 0 },
      },
      required: ['shelf'],
    },
  },
];
const PASSWORD = 'depot-password';
const MISTAKES = [
  {
    user: 'Search three pages deep for saddles.',
    tool: 'search_products',
    right: { query: 'saddles' },
    number: 'radius',
  },
  { user: 'My chain needs three hours of work.', tool: 'book_repair', right: { fault: 'chain' }, number: 'duration' },
  { user: 'How many bells are on shelf three?', tool: 'count_stock', right: { part: 'bell' }, number: 'shelf' },
];
const [SEARCH, REPAIR, STOCK] = MISTAKES.map(({ user, tool, right, number }) =>
  JSON.stringify({ version: 1, cases: [{ id: 'three', user, expect: [{ tool, args: { ...right, [number]: 3 } }] }] }),
) as [string, string, string];

const SCRIPTED_MCP = resolve('test/support/mcp-server.mjs');
const declared = (...more: string[]) => ({
  command: process.execPath,
  args: [SCRIPTED_MCP, 'listed.txt', ...more],
  env: { MCP_SERVER_LOG: '${workspaceFolder}/../mcp.log' },
});
const declarations = (...more: string[]) => {
  const depot = declared(...more);
  return JSON.stringify({
    inputs: [{ type: 'promptString', id: 'password', description: "The depot's password", password: true }],
    servers: { depot: { ...depot, env: { ...depot.env, SHOP_PASSWORD: '${input:password}' } } },
  });
};

let editor: Editor;
let model: ScriptedServer;

const lines = () => editor.page.locator('.editor-instance .view-lines');
const lineOf = (source: string, text: string) => source.slice(0, source.indexOf(text)).split('\n').length;
const activeTab = () => editor.page.locator('.tab.active');
const choose = (button: string) => editor.dialog.getByRole('button', { name: button, exact: true }).click();
const declare = (...more: string[]) => writeFile(join(editor.workspace, '.vscode/mcp.json'), declarations(...more));

async function extensionLog(): Promise<string | undefined> {
  const [file] = await glob('**/Toolgauge.log', { cwd: join(editor.workspace, '..'), absolute: true });
  return file && readFile(file, 'utf8');
}

/** An entry for each time that the MCP server was started. */
async function starts(): Promise<{ pid: number; env: Record<string, string> }[]> {
  const log = await editor.read('../mcp.log').catch(() => '');
  return entriesIn(log, 'pid');
}

async function expectFailureAt(tool: string, file: string, line: number) {
  await editor.toolRow(tool).waitFor();
  await editor.region('Progress').waitFor({ state: 'detached' });
  await editor.toolRow(tool).click();
  await editor.row('three').click();
  await expectText(activeTab()).toContain(file);
  await expect.poll(() => editor.cursorLine(), { timeout: 30_000 }).toBe(line);
}

beforeAll(async () => {
  model = await startScriptedServer(({ user }) => {
    const { tool, right, number } = MISTAKES.find((mistake) => mistake.user === user)!;
    return call(tool, { ...right, [number]: '3' });
  });
  const files = {
    'plain.ts': 'export const sum = (a: number, b: number) => a + b;\n',
    'plain.py': 'def total(prices):\n    return sum(prices)\n',
    'shop/package.json': '{}',
    'shop/shop.ts': ZOD,
    'shop/shop.cases.yaml': SEARCH,
    'workshop/pyproject.toml': '',
    'workshop/workshop.py': FAST_MCP,
    'workshop/workshop.cases.yaml': REPAIR,
    'stock/package.json': '{}',
    'stock/stock.ts': PARTIAL,
    'stock/stock.cases.yaml': STOCK,
    'depot.cases.yaml': STOCK,
    'listed.txt': JSON.stringify(LISTED),
    '.vscode/mcp.json': declarations(),
  };
  editor = await Editor.open(files, {
    settings: {
      'toolgauge.model': 'openai:scripted',
      // The imports are not installed, and every squiggle is to be ours.
      'typescript.validate.enable': false,
      'typescript.disableAutomaticTypeAcquisition': true,
    },
    env: { OPENAI_BASE_URL: model.url },
  });
});
beforeEach(() => void (model.requests.length = 0));
photographFailures(() => editor);
afterAll(() => Promise.all([editor?.close(), model.close()]));

it('starts no language server for source files without tools', async () => {
  await editor.openFile('plain.py');
  await editor.openFile('plain.ts');
  await expect.poll(extensionLog, { timeout: 30_000 }).toBeDefined();
  await editor.openFile('shop.ts');
  // Only the file that starts the server is logged.
  await expect.poll(extensionLog, { timeout: 30_000 }).toMatch(/Starting the language server for shop.shop\.ts/);
});

it.each([
  {
    file: 'shop.ts',
    source: ZOD,
    tool: 'search_products',
    parameter: 'radius:',
    level: 'info' as const,
    fixed: /radius: .*\.describe\(.TODO.\)/,
  },
  {
    file: 'workshop.py',
    source: FAST_MCP,
    tool: 'book_repair',
    parameter: 'duration:',
    level: 'warning' as const,
    fixed: /duration.*TODO/,
  },
])('marks, runs and fixes the tool in $file', async ({ file, source, tool, parameter, level, fixed }) => {
  const line = lineOf(source, parameter);
  await editor.openFile(file);
  await editor.squiggles(level).first().waitFor();

  await editor.lens('Benchmark toolset').click();
  await expectFailureAt(tool, file, line);
  await editor.screenshot(`failed call in ${file}`);

  await editor.goToLine(line, 8);
  await editor.quickFix('Add a description');
  await expectText(lines()).toMatch(fixed);
  await editor.screenshot(`fixed ${file}`);
});

it('lists the toolsets of every source, follows edits, and leads to a finding', async () => {
  await expectText(editor.toolsets).toMatch(/shop.*stock.*workshop.*depot/);
  await editor.fold(/^shop/, 'open');
  await editor.treeRow('search_products').click();
  await expectText(activeTab()).toContain('shop.ts');
  await expect.poll(() => editor.cursorLine(), { timeout: 30_000 }).toBe(lineOf(ZOD, "'search_products'"));

  await editor.command('View: Focus Active Editor Group');
  await editor.page.keyboard.type("'search products'");
  // The toolset is gone while its only name is half typed, and VS Code loses an unfolding that meets a refresh.
  await expectText(editor.treeRow(/^shop/)).toContain('3 warnings');
  await editor.fold(/^shop/, 'open');
  await expectText(editor.treeRow('search products')).toContain('3 warnings');
  await editor.goToLine(1);
  await editor.fold('search products', 'open');
  await editor.toolsets.locator('.monaco-list-row[aria-level="3"]', { hasText: /name/ }).first().click();
  await expect.poll(() => editor.cursorLine(), { timeout: 30_000 }).toBe(lineOf(ZOD, "'search_products'"));
  for (const theme of ['Light Modern', 'Dark Modern'] as const) {
    await editor.setTheme(theme);
    await editor.screenshot(`toolsets ${theme}`);
  }
  await editor.fold(/^shop/, 'shut');
});

it('starts a server only once its command has been agreed to, and shows its tools', async () => {
  await editor.fold('depot', 'open');
  await editor.treeRow('List Tools').click();
  await expectText(editor.dialog).toContain('mcp-server.mjs listed.txt');
  await editor.screenshot('consent');
  await choose('Cancel');

  await editor.treeRow('List Tools').click();
  await choose('List Tools');
  await editor.quickInput.locator('input[type="password"]').waitFor();
  expect(await starts()).toEqual([]);
  await editor.answer('depot: password', PASSWORD);

  await expectText(lines()).toContain('"count_stock"');
  await editor.squiggles('warning').first().waitFor();
  await editor.lens('Benchmark toolset').waitFor();
  await expectText(editor.treeRow('depot')).toContain('1 warning');
  expect((await starts()).at(-1)?.env.SHOP_PASSWORD).toBe(PASSWORD);
  expect(await extensionLog()).not.toContain(PASSWORD);
  await editor.screenshot('listed server');
});

it("lists a server afresh for a run without asking again, and leads to the server's document and cases", async () => {
  const changed = [{ ...LISTED[0], title: 'Stocktaking' }];
  await writeFile(join(editor.workspace, 'listed.txt'), JSON.stringify(changed));
  await editor.treeButton('count_stock', 'Probe This Tool');
  await expectFailureAt('count_stock', 'depot.json', lineOf(JSON.stringify({ tools: changed }, null, 2), '"shelf"'));
  await expectText(lines()).toContain('Stocktaking');

  await editor.button('Go to Case').click();
  await expectText(activeTab()).toContain('depot.cases.yaml');
  await editor.fold('depot', 'shut');
});

it("offers the server for partial definitions, and shows that run's failures on the source", async () => {
  await editor.fold(/^stock/, 'open');
  await expectText(editor.treeRow('count_stock')).toContain('partial');
  await editor.emptyCache();
  await editor.treeButton(/^stock/, 'Benchmark Toolset');
  await expectText(editor.quickInput).toMatch(/1 definition can be read only in part.*depot.*Run as read/);
  await editor.screenshot('partial choice');
  await editor.pick('exact definitions of depot');
  await expectFailureAt('count_stock', 'stock.ts', lineOf(PARTIAL, 'shelf:'));
  expect(model.requests[0]?.tools[0]?.parameters.properties?.part).toMatchObject({ type: 'string' });

  const before = (await starts()).length;
  await editor.lens('Benchmark toolset').click();
  await expectFailureAt('count_stock', 'stock.ts', lineOf(PARTIAL, 'shelf:'));
  expect((await starts()).length).toBeGreaterThan(before);
});

it('asks again for a changed command, and shows its failure in full', async () => {
  await declare('crash');
  await editor.lens('Benchmark toolset').click();
  await expectText(editor.dialog).toContain('listed.txt crash');
  await choose('List Tools');
  await editor.answer('depot: password', PASSWORD);
  await expectText(editor.dialog).toMatch(/could not be listed.*the database is not there/);
  await editor.screenshot('server failed');
  await choose('OK');
});

it('says in the results that a run was on partial definitions', async () => {
  await editor.lens('Benchmark toolset').click();
  await editor.pick('Run as read');
  await expectText(editor.region('Partial definitions')).toContain('1 partial definition');
  await editor.region('Progress').waitFor({ state: 'detached' });
  await editor.screenshot('partial run');

  await editor.command('Toolgauge: Refresh Toolsets');
  await editor.lens('Benchmark toolset').click();
  await editor.quickInput.getByText('Run as read').waitFor();
  await editor.page.keyboard.press('Escape');
});

it('ends a server that hangs when its listing is cancelled', async () => {
  await declare('hang');
  const before = (await starts()).length;
  await editor.treeButton('depot', 'List Tools');
  await choose('List Tools');
  await editor.answer('depot: password', PASSWORD);
  await expect.poll(starts, { timeout: 30_000 }).toHaveLength(before + 1);
  await editor.notification('Listing the tools of depot').getByRole('button', { name: 'Cancel' }).click();
  const { pid } = (await starts()).at(-1)!;
  await expect.poll(() => isRunning(pid), { timeout: 30_000 }).toBe(false);
  expect(await editor.dialog.count()).toBe(0);
});

it('offers the source when the server that it is paired with is declined', async () => {
  const mcp = `"${process.execPath}" "${SCRIPTED_MCP}" listed.txt`;
  const toolsets = { workshop: { files: ['workshop/*.py'], cases: 'workshop/workshop.cases.yaml', mcp } };
  await writeFile(join(editor.workspace, 'toolgauge.json'), JSON.stringify({ toolsets }));
  await expectText(editor.treeRow('workshop')).toContain('and its server');
  await editor.treeButton('workshop', 'Benchmark Toolset');
  await choose('Cancel');
  await editor.notification('was not listed').getByRole('button', { name: 'Run on Source' }).click();
  await editor.toolRow('book_repair').waitFor();
  await editor.region('Progress').waitFor({ state: 'detached' });
});

it("forgets a server's tools and the consent on a reload", async () => {
  await editor.reload();
  await editor.fold('depot', 'open');
  await editor.treeRow('List Tools').click();
  await expectText(editor.dialog).toContain('listed.txt hang');
  await choose('Cancel');
});

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
