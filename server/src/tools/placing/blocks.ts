import { memoize } from '../../base/collections';
import type { SourceFile } from '../../base/syntax/source';
import { piecesOf, textBefore, type Piece } from './scanner';

/** A line, with the comments and attributes above it and all that is indented below it. */
export interface Block {
  source: SourceFile;
  /** The indexes of its first and last piece. */
  first: number;
  last: number;
  indent: number;
  parent?: Block;
}

/** Undefined for a piece that does not start its line. */
function indentOf({ source: { text }, offset }: Piece): number | undefined {
  let start = offset;
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--;
  return start === 0 || text[start - 1] === '\n' ? offset - start : undefined;
}

export function startsLine(piece: Piece): boolean {
  return indentOf(piece) !== undefined;
}

function isPreamble({ kind, value, source }: Piece): boolean {
  return kind === 'comment' || (kind === 'mark' && (source.path.endsWith('.cs') ? '[' : '@#').includes(value));
}

/** A brace on a line of its own opens the body of the line above, unless it is the next item of a list. */
function goesOn(piece: Piece): boolean {
  if (piece.kind !== 'mark') return false;
  return ')]}.'.includes(piece.value) || (piece.value === '{' && !textBefore(piece).trimEnd().endsWith(','));
}

/** By indentation, which every language's authors keep, and which half-typed brackets do not upset. */
const innermostBlocks = memoize((source: SourceFile): Block[] => {
  const pieces = piecesOf(source);
  const waiting = new Set<Block>();
  const last = pieces.length - 1;
  const file: Block = { source, first: 0, last, indent: -1 };
  let block = file;
  return pieces.map((piece) => {
    const indent = piece.isInner ? undefined : indentOf(piece);
    if (indent === undefined) return block;
    const isSame = (): boolean => block.indent === indent && (waiting.has(block) || goesOn(piece));
    for (; block.parent && block.indent >= indent && !isSame(); block = block.parent) block.last = piece.index - 1;
    if (block.indent !== indent) block = { source, first: piece.index, last, indent, parent: block };
    if (isPreamble(piece)) waiting.add(block);
    else if (!goesOn(piece)) waiting.delete(block);
    return block;
  });
});

/** From the innermost. The file as a whole is not among them. */
export function blocksAround({ source, index }: Piece): Block[] {
  const blocks: Block[] = [];
  for (let block = innermostBlocks(source)[index]; block?.parent; block = block.parent) blocks.push(block);
  return blocks;
}

export function piecesIn({ source, first, last }: Block): Piece[] {
  return piecesOf(source).slice(first, last + 1);
}
