import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { InputError, unlessInputError } from '../../base/errors';
import { displayPath, replaceText } from '../../base/files';
import type { Json, Path } from '../../base/json';
import { code, normalize } from '../../base/text';
import type { Edit } from '../../base/syntax/edit';
import { checked, edited, extended } from '../../base/syntax/extend';
import { readFromDisk, SourceFile } from '../../base/syntax/source';
import { parseTyped, valueOrThrow } from '../../base/syntax/typed';
import type { ToolDefinition } from '../../tools/definition';
import { latestAmbiguities, standingAmbiguities, ambiguityTopic } from './ambiguity';
import { CASE_FILE_VERSION, type Ambiguity, type Case, type Paraphrases } from './case';
import { withDisputes } from './disputed';
import { caseFileSchema } from './format';
import { isInline, orderedCase } from './layout';

const NEW_FILE = `# Each case is a request and the calls that answer it. This file is yours to edit and commit.
# Delete a case's \`origin\` once you have checked it.
version: ${CASE_FILE_VERSION}
# To test your own agent, give its prompt and settings:
# system: {file: prompt.md}
# request: {temperature: 0.2}
`;

const REAL_DATA = '# This file holds real data from your MCP server. Read it before you commit it.';

const ID_WORDS = 5;
const MAX_ID_LENGTH = 48;

export interface Additions {
  now?: string;
  cases: readonly Case[];
  /** The cases hold what a live server said. */
  isRealData?: boolean;
  paraphrases: Paraphrases;
  ambiguities?: readonly Ambiguity[];
  /** By the id of a case, why it is disputed. */
  disputes?: ReadonlyMap<string, string>;
  /** The definitions as they are now. With them, the ambiguities that have lapsed are deleted. */
  tools?: readonly ToolDefinition[];
}

/** Adds to the file as it is on disk now, or to a new one. All that the user wrote stays, byte for byte. */
export function addToCaseFile(path: string, additions: Additions): void {
  const onDisk = existsSync(path) ? readFromDisk(path) : new SourceFile(path, '');
  replaceText(path, withAdditions(onDisk, additions).text);
}

/** A blank file becomes a new one. */
export function withAdditions(file: SourceFile, additions: Additions): SourceFile {
  const { now, cases, paraphrases } = additions;
  let source = file.text.trim() ? file : new SourceFile(file.path, NEW_FILE, 'yaml');
  const written = valueOrThrow(parseTyped(source, caseFileSchema));
  const reworded = Object.entries(paraphrases).filter(([text]) => !Object.hasOwn(written.paraphrases ?? {}, text));
  if (now !== undefined && written.now === undefined) source = extended(source, 'now', now);
  if (additions.disputes) source = withDisputes(source, caseFileSchema, 'cases', additions.disputes);
  source = withAmbiguities(source, written.ambiguities ?? [], additions);
  if (cases.length > 0) source = extended(source, 'cases', cases.map(orderedCase), isInline);
  if (reworded.length > 0) source = extended(source, 'paraphrases', Object.fromEntries(reworded));
  if (additions.isRealData && cases.length > 0) source = withRealDataNotice(source);
  return checked(source, caseFileSchema);
}

function withRealDataNotice(source: SourceFile): SourceFile {
  const { path, text, language } = source;
  if (language !== 'yaml' || text.includes(REAL_DATA)) return source;
  const [lineEnd = '\n'] = /\r?\n/.exec(text) ?? [];
  return new SourceFile(path, text.replace(/^\uFEFF?/, `$&${REAL_DATA}${lineEnd}`), language);
}

function withAmbiguities(source: SourceFile, written: Ambiguity[], { ambiguities = [], tools }: Additions): SourceFile {
  const found = latestAmbiguities(ambiguities);
  const topics = new Set(found.map(ambiguityTopic));
  const standing = new Set(tools ? standingAmbiguities(written, tools) : written);
  const gone = written.flatMap((each, index) => (standing.has(each) && !topics.has(ambiguityTopic(each)) ? [] : index));
  // An entry that cannot be deleted is not worth the drafts.
  const cleared =
    (gone.length > 0 && unlessInputError(() => edited(source, [ambiguityRemoval(gone, written.length)]))) || source;
  return found.length > 0 ? extended(cleared, 'ambiguities', found as unknown as Json) : cleared;
}

/** Deletes these entries of the `count` that a file has. The key goes with the last. */
export function ambiguityRemoval(indexes: readonly number[], count: number): Edit {
  return indexes.length === count
    ? { removeFrom: [], members: ['ambiguities'] }
    : { removeFrom: ['ambiguities'], members: indexes };
}

/** A case to add to `cases`, named after `user`. With `messages`, it asks with those instead. */
export function newCase(
  { user, messages, results, expect }: Pick<Case, 'messages' | 'results' | 'expect'> & { user: string },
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
  return { id, ...(messages ? { messages } : { user }), ...(results && { results }), expect };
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
