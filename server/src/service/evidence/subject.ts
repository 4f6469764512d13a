import { resolve } from 'node:path';
import { isConfined } from '../../base/confine';
import { isOnDisk, portablePath } from '../../base/files';
import { configuredToolset, type Project } from '../../config/project';
import { hasTools, type ToolFile } from '../../tools/toolset';
import { serverAt } from '../servers';
import { isListingUri, type Workspace } from '../workspace';
import type { Outline } from './stored-run';

/** A toolset, as the header of its runs would name it. */
export interface RunSubject {
  project: Project;
  files: string[];
  /** Set if the config pairs it with a server, whose runs name the toolset's files or the server. */
  pairedName?: string;
}

/** A server's document ends in the place of its declaration, which is another on each machine. */
function portableName(file: string): string {
  return isListingUri(file) ? file.replace(/\?.*/, '') : file;
}

export function subjectOfServer(workspace: Workspace, uri: string): RunSubject | undefined {
  const server = serverAt(workspace, uri);
  if (!server) return undefined;
  const { project, declared } = server;
  const isPaired = project.config.toolsets?.[declared.name]?.mcp !== undefined;
  return { project, files: [portableName(uri)], pairedName: isPaired ? declared.name : undefined };
}

/** Undefined for a document that was never saved. */
export function runSubjectOf(workspace: Workspace, files: readonly ToolFile[]): RunSubject | undefined {
  const paths = files.filter((file) => hasTools(file) || !file.instructions).map(({ source }) => source.path);
  const [first] = paths;
  if (first === undefined) return undefined;
  if (!isOnDisk(first)) return isListingUri(first) ? subjectOfServer(workspace, first) : undefined;
  const project = workspace.projectOf(first);
  const name = configuredToolset(project, first)?.name;
  const isPaired = name !== undefined && project.config.toolsets?.[name]?.mcp !== undefined;
  return {
    project,
    files: paths.map((path) => portablePath(project.root, path)),
    pairedName: isPaired ? name : undefined,
  };
}

export function isRunOf({ toolset, isSuite }: Outline, { files, pairedName }: RunSubject): boolean {
  if (isSuite) return false;
  return toolset.name === pairedName || toolset.files.some((file) => files.includes(portableName(file)));
}

/** A path that a run file names, if it exists and lies in the workspace even once links are followed. */
export function inWorkspace({ folders, host }: Workspace, root: string, relative: string): string | undefined {
  const path = resolve(root, relative);
  return folders.some((folder) => isConfined(folder, path)) && host.exists(path) ? path : undefined;
}
