import { flatMapAsync } from '../base/collections';
import { InputError, unlessInputError } from '../base/errors';
import { isOnDisk } from '../base/files';
import type { SourceFile, SourceReader } from '../base/syntax/source';
import { ToolReader } from '../tools/readers/read';
import { Importers, type WiringAround } from '../tools/together/importers';
import { isToolFile, type ToolFile } from '../tools/toolset';
import { unreadToolFile } from '../tools/readers/unread';
import type { Host } from './host';

/** How long the disk is trusted not to have changed, for an editor that does not watch it for us. */
const DISK_TRUST_MS = 2000;

interface Entry {
  reader: ToolReader;
  file: ToolFile;
  /** The file itself and those that it imports, as they were when it was read. */
  stamps: Map<string, string>;
}

/** The tools of each file, read again only when it or a file that it imports has changed. */
export class ToolFiles {
  private readonly entries = new Map<string, Entry>();
  /** Files without tools, of which only the stamp is kept. */
  private readonly barren = new Map<string, string>();
  private readonly texts = new Map<string, { stamp: string; source?: SourceFile }>();
  private disk = { since: 0, stamps: new Map<string, string>(), folders: new Map<string, string[]>() };
  /** The files of each folder's last search, which outlast the trust in the disk. */
  private readonly searched = new Map<string, string[]>();
  readonly importers = new Importers((path) => this.host.read(path));
  isWatched = false;

  constructor(
    private readonly host: Host,
    /** Undefined for a document that is not open. */
    private readonly versionOf: (path: string) => string | undefined,
    private readonly isScenarioFile: (path: string) => boolean,
  ) {}

  forgetDisk(): void {
    this.disk = { since: performance.now(), stamps: new Map(), folders: new Map() };
  }

  /** Throws an `InputError` for a file that cannot be read. */
  async get(path: string): Promise<ToolFile> {
    this.expireDisk();
    const known = this.entries.get(path);
    if (known && this.isCurrent(known)) return known.file;
    const stamps = new Map<string, string>();
    const read: SourceReader = (each) => {
      stamps.set(each, this.stampOf(each));
      return this.host.read(each);
    };
    const reader = known?.reader ?? new ToolReader();
    const found = await reader.load(read(path), read);
    this.importers.note(found.source);
    // Files are told apart by identity, so requests that waited for one parser must end with one file.
    const latest = this.entries.get(path);
    if (latest && this.isCurrent(latest)) return latest.file;
    // A scenario's state may hold anything, even what looks like tools.
    const file = isToolFile(found) && this.isScenarioFile(path) ? { ...found, tools: [], problems: [] } : found;
    if (isToolFile(file) || stamps.size > 1 || this.versionOf(path) !== undefined)
      this.entries.set(path, { reader, file, stamps });
    else {
      this.entries.delete(path);
      this.barren.set(path, this.stampOf(path));
    }
    return file;
  }

  /** Undefined for a file that has no tools, not even unreadable ones. */
  readonly find = async (path: string): Promise<ToolFile | undefined> => {
    try {
      const file = this.barren.get(path) === this.stampOf(path) ? undefined : await this.get(path);
      return file && isToolFile(file) ? file : undefined;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const [file, stamp] = [unreadToolFile(path, error), this.stampOf(path)];
      if (file) this.entries.set(path, { reader: new ToolReader(), file, stamps: new Map([[path, stamp]]) });
      else this.barren.set(path, stamp);
      return file;
    }
  };

  findAll(paths: readonly string[]): Promise<ToolFile[]> {
    return flatMapAsync(paths, async (path) => (await this.find(path)) ?? []);
  }

  /** The files with tools in a folder. Between changes on disk, only those and the open ones are looked at again. */
  async inFolder(folder: string, openPaths: readonly string[]): Promise<ToolFile[]> {
    this.expireDisk();
    const { folders } = this.disk;
    const known = folders.get(folder);
    if (known) return this.findAll(known.filter((path) => this.entries.has(path) || openPaths.includes(path)));
    const [searched, withTools] = [[] as string[], new Set<string>()];
    const files = await this.host.toolFilesIn(
      folder,
      async (path) => {
        searched.push(path);
        const file = await this.find(path);
        if (file) withTools.add(path);
        return file;
      },
      this.importers,
    );
    // What the search read and left out, such as a recording, stays out.
    for (const { source } of files) withTools.delete(source.path);
    const own = searched.filter((path) => !withTools.has(path));
    folders.set(folder, own);
    this.searched.set(folder, own);
    return files;
  }

  /** Every file that a search of the folder reads. */
  async pathsIn(folder: string): Promise<string[]> {
    const { folders } = this.disk;
    if (!folders.has(folder)) await this.inFolder(folder, []);
    return this.disk.folders.get(folder) ?? folders.get(folder) ?? [];
  }

  /** A file's text, which keeps its identity until it changes. Undefined if it cannot be read. */
  textOf(path: string): SourceFile | undefined {
    const [known, stamp] = [this.texts.get(path), this.stampOf(path)];
    if (known?.stamp === stamp) return known.source;
    const source = unlessInputError(() => this.host.read(path));
    this.texts.set(path, { stamp, source });
    return source;
  }

  /** For a folder that `inFolder` has just searched. */
  wiringIn(folder: string): WiringAround {
    return this.importers.among(this.searched.get(folder) ?? []);
  }

  /** The files with tools whose code imports this one. */
  importersOf(path: string): string[] {
    return [...this.entries].flatMap(([own, { file, stamps }]) =>
      own !== path && file.tools.length > 0 && stamps.has(path) ? own : [],
    );
  }

  private isCurrent({ stamps }: Entry): boolean {
    return [...stamps].every(([path, stamp]) => this.stampOf(path) === stamp);
  }

  private expireDisk(): void {
    if (!this.isWatched && performance.now() - this.disk.since > DISK_TRUST_MS) this.forgetDisk();
  }

  /** Changes whenever the file does, saved or not. */
  stampOf(path: string): string {
    let stamp = this.versionOf(path) ?? this.disk.stamps.get(path);
    if (stamp === undefined) this.disk.stamps.set(path, (stamp = isOnDisk(path) ? this.host.stampOf(path) : ''));
    return stamp;
  }
}
