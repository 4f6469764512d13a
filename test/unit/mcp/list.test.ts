import { describe, expect, test, vi } from 'vitest';
import { InputError } from '../../../server/src/base/errors';
import { listServerTools } from '../../../server/src/tools/mcp/list';
import { mcpHandler, SCRIPT, serveHttp, serverProject, TOOLS } from './support';

const REVISIONS = ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25', '2026-07-28'];
const FAULTY = [
  { name: 'flag', inputSchema: { type: 'object', properties: { on: true } } },
  { name: 'root', inputSchema: { type: 'array' } },
  { description: 'No name.' },
  { name: 'header', inputSchema: { type: 'object', properties: { a: { type: 'object', 'x-mcp-header': 'a b' } } } },
  null,
  ['nested'],
  ...TOOLS,
];

const list = (server, options = {}) =>
  listServerTools(server, { env: process.env, signal: new AbortController().signal, ...options }).then(
    ({ tools }) => tools,
  );

async function failure(listing) {
  const error = await listing.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

function scripted(behaviour = '', tools: unknown[] = TOOLS) {
  const project = serverProject(tools);
  const args = [SCRIPT, 'served.json', behaviour];
  return { ...project, server: { command: process.execPath, args, env: project.env, cwd: project.root } };
}

describe('on stdio', () => {
  test.each(REVISIONS)('gives every page as it was sent, faulty tools too, on %s', async (revision) => {
    const { server, running } = scripted(`${revision},paged`, FAULTY);
    expect(JSON.stringify(await list(server))).toBe(JSON.stringify(FAULTY));
    expect(running()).toEqual([]);
  });

  test.each(REVISIONS)('gives the instructions on %s', async (revision) => {
    const options = { env: process.env, signal: new AbortController().signal };
    const { instructions } = await listServerTools(scripted(`${revision},guided`).server, options);
    expect(instructions).toBe('Look an order up before you refund it.');
  });

  test('starts the server once and only lists its tools', async () => {
    const { server, starts, methods, root } = scripted();
    await list(server);
    expect(starts()).toMatchObject([{ cwd: root }]);
    expect(methods()).toEqual(['initialize', 'notifications/initialized', 'tools/list']);
  });

  test('reads past log lines', async () => {
    expect(await list(scripted('noisy').server)).toEqual(TOOLS);
  });

  test('withholds model keys, and passes on the rest', async () => {
    const { server, starts } = scripted();
    const keys = ['OPENAI', 'AZURE_OPENAI', 'ANTHROPIC', 'GEMINI', 'GOOGLE', 'OPENROUTER', 'GROQ', 'VITE_OPENAI']
      .map((provider) => `${provider}_API_KEY`)
      .concat('ANTHROPIC_AUTH_TOKEN', 'OPENAI_ADMIN_KEY', 'openai_api_key');
    const env = { ...Object.fromEntries(keys.map((key) => [key, 'ours'])), GITHUB_TOKEN: 'a', MODE: 'b', GONE: 'c' };
    await list({ ...server, env: { ...server.env, MODE: 'own', GONE: undefined } }, { env });
    const [{ env: given }] = starts();
    expect(Object.values(given)).not.toContain('ours');
    expect(given).toMatchObject({ GITHUB_TOKEN: 'a', MODE: 'own' });
    expect(given).not.toHaveProperty('GONE');
  });

  test.each([
    ['crash', /exited with code 3 .*\nIts stderr ended with:\n {2}Error: the database is not there$/],
    ['crash,2026-07-28', /exited with code 3/],
    ['no-tools', /has no `tools` capability/],
    ['no-tools,2026-07-28', /has no `tools` capability/],
    ['refuse', /error -32603.*The catalogue is locked/],
    ['no-list', /without a list/],
    ['loop', /same `nextCursor` twice/],
    ['endless', /over 1,000 pages/],
    ['flood', /more than 32 MB/],
    ['2031-01-01', /only protocol revision 2031-01-01/],
    ['2023-01-01', /not supported: 2023-01-01/],
  ])('explains a server that does %s', async (behaviour, message) => {
    const { server, running } = scripted(behaviour);
    expect(await failure(list(server))).toMatch(message);
    expect(running()).toEqual([]);
  });

  test.each([
    ['hang,wrapped,stubborn', /within 3 s.*\nIts stderr ended with:\n {2}Waiting for the database/],
    ['unready', /error -32603.*Set SHOP_URL first/],
    ['junk', /not MCP:\n {2}Usage: shop/],
  ])('gives up on a server that does %s', async (behaviour, message) => {
    const { server, running } = scripted(behaviour);
    expect(await failure(list(server, { timeoutMs: 3000 }))).toMatch(message);
    expect(running()).toEqual([]);
  });

  test('explains a command that cannot start', async () => {
    const { server, path } = scripted();
    expect(await failure(list({ ...server, command: path('absent') }))).toContain('was not found');
    expect(await failure(list({ ...server, command: path('served.json') }))).toContain('is not executable');
    expect(await failure(list({ ...server, cwd: path('absent') }))).toContain('there is no folder');
    expect(await failure(list({ ...server, args: ['a\0b'] }))).toContain('cannot start');
  });

  test('keeps secrets out of the message', async () => {
    const { server } = scripted('leak,crash');
    const message = await failure(
      list(
        {
          ...server,
          args: [...server.args, '--api-key', 'hush-flag', 'hush-input'],
          env: { SHOP_TOKEN: 'hush-own', SHOP_DB: 'postgres://me:hush-url@db/shop', SHOP_MODE: 'testing' },
          secrets: ['hush-input'],
        },
        { env: { SHOP_PASSWORD: 'hush-inherited' } },
      ),
    );
    expect(message).not.toContain('hush');
    expect(message).toContain('SHOP_TOKEN is ***');
    expect(message).toContain('SHOP_MODE is testing');
  });

  test('ends a wrapper and a child that ignore every request to end', async () => {
    const { server, starts, running } = scripted('wrapped,stubborn');
    expect(await list(server)).toEqual(TOOLS);
    expect(starts()).toHaveLength(2);
    expect(running()).toEqual([]);
  });

  test('ends them on abort, and rejects with its reason', async () => {
    const { server, methods, running } = scripted('wrapped,stubborn,hang');
    const cancel = new AbortController();
    const listing = list(server, { signal: cancel.signal });
    await vi.waitUntil(() => methods().length > 0, 10_000);
    expect(running()).toHaveLength(2);
    cancel.abort('enough');
    await expect(listing).rejects.toBe('enough');
    expect(running()).toEqual([]);
  });

  test('starts nothing once aborted', async () => {
    const { server, starts } = scripted();
    await expect(list(server, { signal: AbortSignal.abort('early') })).rejects.toBe('early');
    expect(starts()).toEqual([]);
  });
});

describe('on HTTP', () => {
  const headers = { Authorization: 'Bearer hush-token' };

  test.each(REVISIONS.flatMap((revision) => [`${revision},json`, `${revision},stream`]))(
    'gives every page as it was sent, with our headers, on %s',
    async (behaviour) => {
      const { url, requests } = await serveHttp(mcpHandler(FAULTY, ['paged', ...behaviour.split(',')]));
      expect(JSON.stringify(await list({ url, headers }))).toBe(JSON.stringify(FAULTY));
      expect(new Set(requests.map((request) => request.headers.authorization))).toEqual(new Set(['Bearer hush-token']));
    },
  );

  test('refuses a tool that nests too deep to be read', async () => {
    const { url } = await serveHttp(mcpHandler([JSON.parse('['.repeat(300) + ']'.repeat(300))]));
    expect(await failure(list({ url, headers }))).toContain('over 200 levels');
  });

  test('ends its session', async () => {
    const { url, requests } = await serveHttp(mcpHandler(TOOLS, ['session']));
    await list({ url, headers });
    expect(requests).toContainEqual(expect.objectContaining({ verb: 'DELETE' }));
  });

  test('goes through HTTP_PROXY, unless NO_PROXY names the host', async () => {
    const [direct, proxy] = [await serveHttp(mcpHandler([])), await serveHttp(mcpHandler())];
    const env = { HTTP_PROXY: new URL(proxy.url).origin };
    expect(await list({ url: direct.url, headers }, { env })).toEqual(TOOLS);
    expect(proxy.requests[0].path).toBe(direct.url);
    expect(await list({ url: direct.url, headers }, { env: { ...env, NO_PROXY: '127.0.0.1' } })).toEqual([]);
  });

  test('follows a redirect within the origin, and to no other', async () => {
    const other = await serveHttp(mcpHandler());
    const { url } = await serveHttp((request, response) =>
      request.path === '/mcp/'
        ? mcpHandler()(request, response)
        : response.writeHead(307, { location: request.path === '/mcp' ? '/mcp/' : other.url }).end(),
    );
    expect(await list({ url, headers })).toEqual(TOOLS);
    expect(await failure(list({ url: `${url}/away`, headers }))).toContain(`redirects to ${other.url}`);
    expect(other.requests).toEqual([]);
  });

  test.each([
    [401, 'text/plain', 'Bad token hush-token', /HTTP 401.*Authorization.*\nIt said:\n {2}Bad token \*\*\*$/],
    [404, 'text/plain', 'No /mcp?api_key=hush-query', /HTTP 404.*Check that the URL/],
    [500, 'text/plain', 'Out of memory', /HTTP 500.*Out of memory/s],
    [200, 'text/html', '<html>', /not MCP/],
    [200, 'application/json', '{', /not MCP/],
    [200, 'application/json', '{}', /not MCP/],
  ])('explains HTTP %i with %s %s', async (status, type, body, expected) => {
    const { url } = await serveHttp((_, response) => response.writeHead(status, { 'content-type': type }).end(body));
    const message = await failure(list({ url: `${url}?api_key=hush-query`, headers }));
    expect(message).toMatch(expected);
    expect(message).not.toContain('hush');
  });

  test('explains a server that is silent, too long or gone', async () => {
    const silent = await serveHttp(() => {});
    expect(await failure(list({ url: silent.url, headers }, { timeoutMs: 200 }))).toContain('within 0.2 s');
    const long = await serveHttp(mcpHandler(['x'.repeat(33 << 20)]));
    expect(await failure(list({ url: long.url, headers }))).toContain('more than 32 MB');
    silent.close();
    expect(await failure(list({ url: silent.url, headers }))).toContain('cannot be reached');
  });

  test('rejects with the reason of an abort', async () => {
    const cancel = new AbortController();
    const { url } = await serveHttp(() => cancel.abort('enough'));
    await expect(list({ url, headers }, { signal: cancel.signal })).rejects.toBe('enough');
  });
});
