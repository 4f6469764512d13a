import { homedir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../server/src/base/errors';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { declaredServers, declareServer } from '../../../server/src/tools/mcp/declared';
import { makeProject } from '../../support/project';

const read = (file, folder = '/shop') =>
  declaredServers(
    new SourceFile(join(folder, '.mcp.json'), typeof file === 'string' ? file : JSON.stringify(file)),
    folder,
  );
const one = (entry, folder?) => read({ servers: { shop: entry } }, folder)[0];

describe('a command or a URL', () => {
  test('splits a command, and leaves what a shell would read', () => {
    expect(declareServer(`node "my server.js" '' $HOME ; *`, '/shop').resolve({}, {})).toEqual({
      command: 'node',
      args: ['my server.js', '', '$HOME', ';', '*'],
      env: {},
      cwd: '/shop',
    });
  });

  test.each([
    ['npx -y @modelcontextprotocol/server-filesystem@1.2.0 /tmp', 'server-filesystem'],
    ['uvx --from git+https://example.com/a mcp-server-git', 'mcp-server-git'],
    ['uv --directory /a/b run weather.py', 'weather'],
    ['/usr/bin/python3.12 -m shop.server', 'shop-server'],
    ['node packages/shop/dist/index.js --port 3', 'shop'],
    ['node dist/index.js', 'index'],
    ['docker run -i --rm -e TOKEN example.com/acme/orders:latest', 'orders'],
    ['env TOKEN=abc ./bin/stock', 'stock'],
    ['https://example.com/billing/mcp?key=abc', 'example-com-billing'],
    ['http://localhost:3000/s/A8f3K2/mcp', 'localhost-3000-s'],
  ])('names %s', (text, name) => {
    expect(declareServer(text, '/shop').name).toBe(name);
  });

  test('always gives a safe name, and a text with nothing unseen', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'binary' }), (text) => {
        const { name, shown } = declareServer(`node ${text}`, '/shop');
        expect(name).toMatch(/^[\p{L}\p{N}_][\p{L}\p{N}_-]{0,47}$/u);
        expect(shown).toMatch(/^\P{C}+\nin \/shop$/u);
      }),
    );
  });

  test.each([
    [' ', {}, 'Give the command'],
    ['ws://example.com', {}, 'http://'],
    ['http://', {}, 'whole address'],
    ['https://me:hush@example.com', {}, 'cannot hold a user'],
    ['https://example.com', { Authorization: 'hush\nx' }, 'HTTP does not allow'],
    ['node server.js', { Authorization: 'hush' }, 'only to an MCP server that has a URL'],
  ])('refuses %j', (text, headers, message) => {
    expect(() => declareServer(text, '/shop', headers)).toThrow(message);
  });
});

describe('a file of servers', () => {
  test("reads VS Code's form", () => {
    const { root } = makeProject({ '.env': '# Own\nA=file\nB="from file"\nOPENAI_API_KEY=ours\n' });
    const [server] = read(
      `{ // Servers
        "inputs": [{ "type": "promptString", "id": "pin", "description": "PIN", "password": true }, { "id": "unused" }],
        "servers": { "shop": {
          "type": "stdio", "command": "\${userHome}/node", "args": ["\${workspaceFolder}/a b.js", "\${env:MODE}", "~/x"],
          "cwd": "sub", "envFile": "\${workspaceFolder}/.env", "env": { "A": "\${input:pin}", "PORT": 3, "GONE": null },
        } } }`,
      root,
    );
    expect(server).toMatchObject({ name: 'shop', file: join(root, '.mcp.json') });
    expect(server.inputs).toEqual([{ id: 'pin', description: 'PIN', password: true }]);
    expect(server.resolve({ MODE: 'test' }, { pin: '1234' })).toStrictEqual({
      command: `${homedir()}/node`,
      args: [`${root}/a b.js`, 'test', `${homedir()}/x`],
      env: { A: '1234', B: 'from file', PORT: '3', GONE: undefined },
      cwd: join(root, 'sub'),
      secrets: ['1234'],
    });
    expect(() => server.resolve({ MODE: 'test' }, {})).toThrow('`${input:pin}` was given no value');
  });

  test('reads the portable form', () => {
    const entry = { url: '${BASE:-https://example.com}/mcp', headers: { Authorization: 'Bearer ${SHOP_TOKEN}' } };
    const [server] = read({ mcpServers: { shop: entry } });
    expect(server.resolve({ SHOP_TOKEN: 'abc', BASE: '' }, {})).toEqual({
      url: 'https://example.com/mcp',
      headers: { Authorization: 'Bearer abc' },
      secrets: ['abc'],
    });
    expect(() => server.resolve({}, {})).toThrow(/\.mcp\.json:1:16: Server `shop`: `\$\{SHOP_TOKEN\}` has no value/);
  });

  test.each(['${env:OPENAI_API_KEY}', '${ANTHROPIC_API_KEY}', '${GEMINI_API_KEY:-x}', '${env:openai_api_key}'])(
    'may not read %s',
    (variable) => {
      const env = { OPENAI_API_KEY: 'ours', ANTHROPIC_API_KEY: 'ours', GEMINI_API_KEY: 'ours' };
      for (const entry of [
        { command: 'a', args: [variable] },
        { command: 'a', env: { X: variable } },
        { url: 'https://example.com', headers: { X: variable } },
      ]) {
        expect(() => one(entry).resolve(env, {})).toThrow('is a model key');
      }
    },
  );

  test('never reads a value as a variable', () => {
    const server = one({ command: 'a', args: ['${A}', '${${B}}'] });
    expect(server.resolve({ A: '${OPENAI_API_KEY}', B: 'OPENAI_API_KEY', OPENAI_API_KEY: 'ours' }, {}).args).toEqual([
      '${OPENAI_API_KEY}',
      '${OPENAI_API_KEY}',
    ]);
  });

  test.each([
    ['3', 'needs a `command` or a `url`'],
    ['{ "command": "a", "args": "b" }', '`args` must be a list'],
    ['{ "command": "a", "env": { "X": {} } }', '`X` must be text'],
    ['{ "type": "http", "command": "a" }', '`url` is missing'],
    ['{ "type": "sse", "url": "https://example.com" }', 'not `sse`'],
    ['{ "command": "${command:pick}" }', 'cannot fill in'],
    ['{ "command": "${constructor}" }', 'has no value'],
    ['{ "command": "a", "envFile": "absent" }', 'no such file'],
    ['{ "command": "a" "args": [] }', '.mcp.json:1:'],
  ])('keeps the fault of %s to that entry', (entry, message) => {
    const [bad, good] = read(`{ "servers": { "bad": ${entry}, "good": { "command": "b" } } }`);
    expect(() => bad.resolve({}, {})).toThrow(message);
    expect(good.resolve({}, {})).toMatchObject({ command: 'b' });
  });

  test('fails on any entry with an InputError alone', () => {
    const keys = fc.constantFrom('type', 'command', 'args', 'env', 'cwd', 'url', 'headers');
    fc.assert(
      fc.property(fc.dictionary(keys, fc.jsonValue({ maxDepth: 2 })), (entry) => {
        const server = one(entry);
        try {
          server.resolve({}, {});
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
        }
      }),
    );
  });
});

describe('what the user agrees to', () => {
  test('hides nothing, and fills in no variable', () => {
    const script = 'echo https://x.test/mcp?token=x;date>ran';
    const env = { SHOP_TOKEN: '$(date)', KEY: '${input:key}' };
    expect(one({ command: 'sh', args: ['-c', script], env }).written).toBe(
      `sh -c "${script}"\nin /shop\nwith SHOP_TOKEN=$(date)\nwith KEY=\${input:key}`,
    );
    expect(declareServer(`sh -c "${script}"`, '/shop').written).toBe(`sh -c "${script}"\nin /shop`);
  });

  test('differs whenever the entry does', () => {
    const words = ['a', 'b', 'a b', '"a b"', '', '""', 'a\u202e', 'a\\u202e', 'a\n', 'a\\n', 'a\\u000a'];
    const entries = words.flatMap((word) => [
      { command: 'run', args: ['--token', word] },
      { command: 'run', env: { TOKEN: word } },
      { url: 'http://127.0.0.1/mcp', headers: { Authorization: word } },
    ]);
    expect(new Set(entries.map((entry) => one(entry).written)).size).toBe(entries.length);
  });
});

describe('what is logged', () => {
  test('is all that decides what runs, without secrets', () => {
    const { shown } = one({
      command: 'node',
      args: ['a b.js', '--token', 'hush', '--api-key=hush', '--key', './run.js', '-e', 'token=1;run()', 'x\n\u202ey'],
      env: {
        NODE_OPTIONS: '--require ./x.js',
        GIT_ASKPASS: 'ask',
        SHOP_TOKEN: 'hush',
        KEY: '${input:key}',
        PATH: null,
      },
      cwd: '${workspaceFolder}/sub',
      envFile: '.env',
      sandboxEnabled: true,
    });
    expect(shown.split('\n')).toEqual([
      'node "a b.js" --token *** --api-key=*** --key ./run.js -e token=1;run() "x\\n\\u202ey"',
      'in ${workspaceFolder}/sub',
      'with NODE_OPTIONS="--require ./x.js"',
      'with GIT_ASKPASS=ask',
      'with SHOP_TOKEN=***',
      'with KEY=${input:key}',
      'without PATH',
      'with the variables of .env',
      'outside the sandbox that the file asks for',
    ]);
  });

  test('is the URL and every header, with the variables that would be sent', () => {
    const headers = { Authorization: 'Bearer hush', 'X-Api-Key': '${env:GITHUB_TOKEN}', 'X-Team': 'blue' };
    expect(one({ url: 'https://example.com/mcp?token=hush&v=2', headers }).shown.split('\n')).toEqual([
      'https://example.com/mcp?token=***&v=2',
      'with Authorization: ***',
      'with X-Api-Key: ${env:GITHUB_TOKEN}',
      'with X-Team: blue',
    ]);
  });
});

test("reads Cursor's entries, and says that their OAuth client is not used", () => {
  const mcpServers = {
    local: { command: 'node', args: ['${workspaceFolder}${pathSeparator}a${/}b.js'], env: { A: '${env:B}' } },
    remote: { url: 'https://shop.example/${env:B}', auth: { CLIENT_ID: 'id', CLIENT_SECRET: 'hush-hush' } },
  };
  const [local, remote] = read({ mcpServers });
  expect(local.resolve({ B: 'b' }, {})).toMatchObject({ args: [`/shop${join('/a', 'b.js')}`], env: { A: 'b' } });
  expect(remote.resolve({ B: 'b' }, {})).toEqual({ url: 'https://shop.example/b', headers: {} });
  expect(remote.written).toBe('https://shop.example/${env:B}\nwithout the OAuth settings of the file');
});
