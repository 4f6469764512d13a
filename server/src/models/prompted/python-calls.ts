import { decode } from '../../toolset/code/python/strings';
import { matchAt, type Piece, type WrittenCall } from './format';

/** Wider than Python's, since tools and parameters have names such as `github.list-issues` and `$filter`. */
export const NAME = /[\p{L}_$@][\p{L}\p{N}_$@./-]*/uy;

const MAX_DEPTH = 100;
const BLANK = /(?:\s|\\\r?\n|#.*)*/y;
const STRING = /([rRuU]?)(?:("""|''')((?:\\[^]|[^\\])*?)\2|(?!"""|''')(["'])((?:\\\r\n|\\[^]|[^\\\r\n])*?)\4)/y;
const CUT_ESCAPE = /(?<!\\)(?:\\\\)*\\(?:x(?![\da-fA-F]{2})|u(?![\da-fA-F]{4})|U(?![\da-fA-F]{8})|N)/;
const DIGITS = String.raw`\d(?:_?\d)*`;
const FLOAT = new RegExp(
  String.raw`(?:(?:${DIGITS})?\.${DIGITS}|${DIGITS}\.)(?:e[+-]?${DIGITS})?|${DIGITS}e[+-]?${DIGITS}`,
  'iy',
);
const INTEGER = /0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+|[1-9](?:_?\d)*|0(?:_?0)*/iy;
const CONSTANTS = new Map([
  ['True', 'true'],
  ['False', 'false'],
  ['None', 'null'],
]);

type Entry = [key: string, json: string];

class Misread extends Error {}

/**
 * Reads `f(a=1)` or `[f(a=1), g()]` at `start`. Arguments are keywords with literal values, and nothing is evaluated.
 * They are rewritten as JSON text, which keeps their order, every digit of an integer, and 5.0 apart from 5.
 */
export function readPythonCalls(written: string, start = 0): Piece {
  const reader = new Reader(written, start);
  try {
    const calls = reader.calls();
    return { end: reader.at, calls };
  } catch (error) {
    if (!(error instanceof Misread)) throw error;
    return { end: reader.at, unparsable: `The call cannot be read as Python: ${error.message}.` };
  }
}

class Reader {
  constructor(
    private readonly text: string,
    public at: number,
  ) {}

  calls(): WrittenCall[] {
    return this.skip('[') ? this.until(']', () => this.call()) : [this.call()];
  }

  private call(): WrittenCall {
    const name = this.name() ?? this.fail('the name of a tool');
    this.expect('(');
    const entries = this.until(')', () => this.keywords()).flat();
    const seen = new Set<string>();
    for (const [key] of entries) {
      if (seen.has(key)) throw new Misread(`${key} is given twice`);
      seen.add(key);
    }
    return { name, arguments: objectOf(entries) };
  }

  private keywords(): Entry[] {
    if (this.skip('**')) {
      this.expect('{');
      return this.entries(1);
    }
    const start = this.at;
    const key = this.name();
    if (key !== undefined && this.skip('=')) return [[key, this.value(1)]];
    this.at = start;
    return this.fail('name=value');
  }

  private entries(depth: number): Entry[] {
    return this.until('}', () => {
      const key = this.string() ?? this.fail('a string as the key');
      this.expect(':');
      return [key, this.value(depth)];
    });
  }

  private value(depth: number): string {
    if (depth > MAX_DEPTH) throw new Misread(`it nests more than ${MAX_DEPTH} levels deep`);
    const item = (): string => this.value(depth + 1);
    if (this.skip('[')) return `[${this.until(']', item).join()}]`;
    if (this.skip('{')) return objectOf(this.entries(depth + 1));
    if (this.skip('(')) {
      if (this.skip(')')) return '[]';
      const first = item();
      if (this.skip(')')) return first;
      this.expect(',');
      return `[${[first, ...this.until(')', item)].join()}]`;
    }
    const text = this.string();
    return text === undefined ? (this.number() ?? this.constant()) : JSON.stringify(text);
  }

  private constant(): string {
    const word = matchAt(NAME, this.text, this.at)?.[0] ?? '';
    const json = CONSTANTS.get(word) ?? this.fail('a literal value');
    this.at += word.length;
    return json;
  }

  private number(): string | undefined {
    const start = this.at;
    const sign = this.take(/[+-]/y)?.[0] === '-' ? '-' : '';
    const float = this.take(FLOAT)?.[0].replaceAll('_', '');
    // JSON wants one digit on each side of the point, and no zeros in front.
    if (float) return sign + `0${float}`.replace(/^0+(?=\d)/, '').replace(/\.(?!\d)/, '.0');
    const integer = this.take(INTEGER)?.[0].replaceAll('_', '');
    if (integer) return String(BigInt(integer) * (sign ? -1n : 1n));
    this.at = start;
    return undefined;
  }

  /** Literals side by side are one string. */
  private string(): string | undefined {
    let joined: string | undefined;
    for (let literal = this.take(STRING); literal; literal = this.take(STRING)) {
      const [, prefix = '', , long, , short] = literal;
      const content = long ?? short ?? '';
      const text = /r/i.test(prefix) || !CUT_ESCAPE.test(content) ? decode(content, prefix) : undefined;
      if (text === undefined) throw new Misread('a string holds a broken escape, or \\N{…}');
      joined = (joined ?? '') + text;
    }
    return joined;
  }

  /** A name that `NAME` cannot spell is quoted. */
  private name(): string | undefined {
    return this.string() ?? this.take(NAME)?.[0];
  }

  private until<T>(closer: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.skip(closer)) {
      items.push(item());
      if (this.skip(closer)) break;
      if (!this.skip(',')) this.fail(`"," or "${closer}"`);
    }
    return items;
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    this.passBlank();
    const match = matchAt(pattern, this.text, this.at);
    this.at += match?.[0].length ?? 0;
    return match;
  }

  private skip(symbol: string): boolean {
    this.passBlank();
    const isThere = this.text.startsWith(symbol, this.at);
    if (isThere) this.at += symbol.length;
    return isThere;
  }

  private expect(symbol: string): void {
    if (!this.skip(symbol)) this.fail(`"${symbol}"`);
  }

  private passBlank(): void {
    this.at += matchAt(BLANK, this.text, this.at)?.[0].length ?? 0;
  }

  private fail(expected: string): never {
    const found = this.text.slice(this.at, this.at + 20).trim();
    throw new Misread(`expected ${expected} at ${found ? `\`${found}\`` : 'the end'}`);
  }
}

function objectOf(entries: Entry[]): string {
  return `{${entries.map(([key, json]) => `${JSON.stringify(key)}:${json}`).join()}}`;
}
