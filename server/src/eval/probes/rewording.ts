import type { ToolDefinition } from '../../tools/definition';
import { walkSchema } from '../../base/schema/schema';

/** Text in quotation marks or backticks. An apostrophe within a word opens nothing. */
export const QUOTED = /"[^"\n]*"|`[^`]+`|\B'[^'\n]*'\B|“[^”\n]*”|‘[^’\n]*’|「[^」\n]*」/g;
/** A word, with the punctuation that a path, a pattern or a number has inside it. */
const WORD = /(?<!\w)(?:--?|[$@#])?\w+(?:(?:[-./:@]+|(?<=\d),(?=\d{3}\b))\w+)*/g;
/** A digit, a mark of code, a capital after the first letter, or a dot between names (which "e.g" is not). */
const NOT_PROSE = /[\d_$@#]|^-|:\/\/|[A-Za-z][A-Z]|\w\w\.\w\w/;
const LIST_NUMBER = /^\s*\d+[.)]\s/gm;

/** The descriptions of a tool and of its parameters, each once. */
export function descriptionsOf(tool: ToolDefinition): string[] {
  const texts = [tool.description, ...walkSchema(tool.parameters).map(({ schema }) => schema.description)];
  return [...new Set(texts.filter((text): text is string => typeof text === 'string' && text.trim() !== ''))];
}

/** "10-day" holds the number 10, while "2026-03-02" and "YYYY-MM-DD" are each one thing. */
function fixedWords(text: string): string[] {
  return (text.replace(LIST_NUMBER, '').match(WORD) ?? []).flatMap((word) => {
    const range = /^(\d+)-(\d+)$/.exec(word);
    if (range) return range.slice(1);
    const core = word.replace(/(?<=[^-])(?:-[a-z]+)+$/, '').replace(/(?<=[A-Z]{2})s$/, '');
    if (word.startsWith('--')) return word;
    return NOT_PROSE.test(core) ? core.replaceAll(',', '') : [];
  });
}

function holds(text: string, literal: string): boolean {
  for (let at = text.indexOf(literal); at >= 0; at = text.indexOf(literal, at + 1)) {
    const joins = (inside = '', outside = ''): boolean => /^\w\w$/.test(inside + outside);
    if (!joins(literal[0], text[at - 1]) && !joins(literal.at(-1), text[at + literal.length])) return true;
  }
  return false;
}

/** The identifiers, numbers and quoted literals of a description that its rewording does not have. */
export function lostInRewording(original: string, reworded: string): string[] {
  const literals = (original.match(QUOTED) ?? []).map((quoted) => quoted.slice(1, -1)).filter(Boolean);
  const kept = new Set(fixedWords(reworded));
  return [
    ...new Set([
      ...literals.filter((literal) => !holds(reworded, literal)),
      ...fixedWords(original.replace(QUOTED, ' ')).filter((word) => !kept.has(word)),
    ]),
  ];
}
