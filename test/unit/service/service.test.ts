import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { createLanguageService } from '../../../server/src/service/service';
import { uriOf } from '../../../server/src/service/workspace';

const ROOT = resolve('/none');
const at = (name) => uriOf(resolve(ROOT, name));

/** A service on files that exist only in memory. */
function serviceOn(saved) {
  const files = new Map(Object.entries<string>(saved).map(([name, text]) => [resolve(ROOT, name), text]));
  const service = createLanguageService({
    read: (path) => new SourceFile(path, files.get(path) ?? ''),
    exists: (path) => files.has(path),
    stampOf: (path) => files.get(path) ?? '',
    toolFilesIn: async (_, read) => (await Promise.all([...files.keys()].map(read))).flatMap((file) => file ?? []),
    runsIn: async () => [],
    runHeader: async () => undefined,
    listServerTools: async () => [],
  });
  service.workspace.setFolders([{ uri: uriOf(ROOT) }]);
  const type = (name, text, version = 1) =>
    service.workspace.setDocument(TextDocument.create(at(name), '', version, text));
  return { service, type };
}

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
  const tool = '@mcp.tool()\ndef get_order():\n    """Get an order."""\n';
  const { service, type } = serviceOn({ 'a.py': tool, 'b.py': tool });
  type('b.py', tool);
  for (const found of await Promise.all([1, 2, 3].map(() => service.diagnostics(at('b.py')))))
    expect(found.map(({ code }) => code)).toContain('duplicate-name');
});
