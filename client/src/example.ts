import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { Uri, ViewColumn, window, type ExtensionContext } from 'vscode';

const EXAMPLE = 'bike-shop';

/** Opens the user's own copy of the example. A file that is there already is theirs, and stays as it is. */
export async function openExample(context: ExtensionContext): Promise<void> {
  // The extension's own folder may be read-only, and an update replaces it.
  const copy = join(context.globalStorageUri.fsPath, EXAMPLE);
  await cp(context.asAbsolutePath(join('examples', EXAMPLE)), copy, { recursive: true, force: false });
  // The walkthrough's later steps need it and the tools in view together.
  const coversPage = window.tabGroups.activeTabGroup.activeTab !== undefined && !window.activeTextEditor;
  const viewColumn = coversPage ? ViewColumn.Beside : ViewColumn.Active;
  await window.showTextDocument(Uri.file(join(copy, 'tools.json')), { preview: false, viewColumn });
}
