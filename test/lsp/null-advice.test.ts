import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { startLanguageServer } from '../support/lsp';
import { makeProject, serveModel } from '../support/project';
import { call } from '../support/scripted-server';

const ADVICE = 'Let it be null, and treat null as left out';
const CAPABILITIES = { textDocument: { diagnostic: {} }, workspace: { workspaceEdit: { documentChanges: true } } };

/** A run in which the model sends null for `state` each time. */
async function measured(state: object, required: string[]) {
  const inputSchema = { type: 'object', properties: { state: { description: 'Which ones.', ...state } }, required };
  const text = JSON.stringify(
    [{ name: 'list_tasks', description: 'Name what the team must do.', inputSchema }],
    null,
    2,
  );
  const args = required.length > 0 ? { state: 'open' } : {};
  const cases = [1, 2, 3].map((n) => ({ id: `list-${n}`, user: `List ${n}`, expect: [{ tool: 'list_tasks', args }] }));
  const project = makeProject({ 'tools.json': text, 'tools.cases.yaml': { version: 1, cases } });
  const model = await serveModel(() => call('list_tasks', { state: null }));
  const run = async () =>
    (await project.cli('run', 'tools.json', '--probes', 'baseline', '--no-cache', ...model.flags)).stdout;
  return { project, text, run };
}

test.each([{ type: 'string', enum: ['open', 'done'] }, { anyOf: [{ type: 'string' }, { type: 'integer' }] }])(
  'null for the optional %j is to be admitted, and the quick fix ends the failure',
  async (state) => {
    const { project, text, run } = await measured(state, []);
    expect(await run()).toContain(ADVICE);

    const server = await startLanguageServer(project.root, { capabilities: CAPABILITIES });
    const file = await server.open('tools.json', text);
    const mark = async () => (await file.diagnostics()).find(({ code }) => code === 'measured/schema-violation');
    await expect.poll(async () => (await mark())?.message, { timeout: 20_000 }).toContain(ADVICE);
    const [fix] = await file.ask('codeAction', { range: (await mark()).range, context: { diagnostics: [] } });
    expect(fix.title).toBe('Let it be null');

    project.write(
      'tools.json',
      TextDocument.applyEdits(TextDocument.create('', '', 0, text), fix.edit.documentChanges[0].edits),
    );
    expect(await run()).not.toContain('broke the schema');
  },
);

test('null for a required parameter is not', async () => {
  const report = await (await measured({ type: 'string' }, ['state'])).run();
  expect(report).toContain('broke the schema');
  expect(report).not.toContain(ADVICE);
});
