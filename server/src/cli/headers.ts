import { InputError } from '../base/errors';

export function parseHeaders(lines: readonly string[], flag: string): Record<string, string> {
  return Object.fromEntries(
    lines.map((line) => {
      const [, name, value] = /^\s*([\w-]+)\s*[:=]\s*(.*?)\s*$/.exec(line) ?? [];
      // The text may hold a key, so it is not repeated.
      if (name === undefined || value === undefined) throw new InputError(`Give each ${flag} as "Name: value".`);
      return [name, value];
    }),
  );
}
