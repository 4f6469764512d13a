import { TextDocumentEdit, type ClientCapabilities, type TextEdit, type WorkspaceEdit } from 'vscode-languageserver';

/** The edit as this editor can take it: for one that lacks `documentChanges`, without versions. */
export function editFor(client: ClientCapabilities, edit: WorkspaceEdit): WorkspaceEdit {
  const { documentChanges, resourceOperations } = client.workspace?.workspaceEdit ?? {};
  if (documentChanges || resourceOperations?.length || !edit.documentChanges) return edit;
  const changes = edit.documentChanges.filter((change) => TextDocumentEdit.is(change));
  return {
    changes: Object.fromEntries(changes.map(({ textDocument, edits }) => [textDocument.uri, edits as TextEdit[]])),
  };
}
