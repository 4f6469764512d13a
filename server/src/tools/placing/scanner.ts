import { memoize } from '../../base/collections';
import type { SourceFile, Span } from '../../base/syntax/source';
import type { Token } from '../readers/code/extraction';

/** What the languages have in common. A `mark` is punctuation that starts a line. */
export interface Piece extends Token {
  kind: 'word' | 'literal' | 'comment' | 'mark';
  index: number;
  /** A word, or what stands between the first quotes of a literal, as written. */
  value: string;
  /** The insides of literals that are joined, or of comments that follow one another. */
  parts: Span[];
  /** A backslash in it is itself. */
  isRaw?: boolean;
  /** A literal within a literal: a struct tag's value, or a string of embedded JSON. */
  isInner?: boolean;
  /** The innermost bracket around it, and the piece before that bracket. */
  bracket?: { sign: string; after?: Piece };
}

interface Quoting {
  close: string;
  isRaw?: boolean;
  isMultiline?: boolean;
  /** How a quote is written inside. */
  inner: string;
}

const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/uy;
const OPENING = /(?:b?r#{0,9}|[rRbBuUfF]{1,2}|[$@]{1,3})?(?:"{3,9}|'''|["'`])/y;
const CHARACTER = /'(?:\\.[^'\n]{0,8}|[^'\\\n]{1,2})'/y;
const JOINT = /^[\s\\]*\+?\s*$/;
const RUST_TESTS = /^#\[cfg\(test\)\]\s*mod \w+\s*\{/m;
const NO_PARTS: Span[] = [];

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

function quotingOf(opening: string, extension: string): Quoting {
  const close = /["'`]+$/.exec(opening)?.[0] ?? '';
  const prefix = opening.slice(0, -close.length);
  if (prefix.includes('@')) return { close: '"', isRaw: true, isMultiline: true, inner: '""' };
  if (extension === 'rs' && prefix.includes('r'))
    return { close: close + prefix.replace(/\w/g, ''), isRaw: true, isMultiline: true, inner: '"' };
  if (close === '`') return { close, isRaw: extension === 'go', isMultiline: true, inner: '"' };
  const isLong = close.length > 1;
  const isRaw = /r/i.test(prefix) || (isLong && ['cs', 'kt'].includes(extension));
  return { close, isRaw, isMultiline: isLong || extension === 'rs', inner: close === '"' ? '\\"' : '"' };
}

/** Where the inside of a literal ends. One that is half typed ends with its line. */
function endOfInside(text: string, start: number, { close, isRaw, isMultiline, inner }: Quoting): number {
  for (let at = start; at < text.length; at++) {
    if (text[at] === '\\' && !isRaw) at += text[at + 1] === '\r' ? 2 : 1;
    else if (inner === '""' && text.startsWith(inner, at)) at++;
    else if (text.startsWith(close, at) || (text[at] === '\n' && !isMultiline)) return at;
  }
  return text.length;
}

/** The words, literals and comments of source in any language with C's or Python's way of writing them. */
export const piecesOf = memoize((source: SourceFile): Piece[] => {
  const extension = source.path.slice(source.path.lastIndexOf('.') + 1).toLowerCase();
  const text = source.text.slice(0, extension === 'rs' ? RUST_TESTS.exec(source.text)?.index : undefined);
  const [isPython, hasCharacters] = [source.language === 'python', source.language === 'other'];
  const pieces: Piece[] = [];
  const brackets: NonNullable<Piece['bracket']>[] = [];
  let startsLine = true;

  const add = (kind: Piece['kind'], offset: number, end: number, inside?: Span, isRaw?: boolean): Piece => {
    const value = inside ? text.slice(inside.offset, inside.offset + inside.length) : text.slice(offset, end);
    const [index, parts, bracket] = [pieces.length, inside ? [inside] : NO_PARTS, brackets.at(-1)];
    const piece = { source, offset, length: end - offset, kind, index, value, parts, isRaw, bracket };
    pieces.push(piece);
    return piece;
  };
  const addText = (kind: Piece['kind'], offset: number, end: number, inside: Span, isRaw?: boolean): void => {
    // A line may start with the plus that joins two literals.
    const last = pieces.at(pieces.at(-1)?.value === '+' && pieces.at(-1)?.kind === 'mark' ? -2 : -1);
    if (last?.kind !== kind || last.isInner || !JOINT.test(text.slice(last.offset + last.length, offset))) {
      add(kind, offset, end, inside, isRaw);
      return;
    }
    pieces.length = last.index + 1;
    last.parts.push(inside);
    last.length = end - last.offset;
  };
  const addInner = (inside: string, start: number, quote: string): void => {
    const stretches = inside.split(quote === '"' ? /(?<!\\)"/ : quote);
    for (const [index, { length }] of stretches.entries()) {
      if (index % 2 === 1)
        add('literal', start - quote.length, start + length + quote.length, { offset: start, length }).isInner = true;
      start += length + quote.length;
    }
  };
  const addLiteral = (offset: number, opening: string): number => {
    const quoting = quotingOf(opening, extension);
    const start = offset + opening.length - (quoting.inner === '""' ? (/(?<=")"+$/.exec(opening)?.[0].length ?? 0) : 0);
    const stop = endOfInside(text, start, quoting);
    const end = text.startsWith(quoting.close, stop) ? stop + quoting.close.length : stop;
    const inside = text.slice(start, stop);
    const isStructured = /^(?:\w+:\\?"|\s*(?:[{[]\s*)*\\?"{1,2}[\w$]+\\?"{1,2}\s*:)/.test(inside);
    if (isStructured) addInner(inside, start, quoting.inner);
    else addText('literal', offset, end, { offset: start, length: stop - start }, quoting.isRaw);
    return end;
  };

  for (let at = 0; at < text.length;) {
    const sign = text.charAt(at);
    if (sign <= ' ') {
      startsLine ||= sign === '\n';
      at++;
      continue;
    }
    const isBlock = !isPython && text.startsWith('/*', at);
    const opening = matchAt(OPENING, text, at);
    const word = opening ? undefined : matchAt(WORD, text, at);
    if (isBlock || text.startsWith(isPython ? '#' : '//', at)) {
      const stop = text.indexOf(isBlock ? '*/' : '\n', at + 1);
      const end = stop < 0 ? text.length : stop + (isBlock ? 2 : 0);
      addText('comment', at, end, { offset: at, length: end - at }, true);
      at = end;
    } else if (opening?.endsWith("'") && hasCharacters) at += (matchAt(CHARACTER, text, at) ?? sign).length;
    else if (opening) at = addLiteral(at, opening);
    else if (word) add('word', at, (at += word.length));
    else {
      if (')]}'.includes(sign)) brackets.pop();
      if (startsLine) add('mark', at, at + 1);
      if ('([{'.includes(sign)) brackets.push({ sign, after: pieces.at(-1) });
      at++;
    }
    startsLine = false;
  }
  return pieces;
});

/** The piece that lies so many steps after this one, or before it. */
export function beside(piece: Piece, steps: number): Piece | undefined {
  return piecesOf(piece.source)[piece.index + steps];
}

/** Enough of the text on either side of a piece to tell its part in the code. */
const GLANCE = 40;

export function textBefore({ source, offset }: Token): string {
  return source.text.slice(Math.max(0, offset - GLANCE), offset);
}

export function textAfter({ source, offset, length }: Token): string {
  return source.text.slice(offset + length, offset + length + GLANCE);
}

/** The piece at an offset, or else the last one before it. */
export function pieceAt(source: SourceFile, offset: number): Piece | undefined {
  const pieces = piecesOf(source);
  let index = -1;
  for (let step = 1 << Math.log2(pieces.length + 1); step > 0; step >>= 1)
    if ((pieces[index + step]?.offset ?? Infinity) <= offset) index += step;
  return pieces[index];
}
