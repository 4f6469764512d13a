import type { Node } from '@vscode/tree-sitter-wasm';
import type { CodeContext } from '../code/extraction';
import { attribute } from './attributes';
import { entered } from './calls';
import { descendsFrom, lineageOf } from './classes';
import { declaredTool, SCHEMA_ARGUMENTS, type Declared } from './declared-tool';
import { keywordAdder, slotIn } from './edits';
import type { PythonEvaluator } from './evaluate';
import { ANY_FRAMEWORK, EARLY_FASTMCP, frameworkNamed, frameworkOf, FRAMEWORKS, type Framework } from './frameworks';
import { functionTool } from './function-tool';
import { mountsAround, prefixOf, type Mount } from './mounts';
import {
  pythonCallee,
  childNodes,
  decoratorsOf,
  descendantsOf,
  enclosing,
  field,
  lastName,
  tokenOfNode,
} from './nodes';
import { usesEarlyFastMcp } from './releases';
import type { PythonScope } from './scope';
import {
  dict,
  list,
  keptAttribute,
  scalar,
  shortName,
  pythonText,
  UNKNOWN_PYTHON,
  type Arguments,
  type StaticPythonValue,
} from './values';

/** The functions, and the methods of a server or agent, that make a tool of a function. */
const MAKERS = /^(?:tool|function_tool|beta_tool|beta_async_tool)$/;
const METHODS = /^(?:tool|tool_plain)$/;
const REGISTERS = /^(?:add_tool|from_function)$/;
const TELLING_KEY = new RegExp(`^["']?(?:${SCHEMA_ARGUMENTS.join('|')}|function|toolSpec|modelDescription)\\b`);

interface Maker {
  framework: Framework;
  server?: StaticPythonValue;
}

type Reader = (scope: PythonScope) => Declared | Declared[] | undefined;

function isRegistration(call: Node): boolean {
  const callee = field(call, 'function');
  const name = lastName(callee && pythonCallee(callee));
  return [REGISTERS, MAKERS, METHODS].some((names) => names.test(name));
}

/** Finds the decorators, calls, dicts and classes of a module that make tools. */
export class Finder {
  private isEarlyFastMcp?: boolean;
  private mounts?: Mount[];

  constructor(
    private readonly evaluator: PythonEvaluator,
    private readonly module: PythonScope,
    private readonly context: CodeContext,
  ) {}

  toolsAt(node: Node): Declared[] {
    const read = this.readerOf(node);
    if (!read) return [];
    this.evaluator.renew();
    return this.evaluator.scopesAt(node, this.module).flatMap((scope) => read(scope) ?? []);
  }

  /** Tells by the syntax alone whether a node is worth evaluating. */
  private readerOf(node: Node): Reader | undefined {
    if (node.type === 'decorated_definition') {
      const definition = field(node, 'definition');
      const decorators = decoratorsOf(node).filter((each) => this.mentionsTool(pythonCallee(each)?.text ?? ''));
      if (definition?.type !== 'function_definition' || decorators.length === 0) return undefined;
      return (scope) =>
        decorators.flatMap((each) => this.decorated(each, { kind: 'function', node: definition, scope }, scope) ?? []);
    }
    if (node.type === 'class_definition') {
      return /\bBaseTool\b/.test(field(node, 'superclasses')?.text ?? '')
        ? (scope) => this.toolClass(node, scope)
        : undefined;
    }
    const declares = (brackets: Node | undefined): boolean =>
      childNodes(brackets).some(({ text }) => TELLING_KEY.test(text));
    if (node.type === 'dictionary') return declares(node) ? (scope) => this.declaredByDict(node, scope) : undefined;
    if (isRegistration(node)) return (scope) => this.registered(node, scope);
    if (!/Tool|Function|^dict$/.test(lastName(field(node, 'function'))) || !declares(field(node, 'arguments')))
      return undefined;
    return (scope) => this.declaredByCall(node, scope);
  }

  private mentionsTool(name: string): boolean {
    return /tool/i.test(this.module.bindings.get(name)?.[0]?.imported?.member ?? '') || /tool/i.test(name);
  }

  /** The maker of tools that an expression names, as `mcp.tool` and `function_tool` do. */
  private maker(node: Node | undefined, scope: PythonScope): Maker | undefined {
    const { evaluator } = this;
    if (node?.type === 'attribute' && METHODS.test(lastName(node)))
      return this.serving(evaluator.evaluate(field(node, 'object'), scope));
    return this.makerOf(evaluator.evaluate(node, scope));
  }

  private makerOf(value: StaticPythonValue): Maker | undefined {
    if (value.kind === 'attribute' && METHODS.test(value.name)) return this.serving(value.base);
    const framework = value.kind === 'external' && MAKERS.test(shortName(value) ?? '') && frameworkNamed(value.name);
    return framework ? { framework } : undefined;
  }

  private serving(server: StaticPythonValue): Maker | undefined {
    if (server.kind === 'external' && server.name.startsWith('pytest.')) return undefined;
    return { framework: frameworkOf(this.evaluator, server) ?? this.importedServer() ?? ANY_FRAMEWORK, server };
  }

  /** The framework whose server or context the module imports, if there is just one. */
  private importedServer(): Framework | undefined {
    const found = new Set(
      [...this.module.bindings.values()]
        .flat()
        .flatMap(({ imported }) => imported ?? [])
        .filter(({ member }) => /^(?:FastMCP|MCPServer|Context|RunContext)$/.test(member ?? ''))
        .map(({ module }) => frameworkNamed(`${module}.`)),
    );
    return found.size === 1 ? [...found][0] : undefined;
  }

  /** `functools.wraps` gives a function the name, docstring and signature of another. */
  private unwrapped(target: StaticPythonValue): StaticPythonValue {
    if (target.kind !== 'function') return target;
    const wraps = decoratorsOf(target.node.parent).find((each) => lastName(pythonCallee(each)) === 'wraps');
    if (!wraps) return target;
    const [inner = UNKNOWN_PYTHON] = this.evaluator.argumentsOf(field(wraps, 'arguments'), target.scope).positional
      .items;
    return this.evaluator.bounded(UNKNOWN_PYTHON, () => this.unwrapped(inner));
  }

  private made(target: StaticPythonValue, { framework, server }: Maker, options: Arguments): Declared {
    const { evaluator, module, context } = this;
    const isFastMcp = framework === FRAMEWORKS.fastmcp;
    const isEarly = isFastMcp && (this.isEarlyFastMcp ??= usesEarlyFastMcp(module.source, context));
    const fields = functionTool(evaluator, this.unwrapped(target), isEarly ? EARLY_FASTMCP : framework, options);
    const name = keptAttribute(fields, 'name');
    const text = pythonText(name);
    const prefix =
      isFastMcp && server ? prefixOf(server, (this.mounts ??= mountsAround(evaluator, module, context))) : '';
    if (prefix && text)
      fields.entries.set('name', { value: scalar(prefix + text, name?.origin && { value: name.origin.value }) });
    return { envelope: framework.envelope, fields };
  }

  private decorated(decorator: Node, target: StaticPythonValue, scope: PythonScope): Declared | undefined {
    const maker = this.maker(pythonCallee(decorator), scope);
    if (!maker) return this.wrapped(this.evaluator.evaluate(decorator, scope), target);
    const options =
      decorator.type === 'call'
        ? this.evaluator.argumentsOf(field(decorator, 'arguments'), scope)
        : { positional: list([]), keywords: dict() };
    return this.made(target, maker, options);
  }

  /** A project's own decorator, which returns a framework's or hands the function on to one. */
  private wrapped(decorator: StaticPythonValue, target: StaticPythonValue): Declared | undefined {
    const { evaluator } = this;
    if (decorator.kind === 'call') {
      const maker = this.makerOf(decorator.callee);
      return maker && this.made(target, maker, decorator);
    }
    if (decorator.kind !== 'function') return undefined;
    const scope = entered(evaluator, decorator, { positional: list([target]), keywords: dict() });
    for (const call of descendantsOf(decorator.node, ['call'])) {
      const isOwn = isRegistration(call) && enclosing(call, 'function_definition')?.id === decorator.node.id;
      const tool = isOwn ? evaluator.bounded(undefined, () => this.registered(call, scope)) : undefined;
      if (tool) return tool;
    }
    return undefined;
  }

  /** `mcp.tool(…)(fn)`, `mcp.tool(fn, …)`, `mcp.add_tool(fn, …)` and `Tool.from_function(fn, …)`. */
  private registered(node: Node, scope: PythonScope): Declared | undefined {
    const callee = field(node, 'function');
    const given = this.evaluator.argumentsOf(field(node, 'arguments'), scope);
    const [first, ...rest] = given.positional.items;
    if (callee?.type === 'call') return this.decorated(callee, first ?? UNKNOWN_PYTHON, scope);
    const target = first ?? ['fn', 'func', 'coroutine'].map((key) => keptAttribute(given.keywords, key)).find(Boolean);
    if (!callee || !target || target.kind === 'scalar') return undefined;
    const maker = REGISTERS.test(lastName(callee)) ? this.registrar(callee, scope) : this.maker(callee, scope);
    if (!maker) return undefined;
    if (target.kind === 'function') {
      // What a decorator has made a tool is found where it is decorated.
      if (decoratorsOf(target.node.parent).some((each) => this.maker(pythonCallee(each), target.scope)))
        return undefined;
    } else if (maker.framework === ANY_FRAMEWORK) return undefined;
    // A tool that a call or a class makes is found there.
    else if (!given.keywords.entries.has('name') && this.isToolObject(target)) return undefined;
    return this.made(target, maker, { ...given, positional: list(rest, given.positional.open) });
  }

  private isToolObject(value: StaticPythonValue): boolean {
    if (value.kind !== 'call') return value.kind === 'class';
    const { callee } = value;
    if (callee.kind === 'class' || callee.kind === 'call' || this.makerOf(callee)) return true;
    return /Tool$|^from_function$/.test(callee.kind === 'attribute' ? callee.name : (shortName(callee) ?? ''));
  }

  /** Toolbars have an `add_tool` too, so these methods count only where something points to a framework. */
  private registrar(callee: Node, scope: PythonScope): Maker | undefined {
    const server = this.evaluator.evaluate(field(callee, 'object'), scope);
    const known = frameworkOf(this.evaluator, server);
    if (lastName(callee) === 'from_function')
      return known && lastName(field(callee, 'object')).endsWith('Tool') ? { framework: known } : undefined;
    const framework = known ?? this.importedServer() ?? (/mcp/i.test(callee.text) ? ANY_FRAMEWORK : undefined);
    return framework && { framework, server };
  }

  private declaredByDict(node: Node, scope: PythonScope): Declared | undefined {
    const value = this.evaluator.evaluate(node, scope);
    return value.kind === 'dict' ? declaredTool(value) : undefined;
  }

  /** `Tool(name=…, inputSchema=…)` and the like. */
  private declaredByCall(node: Node, scope: PythonScope): Declared | undefined {
    const { evaluator } = this;
    const [callee, brackets] = [field(node, 'function'), field(node, 'arguments')];
    const add = brackets && !node.hasError ? keywordAdder(slotIn(brackets, scope.source)) : undefined;
    const tool = declaredTool({
      ...evaluator.argumentsOf(brackets, scope).keywords,
      origin: { value: tokenOfNode(node, scope.source), add },
    });
    if (!tool) return undefined;
    if (lastName(callee) === 'FunctionDeclaration') return { ...tool, envelope: 'gemini' };
    // The second major release of the MCP SDK spells its schema as Anthropic does.
    const isMcp =
      lastName(callee) === 'Tool' && frameworkOf(evaluator, evaluator.evaluate(callee, scope)) === FRAMEWORKS.sdk;
    return isMcp ? { ...tool, envelope: 'mcp' } : tool;
  }

  /** A subclass of LangChain's `BaseTool`. */
  private toolClass(node: Node, scope: PythonScope): Declared | undefined {
    const { evaluator } = this;
    const type = { kind: 'class', node, scope } as const;
    const framework = FRAMEWORKS.langchain;
    if (frameworkOf(evaluator, type) !== framework || !descendsFrom(lineageOf(evaluator, type), 'BaseTool'))
      return undefined;
    const member = (name: string): StaticPythonValue | undefined => {
      const value = attribute(evaluator, type, name);
      return value.kind === 'attribute' ? undefined : value;
    };
    const keywords = dict({
      name: member('name') ?? UNKNOWN_PYTHON,
      description: member('description') ?? UNKNOWN_PYTHON,
      args_schema: member('args_schema'),
    });
    return this.made(member('_run') ?? UNKNOWN_PYTHON, { framework }, { positional: list([]), keywords });
  }
}
