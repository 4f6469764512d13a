import type { CST, Document, Node, YAMLMap } from 'yaml';
import { library } from '../libraries';
import { code, figure } from '../text';
import {
  MAX_NESTING,
  OverLimit,
  TOO_DEEP,
  unlessRefused,
  type Lists,
  type SyntaxNode,
  type SyntaxProblem,
  type SyntaxTree,
} from './tree';
import { splitEntries, type YamlEntry } from './yaml-entries';

/** How many nodes aliases may add to those that the text spells out. */
const MAX_ALIASED_NODES = 500_000;
/** A text counts as one more node for each so many characters, since its copies take memory too. */
const CHARACTERS_PER_NODE = 64;
/** The YAML parser needs seconds and hundreds of megabytes for each megabyte that it is given at once. */
const MAX_PIECE_MB = 2;

export function parseYaml(text: string, lists?: Lists): SyntaxTree {
  return unlessRefused(() => {
    const { outline, entries } = lists
      ? splitEntries(text, lists.keys)
      : { outline: text, entries: new Map<number, YamlEntry>() };
    const takesSeveral = lists !== undefined && !lists.isOneDocument;
    const tree = new Converter(text, entries).read(outline, takesSeveral);
    // An entry is left over where only the layout suggested a list, as inside a block of text.
    return entries.size === 0 ? tree : new Converter(text, new Map()).read(text, takesSeveral);
  });
}

function documentsOf(text: string): Document.Parsed[] {
  if (text.replace(/ {2,}/g, '').length > MAX_PIECE_MB * 1024 * 1024) {
    throw new OverLimit(
      `In YAML, the limit is ${MAX_PIECE_MB} MB for one tool or case, and for all that is outside their lists.`,
    );
  }
  const { Composer } = library('yaml');
  return [...new Composer({ uniqueKeys: false, logLevel: 'silent' }).compose(tokensOf(text))];
}

/** Stops long before the library would overflow the stack, which can end the process. `Converter` counts exactly. */
function* tokensOf(text: string): Generator<CST.Token> {
  const { Lexer, Parser } = library('yaml');
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > 2 * MAX_NESTING) throw new OverLimit(TOO_DEEP);
  }
  yield* parser.end();
}

/** The cause of an error at `offset`, if its line or the last one before it is like `[order #12]`. */
function swallowedBracket(text: string, offset: number): SyntaxProblem | undefined {
  const start = text.lastIndexOf('\n', text.slice(0, offset).trimEnd().length - 1) + 1;
  const [line = ''] = text.slice(start).split(/\r?\n/, 1);
  const unquoted = line.replace(/(?<=^|[\s[{,])(?:"(?:[^"\\]|\\.)*"|'[^']*')/g, (quoted) => '_'.repeat(quoted.length));
  const hash = unquoted.search(/(?<=\s)#/);
  if (hash < 0) return undefined;
  const [kept, comment] = [unquoted.slice(0, hash), line.slice(hash)];
  if (kept.split(/[[{]/).length <= kept.split(/[\]}]/).length || !/[\]}]/.test(comment)) return undefined;
  const message = `YAML takes ${code(comment)} for a comment, which leaves a bracket open. Put the text in quotes.`;
  return { offset: start + hash, length: comment.length, message };
}

/** An alias gets nodes of its own at the places of its anchor, so a finding lands where the text can be changed. */
class Converter {
  private readonly anchors = new Map<string, { node: SyntaxNode; size: number; height: number }>();
  private nodes = 0;
  private aliased = 0;
  private deepest = 0;
  /** Where the piece that is being converted starts in the text. */
  private base = 0;
  private readonly problems: SyntaxProblem[] = [];

  constructor(
    private readonly text: string,
    /** By the offset of the quoted blanks that replace them. Each is taken out as it is read. */
    private readonly entries: Map<number, YamlEntry>,
  ) {}

  read(outline: string, takesSeveral: boolean): SyntaxTree {
    const documents = documentsOf(outline)
      .map((document) => this.convertPiece(document, document.contents, 0))
      .filter((node) => node.type !== 'null');
    const [first, second] = documents;
    if (second && !takesSeveral)
      this.problems.push({ offset: second.offset, length: 1, message: 'This file must hold one YAML document.' });
    const root: SyntaxNode | undefined =
      second && takesSeveral ? { type: 'array', offset: 0, length: this.text.length, children: documents } : first;
    return { root, problems: this.problems };
  }

  /** Only a piece's first error is given: the rest mostly follow from it. */
  private convertPiece({ errors: [error] }: Document.Parsed, yaml: unknown, depth: number): SyntaxNode {
    if (!error) return this.convert(yaml, depth, this.base);
    const [start, end] = error.pos;
    const problem = { offset: this.base + start, length: end - start, message: `${error.message}.` };
    this.problems.push(swallowedBracket(this.text, problem.offset) ?? problem);
    return { ...this.convert(yaml, depth, this.base), broken: true };
  }

  private convertItem(yaml: unknown, depth: number, fallbackOffset: number): SyntaxNode {
    const blankAt = this.base + ((yaml as Node | null)?.range?.[0] ?? NaN);
    const entry = this.entries.get(blankAt);
    const [document] = entry ? documentsOf(this.text.slice(entry.start, entry.end)) : [];
    if (!entry || !document) return this.convert(yaml, depth, fallbackOffset);
    this.entries.delete(blankAt);
    this.base = entry.start;
    const node = this.convertPiece(
      document,
      library('yaml').isSeq(document.contents) ? document.contents.items[0] : null,
      depth,
    );
    this.base = 0;
    return node;
  }

  private convert(yaml: unknown, depth: number, fallbackOffset: number): SyntaxNode {
    const { isAlias, isMap, isScalar, isSeq } = library('yaml');
    const range = (yaml as Node | null)?.range;
    const [offset, end] = range ? [this.base + range[0], this.base + range[1]] : [fallbackOffset, fallbackOffset];
    const span = { offset, length: this.trimEnd(offset, end) - offset };
    if (isAlias(yaml)) return this.follow(yaml.source, depth) ?? this.unresolved(yaml.source, span);

    const [nodesBefore, deepestBefore] = [this.nodes++, this.deepest];
    this.deepest = 0;
    this.reach(depth);
    let node: SyntaxNode = { type: 'null', value: null, ...span };
    if (isMap(yaml)) node = { type: 'object', ...span, children: this.properties(yaml, depth + 1) };
    if (isSeq(yaml))
      node = { type: 'array', ...span, children: yaml.items.map((item) => this.convertItem(item, depth + 1, offset)) };
    if (isScalar(yaml) && yaml.value !== null) {
      const { value } = yaml;
      if (typeof value === 'string') this.nodes += Math.floor(value.length / CHARACTERS_PER_NODE);
      const isPlain = typeof value === 'boolean' || typeof value === 'string' || Number.isFinite(value);
      node = isPlain
        ? { type: typeof value as 'string', value: value as string, ...span }
        : { type: 'string', value: yaml.source ?? '', ...span };
    }
    const anchor = (yaml as YAMLMap | null)?.anchor;
    if (anchor) this.anchors.set(anchor, { node, size: this.nodes - nodesBefore, height: this.deepest - depth });
    this.reach(deepestBefore);
    return node;
  }

  private properties(map: YAMLMap, depth: number): SyntaxNode[] {
    const own: SyntaxNode[] = [];
    const merged: SyntaxNode[] = [];
    for (const pair of map.items) {
      const written = this.convert(pair.key, depth, this.base + (map.range?.[0] ?? 0));
      const name =
        typeof written.value === 'string'
          ? written.value
          : this.text.slice(written.offset, written.offset + written.length);
      const key: SyntaxNode = { type: 'string', value: name, offset: written.offset, length: written.length };
      const value = this.convert(pair.value, depth, key.offset + key.length);
      if (name === '<<' && value.children) {
        for (const base of value.type === 'array' ? value.children : [value]) {
          if (base.type === 'object') merged.push(...(base.children ?? []));
        }
      } else {
        const end = library('yaml').isAlias(pair.value)
          ? this.base + (pair.value.range?.[1] ?? 0)
          : value.offset + value.length;
        own.push({
          type: 'property',
          offset: key.offset,
          length: Math.max(key.length, end - key.offset),
          children: [key, value],
        });
      }
    }
    if (merged.length === 0) return own;
    const taken = new Set(own.map((property) => property.children?.[0]?.value));
    return [
      ...merged.filter(({ children }) => !taken.has(children?.[0]?.value) && taken.add(children?.[0]?.value)),
      ...own,
    ];
  }

  private follow(name: string, depth: number): SyntaxNode | undefined {
    const anchor = this.anchors.get(name);
    if (!anchor) return undefined;
    this.nodes += anchor.size;
    this.aliased += anchor.size;
    if (this.aliased > MAX_ALIASED_NODES) {
      throw new OverLimit(
        `The aliases in this file expand to more than ${figure(MAX_ALIASED_NODES)} values or 32 MB of text, which is the limit.`,
      );
    }
    this.reach(depth + anchor.height);
    return structuredClone(anchor.node);
  }

  private unresolved(name: string, span: { offset: number; length: number }): SyntaxNode {
    this.problems.push({ ...span, message: `No anchor &${name} is complete before this alias.` });
    return { type: 'null', value: null, ...span };
  }

  private reach(depth: number): void {
    if (depth > MAX_NESTING) throw new OverLimit(TOO_DEEP);
    this.deepest = Math.max(this.deepest, depth);
  }

  private trimEnd(start: number, end: number): number {
    while (end > start && this.text.charCodeAt(end - 1) <= 32) end--;
    return end;
  }
}
