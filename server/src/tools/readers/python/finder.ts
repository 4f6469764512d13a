import type { Node } from '@vscode/tree-sitter-wasm';
import { getOrInsert } from '../../../base/collections';
import type { CodeContext } from '../code/extraction';
import { attribute } from './attributes';
import { entered, instanceOf, noArguments } from './calls';
import { classTool, mayBeToolClass } from './class-tool';
import { declaredAt, mayDeclare, toolName, type Declared } from './declared-tool';
import type { PythonEvaluator } from './evaluate';
import { frameworkOf, FRAMEWORKS } from './frameworks';
import { Makers, mentionsTool } from './makers';
import { decoratorsOf, descendantsOf, enclosing, field, lastName, pythonCallee, spansOffset } from './nodes';
import { offeredTools, offerIn } from './offers';
import { mayRegister, registered } from './registrations';
import type { PythonScope } from './scope';
import {
  dict,
  keptAttribute,
  list,
  pythonText,
  UNKNOWN_PYTHON,
  type Arguments,
  type ClassOrFunction,
  type StaticPythonValue,
} from './values';

export const MAY_MAKE_TOOLS = ['decorated_definition', 'class_definition', 'call', 'dictionary'];
/** The names of functions from other files that are looked into. Those of the file itself are told by their text. */
const HELPER =
  /regist|expose|^_?(?:(?:add|make|create|build|define|wrap|as|mcp|function)\w*)?tools?$|tool_?(?:def|spec|schema)/i;

const MAKES_TOOLS = /[._]tool\b|Tool(?:\(|\.from_)|\btools=|["'](?:parameters|input_?[sS]chema)["']/;
const MAX_HELPER_DEPTH = 3;

type Reader = (scope: PythonScope) => Declared | Declared[] | undefined;

const readAll = (readers: Reader[], scope: PythonScope): Declared[] => {
  for (const read of readers) {
    const tools = [read(scope) ?? []].flat();
    if (tools.length > 0) return tools;
  }
  return [];
};

/** Finds the decorators, calls, dicts and classes of a module that make tools. */
export class Finder {
  /** The nodes in helpers that have made a tool of what a caller gave. */
  readonly served = new Set<number>();
  /** The helpers that are being read, the innermost last. */
  private readonly helpers: number[] = [];
  private readonly makers: Makers;
  private readonly waiting = new Map<number, Node[]>();

  constructor(
    private readonly evaluator: PythonEvaluator,
    private readonly module: PythonScope,
    context: CodeContext,
  ) {
    this.makers = new Makers(evaluator, module, context);
  }

  toolsAt(node: Node): Declared[] {
    this.evaluator.renew();
    return this.read(node, this.module);
  }

  private read(node: Node, start: PythonScope, within?: Node): Declared[] {
    const readers = this.readersOf(node, start.module);
    if (readers.length === 0) return [];
    return this.evaluator.scopesAt(node, start, within).flatMap((scope) => readAll(readers, scope));
  }

  /** Tells by the syntax alone how a node may make tools. The first way that gives some is the one. */
  private readersOf(node: Node, module: PythonScope): Reader[] {
    const { evaluator, makers } = this;
    const readers: Reader[] = [];
    if (node.type === 'decorated_definition') {
      const definition = field(node, 'definition');
      const decorators = decoratorsOf(node).filter((each) => mentionsTool(each, module));
      if (definition?.type !== 'function_definition' || decorators.length === 0) return [];
      const target = (scope: PythonScope): StaticPythonValue => ({ kind: 'function', node: definition, scope });
      return [
        (scope) => decorators.flatMap((each) => this.decorated(each, target(scope), scope)),
        ...decorators.map(
          (each): Reader =>
            (scope) =>
              this.kept(each, target(scope), scope),
        ),
      ];
    }
    if (node.type === 'class_definition') {
      const type = (scope: PythonScope): ClassOrFunction => ({ kind: 'class', node, scope });
      return mayBeToolClass(node)
        ? [(scope) => this.toolSpec(type(scope)), (scope) => classTool(makers, type(scope))]
        : [];
    }
    if (mayDeclare(node)) readers.push((scope) => declaredAt(evaluator, node, scope));
    if (node.type !== 'call') return readers;
    const callee = field(node, 'function');
    if (callee?.type === 'call')
      return mentionsTool(callee, module) ? [(scope) => this.applied(node, callee, scope)] : [];
    if (mayRegister(node)) readers.push((scope) => registered(makers, node, scope));
    if (this.mayCallHelper(node, module)) readers.push((scope) => this.called(node, scope));
    const offer = offerIn(node);
    if (offer) readers.push((scope) => offeredTools(makers, node, offer, scope));
    return readers;
  }

  private optionsOf(decorator: Node, scope: PythonScope): Arguments {
    return decorator.type === 'call' ? this.evaluator.argumentsOf(field(decorator, 'arguments'), scope) : noArguments();
  }

  /** A framework's decorator, or a project's own that returns a framework's or hands the function on to one. */
  private decorated(decorator: Node, target: StaticPythonValue, scope: PythonScope): Declared[] {
    const { evaluator, makers } = this;
    const maker = makers.at(pythonCallee(decorator), scope);
    if (maker) return [makers.make(target, maker, this.optionsOf(decorator, scope))];
    const value = evaluator.evaluate(decorator, scope);
    if (value.kind === 'function')
      return this.helped(value, { positional: list([target]), keywords: dict() }).slice(0, 1);
    const returned = value.kind === 'call' && makers.of(value.callee, scope);
    return returned ? [makers.make(target, returned, value)] : [];
  }

  /** A project's own decorator that keeps the function as a tool. */
  private kept(decorator: Node, target: StaticPythonValue, scope: PythonScope): Declared | undefined {
    const maker = this.makers.own(pythonCallee(decorator), scope);
    return maker && { ...this.makers.make(target, maker, this.optionsOf(decorator, scope)), isLoose: true };
  }

  /** `mcp.tool(…)(fn)`. */
  private applied(node: Node, decorator: Node, scope: PythonScope): Declared[] {
    const [target = UNKNOWN_PYTHON] = this.optionsOf(node, scope).positional.items;
    const tools = this.decorated(decorator, target, scope);
    return tools.length > 0 || target.kind !== 'function' ? tools : [this.kept(decorator, target, scope) ?? []].flat();
  }

  /** A class of LlamaIndex that lists the methods that are its tools. */
  private toolSpec(type: ClassOrFunction): Declared[] {
    const { evaluator } = this;
    const framework = FRAMEWORKS.llamaIndex;
    if (!evaluator.scopeOf(type).bindings.has('spec_functions') || frameworkOf(evaluator, type) !== framework)
      return [];
    const names = attribute(evaluator, type, 'spec_functions');
    return (names.kind === 'list' ? names.items : [UNKNOWN_PYTHON]).map((item) => {
      // A pair names the plain and the async form of one tool.
      const name = pythonText(item.kind === 'list' ? item.items[0] : item);
      const method = name === undefined ? UNKNOWN_PYTHON : attribute(evaluator, instanceOf(type), name);
      return this.makers.make(method, { framework }, noArguments());
    });
  }

  private mayCallHelper(call: Node, module: PythonScope): boolean {
    const name = lastName(field(call, 'function'));
    const isDecorator = call.parent?.type === 'decorator' || call.parent?.type === 'call';
    if (isDecorator || !field(call, 'arguments')?.namedChildCount) return false;
    if (HELPER.test(name)) return true;
    const node = module.bindings.get(name)?.[0]?.node;
    return node?.type === 'function_definition' && MAKES_TOOLS.test(node.text);
  }

  /** `register(mcp, fn)`: a call of the project's own function, which makes a tool of what it is given. */
  private called(node: Node, scope: PythonScope): Declared[] {
    const { evaluator, makers } = this;
    const callee = field(node, 'function');
    const helper = evaluator.evaluate(callee, scope);
    if (helper.kind !== 'function') return [];
    if (this.waitingIn(helper).length === 0) {
      const maker = makers.own(callee, scope);
      const given = maker && this.optionsOf(node, scope);
      const [target, ...rest] = given?.positional.items ?? [];
      if (!maker || !given || target?.kind !== 'function' || makers.isDecoratedTool(target)) return [];
      return [{ ...makers.make(target, maker, { ...given, positional: list(rest) }), isLoose: true }];
    }
    // A helper that only converts a tool from elsewhere does not define it.
    const isNamedHere = ({ fields }: Declared): boolean => {
      const token = keptAttribute(fields, 'name')?.origin?.value;
      return token?.source === scope.source && spansOffset(node, token.offset);
    };
    return this.helped(helper, this.optionsOf(node, scope))
      .filter((tool) => !tool.body || isNamedHere(tool))
      .map((tool) => ({ ...tool, whole: undefined, isHelped: true }));
  }

  /** The tools that a function makes of these arguments. */
  private helped(helper: ClassOrFunction, given: Arguments): Declared[] {
    const { evaluator } = this;
    const waiting = this.waitingIn(helper);
    if (waiting.length === 0 || this.helpers.length >= MAX_HELPER_DEPTH || this.helpers.includes(helper.node.id))
      return [];
    const scope = entered(evaluator, helper, given);
    this.helpers.push(helper.node.id);
    const made = waiting.flatMap((node) => {
      const tools = evaluator.bounded([], () => this.read(node, scope, helper.node));
      if (tools.some((tool) => toolName(tool) !== undefined)) this.served.add(node.id);
      return tools.filter((tool) => toolName(tool) !== undefined || isHandedOver(node));
    });
    this.helpers.pop();
    return made;
  }

  /** The nodes of a function that may make a tool, but make none with a name until its arguments are known. */
  private waitingIn({ node: helper, scope: { module } }: ClassOrFunction): Node[] {
    return getOrInsert(this.waiting, helper.id, () => {
      if (!MAKES_TOOLS.test(helper.text) && !/regist/i.test(field(helper, 'body')?.text ?? '')) return [];
      // A cycle ends here.
      this.waiting.set(helper.id, []);
      return descendantsOf(helper, MAY_MAKE_TOOLS).filter(
        (node) =>
          this.readersOf(node, module).length > 0 &&
          enclosing(node, 'function_definition')?.id === helper.id &&
          this.evaluator.bounded(false, () => this.read(node, module).every((tool) => toolName(tool) === undefined)),
      );
    });
  }
}

/** Whether a call registers what its function is given, so that its tools are those of that function's callers. */
export function isHandedOver(node: Node): boolean {
  const outer = node.type === 'call' ? enclosing(node, 'function_definition') : undefined;
  if (!outer) return false;
  const given = new Set(field(outer, 'parameters')?.text.match(/(?<=[(,*]\s*)\w+/g));
  given.delete('self');
  const loop = enclosing(node, 'for_statement');
  if (given.has(field(loop, 'right')?.text ?? '')) given.add(field(loop, 'left')?.text ?? '');
  const handed = descendantsOf(node, ['argument_list']).flatMap(({ namedChildren }) =>
    namedChildren.flatMap((each, index) =>
      index === 0 || /^(?:fn|func)\b/.test(each?.text ?? '') ? ((field(each, 'value') ?? each)?.text ?? []) : [],
    ),
  );
  const wrapped = Array.from(outer.text.matchAll(/\bwraps\((\w+)\)/g), ([, name = '']) => name);
  const isLookedInto = HELPER.test(field(outer, 'name')?.text ?? '') || /\breturn\b/.test(outer.text);
  return isLookedInto && [...handed, ...wrapped].some((name) => given.has(name));
}
