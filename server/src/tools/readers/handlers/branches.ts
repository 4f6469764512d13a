import type { Node } from '@vscode/tree-sitter-wasm';
import { getOrInsert } from '../../../base/collections';
import { childNodes, field } from '../code/nodes';
import { ancestorsOf } from '../typescript/nodes';
import type { Scalar } from './facts';
import type { Arm, Callee, Language, Test } from './language';
import { BLOCK, bodyOf, catchesOf, holds, isStub, THROW, wordsIn } from './syntax';

/** A value that is there, and equals nothing that the code names. */
export const STRANGER = Symbol('stranger');
/** What is supposed of an expression: its value, `null` if it is absent, or undefined if nothing. */
export type Supposed = Scalar | typeof STRANGER | null | undefined;
export type Supposition = (subject: Node) => Supposed;
type Among = Extract<Test, { kind: 'among' }>;

interface Way {
  choice: Node;
  index: number;
}

export function comparisonsIn(test: Test | undefined): Among[] {
  if (test?.kind === 'not') return comparisonsIn(test.test);
  if (test?.kind === 'all' || test?.kind === 'any') return test.tests.flatMap(comparisonsIn);
  return test?.kind === 'among' ? [test] : [];
}

/** Tells which way code goes, once something is supposed of its values. All tools of a file share what it has read. */
export class Branches {
  private readonly arms = new Map<number, Arm[]>();
  private readonly labels = new Map<Among, (Scalar | undefined)[]>();
  private readonly callees = new Map<number, [Callee | undefined]>();
  private readonly stubs = new Map<number, boolean>();
  private readonly words = new Map<string, Node[]>();
  private readonly ways = new Map<number, Way[]>();
  private readonly ancestors = new Map<number, Node[]>();

  constructor(readonly language: Language) {}

  armsOf(node: Node): Arm[] {
    return getOrInsert(this.arms, node.id, () => this.language.armsOf(node) ?? []);
  }

  /** The nearest comes first. */
  ancestorsOf(node: Node): Node[] {
    return getOrInsert(this.ancestors, node.id, () => ancestorsOf(node));
  }

  calleeOf(call: Node): Callee | undefined {
    return getOrInsert(this.callees, call.id, (): [Callee | undefined] => {
      const target = field(call, 'function');
      const callee = target && this.language.functionOf(target);
      return [callee?.node.hasError ? undefined : callee];
    })[0];
  }

  isStub(definition: Node): boolean {
    return getOrInsert(this.stubs, definition.id, () => isStub(bodyOf(definition)));
  }

  wordsIn(scope: Node, word: string): Node[] {
    return getOrInsert(this.words, `${scope.id} ${word}`, () => wordsIn(scope, word));
  }

  /** The choices that a node is in an arm of, the nearest first. */
  armsAround(node: Node): Way[] {
    return getOrInsert(this.ways, node.id, () =>
      this.ancestorsOf(node).flatMap((choice, depth, all) => {
        // An `else if` is an arm of the `if` before it.
        if (all[depth + 1]?.type === 'else_clause' || this.armsOf(choice).length === 0) return [];
        const index = this.armsOf(choice).findLastIndex(({ body }) => body.some((each) => holds(each, node)));
        return index >= 0 ? [{ choice, index }] : [];
      }),
    );
  }

  /** The function that a node is in, or else its file. */
  scopeOf(node: Node): Node {
    return this.ancestorsOf(node).find(({ type }) => this.language.functions.has(type)) ?? node.tree.rootNode;
  }

  /** Undefined stands for those that cannot be told. */
  labelsOf(test: Among): (Scalar | undefined)[] {
    return getOrInsert(this.labels, test, () =>
      test.table
        ? (this.language.keysOf(test.table) ?? [undefined])
        : test.labels.map((label) => this.language.constantOf(label)),
    );
  }

  truthOf(test: Test | undefined, suppose: Supposition): boolean | undefined {
    if (!test) return true;
    if (test.kind === 'other') return undefined;
    if (test.kind === 'not') {
      const truth = this.truthOf(test.test, suppose);
      return truth === undefined ? undefined : !truth;
    }
    if ('tests' in test) {
      const truths = test.tests.map((each) => this.truthOf(each, suppose));
      const decisive = test.kind === 'any';
      return truths.includes(decisive) ? decisive : truths.includes(undefined) ? undefined : !decisive;
    }
    const value = suppose(test.subject);
    if (value === undefined) return undefined;
    if (test.kind === 'given') return value !== null;
    const labels = this.labelsOf(test);
    return labels.some((label) => label === value) || (labels.includes(undefined) ? undefined : false);
  }

  /** For each arm of a choice: whether it runs, or undefined if it may. */
  taken(choice: Node, suppose: Supposition): (boolean | undefined)[] {
    let isOpen: boolean | undefined = true;
    let falls: boolean | undefined = false;
    return this.armsOf(choice).map(({ test, body, fallsThrough }) => {
      const truth = isOpen === false ? false : this.truthOf(test, suppose);
      const entered = truth === false ? false : truth && isOpen;
      const runs = falls === false ? entered : falls || entered || undefined;
      if (truth !== false) isOpen = truth ? false : undefined;
      falls = runs !== false && fallsThrough && !this.leaves(body.at(-1)) ? runs : false;
      return runs;
    });
  }

  /** Whether what follows a statement is never reached from it. */
  leaves(statement: Node | undefined, exits = /^(?:return|break|continue)_statement$/): boolean {
    if (!statement) return false;
    const { type } = statement;
    if (exits.test(type) || THROW.test(type)) return true;
    if (BLOCK.test(type)) return this.leaves(childNodes(statement).at(-1), exits);
    if (type === 'try_statement')
      return [field(statement, 'body'), ...catchesOf(statement)].every((block) => this.leaves(block, exits));
    const arms = this.armsOf(statement);
    return (
      arms.some(({ test }) => !test) &&
      arms.every(({ body }) => body.length === 0 || this.leaves(body.at(-1), /^return_statement$/))
    );
  }
}
