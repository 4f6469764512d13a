import { dirname, join, parse, resolve } from 'node:path';
import type * as z from 'zod';
import { holdsCredentials, isConfined } from '../base/confine';
import { InputError } from '../base/errors';
import { displayPath, isOnDisk } from '../base/files';
import type { Path } from '../base/json';
import { CONFIG_FILE, configuredToolset, type Project } from '../config/project';
import { readFromDisk, type SourceFile, type SourceReader } from '../syntax/source';
import type { Part } from '../syntax/tree';
import { parseTyped, problemAt, valueOrThrow } from '../syntax/typed';
import type { Toolset } from '../toolset/toolset';
import type { Agent, Case, Paraphrases } from './case';
import { caseFileSchema, type CaseFileContent } from './format';

export interface CaseFile {
  agent: Agent;
  cases: Case[];
  paraphrases: Paraphrases;
  errorAt(path: Path, message: string, part?: Part): InputError;
}

export function caseFilePath(toolset: Toolset, project: Project): string {
  return companionPath('case', toolset, project);
}

/** Where a toolset's case file or scenario file is, whether or not it exists. */
export function companionPath(
  kind: 'case' | 'scenario',
  { name, files: [first, ...others] }: Toolset,
  project: Project,
): string {
  const configured = (
    first && isOnDisk(first.source.path)
      ? configuredToolset(project, first.source.path)
      : project.config.toolsets?.[name]
  )?.[`${kind}s`];
  if (configured !== undefined) {
    const path = resolve(project.root, configured);
    return guarded([project.root], path, `The ${kind} file ${configured} in ${CONFIG_FILE}`);
  }
  const alone = first && others.length === 0 && isOnDisk(first.source.path) ? parse(first.source.path) : undefined;
  // The user may name a tool file anywhere, and its folder is then as good as the project.
  const folder = alone?.dir ?? project.root;
  const path = join(folder, `${alone?.name ?? name}.${kind}s.yaml`);
  return guarded([project.root, folder], path, `The ${kind} file ${displayPath(path)}`);
}

/** What these files hold is sent to the model and kept in the run. */
function guarded(roots: readonly string[], path: string, what: string): string {
  const root = roots.find((each) => isConfined(each, path));
  if (root === undefined)
    throw new InputError(`${what} must be a file inside the project, and so must what a link there leads to.`);
  if (holdsCredentials(root, path))
    throw new InputError(`${what} would be sent to the model, so it cannot be a file in which keys are usually kept.`);
  return path;
}

/** One of our own files, read and checked, with the means to read the files that it names. */
export interface OpenedFile<T> {
  content: T;
  errorAt: CaseFile['errorAt'];
  /** Reads `file`, which is named at `at` and holds `what`. */
  named: (file: string, at: Path, what: string) => SourceFile;
}

export function openFile<T>(path: string, schema: z.ZodType<T>, project: Project, read: SourceReader): OpenedFile<T> {
  const parsed = parseTyped(read(path), schema);
  const errorAt = (at: Path, message: string, part?: Part): InputError =>
    parsed.source.errorAt(problemAt(parsed.root, at, message, part), message);
  return {
    content: valueOrThrow(parsed),
    errorAt,
    named(file, at, what) {
      try {
        return read(guarded([project.root, dirname(path)], resolve(dirname(path), file), what));
      } catch (error) {
        throw error instanceof InputError ? errorAt(at, error.message) : error;
      }
    },
  };
}

export function proseOf({ text }: SourceFile): string {
  return text.replaceAll('\r\n', '\n');
}

export function agentOf({
  content: { system, now, request },
  named,
}: OpenedFile<Pick<CaseFileContent, 'system' | 'now' | 'request'>>): Agent {
  return {
    system: typeof system === 'object' ? proseOf(named(system.file, ['system', 'file'], 'The system prompt')) : system,
    now,
    request,
  };
}

export function readCaseFile(path: string, project: Project, read: SourceReader = readFromDisk): CaseFile {
  const file = openFile(path, caseFileSchema, project, read);
  const { cases, paraphrases = {} } = file.content;
  return { agent: agentOf(file), cases: cases ?? [], paraphrases, errorAt: file.errorAt };
}
