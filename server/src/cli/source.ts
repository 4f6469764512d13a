import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { groupBy } from '../base/collections';
import { InputError } from '../base/errors';
import { displayPath } from '../base/files';
import { code } from '../base/text';
import { CONFIG_FILE, configuredToolset, isIgnored, type Project } from '../config/project';
import type { JobOptions } from '../eval/jobs/job';
import { FILE_EXTENSIONS, isSource, type SourceFile } from '../base/syntax/source';
import { configuredPaths } from '../tools/search/discover';
import { withAccount } from '../tools/mcp/account';
import { listingOf, listingUri, liveToolset } from '../tools/mcp/listing';
import { loadToolFiles } from '../tools/search/load';
import { toolsetOf } from '../tools/search/group';
import { leftOutNote, namesakesNote, unreadInstructionsNote } from '../tools/search/notes';
import type { WiringAround } from '../tools/together/importers';
import { withLists } from '../tools/placing/saved-list';
import { unreadNote } from '../tools/placing/sources';
import { isOwnSource } from '../tools/search/own-files';
import { isToolFile, type ToolFile, type Toolset } from '../tools/toolset';
import { checkAllRead } from '../tools/readers/unread';
import { parseHeaders } from './headers';
import { interruption } from './interruption';
import { tell } from './output';
import { projectHere, projectOf } from './project';
import { terminalBrowser } from './sign-in';

export interface SourceOptions {
  mcp?: string;
  mcpHeader?: string[];
  live?: Live['mode'];
}

export type Live = NonNullable<JobOptions['live']>;

/** A path of the same name comes first. */
function isToolsetName(source: string): boolean {
  return !existsSync(source) && Object.hasOwn(projectHere().config.toolsets ?? {}, source);
}

interface Sources {
  files: ToolFile[];
  wiringAround: WiringAround;
  /** The product's own source code, whether or not tools were read from it. */
  searched: () => SourceFile[];
  /** Words on the source that seems to define tools, and from which none of these files has any. */
  unread: (files: readonly ToolFile[]) => string | undefined;
  /** Those files, or later versions, with the tools of saved lists shown in the source. */
  placed: (files: readonly ToolFile[]) => ToolFile[];
}

/** A list that is named goes with all the source that is given, and one under a toolset's `files` with that toolset's. */
function placeLists(files: readonly ToolFile[], searched: Sources['searched'], named: ReadonlySet<string>): ToolFile[] {
  const toolsetAt = (path: string): unknown => {
    const project = projectOf(path);
    return project.config.toolsets?.[configuredToolset(project, path)?.name ?? ''];
  };
  const lists = files.filter(({ source, tools }) => !isSource(source.language) && tools.length > 0);
  const groups = groupBy(lists, ({ source: { path } }) => named.has(path) || toolsetAt(path));
  groups.delete(undefined);
  let placed = [...files];
  for (const [toolset, own] of groups) {
    const belongs = ({ path }: SourceFile): boolean => toolset === true || toolsetAt(path) === toolset;
    placed = withLists(placed, own, searched().filter(belongs));
  }
  return placed;
}

/** A source is a file, a folder or a toolset's name. `ignore` applies to the files that were not named one by one. */
export async function readSources(sources: readonly string[]): Promise<Sources> {
  const paths = sources.flatMap((source) => (isToolsetName(source) ? configuredPaths(projectHere(), source) : source));
  const named = new Set(sources.map((source) => resolve(source)));
  const own = new Map<string, SourceFile>();
  const note = (source: SourceFile, folder: string): void => {
    if (isOwnSource(folder, source.path)) own.set(source.path, source);
  };
  const loaded = await loadToolFiles(paths, note);
  const given = new Set(paths.map((path) => resolve(path)));
  for (const { source } of loaded.files.filter((file) => given.has(file.source.path)))
    note(source, named.has(source.path) ? dirname(source.path) : projectHere().root);
  for (const link of loaded.links.filter((path) => !isIgnored(projectOf(path), path)))
    tell(`Skipped ${displayPath(link)}: it is a link that leaves the folder. Name it to have it read.`);
  const leftOut = loaded.leftOut.filter(({ path }) => !isIgnored(projectOf(path), path));
  if (leftOut.length > 0) tell(leftOutNote(leftOut));
  for (const { path } of loaded.leftOut) own.delete(path);
  const isWanted = ({ path }: SourceFile): boolean => named.has(path) || !isIgnored(projectOf(path), path);
  // Finding the config of each file takes time, so it waits until there is something to search for.
  const searched = (): SourceFile[] => [...own.values()].filter(isWanted);
  return {
    files: loaded.files.filter(
      (file) => isWanted(file.source) && (file.source.language !== 'other' || isToolFile(file)),
    ),
    searched,
    unread: (files) => unreadNote([...own.values()], files, isWanted),
    placed: (files) => placeLists(files, searched, named),
    wiringAround: loaded.wiringAround,
  };
}

function nameAmong([only = '', ...others]: readonly string[]): string | undefined {
  return others.length === 0 && isToolsetName(only) ? only : undefined;
}

/** The command or URL that `toolgauge.json` has for the toolset of this name. */
function configuredServer(source: string): string | undefined {
  return isToolsetName(source) ? projectHere().config.toolsets?.[source]?.mcp : undefined;
}

/** For a command that starts no configured server, and so would find nothing in such a toolset. */
export function checkHaveFiles(sources: readonly string[]): void {
  const bare = sources.find(
    (source) => configuredServer(source) !== undefined && configuredPaths(projectHere(), source).length === 0,
  );
  if (bare !== undefined) {
    throw new InputError(
      `The toolset ${code(bare)} has no files, and this command starts no server that ${CONFIG_FILE} names. Give the server with --mcp.`,
    );
  }
}

export function checkWithoutServer(sources: readonly string[], { mcpHeader }: SourceOptions): void {
  if (sources.length === 0)
    throw new InputError("Name a source: files, a folder, a toolset's name, or --mcp with a command or URL.");
  if (mcpHeader) throw new InputError('--mcp-header is for a server, and none is asked. Give its URL with --mcp.');
}

/** The server to ask: that of the flag, or that of the toolset which the user has named. No other is ever started. */
function serverFor(sources: readonly string[], { mcp }: SourceOptions): { text: string; cwd: string } | undefined {
  if (mcp !== undefined) return { text: mcp, cwd: process.cwd() };
  const name = nameAmong(sources);
  const text = name === undefined ? undefined : configuredServer(name);
  if (name === undefined || text === undefined) return undefined;
  // Whoever types a path has not asked for a command to be run, whatever the project calls its toolsets.
  if (/[/\\]/.test(name) || FILE_EXTENSIONS.some((extension) => name.toLowerCase().endsWith(`.${extension}`))) {
    throw new InputError(
      `${code(name)} reads as a path, and there is no such file. The server of the toolset with that name is not started. Rename the toolset, or give --mcp.`,
    );
  }
  return { text, cwd: projectHere().root };
}

export async function toolsetFrom(
  sources: readonly string[],
  options: SourceOptions,
): Promise<{ toolset: Toolset; project: Project; live?: Live }> {
  const server = serverFor(sources, options);
  if (!server && options.live) {
    throw new InputError(
      `--live needs an MCP server to call. Give its command or URL with --mcp, or name a toolset that has \`mcp\` in ${CONFIG_FILE}.`,
    );
  }
  if (!server) checkWithoutServer(sources, options);
  const [{ files, searched, placed, unread }, name] = [await readSources(sources), nameAmong(sources)];
  let toolset: Toolset;
  let live: Live | undefined;
  if (server) {
    const { declareServer } = await import('../tools/mcp/declared');
    const { listServerTools } = await import('../tools/mcp/list');
    const declared = declareServer(server.text, server.cwd, parseHeaders(options.mcpHeader ?? [], '--mcp-header'));
    if (options.mcp === undefined) tell(`Using the server that ${CONFIG_FILE} names: ${declared.shown}`);
    const resolved = withAccount(declared.resolve(process.env, {}), process.env, { browser: terminalBrowser });
    live = options.live && { mode: options.live, server: resolved };
    const listed = await listServerTools(resolved, {
      env: process.env,
      signal: interruption(),
    });
    const listing = listingOf(listingUri(name ?? declared.name), listed);
    if (listing.tools.length === 0) throw new InputError('The server lists no tools.');
    toolset = liveToolset(
      listing,
      name ?? declared.name,
      files.some((file) => file.tools.length > 0) ? toolsetOf(files, name) : undefined,
      searched(),
    );
  } else {
    checkAllRead(files);
    const all = placed(files);
    const note = unread(all);
    if (note !== undefined) tell(note);
    toolset = toolsetOf(all, name);
    for (const each of [namesakesNote(toolset), unreadInstructionsNote(toolset)]) if (each !== undefined) tell(each);
  }
  return { toolset, project: projectOf(toolset.files[0]?.source.path ?? ''), live };
}
