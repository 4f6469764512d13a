import { realpathSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import { InputError } from '../base/errors';
import { isInside, isOnDisk, withFile } from '../base/files';
import type { Path } from '../base/json';
import { CONFIG_FILE, configuredToolset, type Project } from '../config/project';
import { readFromDisk, type SourceReader } from '../syntax/source';
import type { Part } from '../syntax/tree';
import { parseTyped, problemAt, valueOrThrow } from '../syntax/typed';
import type { Toolset } from '../toolset/toolset';
import type { Agent, Case, Paraphrases } from './case';
import { caseFileSchema } from './format';

export interface CaseFile {
  agent: Agent;
  cases: Case[];
  paraphrases: Paraphrases;
  errorAt(path: Path, message: string, part?: Part): InputError;
}

export function caseFilePath({ name, files: [first, ...others] }: Toolset, project: Project): string {
  const configured = (
    first && isOnDisk(first.source.path)
      ? configuredToolset(project, first.source.path)
      : project.config.toolsets?.[name]
  )?.cases;
  if (configured !== undefined) {
    const path = resolve(project.root, configured);
    if (!isInside(project.root, path))
      throw new InputError(`The case file ${configured} in ${CONFIG_FILE} must be inside the project.`);
    return path;
  }
  if (!first || others.length > 0 || !isOnDisk(first.source.path)) return join(project.root, `${name}.cases.yaml`);
  const { dir, name: stem } = parse(first.source.path);
  return join(dir, `${stem}.cases.yaml`);
}

export function readCaseFile(path: string, project: Project, read: SourceReader = readFromDisk): CaseFile {
  const parsed = parseTyped(read(path), caseFileSchema);
  const { system, now, request, cases, paraphrases = {} } = valueOrThrow(parsed);
  const errorAt = (at: Path, message: string, part?: Part): InputError =>
    parsed.source.errorAt(problemAt(parsed.root, at, message, part), message);

  const readPrompt = (file: string): string => {
    try {
      const prompt = resolve(dirname(path), file);
      const real = withFile('read', prompt, () => realpathSync(prompt));
      if (![project.root, dirname(path)].some((folder) => isInside(realpathSync(folder), real))) {
        throw new InputError('The system prompt must be a file inside the project, since it is sent to the model.');
      }
      return read(prompt).text.replaceAll('\r\n', '\n');
    } catch (error) {
      throw error instanceof InputError ? errorAt(['system', 'file'], error.message) : error;
    }
  };
  return {
    agent: { system: typeof system === 'object' ? readPrompt(system.file) : system, now, request },
    cases: cases ?? [],
    paraphrases,
    errorAt,
  };
}
