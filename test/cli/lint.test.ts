import { expect, test } from 'vitest';
import { makeProject } from '../support/project';
import { SHOP_TOOLS } from '../support/shop';

const FAULTY =
  '[{"name": "ping", "description": "Check that a host answers.",\n "input_schema": {"type": "object", "properties": {}, "required": ["host"]}}]';

test('an error exits with 1, and JSON gives its pointer and range', async () => {
  const result = await makeProject({ 'tools.json': FAULTY }).cli('lint', 'tools.json', '--format', 'json');
  expect(result.code).toBe(1);
  const range = { start: { line: 1, character: 67 }, end: { line: 1, character: 73 } };
  const finding = { rule: 'unknown-required', severity: 'error', pointer: '/0/input_schema/required/0', range };
  expect(result.json()).toMatchObject({ version: 1, files: [{ path: 'tools.json', tools: 1, findings: [finding] }] });
});

test('a folder gives its tool files and nothing else', async () => {
  const project = makeProject({
    'a/tools.json': SHOP_TOOLS,
    'package.json': { name: 'x' },
    'broken.json': '{',
    'node_modules/b/tools.json': FAULTY,
  });
  expect(await project.cli('lint', '.')).toMatchObject({
    code: 0,
    stdout: '2 tools in 1 file: no findings.\n',
    stderr: '',
  });
});

test('warnings fail only past --max-warnings', async () => {
  const project = makeProject({ 'tools.json': [{ name: 'ping', input_schema: { type: 'object', properties: {} } }] });
  expect((await project.cli('lint', 'tools.json')).code).toBe(0);
  expect((await project.cli('lint', 'tools.json', '--max-warnings', '0')).code).toBe(1);
});

test('a byte order mark, CRLF, comments and trailing commas change nothing', async () => {
  const saved = `\uFEFF${FAULTY.replace('}}]', '},},] // end').replaceAll('\n', '\r\n')}`;
  const [clean, real] = (
    await makeProject({ 'a.json': FAULTY, 'b.json': saved }).cli('lint', 'a.json', 'b.json', '--format', 'json')
  ).json().files;
  expect(real.findings).toEqual(clean.findings);
});

test.each([
  ['missing', {}, /Cannot read tools\.json: there is no such file/],
  ['not JSON', { 'tools.json': '{"a": ]' }, /^tools\.json:1:7: A value is expected/],
  ['Latin-1', { 'tools.json': Buffer.from(FAULTY.replace('host', 'hôte'), 'latin1') }, /Save it as UTF-8/],
  [
    'nested without end',
    { 'tools.json': `{"inputSchema": ${'['.repeat(10_000)}${']'.repeat(10_000)}}` },
    /more than 200 levels/,
  ],
])('a file that is %s exits with 2', async (_, files, message) => {
  expect(await makeProject(files).cli('lint', 'tools.json')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

test('SARIF gives each finding its rule and a one-based region', async () => {
  const result = await makeProject({ 'my tools.json': FAULTY }).cli('lint', '.', '--format', 'sarif');
  const { version, runs } = result.json();
  const [finding] = runs[0].results;
  expect([result.code, version]).toEqual([1, '2.1.0']);
  expect(runs[0].tool.driver.rules[finding.ruleIndex].id).toBe('unknown-required');
  expect(finding.locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'my%20tools.json' },
    region: { startLine: 2, startColumn: 68, endLine: 2, endColumn: 74 },
  });
});

test('text from a file cannot start a workflow command of its own', async () => {
  const project = makeProject({ 'a,b.json': FAULTY.replace('["host"]', '["5%\\n::stop"]') });
  expect((await project.cli('lint', '.', '--format', 'github')).stdout).toMatch(
    /^::error file=a%2Cb\.json,line=2,endLine=2,col=68,endColumn=80,title=toolgauge unknown-required::.*5%25.*\n$/,
  );
});
