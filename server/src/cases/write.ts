import { existsSync } from 'node:fs';
import { isCollection, isMap, isNode, isScalar, parseDocument, stringify } from 'yaml';
import { InputError } from '../base/errors';
import { displayPath, replaceText } from '../base/files';
import { entriesOf, itemsOf, type Json, type Path } from '../base/json';
import { code } from '../base/text';
import { applyTextEdits, textEdits, type Edit, type TextEdit } from '../syntax/edit';
import { readFromDisk, SourceFile } from '../syntax/source';
import { parseTyped, valueOrThrow } from '../syntax/typed';
import { CASE_FILE_VERSION, type Case, type Paraphrases } from './case';
import { caseFileSchema } from './format';

const NEW_FILE = `# Each case is a request and the calls that answer it. This file is yours to edit and commit.
# Delete a case's \`origin\` once you have checked it.
version: ${CASE_FILE_VERSION}
# To test your own agent, give its prompt and settings:
# system: {file: prompt.md}
# request: {temperature: 0.2}
`;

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
  return checked(source);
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
  return checked(edited(source, editsFor(found, ['cases', cases.indexOf(found)])));
}

export function casesIn(source: SourceFile): Case[] {
  return valueOrThrow(parseTyped(source, caseFileSchema)).cases ?? [];
}

export function markDisputed(path: string, ids: ReadonlySet<string>): void {
  const source = readFromDisk(path);
  const edits = casesIn(source).flatMap(({ id, disputed }, index) =>
    ids.has(id) && !disputed ? [{ set: ['cases', index, 'disputed'], value: true }] : [],
  );
  if (edits.length > 0) replaceText(path, checked(edited(source, edits)).text);
}

function checked(source: SourceFile): SourceFile {
  if (parseTyped(source, caseFileSchema).problems.length > 0) throw cannotExtend(source);
  return source;
}

function cannotExtend({ path }: SourceFile): InputError {
  return new InputError(
    `Cannot add to ${displayPath(path)} without rewriting it. Write its cases without aliases, each with an id of its own.`,
  );
}

function edited(source: SourceFile, edits: readonly Edit[]): SourceFile {
  const { root } = parseTyped(source, caseFileSchema);
  const changes = root && textEdits(source, root, edits);
  if (!changes) throw cannotExtend(source);
  return new SourceFile(source.path, applyTextEdits(source.text, changes), source.language);
}

/** Sets a top-level key, or adds the members of `value` to those that it has, in the style of what is there. */
function extended(source: SourceFile, key: string, value: Json): SourceFile {
  const { text } = source;
  const { contents } = parseDocument(text);
  const root = isMap(contents) ? contents : undefined;
  const pair = root?.items.find((item) => isScalar(item.key) && item.key.value === key);
  const filled = isCollection(pair?.value) && pair.value.items.length > 0 ? pair.value : undefined;
  if (filled?.flow) {
    const edits = [
      ...itemsOf(value).map((item): Edit => ({ append: [key], value: item })),
      ...entriesOf(value).map(([name, item]): Edit => ({ set: [key, name], value: item })),
    ];
    return edits.reduce((result, edit) => edited(result, [edit]), source);
  }
  if (root?.flow) return edited(source, [{ set: [key], value }]);

  const lineBreak = text.includes('\r\n') ? '\r\n' : '\n';
  const columnOf = (offset = 0): number => offset - (text.slice(0, offset).lastIndexOf('\n') + 1);
  const insertion = (after: number, column: number, content: Json): TextEdit => {
    const offset = after === 0 || text[after - 1] === '\n' ? after : text.indexOf('\n', after) + 1 || text.length;
    const lines = stringify(content, {
      lineWidth: 0,
      aliasDuplicateObjects: false,
      blockQuote: false,
      doubleQuotedAsJSON: true,
    })
      .replace(/^(?=.)/gm, ' '.repeat(column))
      .replaceAll('\n', lineBreak);
    return { offset, length: 0, text: (offset === 0 || text[offset - 1] === '\n' ? '' : lineBreak) + lines };
  };
  const withEdits = (...edits: TextEdit[]): SourceFile =>
    new SourceFile(source.path, applyTextEdits(text, edits), source.language);

  if (filled) return withEdits(insertion(filled.range[1], columnOf(filled.range[0]), value));
  const margin = columnOf(root?.range[0]);
  if (!pair) return withEdits(insertion(/^\.\.\.(?=\s|$)/m.exec(text)?.index ?? text.length, margin, { [key]: value }));
  // The key is there with nothing in it: `[]`, `{}` or null gives way to a block.
  const [start, end] = isNode(pair.value) ? pair.value.range : [pair.key.range[1], pair.key.range[1]];
  const offset = end > start && text[start - 1] === ' ' ? start - 1 : start;
  return withEdits({ offset, length: end - offset, text: '' }, insertion(end, margin + 2, value));
}
