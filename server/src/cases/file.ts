import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import { isMap, isSeq, parseDocument, type Document } from 'yaml';
import { InputError } from '../base/errors';
import { isInside, isOnDisk, replaceText, withFile } from '../base/files';
import type { Path } from '../base/json';
import { CONFIG_FILE, configuredToolset, type Project } from '../config/project';
import { readFromDisk, type SourceReader } from '../syntax/source';
import type { Part } from '../syntax/tree';
import { parseTyped, problemAt, valueOrThrow } from '../syntax/typed';
import type { Toolset } from '../toolset/toolset';
import { CASE_FILE_VERSION, type Agent, type Case, type Paraphrases } from './case';
import { caseFileSchema } from './format';

export interface CaseFile {
  agent: Agent;
  cases: Case[];
  paraphrases: Paraphrases;
  errorAt(path: Path, message: string, part?: Part): InputError;
}

const NEW_FILE = `# Each case is a request and the calls that answer it. This file is yours to edit and commit.
# Delete a case's \`origin\` once you have checked it.
version: ${CASE_FILE_VERSION}
# To test your own agent, give its prompt and settings:
# system: {file: prompt.md}
# request: {temperature: 0.2}
cases: []
`;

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

/** Adds cases to the file as it is on disk now, or to a new one. What the user wrote stays, comments included. */
export function appendCases(path: string, cases: readonly Case[], now: string | undefined): void {
  const source = existsSync(path) ? readFromDisk(path) : undefined;
  if (source) valueOrThrow(parseTyped(source, caseFileSchema));
  const document: Document = parseDocument(source?.text.trim() ? source.text : NEW_FILE);
  if (now !== undefined && !document.has('now') && isMap(document.contents)) {
    document.contents.items.splice(Number(document.has('version')), 0, document.createPair('now', now));
  }
  if (!isSeq(document.get('cases'))) document.set('cases', document.createNode([]));
  const list = document.get('cases');
  if (isSeq(list)) {
    list.flow = false;
    for (const each of cases) list.add(document.createNode(each, { aliasDuplicateObjects: false }));
  }
  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  replaceText(path, source?.text.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text);
}
