import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { beforeAll, describe, expect, it } from 'vitest';
import { readFromDisk } from '../../server/src/base/syntax/source';
import { loadParser, withCode } from '../../server/src/tools/readers/code/parser';
import { extractPythonTools } from '../../server/src/tools/readers/python/extract';
import { ROOT } from '../support/project';
import { agreement, type Agreement, type McpTool } from './agreement';
import { GIT_PACKAGES, install, run } from './python-servers';

interface Server {
  command: string;
  /** The server, and the framework that decides what it lists. */
  packages: string[];
  source: string;
  env?: Record<string, string>;
}

const SERVERS: Server[] = [
  { command: 'mcp-server-git', packages: GIT_PACKAGES, source: 'mcp_server_git' },
  { command: 'redis-mcp-server', packages: ['redis-mcp-server==0.5.1', 'mcp==1.30.0'], source: 'src' },
  {
    command: 'awslabs.aws-documentation-mcp-server',
    packages: ['awslabs.aws-documentation-mcp-server==1.2.3', 'mcp==2.4.1'],
    source: 'awslabs',
  },
];

const ATLASSIAN: Server = {
  command: 'mcp-atlassian',
  packages: ['mcp-atlassian==0.23.1', 'fastmcp==3.4.16'],
  source: 'mcp_atlassian',
  // It lists only the tools of the products that it has an address for.
  env: {
    TOOLSETS: 'all',
    JIRA_URL: 'http://jira.invalid',
    JIRA_PERSONAL_TOKEN: 'none',
    CONFLUENCE_URL: 'http://confluence.invalid',
    CONFLUENCE_PERSONAL_TOKEN: 'none',
  },
};

async function toolsOf(...source: string[]): Promise<McpTool[]> {
  const { tools } = JSON.parse(await run(process.execPath, join(ROOT, 'dist/cli.mjs'), 'tools', ...source));
  // Whether a docstring keeps its indentation depends on the version of Python.
  return tools.map((tool: McpTool) => ({ ...tool, description: tool.description?.replaceAll(/^ +/gm, '').trim() }));
}

async function compare(server: Server): Promise<Agreement> {
  const folder = await install(server.packages);
  const env = { DO_NOT_TRACK: '1', FASTMCP_CHECK_FOR_UPDATES: 'off', ...server.env };
  const settings = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const offline = ['unshare', '-rn', 'env', ...settings, `"${join(folder, 'bin', server.command)}"`].join(' ');
  const [source] = globSync(`lib/*/site-packages/${server.source}`, {
    cwd: folder,
    onlyDirectories: true,
    expandDirectories: false,
    absolute: true,
  });
  const result = agreement(await toolsOf('--mcp', offline), await toolsOf(source));
  expect(result.wrongDescriptions).toEqual([]);
  expect(result.found / result.tools, result.missing.join('\n')).toBeGreaterThanOrEqual(0.95);
  return result;
}

function expectTarget({ agree, parameters, unknown, wrong }: Agreement) {
  expect(wrong).toEqual([]);
  expect(agree / parameters, unknown.join('\n')).toBeGreaterThanOrEqual(0.95);
}

describe('tools read from Python source', () => {
  it.each(SERVERS)('agree with what $command lists', async (server) => expectTarget(await compare(server)));

  // It takes `null` out of its optional types as it lists them, in code that no definition shows.
  describe('of mcp-atlassian', () => {
    let result: Agreement;
    beforeAll(async () => void (result = await compare(ATLASSIAN)));

    it('agree on at least 218 of 322 parameters, and are wrong only in allowing null', () => {
      expect(result.parameters).toBe(322);
      expect(result.agree).toBeGreaterThanOrEqual(218);
      expect(result.unknown.length / result.parameters, result.unknown.join('\n')).toBeLessThanOrEqual(0.05);
      const allowsNull = /: type \[(.*)"null",?(.*)\] for \[\1\2\]$|: type \[(.*),"null"\] for \[\3\]$/;
      expect(result.wrong.filter((difference) => !allowsNull.test(difference))).toEqual([]);
    });

    it.fails('agree with what it lists', () => expectTarget(result));
  });

  it("are not found in Python's standard library", async () => {
    const cwd = (await run('python3', '-c', 'import sysconfig; print(sysconfig.get_path("stdlib"))')).trim();
    const paths = globSync('**/*.py', {
      cwd,
      absolute: true,
      ignore: ['site-packages', '**/test', '**/tests', '**/idle_test'],
    });
    await loadParser('python');

    const found = paths.flatMap((path) =>
      withCode(readFromDisk, (context) => extractPythonTools(readFromDisk(path), context)),
    );
    expect(paths.length).toBeGreaterThan(300);
    expect(found.map(({ whole }) => whole.source.path)).toEqual([]);
  });
});
