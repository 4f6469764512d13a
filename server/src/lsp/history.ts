import { resolve } from 'node:path';
import type { Connection } from 'vscode-languageserver';
import { InputError } from '../base/errors';
import { isOnDisk, portablePath } from '../base/files';
import type { HistoryItem, Selection } from '../protocol';
import { onRequest } from './requests';
import { newestFirst, runStoreOf } from '../service/run-store';
import { selectedToolset } from '../service/selection';
import { isListingUri, pathOf, type Workspace } from '../service/workspace';
import { foldersAbove, rootsOf } from '../service/evidence/roots';
import { isRunOf, runSubjectOf, subjectOfServer, type RunSubject } from '../service/evidence/subject';

/** Each has to be read whole. */
const MAX_HISTORY = 50;

async function selectedSubject(workspace: Workspace, { uri }: Selection): Promise<RunSubject | undefined> {
  try {
    return isListingUri(uri)
      ? subjectOfServer(workspace, pathOf(uri))
      : runSubjectOf(workspace, (await selectedToolset(workspace, { uri })).toolset.files);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** The toolset as runs name it: from its project's root, and from each folder above it that the command line may take for that. */
function namingsOf(workspace: Workspace, subject: RunSubject): RunSubject[] {
  const { project } = subject;
  if (project.file) return [subject];
  const paths = subject.files.filter(isOnDisk).map((file) => resolve(project.root, file));
  const roots = new Set(paths.flatMap((path) => foldersAbove(workspace, path)).filter((root) => root !== project.root));
  const from = (root: string): RunSubject => ({
    project: { ...project, root },
    files: paths.map((path) => portablePath(root, path)),
  });
  return [subject, ...[...roots].map(from)];
}

async function historyOf(workspace: Workspace, selection?: Selection): Promise<HistoryItem[]> {
  const subject = selection && (await selectedSubject(workspace, selection));
  if (selection && !subject) return [];
  const store = runStoreOf(workspace);
  const found = subject
    ? namingsOf(workspace, subject).map(async (each) =>
        (await store.runsIn(each.project.root)).filter((run) => isRunOf(run, each)),
      )
    : (await rootsOf(workspace)).map((root) => store.runsIn(root));
  const newest = (await Promise.all(found)).flat().sort(newestFirst);
  const items: HistoryItem[] = [];
  for (const run of newest.slice(0, MAX_HISTORY)) {
    const digest = await run.digest();
    if (digest) items.push(digest.item);
  }
  return items;
}

/** The requests about past runs. */
export function serveHistory(connection: Connection, workspace: Workspace): void {
  onRequest(connection, 'toolgauge/history', ({ selection }) => historyOf(workspace, selection));
  onRequest(connection, 'toolgauge/runSource', async ({ file }) =>
    (await import('../service/evidence/run-source')).sourceOfRun(workspace, file),
  );
}
