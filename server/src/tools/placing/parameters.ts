import { getOrInsert, groupBy, memoize } from '../../base/collections';
import { foldName } from '../../base/words/words';
import { blocksAround, piecesIn, startsLine, type Block } from './blocks';
import type { Saying } from './descriptions';
import { isFunctionName, nameIn, type Definition, type Lexicon } from './lexicon';
import { beside, textAfter, textBefore, type Piece } from './scanner';

/** In pieces: how far a description may be from its parameter's name, in the tool's own code and anywhere else. */
const [OWN_REACH, FOREIGN_REACH] = [40, 8];
/** How many definitions are followed from one tool. Its handler may lead to the whole program. */
const MAX_FOLLOWED = 200;
const READS = /^(?:get|require|has|contains|lookup|remove|optional|equals|error|print|log)/i;
const INPUT = /arg|param|input|request|option|schema/i;

export interface Parameter {
  name: string;
  description: string;
}

export interface Declared {
  key: Piece;
  description?: Saying;
}

/** Whether a name is declared here, as a key, a tag, a field or in a signature, and not merely used. */
function declares(piece: Piece, isLiteral: boolean, kind?: Definition['kind']): boolean {
  const [before, after, opener] = [textBefore(piece), textAfter(piece), piece.bracket?.after];
  if (isLiteral) {
    if (/\bcase\s*$/.test(before)) return false;
    if (/^\s*(?::|\](?:\.\w+)?\s*=[^=]|to\b)/.test(after)) return true;
    if (piece.isInner) return before.endsWith('json:');
    return /(?:\(|\b(?:name|rename|value)\s*[=:])\s*$/i.test(before) && !READS.test(opener?.value ?? '');
  }
  if (kind === 'function' || /\b(?:let|var|const|mut|return|await|new) $/.test(before)) return false;
  const hasTypeAfter = /^\??:\s*[^\s:="'`]/.test(after);
  const hasTypeBefore = /[\w>\]?] $/.test(before) && /^\s*[,)=;{]/.test(after);
  if (piece.bracket?.sign === '(')
    return hasTypeAfter || hasTypeBefore || (opener !== undefined && isFunctionName(opener) && /[(,]\s*$/.test(before));
  if (kind === 'type') return hasTypeAfter || hasTypeBefore || (startsLine(piece) && /^[ \t]+[\w*[]/.test(after));
  return piece.source.language !== 'other' && /^:\s*(?:\{|\w+\.\w+\(|\w+\(\))/.test(after);
}

/** Finds where the parameters of tools are declared. What it learns of shared code serves every tool. */
export class ParameterSearch {
  private readonly namesIn = memoize((block: Block) =>
    groupBy(piecesIn(block), (piece) => nameIn(this.lexicon.resolved(piece))),
  );
  private readonly namedBy = memoize((block: Block) => [
    ...new Set(piecesIn(block).flatMap((piece) => this.lexicon.definitionOf(piece) ?? [])),
  ]);
  private readonly lone = new Map<string, Declared[]>();

  constructor(
    private readonly lexicon: Lexicon,
    /** The blocks that hold the name of a tool. */
    private readonly occupied: ReadonlyMap<Block, unknown>,
  ) {}

  /** `own` are the blocks around a tool that hold no other, from the innermost. `taken` is added to. */
  inTool(own: readonly Block[], parameters: readonly Parameter[], taken: Set<Piece>): Finder {
    const followed = this.followedFrom(own.at(-1));
    const names = new Set(parameters.map(({ name }) => foldName(name)));
    const fitOf = memoize(({ block, name }: Definition) => {
      const held = [...names].filter((each) => this.namesIn(block).has(each));
      return 2 * held.length + Number(INPUT.test(name.value));
    });
    let isSpeltOut = false;
    return (parameter, isDescribed, parent) => {
      const candidates = (block: Block, kind?: Definition['kind']): Declared | undefined =>
        this.inBlock(block, parameter, isDescribed, taken, kind);
      let found: Declared | undefined;
      for (const block of [...(parent ? blocksAround(parent).slice(0, 1) : []), ...own])
        found ??= candidates(block, this.kindOf(block));
      isSpeltOut ||= found?.key.kind === 'literal';
      found ??= soleBest(
        followed.flatMap((definition) => {
          const declared = candidates(definition.block, definition.kind);
          // With no description to go by, a type may be anything that the handler uses, above all beside a schema.
          const mayBeOther = definition.kind === 'type' && (isSpeltOut || parameter.description !== '');
          const isLikely =
            declared && (isDescribed || (!mayBeOther && fitOf(definition) >= Math.min(3, 2 * names.size)));
          return isLikely ? { declared, fit: fitOf(definition) } : [];
        }),
      );
      if (isDescribed) found ??= this.anywhere(parameter);
      if (found) taken.add(found.key);
      return found;
    };
  }

  private kindOf(block: Block): 'type' | undefined {
    return this.namedBy(block).some((each) => each.block === block && each.kind === 'type') ? 'type' : undefined;
  }

  /** What a tool's code names, and what that names in turn: a handler, and then the type of its arguments. */
  private followedFrom(home: Block | undefined): Definition[] {
    const followed = new Set<Definition>();
    let blocks = home ? [home] : [];
    for (let step = 0; step < 3; step++) {
      const fresh = [...new Set(blocks.flatMap((block) => this.namedBy(block).slice(0, MAX_FOLLOWED)))]
        .filter((each) => !followed.has(each) && !this.occupied.has(each.block))
        .slice(0, MAX_FOLLOWED - followed.size);
      for (const each of fresh) followed.add(each);
      blocks = fresh.map(({ block }) => block);
    }
    return [...followed];
  }

  private inBlock(
    block: Block,
    { name, description }: Parameter,
    isDescribed: boolean,
    taken: ReadonlySet<Piece>,
    kind?: Definition['kind'],
  ): Declared | undefined {
    const ranked = (this.namesIn(block).get(foldName(name)) ?? []).flatMap((key) => {
      const written = this.lexicon.resolved(key);
      const isLiteral = written.kind === 'literal';
      if (taken.has(key) || (isLiteral && written.value.split(',')[0] !== name)) return [];
      if (!declares(key, isLiteral, kind)) return [];
      const said = isDescribed ? this.lexicon.sayingNear(key, description, OWN_REACH) : undefined;
      if (isDescribed && !(said && said.piece.index >= block.first && said.piece.index <= block.last)) return [];
      // Of namesakes without a description, the outermost belongs to this object.
      return { key, description: said, rank: said?.distance ?? blocksAround(key).length };
    });
    return ranked.sort((a, b) => a.rank - b.rank)[0];
  }

  /** The only place in all the sources where this name stands beside this description. */
  private anywhere({ name, description }: Parameter): Declared | undefined {
    const all = getOrInsert(this.lone, `${name} ${description}`, () =>
      [...this.lexicon.saying(description).values()].flatMap((saying) => {
        const steps = Array.from({ length: FOREIGN_REACH }, (_, index) => [-index - 1, index + 1]).flat();
        const key = steps
          .flatMap((step) => beside(saying.piece, step) ?? [])
          .find((piece) => nameIn(piece) === foldName(name) && declares(piece, piece.kind === 'literal', 'type'));
        return key ? { key, description: saying } : [];
      }),
    );
    return all.length === 1 ? all[0] : undefined;
  }
}

/** With `isDescribed`, only a place that has the description too counts. `parent` is the key of the object around. */
type Finder = (parameter: Parameter, isDescribed: boolean, parent?: Piece) => Declared | undefined;

function soleBest(options: { declared: Declared; fit: number }[]): Declared | undefined {
  const [best, ...others] = options.sort((a, b) => b.fit - a.fit);
  const hasRival = others.some(({ declared, fit }) => fit === best?.fit && declared.key !== best.declared.key);
  return hasRival ? undefined : best?.declared;
}
