import { existsSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { groupBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import { displayPath, isInside } from '../../base/files';
import { isCode } from '../../base/syntax/source';
import { configuredToolset, type Project } from '../../config/project';
import { MANIFESTS } from '../readers/code/allowed-imports';
import type { WiringAround } from '../together/importers';
import { togetherIn, type Together } from '../together/offers';
import { instructionsIn } from '../instructions';
import { hasTools, toolsIn, unnamedIn, type ToolFile, type Toolset } from '../toolset';

const MAKES_SERVER =
  /\bnew (?:Mcp|FastMCP|MCP)?(?:Server|FastMCP)\s*[(<]|=\s*(?:FastMCP|MCPServer|Server)(?:\[\w+\])?\(/;

/** The folder of the package that a source file belongs to. Without a manifest, that of its project, or its own. */
export function packageOf(path: string, { root }: Project): string {
  for (let folder = dirname(path); dirname(folder) !== folder; folder = dirname(folder)) {
    if (folder === root || MANIFESTS.some((name) => existsSync(join(folder, name)))) return folder;
  }
  return isInside(root, path) ? root : dirname(path);
}

/** The files of one toolset. */
export interface FileGroup {
  /** Set when the config names it. */
  name?: string;
  files: ToolFile[];
  /** Set where the files alone do not tell. */
  together?: () => Together;
}

/**
 * The config decides first. Otherwise a JSON or YAML file stands alone, and the code of one package is one toolset,
 * unless several of its files each make a server of their own.
 */
export function groupFiles(
  files: readonly ToolFile[],
  projectOf: (path: string) => Project,
  wiringAround: WiringAround,
): FileGroup[] {
  const placed = files.map((file) => {
    const { path, language } = file.source;
    const project = projectOf(path);
    const name = configuredToolset(project, path)?.name;
    const home =
      name === undefined
        ? isCode(language)
          ? [packageOf(path, project), language === 'python']
          : [path]
        : [project.root, name];
    return { file, name, folder: String(home[0]), key: JSON.stringify(home) };
  });
  return [...groupBy(placed, ({ key }) => key).values()].flatMap((members): FileGroup[] => {
    const [name, all] = [members[0]?.name, members.map(({ file }) => file)];
    const withTools = all.filter(hasTools);
    const isWired =
      name === undefined && all.some(({ wiring }) => wiring) && all.flatMap(({ tools }) => tools).length > 1;
    const together = (): Together =>
      togetherIn(withTools, isWired ? wiringAround(withTools, members[0]?.folder ?? '') : [], name !== undefined);
    const servers =
      name === undefined && withTools.length > 1 ? withTools.filter((file) => MAKES_SERVER.test(file.source.text)) : [];
    if (servers.length < 2) return [{ name, files: all, together }];
    const rest = all.filter((file) => !servers.includes(file));
    return [
      ...servers.map((file) => ({ files: [file], together })),
      ...(rest.length > 0 ? [{ files: rest, together }] : []),
    ];
  });
}

export function togetherOf({ files, name, together }: FileGroup): Together {
  return together?.() ?? togetherIn(files, [], name !== undefined);
}

export function toolsetOf(files: readonly ToolFile[], name?: string): Toolset {
  const withTools = files.filter((file) => file.tools.length > 0);
  const [first] = withTools;
  const unnamed = unnamedIn(files);
  if (!first && unnamed[0])
    throw unnamed[0].source.errorAt(
      unnamed[0],
      'Every tool here has a name that is known only when the code runs. Take the tools from the running server or, if another file names them, give the folder.',
    );
  if (!first) {
    const where = files.length === 1 && files[0] ? displayPath(files[0].source.path) : 'the given source';
    const hint = files.some(({ source }) => isCode(source.language))
      ? ' If another file names or registers them, give the folder.'
      : '';
    throw new InputError(`No tool definitions were found in ${where}.${hint}`);
  }
  const paths = withTools.map((file) => file.source.path);
  return {
    name: name ?? nameOf(first.source.path, paths),
    files: withTools,
    tools: toolsIn(withTools),
    unnamed,
    instructions: instructionsIn(files),
    otherFiles: files.flatMap(({ source, tools }) => (tools.length > 0 ? [] : source)),
  };
}

/** One file gives its stem; several give the folder that holds them all, in whatever order they come. */
function nameOf(first: string, paths: readonly string[]): string {
  if (paths.length === 1) return basename(first, extname(first));
  return basename(commonFolder(paths)) || 'tools';
}

export function commonFolder(paths: readonly string[]): string {
  let folder = dirname(paths[0] ?? '');
  while (dirname(folder) !== folder && !paths.every((path) => isInside(folder, path))) folder = dirname(folder);
  return folder;
}
