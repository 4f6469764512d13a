import { dirname, resolve } from 'node:path';
import * as z from 'zod';
import { flatMapAsync } from '../../base/collections';
import { unlessInputError } from '../../base/errors';
import { isInside, isOnDisk } from '../../base/files';
import { canonical } from '../../base/json';
import { casesIn } from '../../eval/cases/write';
import type { Selection } from '../../protocol';
import { stateFolder } from '../../eval/runner/state-folder';
import { definitionOf } from '../../tools/portable';
import { serversOf } from '../servers';
import { pathOf, uriOf, type Workspace } from '../workspace';
import { runOutlineOf, type Outline } from './stored-run';
import { foldersAbove, rootsOf } from './roots';
import { inWorkspace, isRunOf, subjectOfServer } from './subject';

const CLIMB = /^(?:\.\.\/)+/;

const requestShape = z.object({ id: z.string(), user: z.unknown().optional(), messages: z.unknown().optional() });
const contentShape = z.object({
  toolset: z.object({ tools: z.array(z.looseObject({ name: z.string() })) }),
  cases: z.array(requestShape),
});

/** A tool file that a run's paths may lead to. */
interface Candidate {
  /** The folder that they then start from, if that is known. */
  root?: string;
  path: string;
  /** How many of the run's tool names, definitions and requests are found there. */
  likeness: number;
}

function traitsOf(tools: readonly { name: string }[], cases: readonly z.infer<typeof requestShape>[]): string[] {
  return [
    ...tools.flatMap((tool) => [canonical([tool.name]), canonical(tool)]),
    ...cases.map(({ id, user, messages }) => canonical({ id, user, messages })),
  ];
}

async function candidatesFor(
  workspace: Workspace,
  file: string,
  outline: Outline,
  traits: Set<string>,
): Promise<Candidate[]> {
  const named = outline.toolset.files.filter(isOnDisk);
  const roots = new Set([...foldersAbove(workspace, file), ...(await rootsOf(workspace))]);
  const from = async (root: string, spelt = (name: string): string => name): Promise<Candidate[]> => {
    const find = (name: string): string | undefined => inWorkspace(workspace, root, spelt(name));
    const files = await workspace.files.findAll(named.flatMap((name) => find(name) ?? []));
    if (!files[0]) return [];
    const tools = files.flatMap((each) => each.tools.map(({ spec }) => definitionOf(spec)));
    const caseFile = find(outline.caseFile);
    const cases = caseFile === undefined ? [] : unlessInputError(() => casesIn(workspace.read(caseFile)));
    const own = new Set(traitsOf(tools, cases ?? []));
    return [{ path: files[0].source.path, likeness: [...own].filter((trait) => traits.has(trait)).length }];
  };
  return flatMapAsync(roots, async (root) => [
    ...(await from(root)).map((candidate) => ({ ...candidate, root })),
    // A run made in some folder below `root` names the tools through `..`.
    ...(named.some((name) => CLIMB.test(name)) ? await from(root, (name) => name.replace(CLIMB, '')) : []),
  ]);
}

const isHome = (root: string | undefined, file: string): boolean =>
  root !== undefined && stateFolder(root, 'runs') === dirname(file);

/** Undefined if there is none, or if nothing tells several apart. */
function choose({ folders }: Workspace, file: string, all: Candidate[]): string | undefined {
  const alike = all.filter(({ likeness }) => likeness > 0);
  const [around] = alike
    .flatMap(({ root, path }) => (root !== undefined && isInside(root, file) ? { root, path } : []))
    .sort((a, b) => b.root.length - a.root.length);
  // A run's place tells more than its content, which may have been edited since. But any run may be put at the top.
  if (around && (isHome(around.root, file) || !folders.includes(around.root))) return around.path;
  const most = Math.max(...alike.map(({ likeness }) => likeness));
  const best = new Set(alike.filter(({ likeness }) => likeness === most).map(({ path }) => path));
  if (around && best.has(around.path)) return around.path;
  if (best.size > 0) return best.size === 1 ? [...best][0] : undefined;
  return all.find(({ root }) => isHome(root, file))?.path;
}

/**
 * The toolset that a run is of. Without a toolgauge.json, its paths start from wherever the command was given, which
 * the file does not say. So a path alone proves nothing: many folders have a tools.json.
 */
export async function sourceOfRun(workspace: Workspace, file: string): Promise<Selection | null> {
  const header = await workspace.host.runHeader(file);
  const [outline, content] = [runOutlineOf(header), contentShape.safeParse(header).data];
  if (!outline || !content) return null;
  const traits = new Set(traitsOf(content.toolset.tools, content.cases));
  const path = choose(workspace, resolve(file), await candidatesFor(workspace, resolve(file), outline, traits));
  if (path !== undefined) return { uri: uriOf(path) };
  const server = serversOf(workspace).find(({ uri }) => {
    const subject = subjectOfServer(workspace, pathOf(uri));
    return subject && isRunOf(outline, subject);
  });
  return server ? { uri: server.uri } : null;
}
