import { readJson } from './json-value';
import type { Lists, SyntaxNode, SyntaxProblem } from './tree';

export interface ListReading {
  entries: SyntaxNode[];
  problems: SyntaxProblem[];
  /** Of its closing bracket, or of the text if it has none. */
  end: number;
}

const TRIVIA = /(?:\s+|\/\/.*|\/\*[^]*?\*\/)*/y;
/** Past this many broken entries, the rest of a list is taken for one. */
const MAX_PROBLEMS = 200;

/** Reads a list entry by entry. After a broken one, it goes on where the layout or the content shows the next. */
export class ListReader {
  private readonly first: number;
  /** The indentation of the entries, if each starts a line. */
  private readonly indent: number | undefined;
  private readonly limit: number;

  constructor(
    private readonly text: string,
    bracket: number,
    private readonly lists: Lists,
  ) {
    this.first = this.skipTrivia(bracket + 1);
    this.indent = this.startsLine(this.first) ? this.indentAt(this.first) : undefined;
    this.limit = this.likelyEnd(bracket);
  }

  read(): ListReading {
    const list: ListReading = { entries: [], problems: [], end: this.first };
    while (list.end < this.text.length && this.text[list.end] !== ']') {
      const start = list.end;
      const node = this.wholeValueAt(start);
      const next = node && this.entryAfter(node);
      if (node && next !== undefined) {
        list.entries.push(node);
        list.end = next;
        continue;
      }
      const limit = this.limit > start ? this.limit : this.text.length;
      list.end = list.problems.length < MAX_PROBLEMS ? this.nextEntry(start, limit) : limit;
      this.readBroken(start, list);
    }
    return list;
  }

  private readBroken(start: number, { end, entries, problems }: ListReading): void {
    const length = this.text.slice(start, end).trimEnd().replace(/,$/, '').length;
    const { root, problem, hasSurplus } = readJson(this.text, 'go-on', start, start + length);
    const last = { offset: Math.max(start, start + length - 1), length: 1 };
    if (root?.type !== 'object' || root.offset !== start) {
      entries.push({ type: 'null', value: null, offset: start, length, broken: true });
      problems.push({ offset: start, length: 1, message: 'An opening { is expected here.' });
    } else if (!problem) {
      entries.push(root);
      const lacks = end < this.text.length ? 'A comma' : 'A closing ]';
      problems.push({ ...last, message: `${lacks} is missing after this.` });
    } else {
      entries.push({ ...root, length, broken: true });
      const message = 'The entry has ended before this. It has a } too many, or lacks a {.';
      problems.push({ ...problem, ...(problem.length === 0 && last), ...(hasSurplus && { message }) });
    }
  }

  private wholeValueAt(start: number): SyntaxNode | undefined {
    const { root, problem, hasSurplus } = readJson(this.text, 'stop', start);
    return !problem || hasSurplus ? root : undefined;
  }

  /** Where the next entry or the list's end is, unless what follows `node` shows that it closed too early. */
  private entryAfter(node: SyntaxNode): number | undefined {
    const end = node.offset + node.length;
    const comma = this.skipTrivia(end);
    const next = this.text[comma] === ',' ? this.skipTrivia(comma + 1) : comma;
    if (this.text[next] === ']') {
      const isSurplus = next < this.limit && /^\]\s*(,\s*\{|\])/.test(this.text.slice(next, this.limit + 1));
      return isSurplus ? undefined : next;
    }
    if (next === comma) return undefined;
    if (this.text[next] === '{') return next;
    if (node.type !== 'object') return this.wholeValueAt(next) && node.type === 'string' ? next : undefined;
    return this.startsLine(next) && this.indentAt(end - 1) === this.indentAt(node.offset) ? next : undefined;
  }

  private nextEntry(start: number, limit: number): number {
    for (let at = this.text.indexOf('{', start + 1); at >= 0 && at < limit; at = this.text.indexOf('{', at + 1)) {
      const before = this.text.slice(Math.max(start, at - 200), at);
      if (!/[^:\s]\s*[,}]\s*$/.test(before) && !this.startsLine(at)) continue;
      const isAligned = this.startsLine(at) && this.indentAt(at) === this.indent;
      if (isAligned && /^\{\s*"/.test(this.text.slice(at, at + 200)) && /,\s*$/.test(before)) return at;
      const node = /:\s*$/.test(before) && !isAligned ? undefined : this.wholeValueAt(at);
      if (node && (isAligned || this.lists.isEntry(node))) return at;
    }
    return limit;
  }

  /** A bracket that is indented as the list's first line is; failing that, one that ends the text. */
  private likelyEnd(bracket: number): number {
    const closing = new RegExp(String.raw`^[ \t]{${this.indentAt(bracket)}}\](?=[,}\]]*[ \t]*(?:$|/[/*]))`, 'gm');
    closing.lastIndex = bracket;
    if (closing.test(this.text)) return closing.lastIndex - 1;
    const last = this.text.lastIndexOf(']');
    return last > bracket && /^.*(?:\r?\n[\s}]*)?$/.test(this.text.slice(last)) ? last : this.text.length;
  }

  private skipTrivia(offset: number): number {
    TRIVIA.lastIndex = offset;
    TRIVIA.test(this.text);
    return TRIVIA.lastIndex;
  }

  private startsLine(offset: number): boolean {
    while (this.text[offset - 1] === ' ' || this.text[offset - 1] === '\t') offset--;
    return this.text[offset - 1] === '\n';
  }

  private indentAt(offset: number): number {
    return this.text.slice(this.text.lastIndexOf('\n', offset) + 1).search(/[^ \t]|$/);
  }
}
