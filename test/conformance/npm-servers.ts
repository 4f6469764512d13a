import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Server {
  name: string;
  version: string;
  command: string;
}

export const SERVERS: Server[] = [
  { name: '@modelcontextprotocol/server-filesystem', version: '2026.8.31', command: 'mcp-server-filesystem .' },
  { name: '@modelcontextprotocol/server-memory', version: '2026.8.31', command: 'mcp-server-memory' },
  { name: '@modelcontextprotocol/server-everything', version: '2026.8.31', command: 'mcp-server-everything' },
  { name: '@modelcontextprotocol/server-github', version: '2025.4.8', command: 'mcp-server-github' },
  { name: '@upstash/context7-mcp', version: '4.7.1', command: 'context7-mcp' },
  { name: '@brave/brave-search-mcp-server', version: '2.1.4', command: 'brave-search-mcp-server' },
  { name: 'firecrawl-mcp', version: '3.22.2', command: 'firecrawl-mcp' },
  { name: 'tavily-mcp', version: '0.2.22', command: 'tavily-mcp' },
];

export const CHROME_DEVTOOLS = {
  name: 'chrome-devtools-mcp',
  version: '1.13.0',
  command: 'chrome-devtools-mcp --no-usage-statistics',
};

const manifest = JSON.stringify({
  dependencies: Object.fromEntries([...SERVERS, CHROME_DEVTOOLS].map(({ name, version }) => [name, version])),
});
const CACHE = join(
  tmpdir(),
  `toolgauge-npm-servers-${createHash('sha256').update(manifest).digest('hex').slice(0, 8)}`,
);
export const MODULES = join(CACHE, 'node_modules');

/** What goes before a command to run it without a network. */
export function offline(): string {
  const flags = ['-n', '-rn'].find((each) => spawnSync('unshare', [each, 'true']).status === 0);
  if (!flags) throw new Error('The servers are started only without a network, and `unshare -n` does not work here.');
  return `unshare ${flags}`;
}

export function installNpmServers() {
  // npm writes this file last.
  if (existsSync(join(MODULES, '.package-lock.json'))) return;
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(join(CACHE, 'package.json'), manifest);
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: CACHE, stdio: 'pipe' });
}
