import type { Node } from '@vscode/tree-sitter-wasm';
import type { SourceFile } from '../../../base/syntax/source';
import type { CodeContext, ExtractedTool } from '../code/extraction';
import type { Scalar } from './facts';

/** What takes a value: a variable, or a pattern that takes an object apart. Undefined stands for anything else. */
export type Target = { name: Node } | { members: TargetMember[]; rest?: Target };

export interface TargetMember {
  /** Undefined if it is computed. */
  key: string | undefined;
  node: Node;
  target: Target | undefined;
  fallback?: Node;
}

export interface Parameter extends TargetMember {
  /** It gathers the remaining arguments, by position or by keyword. */
  gathers?: 'positions' | 'keywords';
}

/** What the code around an expression does with its value. `node` is the expression that results. */
export type Use =
  | { kind: 'same'; node: Node; isValidated?: boolean }
  | { kind: 'fallback'; node: Node; fallback: Node }
  | { kind: 'member'; node: Node; key: string | undefined; fallback?: Node }
  /** It is the key into a table. */
  | { kind: 'lookup'; node: Node; table: Node; throws: boolean }
  | { kind: 'bind'; target: Target | undefined }
  /** By position, by keyword or, without `slot`, as all keywords. */
  | { kind: 'argument'; call: Node; slot?: number | string }
  /** It is only asked whether it is there, or has this key. */
  | { kind: 'test'; key?: string }
  /** It is given a new value. */
  | { kind: 'write'; value?: Node }
  | { kind: 'other' };

export type Test =
  | { kind: 'among'; subject: Node; labels: Node[]; table?: Node }
  | { kind: 'given'; subject: Node }
  | { kind: 'not'; test: Test }
  | { kind: 'all' | 'any'; tests: Test[] }
  | { kind: 'other' };

/** One way through an `if`, `switch`, `match` or conditional expression. The last may have no test. */
export interface Arm {
  test?: Test;
  body: Node[];
  /** It runs on into the next, unless it leaves. */
  fallsThrough?: boolean;
}

export interface Callee {
  node: Node;
  /** A subclass may replace it. */
  isMethod: boolean;
}

export interface Handler {
  node: Node;
  /** Code around it that gets the arguments too, such as a decorator. */
  surroundings: string[];
  /** The project's own code calls it, and may pass more than the model's arguments. */
  isWrapped?: boolean;
}

/** All that the analysis knows of a language. */
export abstract class Language {
  abstract readonly functions: ReadonlySet<string>;
  /** Whether a call's arguments can arrive as keywords. */
  abstract readonly hasKeywords: boolean;
  /** Code that reaches its variables without naming them. */
  abstract readonly reflection: RegExp;
  private readonly sources = new Map<Node['tree'], SourceFile>();

  constructor(readonly context: CodeContext) {}

  rootOf(source: SourceFile): Node {
    return this.from(source, this.context.parse(source));
  }

  sourceOf(node: Node): SourceFile {
    const source = this.sources.get(node.tree);
    if (!source) throw new Error('This node is of no known file.');
    return source;
  }

  /** Notes which file a node is of. */
  protected from(source: SourceFile, node: Node): Node {
    this.sources.set(node.tree, source);
    return node;
  }

  /** The function that a definition holds or names. `none` if it is mere data, and undefined if that cannot be told. */
  abstract handlerOf(tool: ExtractedTool): Handler | 'none' | undefined;
  /** The function that an expression stands for. */
  abstract functionOf(node: Node): Callee | undefined;
  /** Without `self`. */
  abstract parametersOf(definition: Node): Parameter[];
  /** Whether a word spelt like a variable is that variable. */
  abstract refersTo(word: Node, variable: Node): boolean;
  abstract useOf(node: Node): Use;
  abstract armsOf(node: Node): Arm[] | undefined;
  abstract constantOf(node: Node): Scalar | undefined;
  /** All the items of a list or set, or all the keys of a table. */
  abstract keysOf(node: Node): Scalar[] | undefined;
}

export const not = (test: Test, isNegated = true): Test => (isNegated ? { kind: 'not', test } : test);

/** The expression that a ternary gives where its subject is there, and the one that it gives otherwise. */
export function asFallback(arms: Arm[] | undefined, node: Node): Node | undefined {
  const [first, second] = arms ?? [];
  const isNegated = first?.test?.kind === 'not';
  const test = first?.test?.kind === 'not' ? first.test.test : first?.test;
  const [given, otherwise] = isNegated ? [second, first] : [first, second];
  const isIt = test?.kind === 'given' && test.subject.text === node.text && given?.body[0]?.id === node.id;
  return isIt ? otherwise?.body[0] : undefined;
}
