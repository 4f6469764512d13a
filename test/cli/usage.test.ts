import { expect, test } from 'vitest';
import { makeProject, runCommandsInProcess } from '../support/project';
import { refundFiles } from '../support/shop';
import { fileOf, marked, runOf } from '../unit/summary/runs';

runCommandsInProcess();

const RUN = 'run tools.json --model mine:m --base-url http://127.0.0.1:1';

test.each([
  [`${RUN} --gate --batch-out in.jsonl`, '--batch-out judges nothing'],
  [`${RUN} --gate --dry-run`, '--dry-run judges nothing'],
  ['suite bfcl . --gate --dry-run', '--dry-run judges nothing'],
  [`${RUN} --dry-run --format junit`, 'text or json'],
  ['lint tools.json --mcp-header A:b', '--mcp-header is for a server'],
  ['tools tools.json --mcp-header A:b', '--mcp-header is for a server'],
])('refuses %s', async (command, reason) => {
  const result = await makeProject(refundFiles(1)).cli(...command.split(' '));
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(reason) });
});

test('a name that this release does not know is not called damage', async () => {
  const report = async (header: object, trial: object) => {
    const text = fileOf(
      runOf(
        marked('+').map((each) => ({ ...each, ...trial })),
        header,
      ),
    );
    return (await makeProject({ 'run.jsonl': text }).cli('report', 'run.jsonl')).stderr;
  };
  expect(await report({}, { kind: 'too-slow' })).toMatch(/^run\.jsonl:2: .*kind `too-slow`\. A newer one/);
  expect(await report({ suite: { name: 'other', sizes: [] } }, {})).toMatch(/^run\.jsonl:1: .*`other`\. A newer one/);
  expect(await report({}, { kind: 'too-slow', problems: 3 })).toContain('damaged');
});
