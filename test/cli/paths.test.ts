import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CLI, makeProject } from '../support/project';
import { SHOP_TOOLS } from '../support/shop';

const FILES = ['a.json', 'b/c.json', 'b/[id].json', 'node_modules/d/e.json'];
const project = () => makeProject(Object.fromEntries(FILES.map((name) => [name, SHOP_TOOLS])));

test.each([
  ['*.json', ['a.json']],
  ['**/*.json', ['a.json', 'b/[id].json', 'b/c.json']],
  ['{a,b/c}.json', ['a.json', 'b/c.json']],
  ['b/[id].json', ['b/[id].json']],
])('%s is expanded as a shell would', async (glob, paths) => {
  const { files } = (await project().cli('lint', glob, '--format', 'json')).json();
  expect(files.map(({ path }) => path)).toEqual(paths);
});

test.each([
  ['lint', 'a.json', '*.none'],
  ['report', '*.none'],
  ['improve', '*.none'],
  ['score', 'a.json', '--tools', '*.none'],
])('a glob that matches nothing stops %s', async (...args) => {
  expect(await project().cli(...args)).toMatchObject({ code: 2, stderr: 'No file or folder matches `*.none`.\n' });
});

test('a glob must match once where one file is taken', async () => {
  expect((await project().cli('run', 'a.json', '--cases', 'b/*.json')).stderr).toContain('matches 2 paths');
});

test('annotations give paths from the root of the repository', () => {
  const { path } = makeProject({ '.git/HEAD': '', 'a/t.json': [{ name: 'ping', input_schema: { type: 'object' } }] });
  const { stdout } = spawnSync(process.execPath, [CLI, 'lint', '.', '--format', 'github'], { cwd: path('a') });
  expect(String(stdout)).toMatch(/^::warning file=a\/t\.json,/);
});
