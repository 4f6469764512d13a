import {
  LSPErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  type ClientCapabilities,
  type Connection,
  type ServerCapabilities,
  type TextDocumentPositionParams,
} from 'vscode-languageserver';
import { InputError } from '../base/errors';
import { isCode } from '../base/syntax/source';
import { completionsAt } from '../service/completion/complete';
import { editFor } from './plain-edit';
import { pathOf, type Workspace } from '../service/workspace';
import { definitionAt } from '../service/editing/definition';
import { hoverAt } from '../service/editing/hover';
import { outlineOf } from '../service/editing/outline';
import { referenceAt, type Reference } from '../service/editing/reference';
import { prepareRename, rename } from '../service/editing/rename';

export function editingCapabilities(client: ClientCapabilities): ServerCapabilities {
  return {
    hoverProvider: true,
    definitionProvider: true,
    documentSymbolProvider: { label: 'Tools' },
    completionProvider: { triggerCharacters: ['"', '$', '.'] },
    renameProvider: client.textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true,
  };
}

export function serveEditing(connection: Connection, workspace: Workspace, client: () => ClientCapabilities): void {
  const offsetOf = ({ textDocument, position }: TextDocumentPositionParams): number | undefined =>
    workspace.documents.get(textDocument.uri)?.offsetAt(position);
  const atReference = async <T>(
    params: TextDocumentPositionParams,
    answer: (reference: Reference) => T | Promise<T>,
  ): Promise<T | null> => {
    const offset = offsetOf(params);
    const reference = offset === undefined ? undefined : await referenceAt(workspace, params.textDocument.uri, offset);
    return reference ? answer(reference) : null;
  };
  // Code has its own language's outline and completion.
  const isData = (uri: string): boolean =>
    workspace.documents.get(uri) !== undefined && !isCode(workspace.read(pathOf(uri)).language);

  connection.onHover((params) => atReference(params, (reference) => hoverAt(workspace, reference)));
  connection.onDefinition((params) => atReference(params, definitionAt));
  connection.onDocumentSymbol(async ({ textDocument: { uri } }) => {
    const symbols = isData(uri) ? outlineOf(await workspace.toolFile(uri)) : [];
    return symbols.length > 0 ? symbols : null;
  });
  connection.onCompletion((params) => {
    const offset = offsetOf(params);
    const takesSnippets = client().textDocument?.completion?.completionItem?.snippetSupport ?? false;
    const { uri } = params.textDocument;
    return offset === undefined || !isData(uri) ? [] : completionsAt(workspace, uri, offset, takesSnippets);
  });
  connection.onPrepareRename((params) => atReference(params, prepareRename).catch(refusal));
  connection.onRenameRequest((params) =>
    atReference(params, async (reference) => {
      const renamed = await rename(workspace, reference, params.newName);
      // A notification renders Markdown links, and a name must stay words.
      const message = renamed?.warning?.replaceAll('](', '] (');
      if (message)
        void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
      return renamed && editFor(client(), renamed.edit);
    }).catch(refusal),
  );
}

/** The editor shows its message where the new name would be typed. */
function refusal(error: unknown): ResponseError {
  if (error instanceof InputError) return new ResponseError(LSPErrorCodes.RequestFailed, error.message);
  throw error;
}
