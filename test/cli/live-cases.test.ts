import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { liveServer } from '../support/live-server';
import { makeProject, runCommandsInProcess, serveModel } from '../support/project';
import { call, drafts, verdictOn, type Asked } from '../support/scripted-server';

runCommandsInProcess();

const BY_ID = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };
const ORDERS = ['kettle', 'lamp', 'toaster'].map((item, n) => ({ id: `W${n + 1}`, item }));
const TOOLS = [
  {
    name: 'list_orders',
    inputSchema: { type: 'object' },
    annotations: { readOnlyHint: true },
    answers: [{ json: ORDERS }],
  },
  { name: 'cancel_order', inputSchema: BY_ID },
  { name: 'get_offers', inputSchema: { type: 'object' } },
  { name: 'geo', inputSchema: BY_ID },
];

function model({ draftingFor, reviewing, body: { messages } }: Asked) {
  if (reviewing) return { text: JSON.stringify({ cases: reviewing.map(verdictOn), reads: ['geo'] }) };
  if (draftingFor === 'cancel_order') return drafts(['Drop my lamp.', { id: 'W2' }], ['Drop W3.', { id: 'W3' }]);
  const listed = messages.find(({ role }) => role === 'tool');
  if (!messages.some(({ content }) => content === 'Drop my lamp.')) return { text: 'Done.' };
  return listed ? call('cancel_order', { id: JSON.parse(listed.content)[1].id }) : call('list_orders');
}

test('cases drafted on a live server need no server, and drafting makes only declared reads', async () => {
  const [server, project, { flags }] = [liveServer(TOOLS), makeProject(), await serveModel(model)];
  const shared = ['--cases', 'shop.cases.yaml', ...flags];
  project.write('shop.cases.yaml', 'version: 1\n');
  const command = ['cases', '--mcp', server.command, '--live', 'all', '--per-tool', '1', ...shared];
  await project.cli(...command, '--dry-run');
  expect(server.calls()).toEqual([]);

  const { stderr } = await project.cli(...command);
  expect(server.calls().map(({ tool }) => tool)).toEqual(['list_orders']);
  expect(server.running()).toEqual([]);
  expect(stderr).toContain('shop.cases.yaml holds real data');
  expect(stderr).toMatch(/model-judged.*`geo`.*"risks":\{"geo":"read"\}/);
  const text = project.read('shop.cases.yaml');
  expect(text).toMatch(/^# This file holds real data/);
  expect(parse(text).cases).toContainEqual(
    expect.objectContaining({ results: { list_orders: ORDERS }, via: ['list_orders', 'get_offers', 'geo'] }),
  );

  project.write('shop.json', (await project.cli('tools', '--mcp', server.command)).stdout);
  const { length: starts } = server.starts();
  const only = ['--case', 'cancel_order-1', '--probes', 'baseline', '--format', 'json'];
  const { stdout } = await project.cli('run', 'shop.json', ...only, ...shared);
  expect(JSON.parse(stdout).trials).toMatchObject([{ status: 'passed' }]);
  expect(server.starts()).toHaveLength(starts);
});
