import { valueAt, type Json, type JsonType, type Path } from '../json';
import { code } from '../text';
import type { SourceFile } from './source';
import { membersOf, type SyntaxNode, type SyntaxProblem } from './tree';

// YAML guesses what a value without quotes is: `007` becomes 7, and ` #1042` a comment. The place of a value often
// says better what its author meant.

/** What a place in a file takes. */
export interface ValueExpectation {
  /** Empty if nothing says. */
  types: readonly JsonType[];
  /** The words that it is limited to, if it is. */
  options?: readonly Json[];
  /** Its value is only ever shown or searched for, so its spelling is what counts. */
  isSpelt?: boolean;
  /** It is data that is only shown, so a number that would lose digits is text. */
  isShown?: boolean;
  /** It holds sentences, in which a `#` may well be a word. */
  isProse?: boolean;
}

/** Undefined for a place that holds neither free text nor data, where YAML's reading stands. */
export type ValueExpectations = (path: Path) => ValueExpectation | undefined;

export const SEARCHED: ValueExpectation = { types: ['string'], isSpelt: true };
export const PROSE: ValueExpectation = { ...SEARCHED, isProse: true };

const ID = /^#(?:\p{Lu}+-?)?\d/u;
const SENTENCE_END = /[.?!。？！]["'”’)]?$/;
/** Shows that the words from an id on belong to the sentence: "#7, please", "#7 for #13", "#7 today?" */
const READS_ON = /^#\S+[,;:]|#\S+$|[.?!。？！]$/;

type Reading = { text: string } | { doubt: string; severity?: 'warning' } | undefined;

/** Corrects the bare values in `content`, which was read from `root`, and gives those that cannot be told, or may have lost their end. */
export function rereadBareValues(
  { source, root }: { source: SourceFile; root: SyntaxNode | undefined },
  content: unknown,
  placeAt: ValueExpectations,
): SyntaxProblem[] {
  const problems = new Map<number, SyntaxProblem>();
  const rest = /([ \t]*)(#.*)/y;
  const visit = (node: SyntaxNode | undefined, parent: Path): void => {
    for (const { name, value } of membersOf(node)) {
      const path = [...parent, name];
      if (value.children) {
        visit(value, path);
        continue;
      }
      const written = source.text.slice(value.offset, value.offset + value.length);
      rest.lastIndex = value.offset + value.length;
      const [, gap = '', comment] = rest.exec(source.text) ?? [];
      if (/^["'|>]/.test(written) || (value.type === 'string' && comment === undefined)) continue;
      const place = placeAt(path);
      const reading =
        place &&
        ((comment && readHash(value, written, gap, comment.trimEnd(), place)) || readSpelling(value, written, place));
      if (!reading) continue;
      const holder = valueAt(content as Json, parent);
      if ('doubt' in reading) {
        const { doubt: message, severity } = reading;
        problems.set(value.offset, { offset: value.offset, length: value.length || 1, message, severity });
      } else if (typeof holder === 'object' && holder !== null) Reflect.set(holder, name, reading.text);
    }
  };
  if (source.language === 'yaml') visit(root, []);
  return [...problems.values()];
}

/** Unlike an ordinary comment, it starts with a value, reads as "number of", or ends the user's question. */
const GOES_ON = /^# (?:\S*\d|of\b|.*[?？]$)/;

function readHash(
  { value }: SyntaxNode,
  written: string,
  gap: string,
  comment: string,
  place: ValueExpectation,
): Reading {
  const takesText =
    place.types.includes('string') || (place.types.length === 0 && (typeof value === 'string' || written === ''));
  if (!takesText || place.options) return undefined;
  const isSetApart = written !== '' && (gap !== ' ' || SENTENCE_END.test(written));
  // "Order #1042" goes on to the end of its line, or to a comment that is set apart.
  const words = comment.replace(/\s\s#\s.*/, '').trimEnd();
  const followsWord = !isSetApart && typeof value === 'string' && !/\d$/.test(written);
  if (place.isSpelt && followsWord && ID.test(words) && READS_ON.test(words) && !/\s#(\s|$)/.test(words))
    return { text: `${value} ${words}` };
  const mayBeText =
    ID.test(comment) || (!isSetApart && (/^#[^\s#]/.test(comment) || (place.isProse && GOES_ON.test(comment))));
  if (!mayBeText) {
    // "Press # to go on" is written just like a text with a note.
    if (!place.isProse || isSetApart || typeof value !== 'string') return undefined;
    return {
      doubt: `YAML takes ${code(comment)} for a comment, so the text ends before it. If it is part of the text, put all the text in quotes. If it is a comment, put two spaces before it.`,
      severity: 'warning',
    };
  }
  return {
    doubt: `YAML takes ${code(comment)} for a comment. If it is part of the text, put all the text in quotes. If it is a comment, put the text before it in quotes.`,
  };
}

function readSpelling(
  { type, value }: SyntaxNode,
  written: string,
  { types, options, isSpelt, isShown }: ValueExpectation,
): Reading {
  if (type === 'string' || written === '') return undefined;
  const mayBeItself = types.length === 0 || types.includes(type as JsonType);
  // Null is how to say "no value", unless the word is one of the options.
  if (type === 'null') return !mayBeItself && options?.includes(written) ? { text: written } : undefined;
  const isRespelt = written !== JSON.stringify(value);
  if (isSpelt) return isRespelt ? { text: written } : undefined;
  if (!mayBeItself) return types.includes('string') ? { text: written } : undefined;
  const number = JSON.stringify(value);
  const lead = `YAML reads ${code(written)} as the number ${number}.`;
  const losesDigits = isRespelt && /^-?[1-9]\d{15,}$/.test(written);
  if (types.length === 0 || types.includes('string')) {
    if (isShown) return losesDigits || /^[0+]\d/.test(written) ? { text: written } : undefined;
    return losesDigits || (isRespelt && /^0\d/.test(written))
      ? { doubt: `${lead} Put it in quotes if it is text, or else write ${number}.` }
      : undefined;
  }
  return losesDigits
    ? {
        doubt: `${lead} Its last digits cannot be checked. Make it a string in the tool, or write ${number} to let them go.`,
      }
    : undefined;
}
