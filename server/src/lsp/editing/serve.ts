import {
  LSPErrorCodes,
  ResponseError,
  type ClientCapabilities,
  type Connection,
  type ServerCapabilities,
  type TextDocumentPositionParams,
} from 'vscode-languageserver';
import { InputError } from '../../base/errors';
import { completionsAt } from '../completion/complete';
import { editFor } from '../plain-edit';
import type { Workspace } from '../workspace';
import { definitionAt } from './definition';
import { hoverAt } from './hover';
import { outlineOf } from './outline';
import { referenceAt, type Reference } from './reference';
import { prepareRename, rename } from './rename';

export function editingCapabilities(client: ClientCapabilities): ServerCapabilities {
  return {
    hoverProvider: true,
    definitionProvider: true,
    documentSymbolProvider: { label: 'Tools' },
    completionProvider: { triggerCharacters: ['"', '$'] },
    renameProvider: client.textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true,
  };
}

export function serveEditing(connection: Connection, workspace: Workspace, client: () => ClientCapabilities): void {
  const offsetOf = ({ textDocument, position }: TextDocumentPositionParams): number | undefined =>
    workspace.documents.get(textDocument.uri)?.offsetAt(position);
  const atReference = <T>(params: TextDocumentPositionParams, answer: (reference: Reference) => T): T | null => {
    const offset = offsetOf(params);
    const reference = offset === undefined ? undefined : referenceAt(workspace, params.textDocument.uri, offset);
    return reference ? answer(reference) : null;
  };

  connection.onHover((params) => atReference(params, (reference) => hoverAt(workspace, reference)));
  connection.onDefinition((params) => atReference(params, definitionAt));
  connection.onDocumentSymbol(({ textDocument: { uri } }) => {
    const symbols = workspace.documents.get(uri) ? outlineOf(workspace.toolFile(uri)) : [];
    return symbols.length > 0 ? symbols : null;
  });
  connection.onCompletion((params) => {
    const offset = offsetOf(params);
    const takesSnippets = client().textDocument?.completion?.completionItem?.snippetSupport ?? false;
    return offset === undefined ? [] : completionsAt(workspace, params.textDocument.uri, offset, takesSnippets);
  });
  connection.onPrepareRename((params) => atReference(params, prepareRename));
  connection.onRenameRequest((params) => {
    try {
      const edit = atReference(params, (reference) => rename(workspace, reference, params.newName));
      return edit && editFor(client(), edit);
    } catch (error) {
      if (error instanceof InputError) return new ResponseError(LSPErrorCodes.RequestFailed, error.message);
      throw error;
    }
  });
}
