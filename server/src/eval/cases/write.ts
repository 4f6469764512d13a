import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../base/errors';
import { displayPath, replaceText } from '../../base/files';
import type { Json, Path } from '../../base/json';
import { code, normalize } from '../../base/text';
import type { Edit } from '../../base/syntax/edit';
import { checked, edited, extended } from '../../base/syntax/extend';
import { readFromDisk, SourceFile } from '../../base/syntax/source';
import { parseTyped, valueOrThrow } from '../../base/syntax/typed';
import { CASE_FILE_VERSION, type Case, type Paraphrases } from './case';
import { caseFileSchema } from './format';

const NEW_FILE = `# Each case is a request and the calls that answer it. This file is yours to edit and commit.
# Delete a case's \`origin\` once you have checked it.
version: ${CASE_FILE_VERSION}
# To test your own agent, give its prompt and settings:
# system: {file: prompt.md}
# request: {temperature: 0.2}
`;

const ID_WORDS = 5;
const MAX_ID_LENGTH = 48;

export interface Additions {
  now?: string;
  cases: readonly Case[];
  paraphrases: Paraphrases;
}

/** Adds to the file as it is on disk now, or to a new one. All that the user wrote stays, byte for byte. */
export function addToCaseFile(path: string, additions: Additions): void {
  const onDisk = existsSync(path) ? readFromDisk(path) : new SourceFile(path, '');
  replaceText(path, withAdditions(onDisk, additions).text);
}

/** A blank file becomes a new one. */
export function withAdditions(file: SourceFile, { now, cases, paraphrases }: Additions): SourceFile {
  let source = file.text.trim() ? file : new SourceFile(file.path, NEW_FILE, 'yaml');
  const written = valueOrThrow(parseTyped(source, caseFileSchema));
  const reworded = Object.entries(paraphrases).filter(([text]) => !Object.hasOwn(written.paraphrases ?? {}, text));
  if (now !== undefined && written.now === undefined) source = extended(source, 'now', now);
  if (cases.length > 0) source = extended(source, 'cases', cases as unknown as Json);
  if (reworded.length > 0) source = extended(source, 'paraphrases', Object.fromEntries(reworded));
  return checked(source, caseFileSchema);
}

/** A case to add to `cases`, named after `user`. With `messages`, it asks with those instead. */
export function newCase(
  { user, messages, expect }: Pick<Case, 'messages' | 'expect'> & { user: string },
  cases: readonly Case[],
): Case {
  const request = normalize(user);
  if (request === '') throw new InputError('A case needs a request.');
  const twin = cases.find((each) =>
    messages ? isDeepStrictEqual(each.messages, messages) : normalize(each.user ?? '') === request,
  );
  if (twin) throw new InputError(`The case ${code(twin.id)} has this request already.`);

  const words = request.replace(/['’]/g, '').match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['case'];
  const stem = Array.from(words.slice(0, ID_WORDS).join('-')).slice(0, MAX_ID_LENGTH).join('');
  const taken = new Set(cases.map(({ id }) => id));
  let id = stem;
  for (let count = 2; taken.has(id); count++) id = `${stem}-${count}`;
  return messages ? { id, messages, expect } : { id, user, expect };
}

/** `editsFor` is given the case as it is written, and its path in the file. */
export function withCaseEdited(
  source: SourceFile,
  id: string,
  editsFor: (found: Case, path: Path) => Edit[],
): SourceFile {
  const cases = casesIn(source);
  const found = cases.find((each) => each.id === id);
  if (!found) throw new InputError(`${displayPath(source.path)} has no case ${code(id)} now.`);
  return checked(edited(source, editsFor(found, ['cases', cases.indexOf(found)])), caseFileSchema);
}

export function casesIn(source: SourceFile): Case[] {
  return valueOrThrow(parseTyped(source, caseFileSchema)).cases ?? [];
}
