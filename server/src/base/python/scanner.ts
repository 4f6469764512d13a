import { decodeLiteral } from './strings';
import { matchAt } from '../text';

/**
 * `strict` is for prompt mode: keyword arguments with literal values, under names wider than Python's.
 * `python` is Python's own grammar of expressions, which the public suites read replies with.
 */
export type CallSyntax = 'strict' | 'python';

/** Wider than Python's, since tools and parameters have names such as `github.list-issues` and `$filter`. */
export const NAME = /[\p{L}_$@][\p{L}\p{N}_$@./-]*/uy;

const QUOTED = String.raw`(?:("""|''')((?:\\[^]|[^\\])*?)\2|(?!"""|''')(["'])((?:\\\r\n|\\[^]|[^\\\r\n])*?)\4)`;
const TOKENS = {
  strict: { blank: /(?:\s|\\\r?\n|#.*)*/y, string: new RegExp(`([ru]?)${QUOTED}`, 'iy') },
  python: { blank: /(?:[ \t\f\n]|\\\n|#[^\n]*)*/y, string: new RegExp(`([bf]r?|r[bf]?|u?)${QUOTED}`, 'iy') },
};
const BLANK_ON_LINE = /(?:[ \t\f]|\\\n(?!$)|#[^\n]*)*/y;
const CUT_ESCAPE = /(?<!\\)(?:\\\\)*\\(?:x(?![\da-fA-F]{2})|u(?![\da-fA-F]{4})|U(?![\da-fA-F]{8})|N)/;
const DIGITS = String.raw`\d(?:_?\d)*`;
const FLOAT = String.raw`(?:(?:${DIGITS})?\.${DIGITS}|${DIGITS}\.)(?:e[+-]?${DIGITS})?|${DIGITS}e[+-]?${DIGITS}`;
const INTEGER = String.raw`0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+|[1-9](?:_?\d)*|0(?:_?0)*`;
const NUMBER = new RegExp(`(${FLOAT})|${INTEGER}`, 'iy');
export const IMAGINARY = new RegExp(`(?:${FLOAT}|${DIGITS})j`, 'iy');

export class Misread extends Error {}

/** Takes Python's tokens from a text, and throws `Misread` where they are broken or missing. */
export class Scanner {
  private openBrackets = 0;

  constructor(
    protected readonly text: string,
    protected readonly dialect: CallSyntax,
    public at = 0,
  ) {}

  /** A number without its sign. `json` is the same number, spelt as nearly like it as JSON allows. */
  protected number(): { value: bigint | number; json: string } | undefined {
    const match = this.take(NUMBER);
    if (!match) return undefined;
    const digits = match[0].replaceAll('_', '');
    if (match[1] === undefined) return { value: BigInt(digits), json: String(BigInt(digits)) };
    // JSON wants one digit on each side of the point, and no zeros in front.
    return { value: Number(digits), json: `0${digits}`.replace(/^0+(?=\d)/, '').replace(/\.(?!\d)/, '.0') };
  }

  /** Literals side by side are one string. `prefixes` holds those of them all, in lower case. */
  protected string(): { text: string; prefixes: string[] } | undefined {
    const pattern = TOKENS[this.dialect].string;
    const prefixes: string[] = [];
    let text = '';
    for (let literal = this.take(pattern); literal; literal = this.take(pattern)) {
      const [, written = '', , long, , short] = literal;
      const prefix = written.toLowerCase();
      prefixes.push(prefix);
      text += spelt(long ?? short ?? '', prefix);
    }
    return prefixes.length > 0 ? { text, prefixes } : undefined;
  }

  /** Reads what follows an opening bracket, where a line may break. */
  protected bracketed<T>(read: () => T): T {
    this.openBrackets++;
    const content = read();
    this.openBrackets--;
    return content;
  }

  protected until<T>(closer: string, item: () => T): T[] {
    return this.bracketed(() => {
      const items: T[] = [];
      while (!this.skip(closer)) {
        items.push(item());
        if (this.skip(closer)) break;
        if (!this.skip(',')) this.fail(`"," or "${closer}"`);
      }
      return items;
    });
  }

  protected peek(pattern: RegExp): RegExpExecArray | null {
    this.passBlank();
    return matchAt(pattern, this.text, this.at);
  }

  protected take(pattern: RegExp): RegExpExecArray | null {
    const match = this.peek(pattern);
    this.at += match?.[0].length ?? 0;
    return match;
  }

  protected skip(symbol: string): boolean {
    this.passBlank();
    const isThere = this.text.startsWith(symbol, this.at);
    if (isThere) this.at += symbol.length;
    return isThere;
  }

  protected expect(symbol: string): void {
    if (!this.skip(symbol)) this.fail(`"${symbol}"`);
  }

  protected fail(expected: string): never {
    const found = this.text.slice(this.at, this.at + 20).trim();
    throw new Misread(`expected ${expected} at ${found ? `\`${found}\`` : 'the end'}`);
  }

  private passBlank(): void {
    const blank = this.dialect === 'python' && this.openBrackets === 0 ? BLANK_ON_LINE : TOKENS[this.dialect].blank;
    blank.lastIndex = this.at;
    if (blank.test(this.text)) this.at = blank.lastIndex;
  }
}

function spelt(content: string, prefix: string): string {
  if (prefix.includes('b') && /\P{ASCII}/u.test(content)) throw new Misread('bytes hold more than ASCII');
  // In bytes, the escapes of Unicode stand for themselves.
  const escaped = prefix === 'b' ? content.replace(/\\([uUN])|\\[^]/g, (all, is) => (is ? `\\${all}` : all)) : content;
  const text = prefix.includes('r') || !CUT_ESCAPE.test(escaped) ? decodeLiteral(escaped, prefix) : undefined;
  if (text === undefined) throw new Misread('a string holds a broken escape, or \\N{…}');
  return text;
}
