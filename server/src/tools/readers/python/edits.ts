import type { Node } from '@vscode/tree-sitter-wasm';
import { pythonLiteral } from '../../../base/python/literal';
import { insert, type TextEdit } from '../../../base/syntax/edit';
import type { SourceFile } from '../../../base/syntax/source';
import type { Origin, Token } from '../code/extraction';
import { childNodes } from './nodes';

// Origins outlive the tree, so the functions that they hold are made where no node is in reach.

const newlineOf = ({ text }: SourceFile): string => (text.includes('\r\n') ? '\r\n' : '\n');

/** The white space before an offset, if nothing else stands before it on its line. */
function marginAt({ text }: SourceFile, offset: number): string | undefined {
  const before = text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset);
  return before.trim() ? undefined : before;
}

function spellDocstring(text: string, source: SourceFile, margin: string): string {
  const escaped = pythonLiteral(text)
    .slice(1, -1)
    .replaceAll(/\\./g, (escape) => (escape === '\\n' ? '\n' : escape))
    .replaceAll(/(?<!")\\"(?!\\"|$)/g, '"');
  const lines = escaped.split('\n').map((line, index) => (index > 0 && line ? margin + line : line));
  return `"""${[...lines, ...(lines.length > 1 ? [margin] : [])].join(newlineOf(source))}"""`;
}

export function literalOrigin(token: Token): Origin {
  return { value: token, set: (value) => [{ offset: token.offset, length: token.length, text: pythonLiteral(value) }] };
}

/** `rest` is the part of the docstring that does not belong to the value, such as its `Args:`. */
export function docstringOrigin(token: Token, rest = ''): Origin {
  const { source, offset, length } = token;
  return {
    value: token,
    set: (value) =>
      typeof value === 'string'
        ? [{ offset, length, text: spellDocstring(value + rest, source, marginAt(source, offset) ?? '') }]
        : undefined,
  };
}

/** Words within a docstring. Text that needs escapes there is left to the author. */
export function proseOrigin(token: Token): Origin {
  return {
    value: token,
    set: (value) =>
      typeof value === 'string' && !/[\\\r\n]|"""|'''|["']$/.test(value)
        ? [{ offset: token.offset, length: token.length, text: value }]
        : undefined,
  };
}

/** Adds a docstring before the first statement of a body, which must start its own line. */
export function docstringAdder({ source, offset }: Token): Origin['add'] {
  const margin = marginAt(source, offset);
  return (key, value) =>
    key === 'description' && typeof value === 'string' && margin !== undefined
      ? [insert(offset, spellDocstring(value, source, margin) + newlineOf(source) + margin)]
      : undefined;
}

/** Where a further item goes in brackets, and what must stand before it. */
interface InsertionPoint {
  offset: number;
  lead: string;
}

export function slotIn(brackets: Node, source: SourceFile): InsertionPoint {
  const last = childNodes(brackets).at(-1);
  if (!last) return { offset: brackets.startIndex + 1, lead: '' };
  const margin = marginAt(source, last.startIndex);
  return { offset: last.endIndex, lead: margin === undefined ? ', ' : `,${newlineOf(source)}${margin}` };
}

export function memberAdder({ offset, lead }: InsertionPoint): Origin['add'] {
  return (key, value) => [insert(offset, `${lead}${pythonLiteral(key)}: ${pythonLiteral(value)}`)];
}

export function keywordAdder({ offset, lead }: InsertionPoint): Origin['add'] {
  return (key, value) =>
    key === 'description' ? [insert(offset, `${lead}${key}=${pythonLiteral(value)}`)] : undefined;
}

/** Describes a type with a `Field`: in the slot of its own `Annotated`, or else in a new one. */
export function annotationAdder(type: Token, slot: InsertionPoint | undefined, imports: TextEdit[]): Origin['add'] {
  return (key, value) => {
    if (key !== 'description') return undefined;
    const described = `Field(description=${pythonLiteral(value)})`;
    if (slot) return [...imports, insert(slot.offset, slot.lead + described)];
    return [...imports, insert(type.offset, 'Annotated['), insert(type.offset + type.length, `, ${described}]`)];
  };
}

/** Puts lines after the imports that open a module. Undefined if it has none before `offset`. */
export function importEdits(
  lines: string[],
  root: Node | undefined,
  source: SourceFile,
  offset: number,
): TextEdit[] | undefined {
  if (lines.length === 0) return [];
  const statements = childNodes(root);
  const isImport = (node: Node | undefined): boolean => node?.type.includes('import_') === true;
  const last = statements.find((node, index) => isImport(node) && !isImport(statements[index + 1]));
  if (!last || last.endIndex > offset) return undefined;
  const end = last.endIndex;
  const rest = /^[ \t]*(?:#.*)?(?=\r?\n)/.exec(source.text.slice(end));
  return rest ? [insert(end + rest[0].length, lines.map((line) => newlineOf(source) + line).join(''))] : undefined;
}
