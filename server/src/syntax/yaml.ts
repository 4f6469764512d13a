import { isAlias, isMap, isScalar, isSeq, parseDocument, type Node, type YAMLMap } from 'yaml';
import { MAX_NESTING, TOO_DEEP, type SyntaxNode, type SyntaxProblem, type SyntaxTree } from './tree';

/** How many nodes aliases may add to those that the text spells out. */
const MAX_ALIASED_NODES = 500_000;

class Refusal extends Error {}

export function parseYaml(text: string): SyntaxTree {
  const document = parseDocument(text, { prettyErrors: false, uniqueKeys: false, logLevel: 'silent' });
  const [error] = document.errors;
  const problems: SyntaxProblem[] = [];
  const refuse = (message: string): SyntaxTree => ({ root: undefined, problems: [{ offset: 0, length: 1, message }] });
  if (document.errors.some(({ code }) => code === 'RESOURCE_EXHAUSTION')) return refuse(TOO_DEEP);
  if (error) {
    problems.push({ offset: error.pos[0], length: error.pos[1] - error.pos[0], message: `${error.message}.` });
  }
  try {
    return {
      root: document.contents ? new Converter(text, problems).convert(document.contents, 0, 0) : undefined,
      problems,
    };
  } catch (thrown) {
    if (thrown instanceof Refusal) return refuse(thrown.message);
    throw thrown;
  }
}

/** An alias shares the nodes of its anchor, so a finding lands where the text can be changed. */
class Converter {
  private readonly anchors = new Map<string, { node: SyntaxNode; size: number; height: number }>();
  private nodes = 0;
  private aliased = 0;
  private deepest = 0;

  constructor(
    private readonly text: string,
    private readonly problems: SyntaxProblem[],
  ) {}

  convert(yaml: unknown, depth: number, fallbackOffset: number): SyntaxNode {
    const [offset, end] = (yaml as Node | null)?.range ?? [fallbackOffset, fallbackOffset];
    const span = { offset, length: this.trimEnd(offset, end) - offset };
    if (isAlias(yaml)) return this.follow(yaml.source, depth) ?? this.unresolved(yaml.source, span);

    const [nodesBefore, deepestBefore] = [this.nodes++, this.deepest];
    this.deepest = 0;
    this.reach(depth);
    let node: SyntaxNode = { type: 'null', value: null, ...span };
    if (isMap(yaml)) node = { type: 'object', ...span, children: this.properties(yaml, depth + 1) };
    if (isSeq(yaml))
      node = { type: 'array', ...span, children: yaml.items.map((item) => this.convert(item, depth + 1, offset)) };
    if (isScalar(yaml) && yaml.value !== null) {
      const { value } = yaml;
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
      const written = this.convert(pair.key, depth, map.range?.[0] ?? 0);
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
        const end = isAlias(pair.value) ? (pair.value.range?.[1] ?? 0) : value.offset + value.length;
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
      throw new Refusal(
        `The aliases in this file expand to more than ${MAX_ALIASED_NODES.toLocaleString('en')} values, which is the limit.`,
      );
    }
    this.reach(depth + anchor.height);
    return anchor.node;
  }

  private unresolved(name: string, span: { offset: number; length: number }): SyntaxNode {
    this.problems.push({ ...span, message: `No anchor &${name} is complete before this alias.` });
    return { type: 'null', value: null, ...span };
  }

  private reach(depth: number): void {
    if (depth > MAX_NESTING) throw new Refusal(TOO_DEEP);
    this.deepest = Math.max(this.deepest, depth);
  }

  private trimEnd(start: number, end: number): number {
    while (end > start && this.text.charCodeAt(end - 1) <= 32) end--;
    return end;
  }
}
