import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { Uri, window, type ExtensionContext } from 'vscode';

const EXAMPLE = 'bike-shop';

/** Opens the user's own copy of the example. A file that is there already is theirs, and stays as it is. */
export async function openExample(context: ExtensionContext): Promise<void> {
  // The extension's own folder may be read-only, and an update replaces it.
  const copy = join(context.globalStorageUri.fsPath, EXAMPLE);
  await cp(context.asAbsolutePath(join('examples', EXAMPLE)), copy, { recursive: true, force: false });
  await window.showTextDocument(Uri.file(join(copy, 'tools.json')), { preview: false });
}
