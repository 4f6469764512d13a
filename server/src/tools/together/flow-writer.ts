import type { Node } from '@vscode/tree-sitter-wasm';
import { groupBy } from '../../base/collections';
import type { SourceFile, Span } from '../../base/syntax/source';
import { childNodes, field } from '../readers/code/nodes';
import {
  bare,
  calleeOf,
  CALLS,
  CLASSES,
  FUNCTIONS,
  lastNameOf,
  LISTS,
  namesOf,
  receiverOf,
  RECORDS,
  SPREADS,
} from './syntax';
import {
  homeOf,
  keyOf,
  type Alias,
  type Branch,
  type Flow,
  type NameScope,
  type Reference,
  type Wiring,
} from './wiring';

/** What holds tools though it may have no name. */
const HOLDERS = new Set([...LISTS, ...RECORDS, ...FUNCTIONS, ...CLASSES, 'binary_operator']);
/** Calls that give back the tools of their receiver, or of their argument. */
const KEEPS_RECEIVER = /^(?:map|flatMap|concat|sort|toSorted|copy|values)$/;
const KEEPS_SOME = /^(?:filter|slice)$/;
const KEEPS_ARGUMENT = /^(?:Object\.(?:values|freeze)|Array\.from|list|tuple|sorted)$/;
const WRAPS_TOOL = /tool|wrap|^with|^from_/i;
/** Code that is nested deeper than this is not followed. */
export const MAX_DEPTH = 100;

/** What holds within a stretch of the file. */
interface Frame {
  start: number;
  end: number;
  scope: NameScope;
  branches: readonly Branch[];
  /** The function that a `return` is of. */
  owner?: Reference;
  /** The class whose body this is. */
  memberOf?: Reference;
}

export const member = ({ scope, names }: Reference, name: string): Reference => ({ scope, names: [...names, name] });

/** Writes down a file's wiring, and knows the scope and the branches of the place that is being read. */
export class FlowWriter {
  readonly wiring: Wiring;
  readonly frames: Frame[];
  readonly marksAt: Map<number, Span[]>;
  /** How often each variable has been given a new value so far. */
  readonly versions = new Map<string, number>();
  /** The calls whose result is not used, by their end. */
  readonly statements = new Set<number>();
  frame: Frame;

  constructor(
    source: SourceFile,
    readonly wholes: readonly Span[],
    /** Where the tools' names are. A function that gives its name to a tool stands for it. */
    names: readonly Span[],
  ) {
    const top = { id: source.path, path: source.path, names: new Set<string>() };
    this.wiring = { source, top, flows: [], aliases: new Map(), stars: [], branchesAt: new Map() };
    this.frame = { start: 0, end: Infinity, scope: top, branches: [] };
    this.frames = [this.frame];
    this.marksAt = groupBy([...wholes, ...names], ({ offset }) => offset);
  }

  enter(node: Node, changes: Partial<Frame>): void {
    this.frames.push({ ...this.frame, start: node.startIndex, end: node.endIndex, ...changes });
  }

  scopeOf({ startIndex, endIndex }: Node): NameScope {
    const { path } = this.wiring.source;
    return { id: `${path}@${startIndex}-${endIndex}`, path, parent: this.frame.scope, names: new Set() };
  }

  reference(node: Node | undefined): Reference | undefined {
    const names = namesOf(node);
    return names && { scope: this.frame.scope, names };
  }

  /** What stands for a list, a function or a class that may have no name. */
  own({ startIndex, endIndex }: Node): Reference {
    return { scope: this.wiring.top, names: [`@${startIndex}-${endIndex}`] };
  }

  declare(name: string, scope = this.frame.scope): Reference {
    if (this.frame.memberOf && scope === this.frame.scope) return member(this.frame.memberOf, name);
    scope.names.add(name);
    return { scope, names: [name] };
  }

  keyOf({ scope, names }: Reference): string {
    const [name = '', ...members] = names;
    const key = keyOf(homeOf(scope, name), name);
    const self = name === 'this' || name === 'self' ? this.wiring.aliases.get(key) : undefined;
    return [self && 'scope' in self ? this.keyOf(self) : key, ...members].join('.');
  }

  alias(name: Reference, target: Alias): void {
    this.wiring.aliases.set(this.keyOf(name), target);
  }

  markOf(node: Node | undefined): Span | undefined {
    const marks = node && this.marksAt.get(node.startIndex);
    return marks?.find(({ offset, length }) => offset + length === node?.endIndex);
  }

  branch(choice: Node, taken: number): Branch {
    return { choice: this.keyOf(this.own(choice)), taken: String(taken) };
  }

  /** What a variable held before it was given a new value is not beside what it holds after. */
  add(flow: Flow): void {
    const choice = this.keyOf(flow.to);
    const version = this.versions.get(choice) ?? 0;
    const branches = [
      ...this.frame.branches,
      ...flow.branches,
      ...(version > 0 ? [{ choice: `=${choice}`, taken: String(version) }] : []),
    ];
    const { owner, branches: around } = this.frame;
    // The methods of a class fill its own server together.
    const isOwn = /^(?:this|self)$/.test(flow.to.names[0] ?? '');
    const site = [owner && !isOwn ? this.keyOf(owner) : '', ...around.map((each) => each.choice + each.taken)].join();
    this.wiring.flows.push({ ...flow, branches, site });
  }

  /** Has the tools that an expression gives flow somewhere. */
  pass(node: Node | undefined, flow: Omit<Flow, 'from'>, depth = 0): void {
    if (!node || depth > MAX_DEPTH) return;
    const on = (part: Node | undefined, changes: Partial<Flow> = {}): void => {
      this.pass(part, { ...flow, ...changes }, depth + 1);
    };
    const { type } = node;
    const inner = bare(node);
    const from =
      this.markOf(node) ?? (inner !== node ? undefined : HOLDERS.has(type) ? this.own(node) : this.reference(node));
    if (from) this.add({ ...flow, from });
    else if (inner !== node) on(inner);
    else if (SPREADS.has(type)) on(childNodes(node)[0], { isItem: false });
    else if (type === 'keyword_argument') on(field(node, 'value'));
    else if (type === 'list_comprehension') on(field(childNodes(node)[1], 'right'));
    else if (/^(?:ternary_expression|conditional_expression|binary_expression|boolean_operator)$/.test(type))
      childNodes(node).forEach((part, index) => {
        on(part, { branches: [...flow.branches, this.branch(node, index)] });
      });
    else if (CALLS.has(type)) {
      const callee = calleeOf(node);
      const [name, given] = [lastNameOf(callee), childNodes(field(node, 'arguments'))];
      if (KEEPS_ARGUMENT.test(namesOf(callee)?.join('.') ?? '')) on(given[0]);
      else if (KEEPS_SOME.test(name)) on(receiverOf(callee), { branches: [...flow.branches, this.branch(node, 0)] });
      else if (KEEPS_RECEIVER.test(name))
        for (const part of [receiverOf(callee), ...(name === 'concat' ? given : [])]) on(part);
      else {
        on(callee);
        if (this.markOf(given[0]) ?? WRAPS_TOOL.test(name)) on(given[0], { isItem: true });
      }
    }
  }
}
