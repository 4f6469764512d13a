import { expect, test } from 'vitest';
import { at, serviceOn } from './in-memory';

const yamlTool = (name) => `- name: ${name}\n  description: Get an order by its id.\n  inputSchema: { type: object }\n`;
const CASES = 'cases:\n  - id: one\n    user: Where is my order?\n    expect:\n      - tool: get_order\n';

test('a case file follows its tools, saved or typed, and a rename reaches both', async () => {
  const { service, type } = serviceOn({ 'tools.yaml': yamlTool('get_order'), 'tools.cases.yaml': CASES });
  const faults = async () => (await service.diagnostics(at('tools.cases.yaml'))).map(({ message }) => message);
  type('tools.cases.yaml', CASES, 7);
  expect(await faults()).toEqual([]);
  expect(await service.toolsets()).toMatchObject([{ name: 'tools', tools: [{ name: 'get_order' }] }]);

  const renamed = await service.rename(at('tools.cases.yaml'), { line: 4, character: 16 }, 'find_order');
  expect(renamed?.edit.documentChanges).toMatchObject([
    { textDocument: { uri: at('tools.yaml'), version: null }, edits: [{ newText: 'find_order' }] },
    { textDocument: { uri: at('tools.cases.yaml'), version: 7 }, edits: [{ newText: 'find_order' }] },
  ]);

  type('tools.yaml', yamlTool('track_parcel'));
  expect(await faults()).toEqual([expect.stringContaining('get_order')]);
  service.workspace.closeDocument(at('tools.yaml'));
  expect(await faults()).toEqual([]);
});

test('requests that wait for one parser each see the whole toolset', async () => {
  const tool = 'from .app import mcp\n@mcp.tool()\ndef get_order():\n    """Get an order."""\n';
  const { service, type } = serviceOn({ 'a.py': tool, 'b.py': tool });
  type('b.py', tool);
  for (const found of await Promise.all([1, 2, 3].map(() => service.diagnostics(at('b.py')))))
    expect(found.map(({ code }) => code)).toContain('duplicate-name');
});
