import { chmodSync, symlinkSync, truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project';
import { SHOP_TOOLS } from '../support/shop';

const TOOL = 'name: a\ndescription: Get the café of an order.\nparameters:\n  type: object\n  properties: {}\n';
const TYPO = TOOL.replace('Get', 'Note: get');
const errorsOf = ({ json }) =>
  json().files.flatMap(({ path, findings }) => findings.flatMap(({ rule }) => (rule === 'syntax' ? path : [])));

test('each tool file that cannot be read is an error, and no other file is', async () => {
  const project = makeProject({
    'OK.YAML': Buffer.from(`\uFEFF${TOOL}`, 'utf16le'),
    'deep.json': `{"name": "a", "inputSchema": ${'['.repeat(300)}${']'.repeat(300)}}`,
    'large.json': SHOP_TOOLS,
    'latin.yaml': Buffer.from(TOOL, 'latin1'),
    'typo.yaml': TYPO,
    'unmarked.yaml': Buffer.from(TOOL, 'utf16le'),
    'other/large.json': '[1, 2]',
    'other/latin.json': Buffer.from('{"a": "café"}', 'latin1'),
  });
  for (const name of ['large.json', 'other/large.json']) truncateSync(project.path(name), 33 * 1024 * 1024);
  const result = await project.cli('lint', '.', '--format', 'json');
  expect(errorsOf(result)).toEqual(['deep.json', 'large.json', 'latin.yaml', 'typo.yaml', 'unmarked.yaml']);
  expect(result.json().files[0]).toMatchObject({ path: 'OK.YAML', tools: 1 });
  expect([result.code, result.stderr]).toEqual([1, '']);
});

test('a broken file stops the commands that take a folder as one toolset, unless it is ignored', async () => {
  const project = makeProject({ 'ok.yaml': TOOL, 'typo.yaml': TYPO });
  expect(await project.cli('tools', '.')).toMatchObject({ code: 2, stderr: expect.stringMatching(/^typo\.yaml:2:/) });
  project.write('toolgauge.json', { ignore: ['typo.yaml'] });
  expect((await project.cli('tools', '.')).code).toBe(0);
});

test.skipIf(!process.getuid?.())('a file or folder that may not be read is an error', async () => {
  const project = makeProject({ 'a.yaml': TOOL, 'b/c.yaml': TOOL });
  for (const name of ['a.yaml', 'b']) chmodSync(project.path(name), 0);
  const result = await project.cli('lint', '.', '--format', 'json');
  chmodSync(project.path('b'), 0o700);
  expect(errorsOf(result)).toEqual(['a.yaml', 'b']);
});

test.skipIf(process.platform === 'win32')('a link that leaves the folder is named', async () => {
  const project = makeProject({ 'a/a.yaml': TOOL, 'b.yaml': TOOL });
  symlinkSync('../b.yaml', project.path('a/out.yaml'));
  symlinkSync('a.yaml', project.path('a/in.yaml'));
  expect((await project.cli('lint', 'a')).stderr).toMatch(/^Skipped a\/out\.yaml: .*\n$/);
});

test('lint and run say where a tool with a computed name is left out', async () => {
  const project = makeProject({
    'a.py': 'from fastmcp import FastMCP\nmcp = FastMCP()\n@mcp.tool\ndef ping(): """Ping."""\n',
    'b.py': 'import os\nfrom a import mcp\n@mcp.tool(name=os.environ["NAME"])\ndef pong(): """Pong."""\n',
  });
  expect((await project.cli('lint', '.')).stdout).toMatch(/^b\.py:3:1 .* computed-name$[^]*^Left out: 1 tool/m);
  expect((await project.cli('run', '.', '--dry-run')).stderr).toContain('(left out, at b.py:3)');
  expect((await project.cli('tools', '.')).stderr).toContain('b.py:3:1: Left out a tool');
});
