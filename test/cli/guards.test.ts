import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { startLanguageServer } from '../support/lsp';
import { CLI, makeProject, ROOT, serveModel } from '../support/project';
import { call } from '../support/scripted-server';
import { SCRIPT, serverProject } from '../unit/mcp/support';

const TOOLS = [{ name: 'ping', description: 'Ping the service.', inputSchema: { type: 'object', properties: {} } }];
const CASES = { cases: [{ id: 'a', user: 'Ping it', expect: [{ tool: 'ping' }] }] };
const FIXABLE = [{ ...TOOLS[0], inputSchema: { type: 'object', properties: { a: { type: 'str' } } } }];

/** A project, and a folder beside it that must stay as it is. */
function projectAndOutside(files = {}, outsideFiles = {}) {
  const project = makeProject({ 'tools.json': TOOLS, 'tools.cases.yaml': CASES, ...files });
  const outside = makeProject(outsideFiles);
  const link = (name: string, target: string) => {
    rmSync(project.path(name), { force: true });
    mkdirSync(dirname(project.path(name)), { recursive: true });
    symlinkSync(target, project.path(name));
  };
  const run = async () =>
    project.cli('run', 'tools.json', '--probes', 'baseline', ...(await serveModel(() => call('ping'))).flags);
  return { project, outside, link, run };
}

describe.skipIf(process.platform === 'win32')('nothing outside the project is written', () => {
  test('through a file of the cache, nor is a file of the project', async () => {
    const { project, outside, link } = projectAndOutside({ 'run.sh': 'true' }, { file: 'true' });
    const { flags } = await serveModel(() => call('ping'));
    const run = () => project.cli('run', 'tools.json', '--probes', 'baseline', ...flags);
    await run();
    const shelf = `.toolgauge/cache/${readdirSync(project.path('.toolgauge/cache'))[0]}`;
    for (const target of [outside.path('file'), project.path('run.sh')]) {
      link(shelf, target);
      expect((await run()).code).toBe(0);
    }
    expect([outside.read('file'), project.read('run.sh')]).toEqual(['true', 'true']);
  });

  test('through .toolgauge, and nothing there is swept', async () => {
    const old = `cache/${'a'.repeat(32)}`;
    const { outside, link, run } = projectAndOutside({}, { [old]: 'kept' });
    utimesSync(outside.path(old), 0, 0);
    link('.toolgauge', outside.root);
    expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining('inside the project') });
    expect(readdirSync(outside.root, { recursive: true })).toEqual(['cache', old]);
  });

  test('through a .gitignore that links to nothing', async () => {
    const { outside, link, run } = projectAndOutside();
    link('.toolgauge/.gitignore', outside.path('new'));
    expect((await run()).code).toBe(0);
    expect(readdirSync(outside.root)).toEqual([]);
  });

  test.each([
    ['tools.cases.yaml', 'own.yaml', {}],
    ['tools.cases.yaml', 'none.yaml', {}],
    ['away', '.', { toolsets: { own: { files: 'tools.json', cases: 'away/own.yaml' } } }],
  ])('through a case file at %s that leads to %s', async (name, target, config) => {
    const { project, outside, link } = projectAndOutside({ 'toolgauge.json': config }, { 'own.yaml': '# mine' });
    link(name, outside.path(target));
    const { code, stderr } = await project.cli('cases', 'tools.json', ...(await serveModel(() => ({}))).flags);
    expect([code, stderr]).toEqual([2, expect.stringContaining('inside the project')]);
    expect([readdirSync(outside.root), outside.read('own.yaml')]).toEqual([['own.yaml'], '# mine']);
  });

  test('by --fix, unless the user names the file', async () => {
    const { project, outside, link } = projectAndOutside({}, { 't.json': FIXABLE });
    const before = outside.read('t.json');
    link('away', outside.root);
    link('linked.json', outside.path('t.json'));
    await project.cli('lint', '.', '--fix');
    for (const files of [outside.path('t.json'), '../*/t.json', 'away/t.json', 'away/*.json']) {
      project.write('toolgauge.json', { toolsets: { own: { files } } });
      expect((await project.cli('lint', 'own', '--fix')).stderr).toMatch(/toolgauge\.json:4:\d+: .*inside the project/);
    }
    expect(outside.read('t.json')).toBe(before);
    await project.cli('lint', 'away/t.json', '--fix');
    expect(outside.read('t.json')).not.toBe(before);
  });

  test('and links within it work', async () => {
    const { project, link, run } = projectAndOutside({ 'kept/cases.yaml': CASES, 'state/file': '' });
    link('tools.cases.yaml', 'kept/cases.yaml');
    link('.toolgauge', 'state');
    expect((await run()).code).toBe(0);
    expect(['runs', 'cache'].map((part) => readdirSync(project.path(`state/${part}`)).length)).toEqual([1, 1]);
  });
});

describe('imports', () => {
  const importing = (from: string) => `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { TEXT } from '${from}';
new McpServer({}).registerTool('ping', { description: TEXT }, () => {});`;
  const TEXT = "export const TEXT = 'Found it.';";
  const readIn = (cwd: string) =>
    execFileSync(process.execPath, [CLI, 'tools', 'a.ts'], { cwd, stdio: 'pipe' }).toString();

  test('are followed through the repository, and no further', () => {
    const { path, write } = makeProject({ 'out.ts': TEXT, 'repo/.git/HEAD': '', 'repo/shared/text.ts': TEXT });
    write('repo/server/a.ts', importing('../shared/text'));
    expect(readIn(path('repo/server'))).toContain('Found it.');
    write('repo/server/a.ts', importing('../../out'));
    expect(readIn(path('repo/server'))).not.toContain('Found it.');
  });

  test('reach all of a package that is the home folder, as on some build machines', async () => {
    const project = makeProject({ 'package.json': {}, 'text.ts': TEXT, 'src/a.ts': importing('../text') });
    const { stdout } = await project.start(['tools', 'src/a.ts'], { HOME: project.root }).ended;
    expect(stdout).toContain('Found it.');
  });

  test.skipIf(process.platform === 'win32')('do not follow a link to a file with keys', () => {
    const { path, root } = makeProject({ '.env': TEXT, 'a.ts': importing('./text') });
    symlinkSync('.env', path('text.ts'));
    expect(readIn(root)).not.toContain('Found it.');
  });

  test("reach all of the editor's workspace, even without a repository", async () => {
    const { root } = makeProject({ 'text.ts': TEXT, 'src/a.ts': importing('../text') });
    const server = await startLanguageServer(root);
    expect(await server.request('toolgauge/toolsets', {})).toMatchObject([{ tools: [{ name: 'ping' }] }]);
    expect(JSON.stringify(await server.request('toolgauge/toolsets', {}))).not.toContain('"isPartial":true');
  });
});

describe.skipIf(process.platform === 'win32')('a pipe', () => {
  test.each(['toolgauge.json', 'tools.cases.yaml'])('in place of %s is refused', async (name) => {
    const { project, run } = projectAndOutside();
    rmSync(project.path(name), { force: true });
    execFileSync('mkfifo', [project.path(name)]);
    expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining(`${name}: it is a pipe`) });
  });

  test('that the user names is read', () => {
    const { root } = makeProject({ 'tools.json': TOOLS });
    const script = 'cat tools.json | "$0" "$1" tools /dev/stdin';
    expect(execFileSync('sh', ['-c', script, process.execPath, CLI], { cwd: root }).toString()).toContain('"ping"');
  });
});

describe.skipIf(process.platform === 'win32').each(['SIGTERM', 'SIGHUP'] as const)('%s during a listing', (signal) => {
  const args = [SCRIPT, 'served.json', 'hang,stubborn'];

  async function expectEnded(child, project: ReturnType<typeof serverProject>) {
    onTestFinished(() => project.running().forEach((pid) => process.kill(pid, 'SIGKILL')));
    await vi.waitFor(() => expect(project.starts()).toHaveLength(1), 20_000);
    child.kill(signal);
    await once(child, 'exit');
    await vi.waitFor(() => expect(project.running()).toEqual([]), 5000);
  }

  test('ends the server with the command', async () => {
    const project = serverProject();
    const command = [process.execPath, ...args].map((word) => `"${word}"`).join(' ');
    await expectEnded(project.start(['tools', '--mcp', command], project.env).child, project);
  });

  test('ends the server with the language server', async () => {
    const project = serverProject();
    const env = { ...project.env, SHOP_TOKEN: 'in-the-file' };
    project.write('.mcp.json', { servers: { shop: { command: process.execPath, args, env } } });
    const child = spawn(process.execPath, [join(ROOT, 'dist/server.mjs'), '--stdio']);
    onTestFinished(() => void child.kill('SIGKILL'));
    const link = createMessageConnection(new StreamMessageReader(child.stdout), new StreamMessageWriter(child.stdin));
    link.listen();
    await link.sendRequest('initialize', { rootUri: pathToFileURL(project.root).href, capabilities: {} });
    const items: { server?: { uri: string; shown: string } }[] = await link.sendRequest('toolgauge/toolsets', {});
    const { uri, shown } = items.find((item) => item.server)!.server!;
    expect(shown).toContain('SHOP_TOKEN=in-the-file');
    link.sendRequest('toolgauge/listServer', { uri, shown, inputs: {} }).catch(() => undefined);
    await expectEnded(child, project);
  });
});
