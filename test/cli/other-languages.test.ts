import { expect, test } from 'vitest';
import { makeProject, serveModel } from '../support/project';
import { call } from '../support/scripted-server';
import { lineOf, TIDE_CASES, TIDES, TIDES_GO } from '../support/tide-server';
import { SCRIPT } from '../unit/mcp/support';

const FILES = { 'tools.go': TIDES_GO, 'tools_test.go': TIDES_GO, 'tools.json': { tools: TIDES } };
const DEPTH = `tools.go:${lineOf(TIDES_GO, '"depth"')}`;
const CONFIG = { 'toolgauge.json': { toolsets: { port: { files: ['*.go', 'tools.json'] } } } };

test.each([
  [['.', 'tools.json'], {}],
  [['tools.go', 'tools_test.go', 'tools.json'], {}],
  [['tools.go', '--mcp', `"${process.execPath}" "${SCRIPT}" tools.json`], {}],
  [['port'], CONFIG],
  [['.'], CONFIG],
])('lint %j shows the findings in the Go file', async (args, more) => {
  const { stdout, stderr } = await makeProject({ ...FILES, ...more }).cli('lint', ...args);
  expect(stdout).toContain(`${DEPTH}:4  info  \`depth\` has no description`);
  expect(stdout).toContain('1 tool in 1 file');
  expect(stdout + stderr).not.toMatch(/tools\.json:|seem to be/);
});

test('a comment in the source suppresses a finding', async () => {
  const source = TIDES_GO.replace('var FindTide', '// toolgauge-ignore\nvar FindTide');
  const { stdout } = await makeProject({ ...FILES, 'tools.go': source }).cli('lint', '.', 'tools.json');
  expect(stdout).toBe('1 tool in 1 file: no findings.\n');
});

test('--fix changes neither the source nor its saved list', async () => {
  const listed = [{ ...TIDES[0], inputSchema: { ...TIDES[0].inputSchema, required: ['harbour', 'harbour'] } }];
  const { cli, read } = makeProject({ ...FILES, 'tools.json': listed });
  const before = read('tools.json');
  expect((await cli('lint', '.', 'tools.json', '--fix')).stderr).toContain('Did not fix tools.json');
  expect([read('tools.go'), read('tools.json')]).toEqual([TIDES_GO, before]);
  await cli('lint', 'tools.json', '--fix');
  expect(read('tools.json')).not.toBe(before);
});

test('a tool that is both read and listed is one tool', async () => {
  const source = `server.registerTool('find_tide', { description: '${TIDES[0].description}', inputSchema: shape() }, run);`;
  const { cli } = makeProject({ 'port.ts': source, 'tools.json': TIDES });
  expect((await cli('tools', '.', 'tools.json', '--as', 'mcp')).json().tools).toEqual(TIDES);
});

test('a run names the line of a failure', async () => {
  const model = await serveModel(() => call('find_tide', { harbour: 'Brest', depth: '3' }));
  const { cli } = makeProject({ ...FILES, 'tools.cases.yaml': TIDE_CASES });
  const { stdout, stderr } = await cli('run', '.', 'tools.json', '--probes', 'baseline', ...model.flags);
  expect(stdout + stderr).toContain(DEPTH);
});

test('tools that were not read are named, with the way out', async () => {
  const { cli } = makeProject({ ...FILES, 'tools.json': [{ ...TIDES[0], name: 'other' }] });
  const note = /in 1 file from which none was read: tools\.go:8\. .*--mcp/;
  expect(await cli('lint', '.')).toMatchObject({ code: 0, stdout: expect.stringMatching(note) });
  expect((await cli('lint', 'tools.go', '--format', 'json')).stderr).toMatch(note);
  expect(await cli('tools', 'tools.go')).toMatchObject({ code: 2, stderr: expect.stringMatching(note) });
});
