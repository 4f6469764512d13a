import { realpathSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import type * as z from 'zod';
import { InputError } from '../base/errors';
import { isInside, isOnDisk, withFile } from '../base/files';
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
    if (!isInside(project.root, path))
      throw new InputError(`The ${kind} file ${configured} in ${CONFIG_FILE} must be inside the project.`);
    return path;
  }
  if (!first || others.length > 0 || !isOnDisk(first.source.path)) return join(project.root, `${name}.${kind}s.yaml`);
  const { dir, name: stem } = parse(first.source.path);
  return join(dir, `${stem}.${kind}s.yaml`);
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
        const target = resolve(dirname(path), file);
        const real = withFile('read', target, () => realpathSync(target));
        if (![project.root, dirname(path)].some((folder) => isInside(realpathSync(folder), real))) {
          throw new InputError(`${what} must be a file inside the project, since it is sent to the model.`);
        }
        return read(target);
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
