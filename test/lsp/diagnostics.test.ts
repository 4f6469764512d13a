import { expect, test } from 'vitest';
import { startLanguageServer } from '../support/lsp';
import { makeProject } from '../support/project';
import { SHOP_TOOLS } from '../support/shop';

const SHOP = JSON.stringify(SHOP_TOOLS, null, 2);

test('diagnostics follow the typing, on the exact range', async () => {
  const server = await startLanguageServer(makeProject().root);
  const file = await server.open('tools.json', SHOP);
  expect(await file.diagnostics()).toEqual([]);
  await file.replace('"integer"', '"int"');
  expect(await file.diagnostics()).toMatchObject([
    { source: 'toolgauge', code: 'invalid-schema', severity: 1, range: file.rangeOf('"int"') },
  ]);
  await file.replace('"int"', '"integer"');
  expect(await file.diagnostics()).toEqual([]);
});

test('an editor that cannot pull diagnostics is sent them', async () => {
  const server = await startLanguageServer(makeProject().root, { capabilities: {} });
  const published = new Promise((resolve) =>
    server.connection.onNotification('textDocument/publishDiagnostics', resolve),
  );
  await server.open('untitled:Untitled-1', SHOP.replace('"integer"', '"int"'));
  expect(await published).toMatchObject({ uri: 'untitled:Untitled-1', diagnostics: [{ code: 'invalid-schema' }] });
});

test('a toolset has a lens, and so has each tool; other JSON gets nothing', async () => {
  const server = await startLanguageServer(makeProject().root);
  const file = await server.open('tools.json', SHOP);
  expect((await file.ask('codeLens')).map(({ command }) => [command.command, command.arguments[0].tool])).toEqual([
    ['toolgauge.benchmark', undefined],
    ['toolgauge.probeTool', 'search_orders'],
    ['toolgauge.probeTool', 'refund_order'],
  ]);
  const other = await server.open(
    'other.json',
    '{"tools": [{"name": "eslint", "description": "Linter"}], "type": "function", ',
  );
  expect([await other.diagnostics(), await other.ask('codeLens')]).toEqual([[], []]);
});
