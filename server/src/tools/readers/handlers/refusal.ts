import type { Node } from '@vscode/tree-sitter-wasm';
import { childNodes, descendantsOf, field } from '../code/nodes';
import { comparisonsIn, STRANGER, type Branches, type Supposed, type Supposition } from './branches';
import type { Scalar } from './facts';
import type { Flow } from './flow';
import { BLOCK, bodyOf, catchesOf, holds, refuses, statementsOf } from './syntax';

/** Where a call is refused; or that it may succeed; or that it goes on to the next statement. */
type Outcome = Node | 'may succeed' | undefined;

const SHORT_CIRCUIT =
  /^(?:ternary_expression|conditional_expression|boolean_operator|binary_expression)$|comprehension/;

export interface Subject {
  /** The expressions that hold it, by id. */
  holders: ReadonlyMap<number, Node>;
  calls?: Flow['calls'];
  /** What is known of other expressions. */
  suppose?: Supposition;
}

/** The values that a function accepts for one subject, if it surely refuses all others. */
export function refusalIn(
  branches: Branches,
  definition: Node,
  subject: Subject,
): { node: Node; accepted: Scalar[] } | undefined {
  const probe = new Probe(branches, subject, STRANGER);
  const node = probe.run(definition);
  if (!node) return undefined;
  return { node, accepted: [...probe.labels].filter((label) => !new Probe(branches, subject, label).run(definition)) };
}

/** Walks the statements that a call surely runs when the subject has one value. */
class Probe {
  /** What the subject has been compared with. */
  readonly labels = new Set<Scalar>();
  /** The last test or table that the subject's value decided. */
  private decider?: Node;
  /** The variables that hold what a table lacks. */
  private readonly misses = new Set<string>();
  private readonly entered = new Set<number>();

  constructor(
    private readonly branches: Branches,
    private readonly subject: Subject,
    private readonly value: Scalar | typeof STRANGER,
  ) {}

  run(definition: Node): Node | undefined {
    if (definition.hasError || this.entered.has(definition.id)) return undefined;
    this.entered.add(definition.id);
    const outcome = this.walk(bodyOf(definition));
    return typeof outcome === 'object' ? outcome : undefined;
  }

  private readonly suppose = (node: Node): Supposed => {
    if (this.subject.holders.has(node.id)) return this.value;
    return this.misses.has(node.text) ? null : this.subject.suppose?.(node);
  };

  private walk(statements: Node[]): Outcome {
    for (const statement of statements) {
      if (statement.type === 'break_statement') return undefined;
      const outcome = this.step(statement);
      if (outcome) return outcome;
    }
    return undefined;
  }

  private step(statement: Node): Outcome {
    const { type } = statement;
    if (BLOCK.test(type)) return this.walk(childNodes(statement));
    if (this.branches.language.functions.has(type)) return undefined;
    const isTransparent =
      type === 'with_statement' || (type === 'try_statement' && catchesOf(statement).every(refuses));
    if (isTransparent) return this.walk(statementsOf(field(statement, 'body')));
    if (type.endsWith('_statement') && this.branches.armsOf(statement).length > 0) return this.choose(statement);
    if (field(statement, 'body') && type.endsWith('_statement')) return this.skip([statement]);
    if (refuses(statement)) return this.decider ?? 'may succeed';
    return this.evaluate(statement) ?? (type === 'return_statement' ? 'may succeed' : undefined);
  }

  private choose(choice: Node): Outcome {
    const taken = this.branches.taken(choice, this.suppose);
    const arms = this.branches.armsOf(choice);
    const comparisons = arms
      .flatMap(({ test }) => comparisonsIn(test))
      .filter(({ subject }) => this.subject.holders.has(subject.id));
    for (const label of comparisons.flatMap((test) => this.branches.labelsOf(test)))
      if (label !== undefined) this.labels.add(label);
    const bodies = (truth: boolean | undefined): Node[] =>
      arms.flatMap(({ body }, index) => (taken[index] === truth ? body : []));
    const [first] = comparisons;
    const earlier = this.decider;
    if (first) this.decider = first.table ?? first.subject;
    const outcome = this.skip(bodies(undefined)) ?? this.walk(bodies(true));
    // A later refusal is owed to this choice only if its other arms do the work and leave.
    const isSieve = arms.some(({ body }) => this.branches.leaves(body.at(-1), /^return/) && !refuses(body.at(-1)));
    if (!outcome && !isSieve) this.decider = earlier;
    return outcome;
  }

  /** Code that may or may not run. It matters only if it can end the call well. */
  private skip(statements: Node[]): Outcome {
    const maySucceed = (exit: Node, statement: Node): boolean =>
      !refuses(exit) && this.branches.scopeOf(exit).id === this.branches.scopeOf(statement).id;
    return statements.some((each) => descendantsOf(each, ['return_statement']).some((exit) => maySucceed(exit, each)))
      ? 'may succeed'
      : undefined;
  }

  /** A plain statement refuses through a table that it indexes, or a function that it calls. */
  private evaluate(statement: Node): Node | undefined {
    const { branches, subject } = this;
    const { language } = branches;
    const isSurelyRun = (node: Node): boolean =>
      holds(statement, node) &&
      !branches
        .ancestorsOf(node)
        .some(
          (outer) => holds(statement, outer) && (SHORT_CIRCUIT.test(outer.type) || language.functions.has(outer.type)),
        );
    for (const holder of subject.holders.values()) {
      const use = isSurelyRun(holder) ? language.useOf(holder) : undefined;
      const keys = use?.kind === 'lookup' ? language.keysOf(use.table) : undefined;
      if (use?.kind !== 'lookup' || !keys?.length) continue;
      for (const key of keys) this.labels.add(key);
      if (keys.some((key) => key === this.value)) continue;
      if (use.throws) return use.node;
      const result = language.useOf(use.node);
      if (result.kind !== 'bind' || !result.target || !('name' in result.target)) continue;
      this.misses.add(result.target.name.text);
      this.decider = use.node;
    }
    for (const { node, callee } of subject.calls?.values() ?? []) {
      if (!isSurelyRun(node)) continue;
      const earlier = this.decider;
      this.decider = undefined;
      const refusal = this.run(callee);
      this.decider = earlier;
      if (refusal) return refusal;
    }
    return undefined;
  }
}
