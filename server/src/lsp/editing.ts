import {
  CodeActionKind,
  LSPErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  TextDocumentEdit,
  type ClientCapabilities,
  type Connection,
  type ServerCapabilities,
  type TextEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { InputError } from '../base/errors';
import type { LanguageService } from '../service/service';
import { FIX_ALL } from '../service/code-actions';

export function editingCapabilities(client: ClientCapabilities): ServerCapabilities {
  return {
    codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] },
    hoverProvider: true,
    definitionProvider: true,
    documentSymbolProvider: { label: 'Tools' },
    completionProvider: { triggerCharacters: ['"', '$', '.'] },
    renameProvider: client.textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true,
  };
}

export function serveEditing(connection: Connection, service: LanguageService, client: () => ClientCapabilities): void {
  connection.onHover(({ textDocument, position }) => service.hover(textDocument.uri, position));
  connection.onDefinition(({ textDocument, position }) => service.definition(textDocument.uri, position));
  connection.onDocumentSymbol(async ({ textDocument }) => {
    const symbols = await service.outline(textDocument.uri);
    return symbols.length > 0 ? symbols : null;
  });
  connection.onCompletion(({ textDocument, position }) =>
    service.completions(
      textDocument.uri,
      position,
      client().textDocument?.completion?.completionItem?.snippetSupport ?? false,
    ),
  );
  connection.onCodeAction(async ({ textDocument, range, context }) => {
    const actions = await service.codeActions(textDocument.uri, range, context);
    return actions.map((action) => ({ ...action, edit: action.edit && editFor(client(), action.edit) }));
  });
  connection.onPrepareRename(({ textDocument, position }) =>
    service.prepareRename(textDocument.uri, position).catch(refusal),
  );
  connection.onRenameRequest(({ textDocument, position, newName }) =>
    service.rename(textDocument.uri, position, newName).then((renamed) => {
      // A notification renders Markdown links, and a name must stay words.
      const message = renamed?.warning?.replaceAll('](', '] (');
      if (message)
        void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
      return renamed && editFor(client(), renamed.edit);
    }, refusal),
  );
}

/** The edit as this editor can take it: for one that lacks `documentChanges`, without versions. */
function editFor(client: ClientCapabilities, edit: WorkspaceEdit): WorkspaceEdit {
  const { documentChanges, resourceOperations } = client.workspace?.workspaceEdit ?? {};
  if (documentChanges || resourceOperations?.length || !edit.documentChanges) return edit;
  const changes = edit.documentChanges.filter((change) => TextDocumentEdit.is(change));
  return {
    changes: Object.fromEntries(changes.map(({ textDocument, edits }) => [textDocument.uri, edits as TextEdit[]])),
  };
}

/** The editor shows its message where the new name would be typed. */
function refusal(error: unknown): ResponseError {
  if (error instanceof InputError) return new ResponseError(LSPErrorCodes.RequestFailed, error.message);
  throw error;
}
