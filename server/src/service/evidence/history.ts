import { resolve } from 'node:path';
import { isOnDisk, portablePath } from '../../base/files';
import type { HistoryItem, Selection } from '../../protocol';
import { newestFirst } from './stored-run';
import { toolsetIfAny } from '../selection';
import { isListingUri, pathOf, type Workspace } from '../workspace';
import { foldersAbove, rootsOf } from './roots';
import { isRunOf, runSubjectOf, subjectOfServer, type RunSubject } from './subject';

/** Each has to be read whole. */
const MAX_HISTORY = 50;

async function selectedSubject(workspace: Workspace, { uri }: Selection): Promise<RunSubject | undefined> {
  if (isListingUri(uri)) return subjectOfServer(workspace, pathOf(uri));
  return runSubjectOf(workspace, (await toolsetIfAny(workspace, { uri }))?.files ?? []);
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

export async function historyOf(workspace: Workspace, selection?: Selection): Promise<HistoryItem[]> {
  const subject = selection && (await selectedSubject(workspace, selection));
  if (selection && !subject) return [];
  const found = subject
    ? namingsOf(workspace, subject).map(async (each) =>
        (await workspace.host.runsIn(each.project.root)).filter((run) => isRunOf(run, each)),
      )
    : (await rootsOf(workspace)).map((root) => workspace.host.runsIn(root));
  const newest = (await Promise.all(found)).flat().sort(newestFirst);
  const items: HistoryItem[] = [];
  for (const run of newest.slice(0, MAX_HISTORY)) {
    const digest = await run.digest();
    if (digest) items.push(digest.item);
  }
  return items;
}
