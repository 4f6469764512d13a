import { isCollection, isMap, isNode, isScalar, parseDocument, stringify } from 'yaml';
import * as z from 'zod';
import { InputError } from '../base/errors';
import { displayPath } from '../base/files';
import { entriesOf, itemsOf, type Json } from '../base/json';
import { applyTextEdits, textEdits, type Edit, type TextEdit } from './edit';
import { SourceFile } from './source';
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

export function edited(source: SourceFile, edits: readonly Edit[]): SourceFile {
  const { root } = parseTyped(source, z.unknown());
  const changes = root && textEdits(source, root, edits);
  if (!changes) throw cannotExtend(source);
  return new SourceFile(source.path, applyTextEdits(source.text, changes), source.language);
}

/** Sets a top-level key, or adds the members of `value` to those that it has, in the style of what is there. */
export function extended(source: SourceFile, key: string, value: Json): SourceFile {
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
