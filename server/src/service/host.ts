import type { SourceReader } from '../base/syntax/source';
import type { Listed } from '../tools/mcp/listing';
import type { DeclaredServer } from '../tools/mcp/server';
import type { SearchHooks } from '../tools/search/discover';
import type { ToolFile } from '../tools/toolset';
import type { StoredRun } from './evidence/stored-run';

/**
 * What the service asks of the world outside; `node/host.ts` is the real one. Where a project, a package or a case
 * file lies is decided by code that the command line shares, and that looks at the disk itself.
 */
export interface Host {
  read: SourceReader;
  exists(path: string): boolean;
  /** Changes whenever the saved file does. */
  stampOf(path: string): string;
  /** Searches a folder, and has `read` read each file that may hold tools. */
  toolFilesIn(
    folder: string,
    read: (path: string) => Promise<ToolFile | undefined>,
    hooks: SearchHooks,
  ): Promise<ToolFile[]>;
  /** The runs of a project, newest first. A file that is no run of this version is left out. */
  runsIn(root: string): Promise<StoredRun[]>;
  /** The first line of a run file, unchecked. */
  runHeader(file: string): Promise<unknown>;
  listServerTools(server: DeclaredServer, inputs: Record<string, string>, signal: AbortSignal): Promise<Listed>;
}
