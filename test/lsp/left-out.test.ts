import { expect, test } from 'vitest';
import { startLanguageServer } from '../support/lsp';
import { makeProject } from '../support/project';

const TYPO = 'name: a\ndescription: Note: get it.\nparameters:\n  type: object\n';
const COMPUTED = 'import os\nfrom fastmcp import FastMCP\n@FastMCP().tool(name=os.environ["A"])\ndef a(): pass\n';

test('a tool that cannot be read is marked in its file and in the list of toolsets', async () => {
  const project = makeProject({ 'a.yaml': TYPO, 'b.py': COMPUTED, 'c.yaml': Buffer.from(`${TYPO}# é`, 'latin1') });
  const server = await startLanguageServer(project.root);
  const toolsets = await server.connection.sendRequest('toolgauge/toolsets', {});
  expect(toolsets.map(({ name, findings }) => [name, findings[0].rule])).toEqual([
    ['a.yaml', 'syntax'],
    ['b.py', 'computed-name'],
    ['c.yaml', 'syntax'],
  ]);
  expect(await (await server.open('a.yaml', TYPO)).diagnostics()).toMatchObject([{ code: 'syntax', severity: 1 }]);
  expect(await (await server.open('b.py', COMPUTED)).diagnostics()).toMatchObject([
    { code: 'computed-name', range: { start: { line: 2 }, end: { line: 2 } } },
  ]);
});

test('a tool is marked only if no file gives it a key', async () => {
  const made = (name) => `export const ${name} = tool({ description: 'Gets.', inputSchema: z.object({}) });\n`;
  const text = `import { tool } from 'ai'; import { z } from 'zod';\n${made('keyed')}${made('loose')}`;
  const project = makeProject({ 'a.ts': text, 'b.ts': "import { keyed } from './a';\nconst tools = { keyed };" });
  const server = await startLanguageServer(project.root);
  const diagnostics = await (await server.open('a.ts', text)).diagnostics();
  expect(diagnostics.filter(({ code }) => code === 'computed-name')).toMatchObject([{ range: { start: { line: 2 } } }]);
});

test('Convert keeps a file of the toolset that has only built-in tools', async () => {
  const text = '[{"name": "a", "input_schema": {"type": "object"}}]';
  const bash = { type: 'bash_20250124', name: 'bash' };
  const project = makeProject({
    'a.json': text,
    'b.json': JSON.stringify([bash]),
    'toolgauge.json': '{"toolsets": {"s": {"files": ["a.json", "b.json"]}}}',
  });
  const server = await startLanguageServer(project.root);
  const { uri } = await server.open('a.json', text);
  const { value } = await server.connection.sendRequest('toolgauge/convert', { uri, as: 'anthropic' });
  expect(value).toEqual({ value: [expect.anything(), bash], notes: [] });
});
