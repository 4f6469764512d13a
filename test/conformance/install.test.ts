import { execFile } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { makeProject, ROOT, serveModel } from '../support/project';

const run = async (cwd: string, program: string, ...args: string[]) =>
  (await promisify(execFile)(program, args, { cwd })).stdout;

const bytesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).reduce(
    (sum, name) => sum + statSync(join(folder, name)).size,
    0,
  );

/** The working tree as a repository of its own, since packing builds again under the tests that run dist/cli.mjs. */
async function copyOfProject() {
  const { root } = makeProject();
  const git = (...args: string[]) => run(root, 'git', ...args);
  await git('init', '--quiet');
  await git(`--work-tree=${ROOT}`, `--git-dir=${join(root, '.git')}`, 'add', '--all');
  await git('-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '--quiet', '--message=copy');
  await git('reset', '--hard', '--quiet');
  return root;
}

const SOURCES = {
  async 'npm pack'(folder: string) {
    symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
    return join(folder, (await run(folder, 'npm', 'pack', '--silent')).trim());
  },
  'a git URL': async (folder: string) => `git+${pathToFileURL(folder).href}`,
};

test.each(Object.entries(SOURCES))('installed from %s, the CLI lints and runs the example', async (_, source) => {
  const project = makeProject({ 'package.json': { private: true } });
  await run(project.root, 'npm', 'install', '--no-audit', '--no-fund', await source(await copyOfProject()));
  expect(bytesIn(project.path('node_modules'))).toBeLessThan(30e6);

  const installed = project.path('node_modules/toolgauge');
  expect(readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(/^ajv \d.*\(MIT\)$/m);
  cpSync(join(installed, 'examples/bike-shop'), project.root, { recursive: true });
  project.write('server.py', 'from fastmcp import FastMCP\nmcp = FastMCP()\n@mcp.tool\ndef ping(host: str): "Ping."');
  const toolgauge = (...args: string[]) => run(project.root, project.path('node_modules/.bin/toolgauge'), ...args);

  const linted = JSON.parse(await toolgauge('lint', 'tools.json', 'server.py', '--format', 'json'));
  expect(linted.files.map(({ tools }) => tools).sort()).toEqual([1, 4]);
  const model = await serveModel(() => ({ text: 'I cannot help.' }));
  const flags = [...model.flags, '--probes', 'baseline', '--out', 'run.jsonl', '--format', 'json'];
  expect(JSON.parse(await toolgauge('run', 'tools.json', ...flags)).gates.accuracy.n).toBe(9);
  expect(await toolgauge('report', 'run.jsonl', '--format', 'html')).toMatch(/^<!doctype html>/i);
});
