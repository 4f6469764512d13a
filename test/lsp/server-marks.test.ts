import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startLanguageServer } from '../support/lsp';
import { makeProject, serveModel } from '../support/project';
import { call } from '../support/scripted-server';
import { liveRun } from '../unit/summary/live-runs';
import { fileOf } from '../unit/summary/runs';

const RUNS = '.toolgauge/runs';
const FIND = { name: 'find', description: 'Find the orders.' };
const PARAMETERS = { type: 'object', properties: { limit: { type: 'integer' } } };
const OUTPUT = { type: 'object', properties: { total: { type: 'number' } } };

const SOURCES = {
  'tools.json': JSON.stringify([{ ...FIND, inputSchema: PARAMETERS, outputSchema: OUTPUT }], null, 2),
  'tools.ts': `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1' });
server.registerTool('find', { description: 'Find the orders.', inputSchema: { limit: z.number().int().optional() }, outputSchema: { total: z.number() } }, run);
`,
  'tools.py': `from mcp.server.fastmcp import FastMCP
mcp = FastMCP("shop")

@mcp.tool()
def find(limit: int = 10):
    """Find the orders."""
`,
};

test.each(Object.keys(SOURCES))('%s: the server’s faults are marked, and outlast a run without it', async (name) => {
  const { header, trials } = liveRun();
  const project = makeProject({ [name]: SOURCES[name], 'tools.cases.yaml': { version: 1, cases: header.cases } });
  const model = await serveModel(() => call('find'));
  await project.cli('run', name, '--probes', 'baseline', ...model.flags);
  const [later] = readdirSync(join(project.root, RUNS)).filter((each) => each.endsWith('.jsonl'));
  const recorded = JSON.parse(project.read(`${RUNS}/${later}`).split('\n')[0]);
  const earlier = { ...recorded, live: header.live, startedAt: '2020-03-02T09:00:00.000Z' };
  project.write(`${RUNS}/live.jsonl`, fileOf({ header: earlier, trials }));

  const file = await (await startLanguageServer(project.root)).open(name, SOURCES[name]);
  const marks = async () => (await file.diagnostics()).filter(({ code }) => `${code}`.startsWith('server/'));
  const places = async () =>
    Object.fromEntries((await marks()).map(({ code, range }) => [code, /\w+/.exec(file.document.getText(range))[0]]));
  await expect.poll(places, { timeout: 20_000 }).toEqual({
    'server/refused': 'limit',
    'server/hidden-error': 'find',
    'server/output-schema': name === 'tools.py' ? 'find' : 'outputSchema',
    'server/large-result': 'find',
  });
  expect((await marks())[0].message).toMatch(/^The server refused `limit` .* the case or the server is wrong\. If a/);
  expect((await file.ask('codeLens')).map(({ command }) => command.title)).toContain(
    '6 live calls · median 100 tokens, largest 31,000 · median 5 ms, p95 631 ms',
  );

  if (name !== 'tools.py') {
    await file.replace('total', 'sum');
    const stale = (await marks()).filter(({ message }) => message.startsWith('Stale:'));
    expect(stale.map(({ code }) => code)).toEqual(['server/output-schema']);
  }
  await file.replace('the orders', 'at most 50 orders');
  expect((await marks()).map(({ message }) => message.slice(0, 6))).toEqual(Array(4).fill('Stale:'));
});
