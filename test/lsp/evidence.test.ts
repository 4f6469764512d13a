import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { PREDICTED } from '../../server/src/service/evidence/confirmed-findings';
import { RULES } from '../../server/src/lint/rules';
import { trialsMatching } from '../../server/src/eval/results/filter';
import { startLanguageServer } from '../support/lsp';
import { makeProject, ROOT, serveModel } from '../support/project';
import { call } from '../support/scripted-server';

const TOOLS = [
  {
    name: 'list_tasks',
    description: 'List the open tasks of the team.',
    inputSchema: { type: 'object', properties: { limit: { type: 'integer' } } },
  },
  { name: 'count_tasks', description: 'Tell how much work is left.', inputSchema: { type: 'object', properties: {} } },
];

const SOURCES = {
  'tools.json': JSON.stringify(TOOLS, null, 2),
  'tools.yaml': stringify(TOOLS),
  'tools.ts': `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

const server = new McpServer({ name: 'tasks', version: '1' });
server.registerTool('list_tasks', { description: 'List the open tasks of the team.', inputSchema: { limit: z.number().int().optional() } }, run);
server.registerTool('count_tasks', { description: 'Tell how much work is left.', inputSchema: {} }, run);
`,
  'tools.py': `from mcp.server.fastmcp import FastMCP
mcp = FastMCP("tasks")

@mcp.tool()
def list_tasks(limit: int = 10):
    """List the open tasks of the team."""

@mcp.tool()
def count_tasks():
    """Tell how much work is left."""
`,
};

const casesOf = (more = {}, numbers = [1, 2, 3, 4]) => ({
  version: 1,
  cases: numbers.flatMap((n) => [
    { id: `list-${n}`, user: `List ${n}`, expect: [{ tool: 'list_tasks', args: { limit: n } }], ...more },
    { id: `count-${n}`, user: `Count ${n}`, expect: [{ tool: 'count_tasks' }], ...more },
  ]),
});

const COERCED = '`limit` was sent as a string in 3 of 4 calls (openai:scripted).';
const CONFUSED = '`list_tasks` was chosen instead of `count_tasks` in 2 of 4 requests (openai:scripted).';
const MCP = `node ${JSON.stringify(join(ROOT, 'test/support/mcp-server.mjs'))} tools.txt`;
const WAIT = { timeout: 20_000 };

async function measured(name = 'tools.json', files = {}) {
  const project = makeProject({ [name]: SOURCES[name], 'tools.cases.yaml': casesOf(), ...files });
  const state = { isMended: false };
  const model = await serveModel(({ user }) => {
    const n = Number(/\d+/.exec(user)[0]);
    if (user.startsWith('List')) return call('list_tasks', { limit: n < 4 && !state.isMended ? String(n) : n });
    return call(n < 3 && !state.isMended ? 'list_tasks' : 'count_tasks');
  });
  const run = (...args) => project.cli('run', name, '--probes', 'baseline', '--no-cache', ...model.flags, ...args);
  async function edit(capabilities?) {
    const server = await startLanguageServer(project.root, { capabilities });
    const file = await server.open(name, project.read(name));
    const marks = async () => (await file.diagnostics()).filter(({ code }) => `${code}`.startsWith('measured/'));
    const messages = async () => (await marks()).map(({ message }) => message).sort();
    const rates = async () =>
      (await file.ask('codeLens')).map(({ command }) => command).filter(({ command }) => command.endsWith('showCalls'));
    const titles = async () => (await rates()).map(({ title }) => title.replace(/ \(.*scripted/, ''));
    const actions = async (part) =>
      (await file.ask('codeAction', { range: file.rangeOf(part), context: { diagnostics: [] } })).flatMap(
        ({ command }) => command ?? [],
      );
    const touched = (path) =>
      server.connection.sendNotification('workspace/didChangeWatchedFiles', {
        changes: [{ uri: server.uriOf(path), type: 2 }],
      });
    return { server, file, marks, messages, rates, titles, actions, touched };
  }
  return { project, model, state, run, edit };
}

test.each([
  [2, ' · stale'],
  [1, ''],
])('examples that a run of version %i lacks make its marks "%s"', async (version, stale) => {
  const { project, run, edit } = await measured();
  const out = '.toolgauge/runs/one.jsonl';
  await run('--out', out);
  project.write(out, project.read(out).replace('"version":2', `"version":${version}`));
  project.write('tools.json', [TOOLS[0], { ...TOOLS[1], input_examples: [{}] }]);
  const { titles } = await edit();
  await expect.poll(titles, WAIT).toEqual(['25% of 4 cases passed', `50% of 4 cases passed${stale}`]);
});

test.each(Object.keys(SOURCES))('%s: failures are marked where they are caused, and follow edits', async (name) => {
  const { run, edit } = await measured(name);
  await run();
  const { file, marks, messages, titles } = await edit();
  const places = async () =>
    (await marks()).map(({ range, severity, message }) => [
      /\w+/.exec(file.document.getText(range))[0],
      severity,
      message,
    ]);
  const fresh = [
    ['limit', 2, COERCED],
    ['count_tasks', 2, CONFUSED],
    ['list_tasks', 2, CONFUSED],
  ];
  await expect.poll(places, WAIT).toEqual(fresh);
  expect(await titles()).toEqual(['25% of 4 cases passed', '50% of 4 cases passed']);

  await file.replace('', { 'tools.json': '\n\n', 'tools.ts': '// Tasks\n' }[name] ?? '# Tasks\n');
  expect(await places()).toEqual(fresh);

  await file.replace('how much work', 'how many tasks');
  expect((await marks()).map(({ severity }) => severity)).toEqual([2, 3, 3]);
  expect((await messages())[0]).toMatch(/^Stale: .* rerun/);
  expect(await titles()).toEqual(['25% of 4 cases passed', '50% of 4 cases passed · stale']);

  await file.replace('how many tasks', 'how much work');
  expect(await places()).toEqual(fresh);
});

test('an action or a lens opens the calls, and another improves the tool or measures it again', async () => {
  const { run, edit } = await measured();
  await run();
  const { server, file, messages, rates, actions } = await edit();
  await expect.poll(messages, WAIT).toHaveLength(3);
  const casesBehind = async ({ arguments: [{ file, filter }] }) =>
    trialsMatching((await server.request('toolgauge/readRun', { file })).value, filter)
      .map((trial) => trial.case)
      .sort();

  const [show, improve] = await actions('"limit"');
  expect(await casesBehind(show)).toEqual(['list-1', 'list-2', 'list-3']);
  expect(improve).toMatchObject({
    command: 'toolgauge.improve',
    arguments: [{ file: show.arguments[0].file, tool: 'list_tasks' }],
  });
  expect(await casesBehind((await rates())[1])).toEqual(['count-1', 'count-2']);
  expect((await actions('"count_tasks"')).at(-1).arguments[0].tool).toBe('count_tasks');

  await file.replace('open tasks', 'tasks');
  expect((await actions('"limit"')).map(({ command }) => command)).toEqual([
    'toolgauge.showCalls',
    'toolgauge.probeTool',
  ]);
});

test('a finding that a run bears out says so, until its definition changes', async () => {
  const { run, edit } = await measured('tools.json', {
    'tools.json': SOURCES['tools.json'].replace('Tell how much work is left.', ''),
  });
  await run();
  const { file } = await edit();
  const borneOut = async () =>
    (await file.diagnostics()).filter(({ message }) => message.endsWith(`A run bears this out: ${CONFUSED}`));
  await expect.poll(borneOut, WAIT).toMatchObject([{ code: expect.stringMatching(/-description$/) }]);
  await file.replace('open tasks', 'tasks');
  expect(await borneOut()).toEqual([]);
});

test('only rules that exist predict failures', () => {
  expect(RULES.map(({ id }) => id)).toEqual(expect.arrayContaining([...PREDICTED.keys()]));
});

test('evidence says that it rests on drafts until they are accepted', async () => {
  const { project, run, edit } = await measured('tools.json', { 'tools.cases.yaml': casesOf({ origin: 'drafted' }) });
  await run();
  const { messages, touched } = await edit();
  await expect.poll(messages, WAIT).toContain(`${COERCED} This rests on drafted cases that nobody has accepted.`);
  project.write('tools.cases.yaml', casesOf());
  await touched('tools.cases.yaml');
  await expect.poll(messages, WAIT).toContain(COERCED);
});

test('each tool keeps the newest run that covers it', async () => {
  const { project, state, run, edit } = await measured();
  await run();
  state.isMended = true;
  await run('--tool', 'count_tasks');
  await run('--case', 'list-1');
  const { messages, titles, touched } = await edit();
  await expect.poll(titles, WAIT).toEqual(['25% of 4 cases passed', '100% of 4 cases passed']);
  expect(await messages()).toEqual([COERCED]);

  project.write('tools.cases.yaml', casesOf({}, [1]));
  await touched('tools.cases.yaml');
  await expect.poll(titles, WAIT).toEqual(['100% of 1 case passed', '100% of 4 cases passed · stale']);
});

test('probing a tool does not clear what only a whole run can measure', async () => {
  const cases = casesOf();
  cases.cases.push({ id: 'chat', user: 'Hello 9', expect: [] });
  const { state, run, edit } = await measured('tools.json', { 'tools.cases.yaml': cases });
  await run();
  state.isMended = true;
  await run('--tool', 'count_tasks');
  const { file, messages, actions } = await edit();
  const unwanted = '`count_tasks` was called in 1 of 1 request where no call is right (openai:scripted).';
  await expect.poll(messages, WAIT).toEqual([unwanted, COERCED]);

  await file.replace('how much work', 'how many tasks');
  expect((await actions('"count_tasks"')).at(-1).command).toBe('toolgauge.benchmark');
});

test('a large run is read like a small one, and passed over if it is damaged', async () => {
  const { project, state, run, edit } = await measured();
  const padded = (name) => `${project.read(name)}${' '.repeat(600_000)}\n`;
  await run('--out', 'first.jsonl');
  state.isMended = true;
  await run('--out', 'second.jsonl');
  project.write('.toolgauge/runs/first.jsonl', padded('first.jsonl'));
  project.write('.toolgauge/runs/second.jsonl', `${padded('second.jsonl')}{}\n`);
  await expect.poll((await edit()).messages, WAIT).toEqual([COERCED, CONFUSED, CONFUSED]);
});

test('in code, what a paired server adds to a definition does not make its marks stale', async () => {
  const listed = structuredClone(TOOLS);
  Object.assign(listed[0].inputSchema.properties.limit, { title: 'Limit', default: 10 });
  const { project, model, edit } = await measured('tools.py', {
    'toolgauge.json': { toolsets: { tasks: { files: ['tools.py'], mcp: MCP, cases: 'tools.cases.yaml' } } },
    'tools.txt': listed,
  });
  await project.cli('run', 'tasks', '--probes', 'baseline', ...model.flags);
  const { file, messages } = await edit();
  await expect.poll(messages, WAIT).toEqual([COERCED, CONFUSED, CONFUSED]);
  await file.replace('limit: int', 'limit: float');
  expect(await messages()).toEqual(Array(3).fill(expect.stringMatching(/^Stale/)));
});

test('an editor is told to ask again after a run of its own, and after one that its watcher saw', async () => {
  const { model, state, run, edit } = await measured();
  const { server, file, messages, titles, touched } = await edit({
    textDocument: { diagnostic: {} },
    workspace: { diagnostics: { refreshSupport: true }, codeLens: { refreshSupport: true } },
  });
  const seen = { messages: undefined, titles: undefined };
  server.connection.onRequest('workspace/diagnostic/refresh', async () => void (seen.messages = await messages()));
  server.connection.onRequest('workspace/codeLens/refresh', async () => void (seen.titles = await titles()));
  await file.replace('', ' ');
  await expect.poll(() => seen, WAIT).toEqual({ messages: [], titles: [] });

  await server.request('toolgauge/run', {
    runId: '1',
    selection: { uri: file.uri },
    model: { model: 'openai:scripted', baseUrl: model.url },
  });
  await expect.poll(() => seen.messages, WAIT).toContain(COERCED);
  await expect.poll(() => seen.titles, WAIT).toHaveLength(2);

  state.isMended = true;
  await run();
  await touched('.toolgauge/runs/any.jsonl');
  await expect.poll(() => seen.messages, WAIT).toEqual([]);
});

test('damaged, newer and unfinished runs are passed over, and history has the rest, newest first', async () => {
  const { project, state, run, edit } = await measured('tools.json', { 'other.json': TOOLS });
  await run();
  state.isMended = true;
  await run('--out', 'mended.jsonl');
  const mended = project.read('mended.jsonl');
  project.write('.toolgauge/runs/junk.jsonl', new Uint8Array([0, 255, 10]));
  project.write('.toolgauge/runs/damaged.jsonl', mended.replace('\n', '\n{"case":\n'));
  project.write('.toolgauge/runs/newer.jsonl', mended.replace(/"version":\d+/, '"version":99'));
  project.write('.toolgauge/runs/cut.jsonl', `${mended.split('\n').slice(0, 3).join('\n')}\n`);
  const { server, file, messages } = await edit();
  await expect.poll(messages, WAIT).toEqual([COERCED, CONFUSED, CONFUSED]);

  const history = await server.request('toolgauge/history', {});
  expect(history).toMatchObject([
    { file: project.path('.toolgauge/runs/cut.jsonl'), trials: 2, complete: false },
    { model: 'openai:scripted', cases: 8, complete: true, accuracy: { rate: 3 / 8, n: 8 }, gate: 'failed' },
  ]);
  expect(history[1].tokensPerTrial).toBeGreaterThanOrEqual(110);
  expect(await server.request('toolgauge/history', { selection: { uri: file.uri } })).toEqual(history);
  expect(await server.request('toolgauge/history', { selection: { uri: server.uriOf('other.json') } })).toEqual([]);
});

test("a listed server's document is marked too, and offers no edit", async () => {
  const { project, model } = await measured('tools.json', {
    'toolgauge.json': { toolsets: { tasks: { mcp: MCP, cases: 'tools.cases.yaml' } } },
    'tools.txt': TOOLS,
  });
  await project.cli('run', 'tasks', '--probes', 'baseline', ...model.flags);
  const server = await startLanguageServer(project.root);
  const { uri, shown } = (await server.request('toolgauge/toolsets', {})).find((each) => each.server).server;
  await server.request('toolgauge/listServer', { uri, shown, inputs: {} });
  const text = await server.request('toolgauge/serverText', { uri });
  await server.connection.sendNotification('textDocument/didOpen', {
    textDocument: { uri, languageId: 'json', version: 1, text },
  });
  const ask = (method, params = {}) => server.request(`textDocument/${method}`, { textDocument: { uri }, ...params });
  const mark = async () => (await ask('diagnostic')).items.find(({ message }) => message === COERCED);
  await expect.poll(mark, WAIT).toBeDefined();

  const actions = await ask('codeAction', { range: (await mark()).range, context: { diagnostics: [] } });
  expect(actions.map(({ command }) => command.command)).toEqual(['toolgauge.showCalls']);
  expect(await server.request('toolgauge/runSource', actions[0].command.arguments[0])).toEqual({ uri });
});

describe('a run file from elsewhere', () => {
  test('is matched by its relative paths, and leads nowhere outside the workspace', async () => {
    const ci = await measured();
    await ci.run('--out', 'run.jsonl');
    const project = makeProject({ 'app/toolgauge.json': {}, 'app/tools.json': TOOLS });
    symlinkSync(ci.project.root, project.path('link'), 'junction');
    const server = await startLanguageServer(project.root);
    const sourceOf = (name) => {
      const named = JSON.stringify([name]);
      ci.project.write('copy.jsonl', ci.project.read('run.jsonl').replace('["tools.json"]', named));
      return server.request('toolgauge/runSource', { file: ci.project.path('copy.jsonl') });
    };

    expect(await sourceOf('tools.json')).toEqual({ uri: server.uriOf('app/tools.json') });
    const outside = ci.project.path('tools.json');
    for (const name of [outside, relative(project.root, outside), 'link/tools.json', 'gone.json'])
      expect(await sourceOf(name)).toBeNull();
    expect(await server.request('toolgauge/runSource', { file: ci.project.root })).toBeNull();
  });
});

test.each([
  ['corrected', (each) => (each.id.startsWith('count') ? { ...each, also: [[{ tool: 'list_tasks' }]] } : each)],
  ['deleted', (each) => (['count-1', 'count-2'].includes(each.id) ? [] : each)],
])('a mark goes stale when its cases are %s', async (_, change) => {
  const { project, run, edit } = await measured();
  await run();
  const { messages, titles, actions, touched } = await edit();
  await expect.poll(messages, WAIT).toHaveLength(3);

  project.write('tools.cases.yaml', { version: 1, cases: casesOf().cases.flatMap(change) });
  await touched('tools.cases.yaml');
  const stale = `Stale: ${CONFUSED} A case has changed since; rerun to measure it again.`;
  await expect.poll(messages, WAIT).toEqual([stale, stale, COERCED]);
  expect(await titles()).toEqual(['25% of 4 cases passed', '50% of 4 cases passed · stale']);
  const offered = (await actions('count_tasks')).map(({ title }) => title);
  expect(offered).toContain('Probe count_tasks again');
  expect(offered.join()).not.toContain('Improve');
});

test('a sibling that is tried first and an unasked argument are information, in a run with no failure', async () => {
  const cases = [1, 2].flatMap((n) => [
    { id: `list-${n}`, user: `List ${n}`, expect: [{ tool: 'list_tasks' }] },
    { id: `count-${n}`, user: `Count ${n}`, expect: [{ tool: 'count_tasks' }] },
  ]);
  const { project, edit } = await measured('tools.json', {
    'tools.cases.yaml': { version: 1, cases },
  });
  const model = await serveModel(({ body: { messages } }) =>
    messages.some(({ role }) => role === 'tool') ? call('count_tasks') : call('list_tasks', { limit: 7 }),
  );
  await project.cli('run', 'tools.json', '--probes', 'baseline', ...model.flags);
  const { file, marks, actions } = await edit();
  const places = async () =>
    (await marks())
      .map(({ range, severity, message }) => [/\w+/.exec(file.document.getText(range))[0], severity, message])
      .sort();
  const tried = '`list_tasks` was tried first in 2 of 2 requests for `count_tasks` (openai:scripted).';
  await expect.poll(places, WAIT).toEqual([
    ['count_tasks', 3, tried],
    ['limit', 3, '`limit` was added unasked in 2 of 2 requests, such as `7` (openai:scripted).'],
    ['list_tasks', 3, tried],
  ]);
  expect((await actions('limit')).map(({ title }) => title)).toEqual(['Show 2 calls (unasked)']);
});

test('disputed cases leave no mark from the next run on, and an older run does not bring one back', async () => {
  const { project, run, edit } = await measured();
  await run();
  const cases = casesOf().cases.map((each) =>
    each.id.startsWith('count') ? { ...each, disputed: 'Both fit.' } : each,
  );
  project.write('tools.cases.yaml', { version: 1, cases });
  await run();
  const { messages, titles } = await edit();
  await expect.poll(messages, WAIT).toEqual([COERCED]);
  expect(await titles()).toEqual(['25% of 4 cases passed']);
});
