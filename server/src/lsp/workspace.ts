import { dirname } from 'node:path';
import { TextDocuments, type Connection, type WorkspaceEdit, type WorkspaceFolder } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { InputError } from '../base/errors';
import { isInside } from '../base/files';
import { nearestProject, type Project } from '../config/project';
import type { TextEdit } from '../syntax/edit';
import { readFromDisk, SourceFile, type SourceReader } from '../syntax/source';
import { ToolReader } from '../toolset/read';
import type { ToolFile } from '../toolset/toolset';

/** The path of a file on disk; any other document goes by its URI. */
export function pathOf(uri: string): string {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? parsed.fsPath : uri;
}

export function isOnDisk(path: string): boolean {
  return !/^[a-z][a-z\d+.-]+:/i.test(path);
}

export function uriOf(path: string): string {
  return isOnDisk(path) ? URI.file(path).toString() : path;
}

/** Files as the user sees them: an open document's text, saved or not, and otherwise the disk's. */
export class Workspace {
  readonly documents = new TextDocuments(TextDocument);
  private readonly open = new Map<string, { document: TextDocument; reader: ToolReader; file?: ToolFile }>();
  private folders: string[] = [];

  constructor(connection: Connection) {
    this.documents.onDidChangeContent(({ document }) => {
      const path = pathOf(document.uri);
      this.open.set(path, { document, reader: this.open.get(path)?.reader ?? new ToolReader() });
    });
    this.documents.onDidClose(({ document }) => this.open.delete(pathOf(document.uri)));
    this.documents.listen(connection);
  }

  setFolders(folders: readonly Pick<WorkspaceFolder, 'uri'>[]): void {
    this.folders = folders.map(({ uri }) => pathOf(uri)).sort((a, b) => b.length - a.length);
  }

  readonly read: SourceReader = (path) => {
    const document = this.open.get(path)?.document;
    if (!document) return readFromDisk(path);
    // Some editors pass a byte order mark on. A space keeps the offsets.
    return new SourceFile(
      path,
      document.getText().replace(/^\uFEFF/, ' '),
      document.languageId === 'yaml' ? 'yaml' : undefined,
    );
  };

  toolFile(uri: string): ToolFile {
    const path = pathOf(uri);
    const state = this.open.get(path);
    return state ? (state.file ??= state.reader.read(this.read(path))) : new ToolReader().read(this.read(path));
  }

  /** A config with problems gives no settings here: they are shown in the config itself. */
  projectOf(path: string): Project {
    const home = this.folders.find((folder) => isInside(folder, path) || !isOnDisk(path)) ?? dirname(path);
    try {
      return nearestProject(isOnDisk(path) ? dirname(path) : home, home, this.read);
    } catch (error) {
      if (error instanceof InputError) return { root: home, config: {} };
      throw error;
    }
  }

  /** Changes that are tied to the version of each open document. */
  edit(changes: readonly [SourceFile, readonly TextEdit[]][]): WorkspaceEdit {
    return {
      documentChanges: changes.map(([source, edits]) => {
        const document = this.open.get(source.path)?.document;
        return {
          textDocument: { uri: document?.uri ?? uriOf(source.path), version: document?.version ?? null },
          edits: edits.map((edit) => ({ range: source.rangeOf(edit), newText: edit.text })),
        };
      }),
    };
  }
}
