import { getOrInsert, groupBy, memoize } from '../../base/collections';
import type { SourceFile } from '../../base/syntax/source';
import { foldName } from '../../base/words/words';
import { blocksAround, startsLine, type Block } from './blocks';
import { findDescriptions, type Saying } from './descriptions';
import { beside, piecesOf, textAfter, textBefore, type Piece } from './scanner';

const TYPE_WORDS = new Set(['type', 'struct', 'class', 'record', 'interface']);
const FUNCTION_WORDS = new Set(['func', 'fn', 'fun', 'def', 'function']);
const MAX_NAME_LENGTH = 200;

/** A type, function or constant, which a tool may name rather than spell out. */
export interface Definition {
  name: Piece;
  block: Block;
  kind: 'type' | 'function' | 'value';
}

/** The name that a piece may be, without its case convention. A struct tag has options after it. */
export function nameIn({ kind, value, parts, isInner }: Piece): string | undefined {
  if (kind === 'comment' || kind === 'mark' || parts.length > 1 || value.length > MAX_NAME_LENGTH) return undefined;
  return /\s/.test(value) ? undefined : foldName(isInner ? value.replace(/,.*/, '') : value);
}

export function isFunctionName(piece: Piece): boolean {
  return FUNCTION_WORDS.has(beside(piece, -1)?.value ?? '');
}

function kindOf(piece: Piece): Definition['kind'] | undefined {
  const previous = beside(piece, -1);
  if (previous?.kind === 'word' && textBefore(piece).endsWith(`${previous.value} `)) {
    if (TYPE_WORDS.has(previous.value)) return 'type';
    if (FUNCTION_WORDS.has(previous.value)) return 'function';
  }
  const after = textAfter(piece);
  if (after.startsWith('(')) return /^func \(.*\) $/m.test(textBefore(piece)) ? 'function' : undefined;
  if (!/^(?:: [^=,\n]+| string)? *=[^=>]/.test(after)) return undefined;
  const isDeclared = /\b(?:const|static|final|va[lr]|let) (?:[\w<>, ]+ )?$/.test(textBefore(piece));
  const isInGroup = piece.bracket === undefined || ['const', 'var'].includes(piece.bracket.after?.value ?? '');
  return isDeclared || (isInGroup && startsLine(piece)) ? 'value' : undefined;
}

const definitionsIn = memoize((source: SourceFile): Definition[] =>
  piecesOf(source).flatMap((name) => {
    const kind = name.kind === 'word' && kindOf(name);
    const [block] = kind ? blocksAround(name) : [];
    return kind && block ? { name, block, kind } : [];
  }),
);

/** The sources of a toolset, indexed in one pass by the names and descriptions that its list has. */
export class Lexicon {
  private readonly definitions: Map<string, Map<SourceFile, Definition[]>>;
  private readonly byName = new Map<string, Piece[]>();
  /** By a literal, the words that name a constant which holds it. */
  private readonly uses = new Map<Piece, Piece[]>();
  private readonly literals = new Map<Piece, Piece>();
  private readonly sayings: Map<string, Saying[]>;
  private readonly sayingsByPiece = new Map<string, Map<Piece, Saying>>();

  constructor(sources: readonly SourceFile[], names: Iterable<string>, descriptions: Iterable<string>) {
    const pieces = sources.flatMap(piecesOf);
    const named = groupBy(sources.flatMap(definitionsIn), ({ name }) => name.value);
    this.definitions = new Map([...named].map(([word, all]) => [word, groupBy(all, ({ name }) => name.source)]));
    for (const name of names) this.byName.set(foldName(name), []);
    for (const piece of pieces) {
      const literal = this.constantAt(piece);
      if (literal) {
        this.literals.set(piece, literal);
        getOrInsert(this.uses, literal, () => []).push(piece);
      }
      this.byName.get(nameIn(literal ?? piece) ?? ' ')?.push(piece);
    }
    this.sayings = findDescriptions(descriptions, pieces);
  }

  /** What a word means: the only definition of it in its own file, or else in any. */
  definitionOf({ kind, value, source }: Piece): Definition | undefined {
    const byFile = kind === 'word' ? this.definitions.get(value) : undefined;
    const all = byFile?.get(source) ?? (byFile?.size === 1 ? [...byFile.values()][0] : undefined);
    return all?.length === 1 ? all[0] : undefined;
  }

  /** The literal that a word stands for, or else the piece itself. */
  resolved(piece: Piece): Piece {
    return this.literals.get(piece) ?? piece;
  }

  spelling(name: string): readonly Piece[] {
    return this.byName.get(foldName(name)) ?? [];
  }

  /** By the piece that says it, which may be the name of a constant. */
  saying(description: string): ReadonlyMap<Piece, Saying> {
    return getOrInsert(this.sayingsByPiece, description, () => {
      const all = (this.sayings.get(description) ?? []).flatMap(({ piece, token }) =>
        [piece, ...(this.uses.get(piece) ?? [])].map((each) => [each, { piece: each, token }] as const),
      );
      return new Map(all);
    });
  }

  /** The place of a description that is closest to a piece, within so many pieces of it. */
  sayingNear(piece: Piece, description: string, reach: number): (Saying & { distance: number }) | undefined {
    const sayings = this.saying(description);
    for (let distance = 1; distance <= reach && sayings.size > 0; distance++) {
      for (const other of [beside(piece, distance), beside(piece, -distance)]) {
        const saying = other && sayings.get(other);
        if (saying) return { ...saying, distance };
      }
    }
    return undefined;
  }

  private constantAt(piece: Piece): Piece | undefined {
    const definition = this.definitionOf(piece);
    if (definition?.kind !== 'value' || definition.name === piece) return undefined;
    // A key or a keyword argument may be spelt like a constant.
    if (/^\s*(?::\s|=[^=])/.test(textAfter(piece)) && /^[a-z]+$/i.test(piece.value)) return undefined;
    const value = piecesOf(definition.name.source)[definition.block.last];
    return value?.kind === 'literal' && /=\s*$/.test(textBefore(value)) ? value : undefined;
  }
}
