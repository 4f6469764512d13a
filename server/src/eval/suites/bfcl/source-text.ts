import type { PythonValue } from '../../../base/python/value';

/** Python's white space, by which the official checker reads source text. It is not quite JavaScript's. */
const SPACE = String.raw`[\t-\r\x1c-\x1f\x85\p{Z}]`;
const PYTHON_CLASSES: Record<string, string> = {
  '\\s': SPACE,
  '\\d': String.raw`\p{Nd}`,
  '\\w': String.raw`[\p{L}\p{N}_]`,
  '.': String.raw`[^\n]`,
  $: String.raw`(?=\n?$)`,
};

/** A pattern whose `\s`, `\d`, `\w`, `.` and `$` mean what they do in Python. None may stand in brackets. */
export function pythonic({ source, flags }: RegExp): RegExp {
  return new RegExp(
    source.replace(/\\.|[.$]/g, (token) => PYTHON_CLASSES[token] ?? token),
    `${flags}u`,
  );
}

const EDGES = pythonic(/^\s+|(?<!\s)\s+$/g);
const DIGIT = /\p{Nd}/u;
const INT = /^[+-]?\d+$/;
const FLOAT = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const NOT_FINITE = /^[+-]?(?:inf|infinity|nan)$/i;

export const WHOLE_NUMBER = pythonic(/^-?\d+$/);

export function strip(text: string): string {
  return text.replace(EDGES, '');
}

/** The parts between all commas, even those inside quotes or brackets. */
export function commaParts(text: string): string[] {
  return text.split(',').map(strip);
}

export function withoutEnds(text: string): string {
  return Array.from(text).slice(1, -1).join('');
}

export function isQuoted(text: string, quotes: readonly string[]): boolean {
  return quotes.some((quote) => text.startsWith(quote) && text.endsWith(quote));
}

export function booleanOf(text: string): boolean | undefined {
  return text === 'true' || text === 'false' ? text === 'true' : undefined;
}

/** As Python's `int` reads it, or else its `float`. */
export function numberOf(text: string): bigint | number | undefined {
  const plain = strip(text)
    .replace(/(?![0-9])\p{Nd}/gu, digitValue)
    .replace(/(?<=\d)_(?=\d)/g, '');
  if (INT.test(plain)) return BigInt(plain);
  if (FLOAT.test(plain)) return Number(plain);
  return NOT_FINITE.test(plain) ? Number(plain.replace(/inf.*/i, 'Infinity')) : undefined;
}

/** The number in text of this form, without the letter that marks its type. */
export function numberIn(text: string, form: RegExp, kind: 'int' | 'float'): PythonValue | undefined {
  if (!form.test(text)) return undefined;
  const number = numberOf(strip(text).replace(/[a-z]$/i, ''));
  return kind === 'float' ? Number(number) : number;
}

/** Unicode keeps each script's digits in a run from 0 to 9. */
function digitValue(digit: string): string {
  const point = digit.codePointAt(0) ?? 0;
  let below = 0;
  while (DIGIT.test(String.fromCodePoint(point - below - 1))) below++;
  return String(below % 10);
}
