import { primitiveOf, pythonText, scalar, UNKNOWN_PYTHON, type StaticPythonValue } from './values';

const trimStart = (text: string, letters: string): string =>
  text.slice(text.split('').findIndex((letter) => !letters.includes(letter)) >>> 0);
const trimEnd = (text: string, letters: string): string =>
  text.slice(0, text.split('').findLastIndex((letter) => !letters.includes(letter)) + 1);

const PLAIN_METHODS = new Map<string, (text: string) => string | boolean>([
  ['strip', (text) => text.trim()],
  ['lstrip', (text) => text.trimStart()],
  ['rstrip', (text) => text.trimEnd()],
  ['lower', (text) => text.toLowerCase()],
  ['upper', (text) => text.toUpperCase()],
  ['isupper', (text) => text === text.toUpperCase() && text !== text.toLowerCase()],
  ['islower', (text) => text === text.toLowerCase() && text !== text.toUpperCase()],
]);

const METHODS_OF_A_PART = new Map<string, (text: string, part: string) => string | boolean>([
  ['strip', (text, part) => trimEnd(trimStart(text, part), part)],
  ['lstrip', trimStart],
  ['rstrip', trimEnd],
  ['startswith', (text, part) => text.startsWith(part)],
  ['endswith', (text, part) => text.endsWith(part)],
  ['removeprefix', (text, part) => (text.startsWith(part) ? text.slice(part.length) : text)],
  ['removesuffix', (text, part) => (text.endsWith(part) ? text.slice(0, text.length - part.length) : text)],
]);

/** A method of a string that takes nothing, or one other string. */
export function callTextMethod(text: string, name: string, [first, second]: StaticPythonValue[]): StaticPythonValue {
  const part = second ? undefined : pythonText(first);
  const result = first
    ? part === undefined
      ? undefined
      : METHODS_OF_A_PART.get(name)?.(text, part)
    : PLAIN_METHODS.get(name)?.(text);
  return result === undefined ? UNKNOWN_PYTHON : scalar(result);
}

/** `text[start:end]`. */
export function sliced(text: string, bounds: StaticPythonValue[]): StaticPythonValue {
  const numbers = bounds.map(primitiveOf);
  if (numbers.length !== 2 || numbers.some((bound) => bound !== null && !Number.isInteger(bound)))
    return UNKNOWN_PYTHON;
  const [start, end] = numbers.map((bound) => (typeof bound === 'number' ? bound : undefined));
  return scalar(Array.from(text).slice(start, end).join(''));
}

/** As long as a name may be. */
const SHORT_ASCII = /^[ -~]{0,80}$/;
/** Repeated groups can take for ever, and these escapes, flags and braces mean something else in JavaScript. */
const UNSAFE_PATTERN = /\)[*+?{]|\\[^dDwWsSbB\W]|\(\?[^:=!<]|\[\^?\]|\{/;
const MAX_CHOICES = 4;

/** `re.sub` on a name, as classes use it to spell their own in snake case. */
export function substituted(given: StaticPythonValue[]): StaticPythonValue {
  const [pattern, replacement, text] = given.map(pythonText);
  if (given.length !== 3 || pattern === undefined || replacement === undefined || text === undefined)
    return UNKNOWN_PYTHON;
  const choices = pattern.match(/[*+|]|(?<!\()\?/g)?.length ?? 0;
  const isSafe = SHORT_ASCII.test(pattern) && !UNSAFE_PATTERN.test(pattern) && choices <= MAX_CHOICES;
  if (!isSafe || !SHORT_ASCII.test(text) || !SHORT_ASCII.test(replacement) || /\\(?![1-9])|\$/.test(replacement))
    return UNKNOWN_PYTHON;
  try {
    return scalar(text.replaceAll(new RegExp(pattern, 'g'), replacement.replaceAll('\\', '$')));
  } catch {
    return UNKNOWN_PYTHON;
  }
}
