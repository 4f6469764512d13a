import { expect, it } from 'vitest';
import { EDITS, improvableShop, isProposing, shopFiles } from '../support/improvable';
import { liveServer } from '../support/live-server';
import { makeProject, runCommandsInProcess, serveModel } from '../support/project';
import { call } from '../support/scripted-server';

runCommandsInProcess();

const annotations = { readOnlyHint: true };

it('passes a read by its effect, reports that without the server, and credits it to no edit', async () => {
  const inputSchema = { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] };
  const search = { name: 'search', description: 'Search the notes.', inputSchema, annotations };
  const found = ['kettle', 'kettles'].map((query) => ({ when: { query }, json: [{ id: 1 }] }));
  const server = liveServer([{ ...search, answers: [...found, { text: 'No matches found' }] }]);
  const cases = ['kettle', 'toaster'].map((id) => ({
    id,
    user: id,
    expect: [{ tool: 'search', args: { query: id } }],
  }));
  const project = makeProject({ 'tools.json': { tools: [search] }, 'tools.cases.yaml': { version: 1, cases } });
  const { flags } = await serveModel(({ user, body }) =>
    body.messages.at(-1).role === 'tool' ? { text: 'Done.' } : call('search', { query: `${user}s` }),
  );
  const run = (...more) => project.cli('run', 'tools.json', ...flags, '--probes', 'baseline', ...more);
  await run('--out', 'plain.jsonl');
  await run('--mcp', server.command, '--live', 'read', '--out', 'live.jsonl');

  const starts = server.starts().length;
  const report = (...more) => project.cli('report', 'live.jsonl', '--baseline', 'plain.jsonl', ...more);
  const { trials, baseline } = (await report('--format', 'json')).json();
  expect(Object.fromEntries(trials.map((trial) => [trial.case, trial.status]))).toEqual({
    kettle: 'passed',
    toaster: 'failed',
  });
  expect(baseline).toMatchObject({ liveChanged: true, fixed: [], swayed: expect.arrayContaining(['kettle']) });
  expect((await report()).stdout).toContain('The runs differ in their use of a live server');
  expect(server.starts()).toHaveLength(starts);
});

it("improves a tool on the server, and shows the proposer the server's errors with or without it", async () => {
  const files = shopFiles();
  const tools = JSON.parse(files['tools.json']).map(({ function: { name, description, parameters } }) => ({
    name,
    description,
    inputSchema: parameters,
    ...(name !== 'book_repair' && { annotations }),
    answers: [
      { when: { order_id: '1042' }, error: 'The archive is closed.' },
      { json: { item: 'bell', state: 'sent' } },
    ],
  }));
  const [project, server] = [makeProject(files), liveServer(tools)];
  const { flags, requests } = await serveModel(improvableShop('helpful').script);
  const live = ['--mcp', server.command, '--live', 'read'];
  await project.cli('run', 'tools.json', ...flags, ...live, '--probes', 'baseline', '--out', 'run.jsonl');
  const improve = (...more) => project.cli('improve', 'run.jsonl', ...flags, '--format', 'json', ...more);

  const before = server.calls().length;
  await improve('--tool', 'get_order');
  expect(requests.find(isProposing).user).toContain('"The archive is closed."');
  expect(server.calls()).toHaveLength(before);

  const { improvements } = (await improve('--tool', 'track_order', ...live)).json();
  expect(improvements[0].candidates).toMatchObject([{ outcome: 'better', definition: { description: EDITS.helpful } }]);
  const called = new Set(
    server
      .calls()
      .slice(before)
      .map(({ tool }) => tool),
  );
  expect([called.has('track_order'), called.has('book_repair')]).toEqual([true, false]);
});
