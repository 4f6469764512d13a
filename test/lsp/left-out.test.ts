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
