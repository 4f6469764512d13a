import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { startLanguageServer } from '../support/lsp';
import { makeProject } from '../support/project';

const TOOLS = `- name: water_plants
  description: Start the sprinklers in the garden.
  input_schema:
    type: object
    properties:
      litres: {type: float, description: "Water, in litres."} # why
      row:
        type: int
        description: The row of beds.
      area:
        description: The part of the garden.
`;
const CAPABILITIES = {
  textDocument: { diagnostic: {} },
  workspace: { workspaceEdit: { documentChanges: true, resourceOperations: ['create'] } },
};

const applied = (text: string, { edit }) =>
  TextDocument.applyEdits(TextDocument.create('', '', 0, text), edit.documentChanges.at(-1).edits);

async function editor(files = {}) {
  const project = makeProject(files);
  const server = await startLanguageServer(project.root, { capabilities: CAPABILITIES });
  const file = await server.open('tools.yaml', TOOLS);
  const actionsAt = (text: string, only?: string[]) =>
    file.ask('codeAction', { range: file.rangeOf(text), context: { diagnostics: [], only } });
  return { project, file, actionsAt };
}

test('a quick fix is tied to the version, and fix-all leaves suggestions alone', async () => {
  const { actionsAt } = await editor();
  const [fix] = await actionsAt('float');
  expect(fix).toMatchObject({ isPreferred: true, edit: { documentChanges: [{ textDocument: { version: 1 } }] } });
  expect(applied(TOOLS, fix)).toBe(TOOLS.replace('float', 'number'));
  const [all] = await actionsAt('name', ['source.fixAll']);
  expect(applied(TOOLS, all)).toBe(TOOLS.replace('float', 'number').replace('int\n', 'integer\n'));
});

test.each([undefined, '{\n  // Ours\n  "targets": ["anthropic"]\n}', '{"ignore": ["old"]}'])(
  'ignoring a finding writes an entry that suppresses it, in the config %j',
  async (config) => {
    const { project, file, actionsAt } = await editor(config ? { 'toolgauge.json': config } : {});
    const ignore = (await actionsAt('area')).at(-1);
    expect(ignore.title).toBe('Ignore untyped-parameter for water_plants.area in toolgauge.json');
    project.write('toolgauge.json', applied(config ?? '', ignore));
    expect((await file.diagnostics()).map(({ code }) => code)).toEqual(['invalid-schema', 'invalid-schema']);
    expect(project.read('toolgauge.json')).toContain(config?.slice(0, -2) ?? '');
  },
);
