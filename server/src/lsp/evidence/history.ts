import { stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Connection } from 'vscode-languageserver';
import { InputError } from '../../base/errors';
import { isInside, isOnDisk } from '../../base/files';
import { CONFIG_FILE } from '../../config/project';
import type { HistoryItem, Selection } from '../../protocol';
import { withParsers } from '../../toolset/code/read';
import { groupsIn } from '../pairing';
import { onRequest } from '../requests';
import { newestFirst, runStoreOf } from '../run-store';
import { selectedToolset } from '../selection';
import { serversOf } from '../servers';
import { isListingUri, pathOf, uriOf, type Workspace } from '../workspace';
import { readOutline } from './outline';
import { inWorkspace, isAbout, subjectOf, subjectOfServer, type RunSubject } from './subject';

/** Each has to be read whole. */
const MAX_HISTORY = 50;

/** The root of every project in the workspace. Call it within `withParsers`. */
function rootsOf(workspace: Workspace): string[] {
  // Looking for tools meets the nested projects.
  for (const folder of workspace.folders) groupsIn(workspace, folder);
  const outermost = workspace.folders.map((folder) => workspace.projectOf(join(folder, CONFIG_FILE)));
  return [...new Set([...outermost, ...workspace.projects()].map(({ root }) => root))];
}

function selectedSubject(workspace: Workspace, { uri }: Selection): RunSubject | undefined {
  try {
    return isListingUri(uri)
      ? subjectOfServer(workspace, pathOf(uri))
      : subjectOf(workspace, selectedToolset(workspace, { uri }).toolset.files);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

async function historyOf(workspace: Workspace, selection?: Selection): Promise<HistoryItem[]> {
  const subject = selection && (await withParsers(() => selectedSubject(workspace, selection)));
  if (selection && !subject) return [];
  const roots = subject ? [subject.project.root] : await withParsers(() => rootsOf(workspace));
  const runs = (await Promise.all(roots.map((root) => runStoreOf(workspace).runsIn(root)))).flat();
  const newest = runs.filter((run) => !subject || isAbout(run, subject)).sort(newestFirst);
  const items: HistoryItem[] = [];
  for (const run of newest.slice(0, MAX_HISTORY)) {
    const digest = await run.digest();
    if (digest) items.push(digest.item);
  }
  return items;
}

async function sourceOfRun(workspace: Workspace, file: string): Promise<Selection | null> {
  const outline = (await stat(file).catch(() => undefined))?.isFile() ? await readOutline(file) : undefined;
  if (!outline) return null;
  return withParsers(() => {
    // The project that the run lies in comes first, and the innermost of those.
    const nearness = (root: string): number => (isInside(root, dirname(file)) ? root.length : 0);
    const roots = rootsOf(workspace).sort((a, b) => nearness(b) - nearness(a));
    const named = outline.toolset.files.filter(isOnDisk);
    const paths = roots.flatMap((root) => named.flatMap((name) => inWorkspace(workspace, root, name) ?? []));
    const path = paths.find((each) => workspace.files.find(each));
    if (path !== undefined) return { uri: uriOf(path) };
    const server = serversOf(workspace).find(({ uri }) => {
      const subject = subjectOfServer(workspace, pathOf(uri));
      return subject && isAbout(outline, subject);
    });
    return server ? { uri: server.uri } : null;
  });
}

/** The requests about past runs. */
export function serveHistory(connection: Connection, workspace: Workspace): void {
  onRequest(connection, 'toolgauge/history', ({ selection }) => historyOf(workspace, selection));
  onRequest(connection, 'toolgauge/runSource', ({ file }) => sourceOfRun(workspace, file));
}
