import { resolve } from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { createLanguageService } from '../../../server/src/service/service';
import { uriOf } from '../../../server/src/service/workspace';

const ROOT = resolve('/none');
export const at = (name) => uriOf(resolve(ROOT, name));

/** A service on files that exist only in memory. */
export function serviceOn(saved) {
  const files = new Map(Object.entries<string>(saved).map(([name, text]) => [resolve(ROOT, name), text]));
  const service = createLanguageService({
    read: (path) => new SourceFile(path, files.get(path) ?? ''),
    exists: (path) => files.has(path),
    stampOf: (path) => files.get(path) ?? '',
    toolFilesIn: async (_, read) => (await Promise.all([...files.keys()].map(read))).flatMap((file) => file ?? []),
    runsIn: async () => [],
    runHeader: async () => undefined,
    listServerTools: async () => ({ tools: [] }),
  });
  service.workspace.setFolders([{ uri: uriOf(ROOT) }]);
  const type = (name, text, version = 1) =>
    service.workspace.setDocument(TextDocument.create(at(name), '', version, text));
  return { service, type };
}

/** The text of the file `name` after an edit. */
export function afterEdit({ documentChanges }, name, text) {
  const { edits = [] } = documentChanges.find(({ textDocument }) => textDocument.uri === at(name)) ?? {};
  return TextDocument.applyEdits(TextDocument.create('', '', 0, text), edits);
}
