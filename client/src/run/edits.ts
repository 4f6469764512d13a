import { setTimeout as delay } from 'node:timers/promises';
import {
  Position,
  Range,
  Uri,
  workspace,
  WorkspaceEdit,
  type CodeAction,
  type Command,
  type TextDocument,
} from 'vscode';
import type * as lsp from 'vscode-languageserver';
import { messageOf } from '../../../server/src/base/errors';
import type { Answer } from '../../../server/src/protocol';
import { rangeOf } from '../documents';
import { Refused } from './refusal';

/** A command that takes a document's `Uri`. */
export const SAVE_DOCUMENT = 'toolgauge.saveDocument';
const SAVE_ATTEMPTS = 4;
const SAVE_PAUSE_MS = 250;

/** What an edit did to one document. */
export interface AppliedEdit {
  uri: Uri;
  before: string;
  after: string;
}

class Outdated extends Refused {
  constructor({ uri }: TextDocument) {
    super(`${workspace.asRelativePath(uri)} changed just now. Try again.`);
  }
}

/** Meets the server's `SAVE_EDIT`. */
export async function saveEdit(edit: lsp.WorkspaceEdit): Promise<Answer<boolean>> {
  try {
    await saveAll(await applyEdit(edit));
    return { value: true };
  } catch (error) {
    return error instanceof Outdated ? { value: false } : { refusal: { cause: 'input', message: messageOf(error) } };
  }
}

/** Applies the server's edit as one step of the editor's undo. It stands even if `saveAll` then fails. */
export async function applyEdit({ documentChanges = [] }: lsp.WorkspaceEdit): Promise<AppliedEdit[]> {
  const edit = new WorkspaceEdit();
  const created = new Set<string>();
  const touched: Omit<AppliedEdit, 'after'>[] = [];
  const versions = new Map<TextDocument, number>();
  for (const change of documentChanges) {
    if ('kind' in change) {
      if (change.kind !== 'create') continue;
      created.add(change.uri);
      edit.createFile(Uri.parse(change.uri));
      continue;
    }
    const { textDocument, edits } = change;
    const uri = Uri.parse(textDocument.uri);
    const document = created.has(textDocument.uri) ? undefined : await workspace.openTextDocument(uri);
    if (document && (textDocument.version === null ? document.isDirty : textDocument.version !== document.version))
      throw new Outdated(document);
    if (document) versions.set(document, document.version);
    for (const { range, newText } of edits as lsp.TextEdit[])
      edit.replace(uri, rangeOf({ uri: textDocument.uri, range }), newText);
    if (edits.length > 0) touched.push({ uri, before: document?.getText() ?? '' });
  }
  if (touched.length > 0) {
    await apply(edit).catch((error: unknown) => {
      // The editor also turns an edit down if the user types while it is on its way.
      const [changed] = [...versions].find(([document, version]) => document.version !== version) ?? [];
      throw changed ? new Outdated(changed) : error;
    });
  }
  return Promise.all(touched.map(async (each) => ({ ...each, after: await textOf(each.uri) })));
}

/** Saving may format a file, so each `after` is brought up to date. */
export async function saveAll(written: readonly AppliedEdit[]): Promise<void> {
  await Promise.all(written.map(async (each) => (each.after = (await save(each.uri)).getText())));
}

/** Whether the documents are all as the edit found them, or all as it left them. */
export async function areAll(written: readonly AppliedEdit[], side: 'before' | 'after'): Promise<boolean> {
  const texts = await Promise.all(written.map(({ uri }) => textOf(uri).catch(() => undefined)));
  return written.every((each, index) => each[side] === texts[index]);
}

/** The command line reads toolgauge.json from the disk, so a quick fix that writes it from another file saves it. */
export function savingConfig(action: Command | CodeAction, from: TextDocument): Command | CodeAction {
  if (!('edit' in action)) return action;
  const [config] = action.edit?.entries().find(([uri]) => uri.path.endsWith('/toolgauge.json')) ?? [];
  if (config && config.toString() !== from.uri.toString())
    action.command = { title: 'Save', command: SAVE_DOCUMENT, arguments: [config] };
  return action;
}

/** Refused if the user has changed any of the documents since: their work would be lost. It saves nothing. */
export async function revert(written: readonly AppliedEdit[]): Promise<void> {
  const edit = new WorkspaceEdit();
  for (const { uri, before, after } of written) {
    const document = await workspace.openTextDocument(uri);
    const text = document.getText();
    if (text !== after && text !== before)
      throw new Refused(`${workspace.asRelativePath(uri)} has changed since. Use the editor's own Undo there.`);
    edit.replace(uri, new Range(new Position(0, 0), document.positionAt(text.length)), before);
  }
  await apply(edit);
}

async function textOf(uri: Uri): Promise<string> {
  return (await workspace.openTextDocument(uri)).getText();
}

async function apply(edit: WorkspaceEdit): Promise<void> {
  if (!(await workspace.applyEdit(edit)))
    throw new Refused('The editor did not apply the edit. Is the file read-only?');
}

/** The editor also reports a failure when Auto Save overtakes our save, so only the document's state counts. */
export async function save(uri: Uri): Promise<TextDocument> {
  const document = await workspace.openTextDocument(uri);
  for (let attempt = 0; document.isDirty; attempt++) {
    if (attempt === SAVE_ATTEMPTS)
      throw new Refused(`${workspace.asRelativePath(uri)} was edited, but could not be saved.`);
    if (await document.save()) break;
    await delay(SAVE_PAUSE_MS);
  }
  return document;
}
