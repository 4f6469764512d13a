import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { makeProject } from '../support/project';
import { agreement } from './agreement';
import { CHROME_DEVTOOLS, installNpmServers, MODULES, offline, SERVERS, type Server } from './npm-servers';

/** No telemetry, and a stand-in for each key without which a server does not start. */
const ENVIRONMENT = [
  'DO_NOT_TRACK=1',
  'CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1',
  'CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1',
  'BRAVE_API_KEY=none',
  'FIRECRAWL_API_KEY=none',
  'TAVILY_API_KEY=none',
].join(' ');

beforeAll(installNpmServers);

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

  const start = `${offline()} env "HOME=${project.root}" ${ENVIRONMENT} ${join(MODULES, '.bin', command)}`;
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
