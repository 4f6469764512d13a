import { expect, it } from 'vitest';
import { toolsetRow } from '../../../client/src/toolsets/rows';
import type { FindingItem, ToolsetItem } from '../../../server/src/protocol';

const uri = 'file:///shop/tools.ts';
const location = { uri, range: { start: { line: 3, character: 2 }, end: { line: 3, character: 8 } } };
const finding = (severity: FindingItem['severity']) => ({ rule: 'a-rule', severity, message: severity, location });
const tool = (name: string, findings: FindingItem[] = [], isPartial = false) => ({
  name,
  location,
  isPartial,
  findings,
});
const row = (more: Partial<ToolsetItem>) =>
  toolsetRow({ name: 'shop', uri, detail: 'tools.ts', tools: [], findings: [], ...more });

it("counts the errors and warnings of a toolset and its tools, and takes the worst one's colour", () => {
  const toolset = row({
    findings: [finding('warning')],
    tools: [tool('ring', [finding('hint'), finding('warning'), finding('error')]), tool('stop', [finding('info')])],
  });
  expect(toolset).toMatchObject({ description: '1 error, 2 warnings · tools.ts', severity: 'error' });
  expect(toolset.children).toMatchObject([
    { kind: 'finding', severity: 'warning' },
    { label: 'ring', description: '1 error, 1 warning', severity: 'error' },
    { label: 'stop', description: '', severity: undefined },
  ]);
  expect(toolset.children[1]?.children.map(({ label }) => label)).toEqual(['error', 'warning', 'hint']);
});

it('marks a partial tool, and runs a tool within its toolset', () => {
  expect(row({ tools: [tool('ring', [], true)] }).children).toMatchObject([
    { description: 'partial', location, selection: { uri, tool: 'ring' } },
  ]);
});

it('offers to list a server only until it is listed', () => {
  const server = { uri, name: 'shop', shown: 'node shop.js', inputs: [] };
  const unlisted = row({ server: { ...server, isListed: false } });
  expect(unlisted.children).toMatchObject([{ label: 'List Tools', selection: { uri } }]);
  expect(unlisted.tooltip).not.toContain('0 tools');

  const listed = row({ server: { ...server, isListed: true } });
  expect(listed.children).toEqual([]);
  expect(listed.tooltip).toContain('0 tools');
});
