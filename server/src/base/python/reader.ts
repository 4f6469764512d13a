import { IMAGINARY, Misread, NAME, Scanner } from './scanner';
import { type ArgumentNodes, type Keyword, type Node, type NodeParts, type Trailer, UNPACKED } from './syntax';
import { MAX_DEPTH } from './value';

const DEEPEST = { strict: 100, python: MAX_DEPTH };
const CONSTANTS = new Map([
  ['True', true],
  ['False', false],
  ['None', null],
]);
const RESERVED = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

const words = (pattern: string): RegExp => new RegExp(String.raw`(?:${pattern})(?!\p{XIDC})`, 'uy');
const IDENTIFIER = /[\p{XIDS}_]\p{XIDC}*/uy;
const SIGN = /[+\-~]/y;
const OPERATOR = /\*\*|\/\/|<<|>>|[<>=!]=|[-+*/%@&|^<>]/y;
const WORD_OPERATOR = words(String.raw`and|or|in|not\s+in|is(?:\s+not)?`);
const [NOT, IF, ELSE, FOR, IN, LAMBDA] = [
  words('not'),
  words('if'),
  words('else'),
  words('for'),
  words('in'),
  words('lambda'),
];
const EQUALS = /=(?!=)/y;
const END_OF_ITEM = /[,:\])}\n]|$/y;

const other = (...parts: NodeParts): Node => ({ type: 'other', parts });

/** Reads Python calls into a tree. The strict dialect stops at the first token that is not part of a literal. */
export class PythonCallReader extends Scanner {
  private depth = 0;
  private readonly isStrict = this.dialect === 'strict';

  /** `f(a=1)` or `[f(a=1), g()]` in the strict dialect, whatever follows. */
  calls(): { name: string; keywords: Keyword[] }[] {
    const call = (): { name: string; keywords: Keyword[] } => {
      const name = this.name() ?? this.fail('the name of a tool');
      this.expect('(');
      const { keywords } = this.arguments();
      const seen = new Set<string>();
      for (const [key] of keywords) {
        if (seen.has(key)) throw new Misread(`${key} is given twice`);
        seen.add(key);
      }
      return { name, keywords };
    };
    return this.skip('[') ? this.until(']', call) : [call()];
  }

  /** The rest of the text, as one expression. */
  whole(): Node {
    const node = this.row(() => this.expression());
    if (!this.take(/(?:\n[ \t\f]*(?:#[^\n]*|(?=\n)))*\n?$/y)) this.fail('the end');
    return node;
  }

  /** One item, or with commas a tuple. */
  private row(item: () => Node): Node {
    const first = item();
    if (!this.peek(/,/y)) return first;
    const items = [first];
    while (this.skip(',') && !this.peek(/[\])\n]|$/y)) items.push(item());
    return { type: 'tuple', items };
  }

  private arguments(): ArgumentNodes {
    const found: ArgumentNodes = { positional: [], keywords: [] };
    let isUnpacked = false;
    this.until(')', () => {
      if (this.skip(UNPACKED)) {
        isUnpacked = true;
        for (const keyword of this.unpacked()) found.keywords.push(keyword);
        return;
      }
      const start = this.at;
      const key = this.name();
      if (key !== undefined && (this.isStrict ? this.skip('=') : this.take(EQUALS))) {
        found.keywords.push([key, this.expression()]);
        return;
      }
      this.at = start;
      if (this.isStrict || isUnpacked || (found.keywords.length > 0 && !this.peek(/\*/y))) this.fail('name=value');
      const item = this.skip('*') ? other('*', this.expression()) : this.item();
      const generator = found.positional.length === 0 && this.comprehension('(', item, ')');
      if (generator && !this.peek(/\)/y)) this.fail('")"');
      found.positional.push(generator || item);
    });
    return found;
  }

  private unpacked(): Keyword[] {
    if (!this.isStrict) return [[UNPACKED, this.expression()]];
    this.expect('{');
    return this.until('}', () => this.namedEntry());
  }

  private namedEntry(): Keyword {
    const key = this.string() ?? this.fail('a string as the key');
    this.expect(':');
    return [key.text, this.expression()];
  }

  /** An element of a collection, which may be starred or be given a name. */
  private item(): Node {
    if (this.isStrict) return this.expression();
    if (this.skip('*')) return other('*', this.operation());
    const node = this.expression();
    return node.type === 'name' && this.skip(':=') ? other('(', node, ' := ', this.expression(), ')') : node;
  }

  private expression(): Node {
    return this.isStrict ? this.nested(() => this.atom()) : this.conditional();
  }

  private nested(read: () => Node): Node {
    const deepest = DEEPEST[this.dialect];
    if (++this.depth > deepest) throw new Misread(`it nests more than ${deepest} levels deep`);
    const node = read();
    this.depth--;
    return node;
  }

  private conditional(): Node {
    if (this.take(LAMBDA)) {
      const names = this.names();
      this.expect(':');
      return other(
        `lambda ${names}`.trimEnd(),
        ': ',
        this.nested(() => this.conditional()),
      );
    }
    const node = this.operation();
    if (!this.take(IF)) return node;
    const condition = this.operation();
    if (!this.take(ELSE)) this.fail('"else"');
    return other(
      node,
      ' if ',
      condition,
      ' else ',
      this.nested(() => this.conditional()),
    );
  }

  private operation(): Node {
    const first = this.operand(true);
    const parts: NodeParts = [first];
    while (!this.peek(END_OF_ITEM)) {
      const operator = (this.take(OPERATOR) ?? this.take(WORD_OPERATOR))?.[0].replace(/\s+/, ' ');
      if (operator === undefined) break;
      parts.push(` ${operator} `, this.operand(operator === 'and' || operator === 'or'));
    }
    return parts.length > 1 ? { type: 'other', parts } : first;
  }

  private operand(mayBeNegated: boolean): Node {
    const operators: string[] = [];
    while (mayBeNegated && this.take(NOT)) operators.push('not ');
    for (let sign = this.take(SIGN); sign; sign = this.take(SIGN)) operators.push(sign[0]);
    const operand = this.nested(() => this.chain());
    if (operators.length > 1) return other(operators.join(''), operand);
    return operators[0] === undefined ? operand : { type: 'unary', operator: operators[0], operand };
  }

  private chain(): Node {
    const head = this.atom();
    const trailers: Trailer[] = [];
    for (let trailer = this.trailer(); trailer; trailer = this.trailer()) trailers.push(trailer);
    if (trailers.length === 0) return head;
    return head.type === 'chain'
      ? { ...head, trailers: head.trailers.concat(trailers) }
      : { type: 'chain', head, trailers };
  }

  private trailer(): Trailer | undefined {
    if (this.skip('.')) return { attribute: this.name() ?? this.fail('a name') };
    if (this.skip('(')) return this.arguments();
    if (!this.skip('[')) return undefined;
    return this.bracketed(() => {
      const index = this.row(() => this.slice());
      this.expect(']');
      return { index };
    });
  }

  private slice(): Node {
    const start = this.peek(/:/y) ? undefined : this.item();
    const parts: NodeParts = [start ?? ''];
    if (this.skip(':')) parts.push(':', this.peek(END_OF_ITEM) ? '' : this.expression());
    if (this.skip(':') && !this.peek(END_OF_ITEM)) parts.push(':', this.expression());
    return start && parts.length === 1 ? start : other(...parts);
  }

  private atom(): Node {
    if (this.skip('[')) return this.list();
    if (this.skip('{')) return this.isStrict ? this.namedDict() : this.braces();
    if (this.skip('(')) return this.bracketed(() => this.parentheses());
    return this.quoted() ?? this.numeric() ?? this.word();
  }

  private list(): Node {
    const { items, comprehension } = this.display('[', ']', () => this.item());
    return comprehension ?? { type: 'list', items };
  }

  private namedDict(): Node {
    const entries = this.until('}', () => this.namedEntry());
    return { type: 'dict', entries: entries.map(([value, each]) => [{ type: 'constant', value }, each]) };
  }

  private braces(): Node {
    const entries: [Node, Node][] = [];
    let unpacked = 0;
    const { items, comprehension } = this.display('{', '}', () => {
      if (this.skip(UNPACKED)) {
        unpacked++;
        return other(UNPACKED, this.operation());
      }
      const key = this.item();
      if (!this.skip(':')) return key;
      const value = this.expression();
      entries.push([key, value]);
      return other(key, ': ', value);
    });
    if (comprehension) return comprehension;
    if (entries.length === items.length) return { type: 'dict', entries };
    if (entries.length + unpacked === 0) return { type: 'set', items };
    return entries.length + unpacked === items.length ? other({ type: 'set', items }) : this.fail('a dict or a set');
  }

  private display(opener: string, closer: string, item: () => Node): { items: Node[]; comprehension?: Node } {
    let comprehension: Node | undefined;
    let count = 0;
    const items = this.until(closer, () => {
      const node = item();
      if (count++ === 0) comprehension = this.comprehension(opener, node, closer);
      if (comprehension && this.peek(/,/y)) this.fail(`"${closer}"`);
      return node;
    });
    return { items, comprehension };
  }

  private parentheses(): Node {
    if (this.skip(')')) return { type: 'tuple', items: [] };
    const first = this.item();
    const generator = this.comprehension('(', first, ')');
    if (this.skip(')')) {
      if (first.type !== 'other') return generator ?? first;
      return first.parts[0] === '*' ? this.fail('","') : (generator ?? { type: 'group', inner: first });
    }
    if (generator) this.fail('")"');
    this.expect(',');
    return { type: 'tuple', items: [first, ...this.until(')', () => this.item())] };
  }

  private comprehension(opener: string, element: Node, closer: string): Node | undefined {
    if (this.isStrict || !this.peek(FOR)) return undefined;
    const parts: NodeParts = [opener, element];
    while (this.take(FOR)) {
      const names = this.names();
      if (!names || !this.take(IN)) this.fail('names and "in"');
      parts.push(` for ${names} in `, this.operation());
      while (this.take(IF)) parts.push(' if ', this.operation());
    }
    return { type: 'other', parts: [...parts, closer] };
  }

  private quoted(): Node | undefined {
    const start = this.at;
    const literal = this.string();
    if (!literal) return undefined;
    const { text, prefixes } = literal;
    const bytes = prefixes.filter((prefix) => prefix.includes('b')).length;
    if (bytes > 0) return bytes === prefixes.length ? { type: 'bytes', text } : this.fail('bytes or text, not both');
    const isFormatted = prefixes.some((prefix) => prefix.includes('f'));
    return isFormatted ? other(this.text.slice(start, this.at).trim()) : { type: 'constant', value: text };
  }

  private numeric(): Node | undefined {
    const imaginary = !this.isStrict && this.take(IMAGINARY);
    if (imaginary) return other(imaginary[0]);
    const start = this.at;
    const sign = this.isStrict ? this.take(/[+-]/y)?.[0] : undefined;
    const number = this.number();
    if (!number) this.at = start;
    else if (sign !== '-' || number.value === 0n) return { type: 'constant', ...number };
    return number && { type: 'constant', value: -number.value, json: `-${number.json}` };
  }

  private word(): Node {
    const word = this.peek(this.isStrict ? NAME : IDENTIFIER)?.[0] ?? '';
    const value = CONSTANTS.get(word);
    if (value !== undefined) {
      this.at += word.length;
      return { type: 'constant', value };
    }
    if (this.isStrict) this.fail('a literal value');
    return this.skip('...') ? { type: 'ellipsis' } : { type: 'name', name: this.name() ?? this.fail('a value') };
  }

  private names(): string {
    const names: string[] = [];
    for (let name = this.name(); name; name = this.skip(',') ? this.name() : undefined) names.push(name);
    return names.join(', ');
  }

  /** In the strict dialect, a name that `NAME` cannot spell is quoted. */
  private name(): string | undefined {
    if (this.isStrict) return this.string()?.text ?? this.take(NAME)?.[0];
    const word = this.peek(IDENTIFIER)?.[0];
    if (word === undefined || RESERVED.has(word)) return undefined;
    this.at += word.length;
    return word.normalize('NFKC');
  }
}
