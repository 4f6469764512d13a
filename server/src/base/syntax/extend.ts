import * as z from 'zod';
import { library } from '../libraries';
import { InputError } from '../errors';
import { displayPath } from '../files';
import { entriesOf, itemsOf, member, valueAt, type Json, type Path } from '../json';
import { applyTextEdits, textEdits, type Edit, type TextEdit } from './edit';
import { differences, intended, ownPlace } from './intent';
import { SourceFile } from './source';
import { valueOf } from './tree';
import { parseTyped } from './typed';

function cannotExtend({ path }: SourceFile): InputError {
  return new InputError(
    `Cannot add to ${displayPath(path)} without rewriting it. Write its entries without aliases, each with an id of its own.`,
  );
}

/** The edited file, unless the edits have left it unreadable by its own format. */
export function checked(source: SourceFile, format: z.ZodType): SourceFile {
  if (parseTyped(source, format).problems.length > 0) throw cannotExtend(source);
  return source;
}

/** `after`, unless it says anything else than `before` with these edits. */
function asIntended(before: SourceFile, edits: readonly Edit[], after: SourceFile): SourceFile {
  const [{ root }, { value, problems }] = [parseTyped(before, z.unknown()), parseTyped(after, z.unknown())];
  if (problems.length > 0) throw cannotExtend(before);
  const [stray] = differences(intended((root && valueOf(root)) ?? {}, edits), value as Json);
  if (!stray) return after;
  if (!root) throw cannotExtend(before);
  throw before.errorAt(
    ownPlace(root, stray).span,
    'The edit would also change this, which shares its text through a YAML alias. Write the alias out first.',
  );
}

function withEdits(source: SourceFile, edits: readonly Edit[]): SourceFile {
  const { root } = parseTyped(source, z.unknown());
  const changes = root && textEdits(source, root, edits);
  if (!changes) throw cannotExtend(source);
  return new SourceFile(source.path, applyTextEdits(source.text, changes), source.language);
}

/** Throws an `InputError` if anything else would change. */
export function edited(source: SourceFile, edits: readonly Edit[]): SourceFile {
  return asIntended(source, edits, withEdits(source, edits));
}

const additionsTo = (key: string, value: Json): Edit[] => [
  ...itemsOf(value).map((item): Edit => ({ append: [key], value: item })),
  ...entriesOf(value).map(([name, item]): Edit => ({ set: [key, name], value: item })),
];

/** Whether the list or object at a path of the file is written on one line. */
type Layout = (path: Path, value: Json) => boolean;

/** `content` as a YAML block, for the place `at`. */
function blockOf(content: Json, at: Path, isInline: Layout): string {
  const { Document, isMap, isScalar, isSeq } = library('yaml');
  const document = new Document(content, { aliasDuplicateObjects: false });
  const layOut = (node: unknown, path: Path): void => {
    if (isScalar(node) && String(node.value).includes('\n')) node.type = 'QUOTE_DOUBLE';
    if (isSeq(node)) node.items.forEach((item, index) => layOut(item, [...path, index]));
    if (isMap(node)) for (const { key, value } of node.items) layOut(value, [...path, String(key)]);
    if ((isSeq(node) || isMap(node)) && isInline([...at, ...path], valueAt(content, path) ?? null)) node.flow = true;
  };
  layOut(document.contents, []);
  return document.toString({ lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true, flowCollectionPadding: false });
}

/** Sets a top-level key, or adds the members of `value` to those that it has, in the style of what is there. */
export function extended(source: SourceFile, key: string, value: Json, isInline: Layout = () => false): SourceFile {
  const isSet = (member(parseTyped(source, z.unknown()).value as Json, key) ?? null) !== null;
  return asIntended(
    source,
    isSet ? additionsTo(key, value) : [{ set: [key], value }],
    withMembers(source, key, value, isInline),
  );
}

function withMembers(source: SourceFile, key: string, value: Json, isInline: Layout): SourceFile {
  const { text } = source;
  const { isCollection, isMap, isNode, isScalar, parseDocument } = library('yaml');
  const { contents } = parseDocument(text);
  const root = isMap(contents) ? contents : undefined;
  const pair = root?.items.find((item) => isScalar(item.key) && item.key.value === key);
  const filled = isCollection(pair?.value) && pair.value.items.length > 0 ? pair.value : undefined;
  if (filled?.flow) return additionsTo(key, value).reduce((result, edit) => withEdits(result, [edit]), source);
  if (root?.flow) return withEdits(source, [{ set: [key], value }]);

  const lineBreak = text.includes('\r\n') ? '\r\n' : '\n';
  const columnOf = (offset = 0): number => offset - (text.slice(0, offset).lastIndexOf('\n') + 1);
  const insertion = (after: number, column: number, content: Json, at: Path = [key]): TextEdit => {
    const offset = after === 0 || text[after - 1] === '\n' ? after : text.indexOf('\n', after) + 1 || text.length;
    const lines = blockOf(content, at, isInline)
      .replace(/^(?=.)/gm, ' '.repeat(column))
      .replaceAll('\n', lineBreak);
    return { offset, length: 0, text: (offset === 0 || text[offset - 1] === '\n' ? '' : lineBreak) + lines };
  };
  const withText = (...edits: TextEdit[]): SourceFile =>
    new SourceFile(source.path, applyTextEdits(text, edits), source.language);

  if (filled) return withText(insertion(filled.range[1], columnOf(filled.range[0]), value));
  const margin = columnOf(root?.range[0]);
  if (!pair)
    return withText(insertion(/^\.\.\.(?=\s|$)/m.exec(text)?.index ?? text.length, margin, { [key]: value }, []));
  // The key is there with nothing in it: `[]`, `{}` or null gives way to a block.
  const [start, end] = isNode(pair.value) ? pair.value.range : [pair.key.range[1], pair.key.range[1]];
  const offset = end > start && text[start - 1] === ' ' ? start - 1 : start;
  return withText({ offset, length: end - offset, text: '' }, insertion(end, margin + 2, value));
}
