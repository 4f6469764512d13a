import { describe, expect, test, vi } from 'vitest';
import { mcpHandler, SCRIPT, serveHttp, serverProject, TOOLS } from '../unit/mcp/support';

const command = (behaviour = '') => `"${process.execPath}" "${SCRIPT}" served.json ${behaviour}`;
const namesIn = (output) => (output.tools ?? output).map(({ name }) => name);

describe('--mcp', () => {
  test('lists the tools of a command, without our keys, and ends it', async () => {
    const { start, env, starts, running } = serverProject();
    const args = ['tools', '--mcp', command('paged,noisy,wrapped,stubborn')];
    const { code, json } = await start(args, { ...env, OPENAI_API_KEY: 'ours' }).ended;
    expect(code).toBe(0);
    expect(namesIn(json())).toEqual(namesIn(TOOLS));
    expect(starts()[0].env).not.toHaveProperty('OPENAI_API_KEY');
    expect(running()).toEqual([]);
  });

  test('sends headers to a URL', async () => {
    const { url, requests } = await serveHttp(mcpHandler(TOOLS, ['2026-07-28']));
    const { json } = await serverProject().cli('tools', '--mcp', url, '--mcp-header', 'Authorization: Bearer a:b');
    expect(namesIn(json())).toEqual(namesIn(TOOLS));
    expect(requests.at(-1).headers.authorization).toBe('Bearer a:b');
  });

  test('reports faulty tools as findings, beside those of the rest', async () => {
    const { cli } = serverProject([
      { description: 'Has no name.', inputSchema: { type: 'object' } },
      { name: 'wrong_root', description: 'Takes a list.', inputSchema: { type: 'array' } },
      { name: 'undescribed', inputSchema: { type: 'object' } },
    ]);
    const { code, json } = await cli('lint', '--mcp', command(), '--format', 'json');
    expect(code).toBe(1);
    expect(json().files[0].findings.map(({ tool }) => tool)).toEqual(
      expect.arrayContaining(['wrong_root', 'undescribed']),
    );
  });

  test("shows the server's definitions on the source lines", async () => {
    const inputSchema = { type: 'object', properties: { slip: { type: 'string' } } };
    const { cli } = serverProject([{ name: 'find_order', inputSchema }], {
      'shop.ts': `import { z } from 'zod';
server.registerTool('find_order', { description: 'Finds an order.', inputSchema: {
  slip: z.string().describe('The number on the receipt.'),
} }, find);`,
    });
    const { stdout } = await cli('lint', 'shop.ts', '--mcp', command());
    expect(stdout).toMatch(/shop\.ts:3:\d+ .*missing-parameter-description/);
  });

  test('shows the stderr of a server that crashes', async () => {
    const { code, stdout, stderr } = await serverProject().cli('lint', '--mcp', command('crash'));
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toMatch(/exited with code 3.*the database is not there/s);
  });

  test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('ends the server on %s', async (signal) => {
    const { start, env, methods, running } = serverProject();
    const { child, ended } = start(['lint', '--mcp', command('hang,wrapped,stubborn')], env);
    await vi.waitUntil(() => methods().length > 0, 10_000);
    child.kill(signal);
    expect((await ended).stderr).toContain('Interrupted');
    expect(running()).toEqual([]);
  });

  test.skipIf(process.platform === 'win32')('ends the server and its children on SIGKILL too', async () => {
    const { start, env, methods, running } = serverProject();
    const { child } = start(['lint', '--mcp', command('hang,wrapped,stubborn')], env);
    await vi.waitUntil(() => methods().length > 0, 10_000);
    expect(running()).toHaveLength(2);
    child.kill('SIGKILL');
    await expect.poll(running, { timeout: 10_000 }).toEqual([]);
  });

  test("starts a toolset's server only when the toolset is named", async () => {
    const { start, env, starts } = serverProject(TOOLS, {
      'toolgauge.json': { toolsets: { shop: { mcp: command() } } },
    });
    await start(['lint', '.'], env).ended;
    expect(starts()).toEqual([]);
    const { json, stderr } = await start(['tools', 'shop'], env).ended;
    expect(namesIn(json())).toEqual(namesIn(TOOLS));
    expect(stderr).toMatch(/^Using the server that toolgauge\.json names: .*served\.json/);
  });

  test('lint starts no configured server, and no command starts one for a path', async () => {
    const [bare, filed] = [{ mcp: command() }, { mcp: command(), files: ['served.json'] }];
    const { start, env, starts } = serverProject(TOOLS, {
      'toolgauge.json': { toolsets: { shop: bare, 'gone.json': bare, filed } },
    });
    const cli = (...args: string[]) => start(args, env).ended;
    const refused = (text: string) => ({ code: 2, stderr: expect.stringContaining(text) });
    expect(await cli('lint', 'shop')).toMatchObject(refused('with --mcp'));
    expect(await cli('lint', 'gone.json')).toMatchObject(refused('with --mcp'));
    expect(await cli('tools', 'gone.json')).toMatchObject(refused('reads as a path'));
    expect((await cli('lint', 'filed', '--format', 'json')).json().files).toMatchObject([{ path: 'served.json' }]);
    expect(starts()).toEqual([]);
  });
});
