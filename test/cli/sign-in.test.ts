import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DEPOT_CASES, depotAgent } from '../support/depot';
import { SECRET_MARK, startGuardedServer } from '../support/guarded-server';
import { makeProject, serveModel } from '../support/project';

const ON_A_TERMINAL = { NODE_OPTIONS: '--import=data:text/javascript,process.stdin.isTTY=process.stderr.isTTY=true' };

async function guardedServer() {
  const guarded = await startGuardedServer();
  onTestFinished(guarded.close);
  return guarded;
}

test('without a terminal, it names --mcp-header and registers nothing', async () => {
  const { url, authority } = await guardedServer();
  const { code, stderr } = await makeProject().cli('tools', '--mcp', url);
  expect(stderr).toMatch(/needs a sign-in.*no terminal.*--mcp-header/);
  expect(code).toBe(2);
  expect(authority.requests.map(({ verb }) => verb)).toEqual(['GET']);
});

test('on a terminal, one sign-in serves the listing and a live run, and no token is left anywhere', async () => {
  const { url, grants, calls, expire } = await guardedServer();
  const model = await serveModel((asked) => (model.requests.length === 1 && expire(), depotAgent(asked)));
  const project = makeProject({
    'depot.cases.yaml': DEPOT_CASES,
    'toolgauge.json': { toolsets: { depot: { mcp: url } } },
  });
  const { child, ended } = project.start(
    ['run', 'depot', '--live', 'read', '--probes', 'baseline', ...model.flags],
    ON_A_TERMINAL,
  );
  child.stderr.on('data', (chunk) => {
    const page = /http:\S+\/authorize\S+/.exec(String(chunk))?.[0];
    if (page) void fetch(page);
  });
  const { stdout, stderr } = await ended;
  expect(stderr).toContain('Open this page in a browser');
  expect(grants).toEqual(['authorization_code', 'refresh_token']);
  expect(calls).toContain('find_part');

  const files = readdirSync(project.root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
  expect(files.join()).toContain('P-17 is on A-3, for ***');
  expect([stdout, stderr, JSON.stringify(model.requests), ...files].join()).not.toContain(SECRET_MARK);
});
