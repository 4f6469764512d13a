import { styleText } from 'node:util';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';
export type Paint = (style: Style, text: string) => string;

export function painter(hasColour: boolean): Paint {
  return (style, text) => (hasColour ? styleText(style, text, { validateStream: false }) : text);
}

/** Text from a user or a model, on one line and with nothing that a terminal would obey. */
export function printable(text: string): string {
  return text
    .replace(/\s*[\r\n\t]\s*/g, ' ')
    .replace(
      /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
}

/** How each kind of output spells `#` and `:` so that they read the same, but not to a CI runner. */
const SPELLINGS = {
  /** Also right within the strings of JSON. */
  text: { hash: '\\u0023', colon: '\\u003a' },
  markup: { hash: '&#35;', colon: '&#58;' },
  /** Each line is a command of our own. */
  commands: { hash: '\\u0023', colon: ':' },
};

export type OutputKind = keyof typeof SPELLINGS;

/** CI runners obey a line of the log that starts with `::`, and `##[` or `##vso[` anywhere in one. */
export function inertInCi(output: string, kind: OutputKind = 'text'): string {
  const { hash, colon } = SPELLINGS[kind];
  return output
    .replace(/(?<=#)#(?=(?:vso|teamcity)?\[)/gi, hash)
    .replace(/:(?=:)(?<=(?:^|[\r\n])[\s\u0085]*:)/g, colon);
}
