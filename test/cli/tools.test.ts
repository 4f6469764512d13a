import { expect, test } from 'vitest';
import { CLI, makeProject } from '../support/project';
import { startLanguageServer } from '../support/lsp';

const inputSchema = { type: 'object', properties: { host: { type: 'string', description: 'A host name.' } } };
const PING = { name: 'net.ping', description: 'Check that a host answers.', inputSchema };

test('the default is an MCP tool list', async () => {
  const { name, description } = PING;
  const result = await makeProject({ 't.json': [{ name, description, input_schema: inputSchema }] }).cli(
    'tools',
    't.json',
  );
  expect(result).toMatchObject({ code: 0, stderr: '' });
  expect(result.json()).toEqual({ tools: [PING] });
});

test('losses, and a name that the target refuses, go to stderr', async () => {
  const project = makeProject({ 't.json': [{ ...PING, annotations: { readOnlyHint: true } }] });
  const result = await project.cli('tools', 't.json', '--as', 'responses');
  expect(result.json()).toMatchObject([{ type: 'function', name: 'net.ping', strict: false }]);
  expect(result.stderr).toMatch(/^Left out `annotations`.*\nStill to fix in `net.ping`: .*OpenAI/);
});

test('a half-typed file is not converted', async () => {
  const project = makeProject({ 't.json': `[${JSON.stringify(PING)}, {"name": ]` });
  expect(await project.cli('tools', 't.json')).toMatchObject({ code: 2, stdout: '' });
});

test('lsp --stdio serves diagnostics', async () => {
  const server = await startLanguageServer(makeProject().root, { command: [CLI, 'lsp', '--stdio'] });
  const document = await server.open('t.json', JSON.stringify([PING, PING]));
  expect((await document.diagnostics()).map(({ code }) => code)).toContain('duplicate-name');
});
