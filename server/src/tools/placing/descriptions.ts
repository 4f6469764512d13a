import { getOrInsert, memoize } from '../../base/collections';
import type { Span } from '../../base/syntax/source';
import type { Token } from '../readers/code/extraction';
import type { Piece } from './scanner';

const PLAIN_WORD = /[\p{L}\p{N}]+/gu;
/** A word with the letters that are written as escapes, or any other escape. */
const ESCAPED_WORD = /((?:[\p{L}\p{N}]|\\u[\da-fA-F]{4}|\\u\{[\da-fA-F]{1,5}\})+)|\\./gu;
const PLACEHOLDER = /%[-+#\d.]*[a-z]|\$?\{/;
/** Fewer words than this do not tell which description a literal starts. */
const TELLING_WORDS = 4;
/** Descriptions that start with so many of the same words count as one, which keeps the search linear. */
const MAX_WORDS = 200;

interface Word extends Span {
  text: string;
}

const wordsOf = memoize(({ source, parts, isRaw }: Piece): Word[] =>
  parts.flatMap(({ offset, length }) =>
    [...source.text.slice(offset, offset + length).matchAll(isRaw ? PLAIN_WORD : ESCAPED_WORD)].flatMap((match) => {
      const written = isRaw ? match[0] : (match[1] ?? '');
      const place = { offset: offset + match.index, length: written.length };
      if (!written.includes('\\')) return written ? { text: written, ...place } : [];
      const decoded = written.replace(/\\u(?:\{(\w+)\}|(\w{4}))/g, (_, long?: string, short?: string) =>
        String.fromCodePoint(parseInt(long ?? short ?? '', 16)),
      );
      return (decoded.match(PLAIN_WORD) ?? []).map((text) => ({ text, ...place }));
    }),
  ),
);

/** A description where it is written, or where a constant that holds it is used. */
export interface Saying {
  piece: Piece;
  token: Token;
}

interface Branch {
  next: Map<string, Branch>;
  /** Set where a description ends. */
  whole?: Saying[];
  /** The literals that end here, or go on with a computed part. */
  starts?: Saying[];
}

/** A comment, a docstring and a struct tag hold other things beside a description. */
function holdsMore({ kind, isInner, source, offset, value }: Piece): boolean {
  if (kind === 'comment' || (isInner && /\bdescription=|^required,/.test(value))) return true;
  return source.language === 'python' && /^\w?(?:"""|''')/.test(source.text.slice(offset, offset + 4));
}

function noteSayings(root: Branch, piece: Piece): void {
  const words = wordsOf(piece);
  const isLoose = holdsMore(piece);
  const cut = isLoose ? -1 : piece.value.search(PLACEHOLDER);
  const fixedUntil = cut < 0 ? Infinity : (piece.parts[0]?.offset ?? 0) + cut;
  for (const [start, first] of (isLoose ? words : words.slice(0, 1)).entries()) {
    let branch: Branch | undefined = root;
    for (let at = start, word = words[at]; word && (branch = branch.next.get(word.text)); word = words[++at]) {
      const [next, count] = [words[at + 1], at - start + 1];
      const length = word.offset + word.length - first.offset;
      if (isLoose) branch.whole?.push({ piece, token: { source: piece.source, offset: first.offset, length } });
      else if (branch.whole && (!next || count === MAX_WORDS)) branch.whole.push({ piece, token: piece });
      if (!isLoose && count >= TELLING_WORDS && word.offset < fixedUntil && (!next || next.offset >= fixedUntil))
        (branch.starts ??= []).push({ piece, token: piece });
    }
  }
}

/** Where each description is written. Only words count, so quoting, wrapping and comment signs make no difference. */
export function findDescriptions(descriptions: Iterable<string>, pieces: readonly Piece[]): Map<string, Saying[]> {
  const root: Branch = { next: new Map() };
  const ways = [...new Set(descriptions)].map((description) => {
    let branch = root;
    const words = (description.match(PLAIN_WORD) ?? []).slice(0, MAX_WORDS);
    const way = words.map((word) => (branch = getOrInsert(branch.next, word, (): Branch => ({ next: new Map() }))));
    branch.whole = [];
    return { description, way };
  });
  for (const piece of pieces) if (piece.parts.length > 0) noteSayings(root, piece);
  return new Map(
    ways.map(({ description, way }) => {
      const whole = way.at(-1)?.whole ?? [];
      // The whole of one description is not the start of another.
      const start = way.findLast(({ starts }) => starts)?.starts?.filter(({ piece }) => isComputed(piece));
      return [description, whole.length > 0 ? whole : (start ?? [])];
    }),
  );
}

function isComputed({ source, offset, length, value }: Piece): boolean {
  return PLACEHOLDER.test(value) || /^\s*\+/.test(source.text.slice(offset + length, offset + length + 80));
}
