import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inertInCi } from '../../server/src/report/terminal';
import { CLI, makeProject, serveModel } from '../support/project';
import { SHOP_TOOLS } from '../support/shop';

const COMMAND = /^\s*::|##(?:vso)?\[/im;

test.skipIf(!existsSync('/dev/full')).each([['lint', 'tools.json'], ['--help']])('%s on a full disk', (...args) => {
  const full = openSync('/dev/full', 'w');
  const options = { cwd: makeProject({ 'tools.json': SHOP_TOOLS }).root, stdio: ['ignore', full, 'pipe'] };
  const { status, stderr } = spawnSync(process.execPath, [CLI, ...args], options);
  closeSync(full);
  expect([status, String(stderr)]).toEqual([2, 'Cannot write the output: the disk is full.\n']);
});

test.each(['::error::x', '  ::stop-commands::x', 'a\n\t::error::x', 'a\r::error::x', 'a ##[error]x', '###VSO[task.x]'])(
  '%j is no command, and JSON keeps its value',
  (text) => {
    expect(text).toMatch(COMMAND);
    for (const kind of ['text', 'markup']) expect(inertInCi(text, kind)).not.toMatch(COMMAND);
    expect(JSON.parse(inertInCi(JSON.stringify([text], null, 2)))).toEqual([text]);
  },
);

test('other text stays as it is', () => {
  expect(inertInCi('## Tools\nstd::string #[a]')).toBe('## Tools\nstd::string #[a]');
});

test('names from files and the command line never reach a log as commands', async () => {
  const name = '::error::x ##[error]y';
  const project = makeProject({
    '::t.json': [{ name, description: 'Do it.', input_schema: { type: 'object', required: ['##vso[z]'] } }],
    '::t.cases.yaml': { cases: [{ id: name, user: 'Go.', expect: [{ tool: name }] }] },
  });
  const { flags } = await serveModel(() => ({ text: 'I cannot.' }));
  const run = await project.cli('run', '::t.json', ...flags, '--out', 'run.jsonl');
  expect(run.stdout).toContain('error::x');
  const others = await Promise.all([
    project.cli('lint', '.'),
    project.cli('tools', '::t.json'),
    project.cli('lint', '--x\n::error::y'),
    ...['junit', 'markdown', 'html'].map((format) => project.cli('report', 'run.jsonl', '--format', format)),
  ]);
  for (const { stdout, stderr } of [run, ...others]) expect(`${stdout}\n${stderr}`).not.toMatch(COMMAND);
  const { stdout } = await project.cli('lint', '.', '--format', 'github');
  expect(stdout).toMatch(/^::error file=/);
  expect(stdout).not.toMatch(/##(?:vso)?\[/);
});
