import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { makeProject } from '../support/project';
import { agreement } from './agreement';

interface Server {
  name: string;
  version: string;
  command: string;
}

const SERVERS: Server[] = [
  { name: '@modelcontextprotocol/server-filesystem', version: '2026.8.31', command: 'mcp-server-filesystem .' },
  { name: '@modelcontextprotocol/server-memory', version: '2026.8.31', command: 'mcp-server-memory' },
  { name: '@modelcontextprotocol/server-everything', version: '2026.8.31', command: 'mcp-server-everything' },
  { name: '@modelcontextprotocol/server-github', version: '2025.4.8', command: 'mcp-server-github' },
  { name: '@upstash/context7-mcp', version: '4.7.1', command: 'context7-mcp' },
  { name: '@brave/brave-search-mcp-server', version: '2.1.4', command: 'brave-search-mcp-server' },
  { name: 'firecrawl-mcp', version: '3.22.2', command: 'firecrawl-mcp' },
  { name: 'tavily-mcp', version: '0.2.22', command: 'tavily-mcp' },
];

const CHROME_DEVTOOLS = {
  name: 'chrome-devtools-mcp',
  version: '1.13.0',
  command: 'chrome-devtools-mcp --no-usage-statistics',
};

/** No telemetry, and a stand-in for each key without which a server does not start. */
const ENVIRONMENT = [
  'DO_NOT_TRACK=1',
  'CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1',
  'CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1',
  'BRAVE_API_KEY=none',
  'FIRECRAWL_API_KEY=none',
  'TAVILY_API_KEY=none',
].join(' ');

const manifest = JSON.stringify({
  dependencies: Object.fromEntries([...SERVERS, CHROME_DEVTOOLS].map(({ name, version }) => [name, version])),
});
const CACHE = join(
  tmpdir(),
  `toolgauge-npm-servers-${createHash('sha256').update(manifest).digest('hex').slice(0, 8)}`,
);
const MODULES = join(CACHE, 'node_modules');

let offline: string | undefined;

beforeAll(() => {
  offline = ['-n', '-rn'].find((flags) => spawnSync('unshare', [flags, 'true']).status === 0);
  if (!offline) throw new Error('The servers are started only without a network, and `unshare -n` does not work here.');
  // npm writes this file last.
  if (existsSync(join(MODULES, '.package-lock.json'))) return;
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(join(CACHE, 'package.json'), manifest);
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: CACHE, stdio: 'pipe' });
});

async function compare({ name, command }: Server) {
  const project = makeProject();
  const installed = join(MODULES, name);
  const filter = (path: string) => !/node_modules|third_party/.test(path.slice(installed.length));
  cpSync(installed, project.path('server'), { recursive: true, filter });
  const toolsOf = async (...args: string[]) => {
    const { code, stderr, json } = await project.cli('tools', ...args);
    expect(code, stderr).toBe(0);
    return json().tools;
  };

  const start = `unshare ${offline} env "HOME=${project.root}" ${ENVIRONMENT} ${join(MODULES, '.bin', command)}`;
  const result = agreement(await toolsOf('--mcp', start), await toolsOf('server'));
  const { found, tools, agree, parameters, unknown } = result;
  console.log(`${name}: ${found}/${tools} tools, ${agree}/${parameters} parameters agree, ${unknown.length} unknown`);

  expect([...result.wrong, ...result.wrongDescriptions]).toEqual([]);
  expect(found / tools, result.missing.join()).toBeGreaterThanOrEqual(0.95);
  return result;
}

test.each(SERVERS)('the source of $name agrees with its own list', async (server) => {
  const { agree, parameters, unknown } = await compare(server);
  expect(agree / parameters, unknown.join('\n')).toBeGreaterThanOrEqual(0.95);
});

describe('chrome-devtools-mcp, whose flags decide some parameters,', () => {
  let compared;
  const result = () => (compared ??= compare(CHROME_DEVTOOLS));

  test('agrees on at least 89 of 123', async () => {
    const { agree, parameters, unknown } = await result();
    expect(parameters).toBe(123);
    expect(agree, unknown.join('\n')).toBeGreaterThanOrEqual(89);
  });

  test.fails('agrees on 95% of them', async () => {
    const { agree, parameters } = await result();
    expect(agree / parameters).toBeGreaterThanOrEqual(0.95);
  });
});
