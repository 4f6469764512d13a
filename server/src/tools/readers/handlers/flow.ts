import type { Node } from '@vscode/tree-sitter-wasm';
import { getOrInsert } from '../../../base/collections';
import type { Branches } from './branches';
import type { Route } from './dispatch';
import type { Language, Target, TargetMember, Use } from './language';
import { holds } from './syntax';

const MAX_CALL_DEPTH = 4;
const MAX_STEPS_PER_TOOL = 3000;

const LOGS = /^(?:await )?(?:(?:[\w$]+\.)*(?:console|_?log(?:ger|ging)?)\??\.\w+|print|log|debug)\(/i;
/** Before the dispatch, such a call sees every tool's arguments and so can act on none. */
const OBSERVES = /^(?:await )?[\w$.?]*(?:record|track|trace|audit|telemetry|metric|log)[\w$.?]*\(/i;
const ASIDE = /^(?:template_substitution|interpolation|catch_clause|except_clause)$/;
/** A helper's options may well be more than a tool offers. */
const OPTIONS = /opt|config|setting/i;

/** What an expression holds: the arguments, one of them, or a request with the arguments at `path`. */
export interface Held {
  key?: string;
  path?: RegExp[];
  /** How many calls away from the handler it is. */
  depth: number;
  /** In code that other tools, or other callers, run too. */
  isShared?: boolean;
  /** Reached on some calls only. */
  isConditional?: boolean;
  /** A default has been put in already. */
  isFilled?: boolean;
  /** Its variable is given other values too. */
  isChanged?: boolean;
}

/** All that is seen of one key of the arguments. */
export class Trace {
  /** Where it is taken from the arguments, in code of the tool's own. */
  readonly reads: Node[] = [];
  /** The expressions that hold it, by id. */
  readonly holders = new Map<number, Node>();
  readonly fallbacks: { node: Node; isConditional: boolean }[] = [];
  isUsed = false;
  isChanged = false;
}

/** Follows the arguments of one tool forwards, through variables, patterns and calls. */
export class Flow {
  readonly traces = new Map<string, Trace>();
  /** The functions that arguments go into, by the id of the expression that is passed. */
  readonly calls = new Map<number, { node: Node; callee: Node }>();
  /** Code that takes one value in the place of another. */
  readonly alternatives: Node[] = [];
  /** The arguments go where they cannot be followed, so any key may be read. */
  hasEscaped = false;
  isLogged = false;
  private steps = 0;
  private readonly seen = new Set<string>();
  private readonly language: Language;

  constructor(
    private readonly branches: Branches,
    private readonly declared: readonly string[],
    private readonly route?: Route,
  ) {
    this.language = branches.language;
  }

  traceOf(key: string): Trace {
    return getOrInsert(this.traces, key, () => new Trace());
  }

  /** A function that is called with the arguments as keywords. */
  enterByKeys(definition: Node, held: Held): void {
    const parameters = this.language.parametersOf(definition);
    const rest = parameters.find(({ gathers }) => gathers === 'keywords');
    for (const key of this.declared) {
      const parameter = parameters.find((each) => each.key === key && !each.gathers);
      if (parameter) this.receive(parameter, { ...held, key });
      // It goes by an alias, or is taken by the framework.
      else if (!rest) this.lose({ ...held, key });
    }
    if (parameters.some(({ gathers }) => gathers === 'positions') && !rest) this.lose(held);
    if (rest) this.bind(rest.target, held);
  }

  receive({ target, fallback }: TargetMember, held: Held): void {
    this.bind(target, fallback ? this.filled(fallback, held) : held);
  }

  /** Follows a variable from where it gets its value. With `mayBeRead`, that mention may be a use of it instead. */
  variable(name: Node, held: Held, mayBeRead = false): void {
    const markOf = ({ id }: Node): string => [id, held.key, held.path?.length, held.isShared === true].join();
    if (this.seen.has(markOf(name))) return;
    this.seen.add(markOf(name));
    const scope = this.branches.scopeOf(name);
    if (name.text.startsWith('_') && held.key !== undefined) this.traceOf(held.key).isUsed = true;
    if (scope.hasError || this.language.reflection.test(scope.text)) this.lose(held);
    const mentions = this.branches
      .wordsIn(scope, name.text)
      .filter((word) => word.id !== name.id && this.route?.reaches(word) !== false)
      .filter((word) => this.language.refersTo(word, name))
      .map((word) => ({ word, use: this.language.useOf(word) }));
    // A variable of an outer scope can be read from anywhere.
    if (!this.language.refersTo(name, name)) this.lose(held);
    if (mayBeRead && this.language.useOf(name).kind === 'member') this.follow(name, held);
    let isChanged = held.isChanged;
    for (const { word, use } of mentions) {
      if (use.kind !== 'write' || mentions.some((each) => this.isWrittenBack(each.use, word))) continue;
      const guard = this.absenceAround(word);
      if (guard && use.value) this.filled(use.value, held, guard);
      else if (word.startIndex > name.startIndex) isChanged = true;
    }
    if (isChanged && held.key !== undefined) this.traceOf(held.key).isChanged = true;
    // What is written back to the variable is followed here already.
    for (const { word } of mentions) this.seen.add(markOf(word));
    for (const { word, use } of mentions) if (use.kind !== 'write') this.follow(word, { ...held, isChanged }, use);
  }

  /** `x = x or 5` and `x = x.strip()` leave `x` what it was. */
  private isWrittenBack(use: Use, variable: Node): boolean {
    if (use.kind === 'same' || use.kind === 'fallback')
      return this.isWrittenBack(this.language.useOf(use.node), variable);
    return use.kind === 'bind' && !!use.target && 'name' in use.target && use.target.name.id === variable.id;
  }

  /** The `if` around an assignment that runs only where its variable is absent. */
  private absenceAround(variable: Node): Node | undefined {
    const choice = this.branches.ancestorsOf(variable).find((node) => this.branches.armsOf(node).length > 0);
    const [{ test, body } = { body: [] }] = choice ? this.branches.armsOf(choice) : [];
    const isAbsence = test?.kind === 'not' && test.test.kind === 'given' && test.test.subject.text === variable.text;
    return isAbsence && body.some((statement) => holds(statement, variable)) ? choice : undefined;
  }

  private bind(target: Target | undefined, held: Held): void {
    if (target && 'name' in target) this.variable(target.name, held);
    else if (!target || held.key !== undefined) this.lose(held);
    else {
      for (const member of target.members) {
        // In a helper, a key with a default is an option for its other callers.
        const isShared = held.isShared === true || (held.depth > 0 && !!member.fallback && !this.route);
        const inner = this.member(member.key, member.node, { ...held, isShared });
        if (inner) this.receive(member, inner);
      }
      if (target.rest) this.bind(target.rest, held);
    }
  }

  private follow(node: Node, held: Held, use = this.language.useOf(node)): void {
    const { key } = held;
    if (++this.steps > MAX_STEPS_PER_TOOL) {
      this.lose(held);
      if (key !== undefined) this.traceOf(key).isChanged = true;
      return;
    }
    if (key !== undefined) this.traceOf(key).holders.set(node.id, node);
    if (use.kind === 'same') this.follow(use.node, use.isValidated ? { ...held, isFilled: true } : held);
    else if (use.kind === 'fallback') this.follow(use.node, this.filled(use.fallback, held, use.node));
    else if (use.kind === 'bind') this.bind(use.target, held);
    else if (use.kind === 'write' && key !== undefined) this.overwrite(key, node);
    else if (use.kind === 'member' && key === undefined) {
      const inner = this.member(use.key, use.node, held);
      if (inner) this.follow(use.node, use.fallback ? this.filled(use.fallback, inner, use.node) : inner);
    } else if (use.kind === 'test' && key === undefined) {
      if (use.key !== undefined && !held.path) this.traceOf(use.key).isUsed = true;
    } else if (key === undefined && this.isObserved(node, held)) this.isLogged = true;
    else if (use.kind !== 'argument' || !this.call(node, use.call, use.slot, held)) this.lose(held);
  }

  private overwrite(key: string, node: Node): void {
    Object.assign(this.traceOf(key), { isUsed: true, isChanged: true });
    if (node.parent) this.alternatives.push(node.parent);
  }

  /** What a member holds, unless it is of no concern. */
  private member(key: string | undefined, node: Node, held: Held): Held | undefined {
    if (key === undefined) this.lose(held);
    else if (held.path) {
      const [step, ...path] = held.path;
      if (step?.test(key)) return { ...held, path: path.length > 0 ? path : undefined };
    } else {
      if (!held.isChanged && !this.isShared(node, held)) this.traceOf(key).reads.push(node);
      this.traceOf(key).holders.set(node.id, node);
      return { ...held, key, isChanged: false };
    }
    return undefined;
  }

  private filled(fallback: Node, held: Held, whole = fallback): Held {
    if (held.key === undefined) return held;
    this.alternatives.push(whole);
    // `None` as a default only says that it may be left out.
    if (/^(?:none|null|undefined)$/.test(fallback.type)) return held;
    if (!held.isFilled)
      this.traceOf(held.key).fallbacks.push({ node: fallback, isConditional: this.isConditional(whole, held) });
    return { ...held, isFilled: true };
  }

  /** Follows a value into a function of the project's, and tells whether it could. */
  private call(node: Node, call: Node, slot: number | string | undefined, held: Held): boolean {
    const callee = held.depth < MAX_CALL_DEPTH ? this.branches.calleeOf(call) : undefined;
    if (!callee) return false;
    const parameters = this.language.parametersOf(callee.node);
    const parameter = typeof slot === 'number' ? parameters[slot] : parameters.find(({ key }) => key === slot);
    const isGathered = parameters.some(({ gathers }, index) => gathers && typeof slot === 'number' && index <= slot);
    if (slot === undefined ? held.key !== undefined : !parameter || isGathered) return false;
    const isReplaceable = callee.isMethod && held.key !== undefined;
    if (isReplaceable || this.branches.isStub(callee.node)) this.lose(held);
    this.calls.set(node.id, { node, callee: callee.node });
    const inner = {
      ...held,
      depth: held.depth + 1,
      isConditional: this.isConditional(node, held),
      isShared: this.isShared(node, held) || held.depth > 1 || OPTIONS.test(parameter?.key ?? ''),
    };
    if (slot === undefined) this.enterByKeys(callee.node, inner);
    // Python passes `None` on, so a helper's own default is not taken.
    else if (parameter && this.language.hasKeywords) this.bind(parameter.target, inner);
    else if (parameter) this.receive(parameter, inner);
    return true;
  }

  private lose({ key }: Held): void {
    if (key === undefined) this.hasEscaped = true;
    else this.traceOf(key).isUsed = true;
  }

  private isShared(node: Node, { isShared, depth }: Held): boolean {
    return isShared === true || (depth === 0 && this.route?.isOwn(node) === false);
  }

  private isObserved(node: Node, held: Held): boolean {
    const statement = this.branches.ancestorsOf(node).find(({ type }) => type.endsWith('_statement'));
    if (statement?.type !== 'expression_statement' || !holds(this.branches.scopeOf(node), statement)) return false;
    const isBeforeDispatch = held.depth === 0 && this.route?.isOwn(node) === false;
    return LOGS.test(statement.text) || (isBeforeDispatch && OBSERVES.test(statement.text));
  }

  private isConditional(node: Node, held: Held): boolean {
    const scope = this.branches.scopeOf(node);
    // What is put into a message says nothing of what is done.
    const isAside = (outer: Node): boolean => ASIDE.test(outer.type) && holds(scope, outer);
    return (
      held.isConditional === true ||
      this.branches.ancestorsOf(node).some(isAside) ||
      this.branches
        .armsAround(node)
        .some(({ choice, index }) => holds(scope, choice) && this.route?.taken(choice)[index] !== true)
    );
  }
}
