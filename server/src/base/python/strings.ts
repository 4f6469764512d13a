const ESCAPES: Record<string, string> = {
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"',
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** What the text between a literal's quotes spells. Undefined if it names a character, as in `\N{DASH}`. */
export function decodeLiteral(content: string, prefix: string): string | undefined {
  let text = content.replaceAll(/\r\n?/g, '\n');
  if (!/r/i.test(prefix) && /(?<!\\)(?:\\\\)*\\(?:N\{|U(?!00(?:0|10)))/.test(text)) return undefined;
  if (/f/i.test(prefix)) text = text.replaceAll(/([{}])\1/g, '$1');
  if (/r/i.test(prefix)) return text;
  return text.replaceAll(
    /\\(?:([0-7]{1,3})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})|([^]))/g,
    (whole, octal?: string, hex?: string, letter?: string) => {
      if (letter !== undefined) return ESCAPES[letter] ?? whole;
      return String.fromCodePoint(hex ? parseInt(hex.slice(1), 16) : parseInt(octal ?? '', 8));
    },
  );
}

export const indentOf = (line: string): number => line.length - line.trimStart().length;

/** Python's `textwrap.dedent`. */
export function dedent(text: string): string {
  const lines = text.split('\n');
  const margin = lines.reduce((least, line) => (line.trim() ? Math.min(least, indentOf(line)) : least), Infinity);
  return lines.map((line) => (line.trim() ? line.slice(margin) : '')).join('\n');
}

/** Python's `inspect.cleandoc`. */
export function cleandoc(text: string): string {
  const [first = '', ...rest] = text.split('\n');
  return `${first}\n${dedent(rest.join('\n'))}`.trim();
}
