import { withinTimeLimit } from './time-limit';

const MAX_UNGUARDED_STEPS = 1e6;

/** A user's regular expression. `test` gives undefined once it has run away, so that no pattern can hang us. */
export interface Pattern {
  test(text: string): boolean | undefined;
}

const runaways = new Set<string>();

/** Throws a SyntaxError if `source` is no regular expression. */
export function compilePattern(source: string): Pattern {
  const regex = toRegExp(source);
  return {
    test(text) {
      if (mostSteps(source, text.length) <= MAX_UNGUARDED_STEPS) return regex.test(text);
      if (runaways.has(source)) return undefined;
      const matches = withinTimeLimit(() => regex.test(text));
      if (matches === undefined) runaways.add(source);
      return matches;
    },
  };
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
  try {
    return new RegExp(body, `${flags}u`);
  } catch {
    return new RegExp(body, flags);
  }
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

/** The source of a regular expression that matches just this text, with or without the `u` flag. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}
