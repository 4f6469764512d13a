import { basename, dirname, join, resolve } from 'node:path';
import type { Location, WorkspaceEdit } from 'vscode-languageserver-types';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { unlessInputError } from '../base/errors';
import { isInside, isOnDisk } from '../base/files';
import { COMPANIONS, companionKindOf, type CompanionKind } from '../config/companions';
import { CONFIG_FILE, nearestProject, type Project } from '../config/project';
import type { TextEdit } from '../base/syntax/edit';
import { SourceFile, type Language, type SourceReader } from '../base/syntax/source';
import { SERVER_SCHEME } from '../tools/readers/candidate';
import { addWorkspace } from '../tools/readers/code/allowed-imports';
import type { Place } from '../tools/locate';
import type { ToolFile } from '../tools/toolset';
import type { Host } from './host';
import { ToolFiles } from './tool-files';

/** The path of a file on disk; any other document goes by its URI, in one spelling. */
export function pathOf(uri: string): string {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? parsed.fsPath : parsed.toString();
}

export function isListingUri(uri: string): boolean {
  return uri.startsWith(`${SERVER_SCHEME}:`);
}

/** The language of a document that has no extension to tell it. */
const LANGUAGES = new Map<string, Language>([
  ['yaml', 'yaml'],
  ['python', 'python'],
  ['typescript', 'typescript'],
  ['typescriptreact', 'tsx'],
  ['javascript', 'tsx'],
  ['javascriptreact', 'tsx'],
]);

export function uriOf(path: string): string {
  return isOnDisk(path) ? URI.file(path).toString() : path;
}

export function locationOf({ source, span }: Pick<Place, 'source' | 'span'>): Location {
  return { uri: uriOf(source.path), range: source.rangeOf(span) };
}

/** The toolsets of the config whose case file, or whose scenario file, this is. */
export function toolsetsNaming({ root, config }: Project, path: string, kind: CompanionKind): string[] {
  return Object.entries(config.toolsets ?? {})
    .filter(([name, toolset]) => resolve(root, toolset[kind] ?? name + COMPANIONS[kind].suffix) === path)
    .map(([name]) => name);
}

/** Files as the user sees them: an open document's text, saved or not, and otherwise the disk's. */
export class Workspace {
  /** What each server listed when it was last asked, by `pathOf` its URI, with its entry as it then was. */
  readonly listings = new Map<string, { file: ToolFile; written: string }>();
  readonly files: ToolFiles;
  /** The deepest first. */
  folders: readonly string[] = [];
  private folderNames = new Map<string, string | undefined>();
  private readonly open = new Map<string, { document: TextDocument; stamp: string }>();
  private readonly roots = new Set<string>();
  /** A document may change while a request waits for a parser. */
  private readonly versions = new WeakMap<SourceFile, number>();
  private changes = 0;

  constructor(readonly host: Host) {
    this.files = new ToolFiles(
      { ...host, read: this.read },
      (path) => this.open.get(path)?.stamp,
      (path) =>
        companionKindOf(path) === 'scenarios' || toolsetsNaming(this.projectOf(path), path, 'scenarios').length > 0,
    );
  }

  /** Call it when a document is opened, and after each change. */
  setDocument(document: TextDocument): void {
    this.open.set(pathOf(document.uri), { document, stamp: `edit ${++this.changes}` });
  }

  closeDocument(uri: string): void {
    this.open.delete(pathOf(uri));
    this.files.forgetDisk();
  }

  setFolders(folders: readonly { uri: string; name?: string }[]): void {
    this.folderNames = new Map(
      folders.flatMap(({ uri, name }) => (isOnDisk(pathOf(uri)) ? [[resolve(pathOf(uri)), name]] : [])),
    );
    this.folders = [...this.folderNames.keys()].sort((a, b) => b.length - a.length);
    this.folders.forEach(addWorkspace);
  }

  /** As the editor shows it. */
  folderName(folder: string): string {
    return this.folderNames.get(folder) ?? basename(folder);
  }

  isOpen(path: string): boolean {
    return this.open.has(path);
  }

  documentAt(uri: string): TextDocument | undefined {
    return this.open.get(pathOf(uri))?.document;
  }

  readonly read: SourceReader = (path) => {
    const document = this.open.get(path)?.document;
    if (!document) return this.host.read(path);
    // Some editors pass a byte order mark on. A space keeps the offsets.
    const source = new SourceFile(path, document.getText().replace(/^\uFEFF/, ' '), LANGUAGES.get(document.languageId));
    this.versions.set(source, document.version);
    return source;
  };

  async toolFile(uri: string): Promise<ToolFile> {
    const path = pathOf(uri);
    return (this.open.has(path) ? undefined : this.listings.get(path)?.file) ?? this.files.get(path);
  }

  toolFilesIn(folder: string): Promise<ToolFile[]> {
    return this.files.inFolder(folder, [...this.open.keys()]);
  }

  /** Those that have been met so far, nested ones included. */
  projects(): Project[] {
    return [...this.roots].map((root) => this.projectOf(join(root, CONFIG_FILE)));
  }

  /** A config with problems gives no settings here: they are shown in the config itself. */
  projectOf(path: string): Project {
    const home = this.folders.find((folder) => isInside(folder, path) || !isOnDisk(path)) ?? dirname(path);
    const project = unlessInputError(() => nearestProject(isOnDisk(path) ? dirname(path) : home, home, this.read));
    if (project?.file) this.roots.add(project.root);
    return project ?? { root: home, config: {} };
  }

  /** Changes that are tied to the version of each open document. */
  edit(changes: readonly [SourceFile, readonly TextEdit[]][]): WorkspaceEdit {
    return {
      documentChanges: changes.map(([source, edits]) => {
        const document = this.open.get(source.path)?.document;
        const version = this.versions.get(source) ?? document?.version ?? null;
        return {
          textDocument: { uri: document?.uri ?? uriOf(source.path), version },
          edits: edits.map((edit) => ({ range: source.rangeOf(edit), newText: edit.text })),
        };
      }),
    };
  }
}
