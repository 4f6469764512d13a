import { fileURLToPath } from 'node:url';
import { relative } from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { startLanguageServer } from '../support/lsp';
import { makeProject } from '../support/project';

export const FULL_EDITOR = {
  textDocument: {
    diagnostic: {},
    completion: { completionItem: { snippetSupport: true } },
    rename: { prepareSupport: true },
  },
  workspace: { workspaceEdit: { documentChanges: true } },
};

/** A server on a project with these files. `at` opens text in which ‸ marks the cursor. */
export async function startSession(files: Record<string, unknown> = {}, capabilities: object = FULL_EDITOR) {
  const project = makeProject(files);
  const server = await startLanguageServer(project.root, { capabilities });

  async function at(name: string, marked: string) {
    const text = marked.replace('‸', '');
    project.write(name, text);
    const file = await server.open(name, text);
    const position = file.document.positionAt(marked.indexOf('‸'));
    return { ...file, here: (method: string, params = {}) => file.ask(method, { position, ...params }) };
  }

  /** The text of each file that an edit changes, after it. */
  function applied(edit): Record<string, string> {
    const changes =
      edit.documentChanges?.map((each) => [each.textDocument.uri, each.edits]) ?? Object.entries(edit.changes);
    return Object.fromEntries(
      changes.map(([uri, edits]) => {
        const name = relative(project.root, fileURLToPath(uri));
        return [name, TextDocument.applyEdits(TextDocument.create(uri, '', 0, project.read(name)), edits)];
      }),
    );
  }
  return { ...server, project, at, applied };
}
