import { ifPossible } from './errors';
import { code, literal } from './text';
import { TimeLimit, TooSlow } from './time-limit';

const MAX_UNGUARDED_STEPS = 1e6;
const LIMIT_MS = 400;

/** A user's regular expression, which cannot hang us. */
export interface Pattern {
  /** Throws `TooSlow` if it runs away on this text. */
  test(text: string): boolean;
}

/** The limits of the patterns that have run away. */
const shortened = new Map<string, TimeLimit>();

/** Throws a SyntaxError if `source` is no regular expression. */
export function compilePattern(source: string): Pattern {
  const regex = toRegExp(source);
  return { test: (text) => searchInTime(source, text, () => regex.test(text)) };
}

/** The result of a search of `text` for the pattern `source`. Throws `TooSlow`. */
export function searchInTime<T>(source: string, text: string, search: () => T): T {
  if (mostSteps(source, text.length) <= MAX_UNGUARDED_STEPS) return search();
  const limit = shortened.get(source) ?? new TimeLimit(LIMIT_MS);
  const result = limit.run(search);
  if (result !== undefined) return result;
  if (limit.runaways > 0) shortened.set(source, limit);
  throw new TooSlow(
    `The pattern ${code(source)} takes too long on ${literal(text)}, so that value was not checked. Rewrite the pattern so that its repeats cannot match the same text in many ways.`,
  );
}

/** A generous bound on backtracking: each repeat may stop anywhere, and each alternative doubles the ways. */
function mostSteps(source: string, length: number): number {
  if (/\)[*+{]/.test(source)) return Infinity;
  const count = (marks: RegExp): number => source.match(marks)?.length ?? 0;
  return (length + 1) ** (count(/[*+,]/g) + 1) * 2 ** count(/[|?]/g);
}

/** Patterns are also written for Python and Go, which take `(?i)`, `(?P<name>` and escapes that the `u` flag refuses. */
function toRegExp(source: string): RegExp {
  const [prefix = '', flags = ''] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  const body = source.slice(prefix.length).replaceAll('(?P<', '(?<');
  return ifPossible(() => new RegExp(body, `${flags}u`)) ?? new RegExp(body, flags);
}

/** Why `source` is no regular expression, if it is not. */
export function patternFault(source: string): string | undefined {
  try {
    toRegExp(source);
    return undefined;
  } catch (error) {
    return (error as SyntaxError).message.split(': ').at(-1)?.toLowerCase();
  }
}
