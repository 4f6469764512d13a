import { dirname, resolve } from 'node:path';
import type * as z from 'zod';
import { InputError } from '../../base/errors';
import { displayPath } from '../../base/files';
import type { Path } from '../../base/json';
import type { Project } from '../../config/project';
import { rereadBareValues, type ValueExpectations } from '../../base/syntax/bare-values';
import { readFromDisk, type SourceFile, type SourceReader } from '../../base/syntax/source';
import type { Part } from '../../base/syntax/tree';
import { parseTyped, problemAt, valueOrThrow } from '../../base/syntax/typed';
import type { ToolDefinition } from '../../tools/definition';
import { casePlaces } from './as-written';
import type { Agent, Ambiguity, Case, Paraphrases } from './case';
import { caseFileSchema, type CaseFileContent } from './format';
import { offsetOfKey } from './keys';
import { guarded } from './place';

interface CaseFile {
  agent: Agent;
  cases: Case[];
  paraphrases: Paraphrases;
  ambiguities: Ambiguity[];
  /** Of text that may have lost its end, each with its place. */
  warnings: string[];
  errorAt(path: Path, message: string, part?: Part): InputError;
}

function keyless(file: SourceFile, what: string): SourceFile {
  const offset = offsetOfKey(file.text, process.env);
  if (offset === undefined) return file;
  const line = file.text.slice(0, offset).split('\n').length;
  throw new InputError(
    `${what} would be sent to the model and kept in the run, and ${displayPath(file.path)}:${line} seems to hold a key. Take it out or, if it is made up, put EXAMPLE in it.`,
  );
}

/** One of our own files, read and checked, with the means to read the files that it names. */
interface OpenedFile<T> {
  content: T;
  errorAt: CaseFile['errorAt'];
  /** Corrects the values of `content` that are written without quotes, or refuses one that cannot be told. Gives its warnings. */
  reread: (places: ValueExpectations) => string[];
  /** Reads `file`, which is named at `at` and holds `what`. */
  named: (file: string, at: Path, what: string) => SourceFile;
}

export function openFile<T>(path: string, schema: z.ZodType<T>, project: Project, read: SourceReader): OpenedFile<T> {
  const parsed = parseTyped(read(path), schema);
  const errorAt = (at: Path, message: string, part?: Part): InputError =>
    parsed.source.errorAt(problemAt(parsed.root, at, message, part), message);
  const content = valueOrThrow(parsed);
  return {
    content,
    errorAt,
    reread(places) {
      return rereadBareValues(parsed, content, places).map((doubt) => {
        const error = parsed.source.errorAt(doubt, doubt.message);
        if (doubt.severity !== 'warning') throw error;
        return error.message;
      });
    },
    named(file, at, what) {
      try {
        return keyless(read(guarded([project.root, dirname(path)], resolve(dirname(path), file), what)), what);
      } catch (error) {
        throw error instanceof InputError ? errorAt(at, error.message) : error;
      }
    },
  };
}

export function promptTextOf({ text }: SourceFile): string {
  return text.replaceAll('\r\n', '\n');
}

export function agentOf({ content, named }: OpenedFile<Pick<CaseFileContent, 'system' | 'now' | 'request'>>): Agent {
  const { system, now, request } = content;
  return {
    system:
      typeof system === 'object' ? promptTextOf(named(system.file, ['system', 'file'], 'The system prompt')) : system,
    now,
    request,
  };
}

export function readCaseFile(
  path: string,
  project: Project,
  read: SourceReader = readFromDisk,
  tools: readonly ToolDefinition[] = [],
): CaseFile {
  const file = openFile(path, caseFileSchema, project, read);
  const warnings = file.reread(casePlaces(file.content, tools));
  const { cases, paraphrases = {}, ambiguities } = file.content;
  return {
    agent: agentOf(file),
    cases: cases ?? [],
    paraphrases,
    ambiguities: ambiguities ?? [],
    warnings,
    errorAt: file.errorAt,
  };
}
