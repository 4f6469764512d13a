import { createContext, Script } from 'node:vm';

const TIME_LIMIT_MS = 250;

/** A user's regular expression. `test` gives undefined once it has run away, so that no pattern can hang us. */
export interface Pattern {
  test(text: string): boolean | undefined;
}

let sandbox: { context: { regex?: RegExp; text?: string }; script: Script } | undefined;
const runaways = new Set<string>();

/** Throws a SyntaxError if `source` is no regular expression. */
export function compilePattern(source: string): Pattern {
  const regex = toRegExp(source);
  return {
    test(text) {
      if (runaways.has(source)) return undefined;
      sandbox ??= { context: createContext(), script: new Script('regex.test(text)') };
      Object.assign(sandbox.context, { regex, text });
      try {
        return sandbox.script.runInContext(sandbox.context, { timeout: TIME_LIMIT_MS }) as boolean;
      } catch {
        runaways.add(source);
        return undefined;
      }
    },
  };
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
