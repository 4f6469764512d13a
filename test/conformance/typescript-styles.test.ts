import { cpSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeProject, runCommandsInProcess } from '../support/project';
import { data } from './shared';

runCommandsInProcess();

function copyOf(folder: string) {
  const project = makeProject();
  cpSync(data(folder), project.root, { recursive: true, filter: (path) => !/(?:expected|why)\.json$/.test(path) });
  return project;
}

test.each(['ts-defs-table-then-spread', 'ts-own-register-method', 'ts-typebox', 'ts-workspace-package-import'])(
  '%s gives its tools',
  async (name) => {
    const expected = JSON.parse(readFileSync(data(`styles/${name}/expected.json`), 'utf8'));
    const { json, stderr } = await copyOf(`styles/${name}`).cli('tools', '.');
    expect([json(), stderr]).toEqual([expected, '']);
  },
);

test('a table of half definitions raises no false alarm', async () => {
  const { stdout } = await copyOf('false-alarms/duplicate-and-missing-description-defs-table').cli('lint', '.');
  expect(stdout).toContain('2 tools');
  expect(stdout).not.toMatch(/duplicate-name|missing-description/);
});
