import type { ToolSpec } from '../toolset';
import { blocksAround } from './blocks';
import type { Saying } from './descriptions';
import type { Lexicon } from './lexicon';
import { beside, textAfter, textBefore, type Piece } from './scanner';
import { headsIn, isAttribute } from './signs';

/** In pieces: how far a description may be from its tool's name, with nothing or with a whole schema between them. */
const [NEAR, FAR] = [30, 600];
const HEAD_REACH = 6;
/** A shorter description may be any comment on a function of that name. */
const TELLING_WORDS = 4;

/** Where a tool may be defined. */
export interface Site {
  name: Piece;
  description?: Saying;
  head?: Piece;
}

/** Frameworks drop these endings from the name of a method or a class. */
export function spellingsOf(name: string): string[] {
  return [name, `${name}Async`, `${name}Tool`];
}

/** The word that opens the definition in which this piece is the name. */
function headOf(name: Piece, isLiteral: boolean): Piece | undefined {
  const heads = headsIn(name.source);
  const first = isLiteral ? name.index - HEAD_REACH : Math.max(blocksAround(name)[0]?.first ?? 0, name.index - NEAR);
  if (!isLiteral && !/^\s*[(<]/.test(textAfter(name))) return undefined;
  for (let piece = beside(name, -1); piece && piece.index >= first; piece = beside(piece, -1))
    if (heads.has(piece) && (isLiteral || isAttribute(piece))) return piece;
  return undefined;
}

/** The places that are likeliest to define a tool. More than one means that its name and description do not tell. */
export function sitesOf({ name, description = '' }: ToolSpec, lexicon: Lexicon): Site[] {
  const isTelling = description.split(/\s+/).length >= TELLING_WORDS;
  const sites = spellingsOf(name)
    .flatMap((each) => lexicon.spelling(each))
    .flatMap((piece) => {
      const written = lexicon.resolved(piece);
      const isLiteral = written.kind === 'literal';
      if ((isLiteral && written.value !== name) || /(?:\bcase|[=!]=)\s*$/.test(textBefore(piece))) return [];
      const head = headOf(piece, isLiteral);
      const said = lexicon.sayingNear(piece, description, head && isLiteral ? FAR : NEAR);
      const isInComment = said?.piece.kind === 'comment';
      // A tool that is only registered by name, with its definition in the list itself, is not defined here.
      const isDefined = head && (description === '' || isAttribute(head) || mentionsDescription(piece));
      if (!isDefined && (!said || (isInComment && !head && !isTelling))) return [];
      const marks = [said, head, isLiteral, said && said.distance <= NEAR, !isInComment];
      const rank = marks.reduce((sum: number, mark) => 2 * sum + Number(Boolean(mark)), 0);
      return { name: piece, description: said, head, rank, distance: said?.distance ?? 0 };
    });
  const best = sites.reduce((most, { rank }) => Math.max(most, rank), 0);
  // Of the mentions around one description, the nearest is the name.
  const likeliest = sites.filter(({ rank }) => rank === best).sort((a, b) => b.distance - a.distance);
  return [...new Map(likeliest.map((site) => [site.description?.piece ?? site.name, site])).values()];
}

function mentionsDescription(name: Piece): boolean {
  return [-2, -1, 1, 2, 3].some((steps) => /description$/i.test(beside(name, steps)?.value ?? ''));
}
