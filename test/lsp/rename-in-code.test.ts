import { expect, test } from 'vitest';
import { startSession } from './session';

const TYPESCRIPT = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
const server = new McpServer({ name: 'weather', version: '1' });
server.tool('get-forecast', 'The forecast.', { city: z.string() }, async ({ city }) => city);
server.tool('get-alerts', 'Alerts, unlike get-forecast.', {}, async () => '');
function route(name) { switch (name) { case 'get-forecast': return 1; } }
`;
const PYTHON = `from mcp.server.fastmcp import FastMCP
mcp = FastMCP("weather")

@mcp.tool(name="get-forecast")
def forecast(city: str) -> str:
    """The forecast."""

@mcp.tool()
def alerts() -> str:
    """Alerts, unlike get-forecast."""
`;
const CASES = `cases:
  - {id: a, user: Rain?, expect: [{tool: get-forecast, args: {city: Oslo}}]}
  - {id: b, user: Storm?, expect: [{tool: alerts}], via: [get-forecast]}
`;

async function cursorOn(files: Record<string, string>, name: string, text: string) {
  const { at, applied } = await startSession(files);
  return { applied, ...(await at(name, files[name]!.replace(text, `${text[0]}‸${text.slice(1)}`))) };
}

test.each([
  ['server.ts', TYPESCRIPT, 'server.ts'],
  ['server.ts', TYPESCRIPT, 'server.cases.yaml'],
  ['server.py', PYTHON, 'server.py'],
  ['server.py', PYTHON, 'server.cases.yaml'],
])('a tool whose name is a string in %s is renamed (%#)', async (name, text, from) => {
  const files = { [name]: text, 'server.cases.yaml': CASES };
  const { here, applied } = await cursorOn(files, from, 'get-forecast');
  expect((await here('prepareRename')).placeholder).toBe('get-forecast');
  expect(applied(await here('rename', { newName: 'get_forecast' }))).toEqual({
    [name]: text.replaceAll('get-forecast', 'get_forecast'),
    'server.cases.yaml': CASES.replaceAll('get-forecast', 'get_forecast'),
  });
});

test.each([
  ['alerts', /not written as one string, at .*server\.py:9/],
  ['city', /its handler uses it too/],
])('%s is left to Python in the code, and refused with the reason in a case', async (word, reason) => {
  const files = { 'server.py': PYTHON, 'server.cases.yaml': CASES };
  expect(await (await cursorOn(files, 'server.py', word)).here('prepareRename')).toBeNull();
  await expect((await cursorOn(files, 'server.cases.yaml', word)).here('prepareRename')).rejects.toThrow(reason);
});

test.each([
  "rpc('search');",
  "switch (page) { case 'search': break; }",
  "if (hostname === 'search') leave();",
  'const handlers = { search: () => 1 };',
])('a rename is refused where the name may or may not mean the tool: %s', async (line) => {
  const text = TYPESCRIPT.replaceAll('get-forecast', 'search') + line;
  const { here } = await cursorOn({ 'server.ts': text }, 'server.ts', 'search');
  await expect(here('rename', { newName: 'x' })).rejects.toThrow(/also written at .*server\.ts:7/);
});

const STALE = `cases:
  - {id: a, user: Rain?, expect: [{tool: get-forecast}], via: [get-forecast]}
  - id: b
    messages:
      - {role: assistant, tool_calls: [{id: a, type: function, function: {name: alerts, arguments: '{"town": "A"}'}}]}
      - {role: tool, tool_call_id: a, content: None}
    expect: [{tool: alerts, args: {town: B}}]
    also: [[{tool: get-forecast}], [{tool: alerts, args: {town: C}}]]
`;

test.each([
  ['get-forecast', 'get_forecast', 'get-forecast'],
  ['town', 'city', 'town: B'],
])('a quick fix replaces the unknown %s with %s throughout a case file', async (from, to, text) => {
  const schema = { type: 'object', properties: { city: { type: 'string' } } };
  const tools = JSON.stringify(['get_forecast', 'alerts'].map((name) => ({ name, input_schema: schema })));
  const file = await cursorOn({ 'tools.json': tools, 'tools.cases.yaml': STALE }, 'tools.cases.yaml', text);
  const actions = await file.ask('codeAction', { range: file.rangeOf(text), context: { diagnostics: [] } });
  expect(actions.map(({ title }) => title)).toEqual([`Replace ${from} with ${to} throughout this file`]);
  expect(file.applied(actions[0].edit)).toEqual({ 'tools.cases.yaml': STALE.replaceAll(from, to) });
});
