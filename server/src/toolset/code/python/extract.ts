import type { Node } from '@vscode/tree-sitter-wasm';
import type { ExtractedTool, Extractor, Token } from '../extraction';
import { descendsFrom, lineageOf } from './classes';
import { declaredTool, SCHEMA_KEYS, type Declared } from './declared-tool';
import { keywordAdder, slotIn } from './edits';
import { Evaluator } from './evaluate';
import { ANY_FRAMEWORK, frameworkNamed, frameworkOf, FRAMEWORKS, type Framework } from './frameworks';
import { functionTool } from './function-tool';
import { Modules } from './modules';
import { childrenOf, decoratorsOf, descendantsOf, field, lastName, tokenOf } from './nodes';
import type { Scope } from './scope';
import { dict, list, memberOf, shortName, textOf, UNKNOWN, written, type Arguments, type Value } from './values';

/** What frameworks call the functions that make a tool of a function. */
const MAKERS = /^(?:tool|function_tool|beta_tool|beta_async_tool)$/;
const METHODS = /^(?:tool|tool_plain)$/;
const TELLING_KEYS = new Set([...SCHEMA_KEYS, 'function', 'toolSpec', 'modelDescription']);

const noArguments = (): Arguments => ({ positional: list([]), keywords: dict() });

/** Finds the decorators, calls, dicts and classes of a module that make tools. */
class Finder {
  constructor(
    private readonly evaluator: Evaluator,
    private readonly module: Scope,
  ) {}

  toolsAt(node: Node): Declared[] {
    const read = this.readerOf(node);
    return read ? this.evaluator.scopesAt(node, this.module).flatMap((scope) => read(scope) ?? []) : [];
  }

  /** Tells by the syntax alone whether a node is worth evaluating. */
  private readerOf(node: Node): ((scope: Scope) => Declared | Declared[] | undefined) | undefined {
    if (node.type === 'function_definition') {
      const decorators = decoratorsOf(node);
      if (decorators.length === 0) return undefined;
      return (scope) =>
        decorators.flatMap(
          (decorator) => this.decorated(decorator, () => ({ kind: 'function', node, scope }), scope) ?? [],
        );
    }
    if (node.type === 'class_definition') {
      return /Tool\b/.test(field(node, 'superclasses')?.text ?? '')
        ? (scope) => this.toolClass(node, scope)
        : undefined;
    }
    const members = childrenOf(node.type === 'call' ? field(node, 'arguments') : node);
    const keyOf = (member: Node): string =>
      (member.type === 'pair' ? field(member, 'key')?.text.slice(1, -1) : field(member, 'name')?.text) ?? '';
    const callee = field(node, 'function');
    const name = lastName(callee?.type === 'call' ? field(callee, 'function') : callee);
    if (/^(?:add_tool|from_function)$/.test(name) || MAKERS.test(name) || METHODS.test(name)) {
      return node.parent?.type === 'decorator' ? undefined : (scope) => this.registered(node, scope);
    }
    return members.some((member) => TELLING_KEYS.has(keyOf(member)))
      ? (scope) => this.declared(node, scope)
      : undefined;
  }

  /** The framework whose maker of tools an expression names, as `mcp.tool` and `function_tool` do. */
  private maker(node: Node | undefined, scope: Scope): Framework | undefined {
    const { evaluator } = this;
    if (node?.type === 'attribute' && METHODS.test(lastName(node)))
      return this.serverOf(evaluator.evaluate(field(node, 'object'), scope));
    const value = evaluator.evaluate(node, scope);
    if (value.kind === 'attribute' && METHODS.test(value.name)) return this.serverOf(value.base);
    return value.kind === 'external' && MAKERS.test(shortName(value) ?? '') ? frameworkNamed(value.name) : undefined;
  }

  private serverOf(receiver: Value): Framework | undefined {
    if (receiver.kind === 'external' && receiver.name.startsWith('pytest.')) return undefined;
    // A name that nothing defines, such as `mcp`, is not the package of that name.
    const isUndefined = receiver.kind === 'external' && receiver.name === 'mcp';
    return (isUndefined ? undefined : frameworkOf(this.evaluator, receiver)) ?? this.importedServer() ?? ANY_FRAMEWORK;
  }

  /** The framework whose server or context the module imports, if there is just one. */
  private importedServer(): Framework | undefined {
    const imports = [...this.module.bindings.values()].flat().flatMap(({ imported }) => imported ?? []);
    const found = new Set(
      imports
        .filter(({ member }) => /^(?:FastMCP|MCPServer|Context|RunContext)$/.test(member ?? ''))
        .map(({ module }) => frameworkNamed(`${module}.`)),
    );
    return found.size === 1 ? [...found][0] : undefined;
  }

  private made(target: Value, framework: Framework, options: Arguments): Declared {
    return { envelope: framework.envelope, fields: functionTool(this.evaluator, target, framework, options) };
  }

  private decorated(decorator: Node, target: () => Value, scope: Scope): Declared | undefined {
    const isCalled = decorator.type === 'call';
    const framework = this.maker(isCalled ? field(decorator, 'function') : decorator, scope);
    if (!framework) return undefined;
    return this.made(
      target(),
      framework,
      isCalled ? this.evaluator.argumentsOf(field(decorator, 'arguments'), scope) : noArguments(),
    );
  }

  /** `mcp.tool(…)(fn)`, `mcp.tool(fn, …)`, `mcp.add_tool(fn, …)` and `Tool.from_function(fn, …)`. */
  private registered(node: Node, scope: Scope): Declared | undefined {
    const { evaluator } = this;
    const callee = field(node, 'function');
    const given = evaluator.argumentsOf(field(node, 'arguments'), scope);
    const [first, ...rest] = given.positional.items;
    if (callee?.type === 'call') return this.decorated(callee, () => first ?? UNKNOWN, scope);
    const name = lastName(callee);
    const receiver = (): Value => evaluator.evaluate(field(callee, 'object'), scope);
    const framework =
      name === 'add_tool'
        ? (frameworkOf(evaluator, receiver()) ??
          this.importedServer() ??
          (/mcp/i.test(callee?.text ?? '') ? ANY_FRAMEWORK : undefined))
        : name === 'from_function'
          ? /Tool\.from_function$/.test(callee?.text ?? '')
            ? frameworkOf(evaluator, receiver())
            : undefined
          : this.maker(callee, scope);
    const target = first ?? ['fn', 'func', 'coroutine'].map((key) => memberOf(given.keywords, key)).find(Boolean);
    if (!framework || !target) return undefined;
    const isNamed =
      textOf(memberOf(given.keywords, 'name')) !== undefined &&
      textOf(target) === undefined &&
      framework !== ANY_FRAMEWORK;
    if (target.kind !== 'function' && !isNamed) return undefined;
    // What a decorator has made a tool is found where it is decorated.
    if (
      target.kind === 'function' &&
      decoratorsOf(target.node).some((decorator) =>
        this.maker(decorator.type === 'call' ? field(decorator, 'function') : decorator, target.scope),
      )
    )
      return undefined;
    return this.made(target, framework, { ...given, positional: list(rest, given.positional.open) });
  }

  private declared(node: Node, scope: Scope): Declared | undefined {
    const { evaluator } = this;
    if (node.type === 'dictionary') {
      const value = evaluator.evaluate(node, scope);
      return value.kind === 'dict' ? declaredTool(value) : undefined;
    }
    const brackets = field(node, 'arguments');
    const name = lastName(field(node, 'function'));
    if (!brackets || !/Tool|Function|^dict$/.test(name)) return undefined;
    const { keywords } = evaluator.argumentsOf(brackets, scope);
    const origin = {
      value: tokenOf(node, scope.source),
      add: node.hasError ? undefined : keywordAdder(slotIn(brackets, scope.source)),
    };
    const tool = declaredTool({ ...keywords, origin });
    if (!tool || tool.envelope === 'mcp') return tool;
    if (name === 'FunctionDeclaration') return { ...tool, envelope: 'gemini' };
    return frameworkOf(evaluator, evaluator.evaluate(field(node, 'function'), scope)) === FRAMEWORKS.sdk
      ? { ...tool, envelope: 'mcp' }
      : tool;
  }

  /** A subclass of LangChain's `BaseTool`. */
  private toolClass(node: Node, scope: Scope): Declared | undefined {
    const { evaluator } = this;
    const type = { kind: 'class', node, scope } as const;
    if (frameworkOf(evaluator, type) !== FRAMEWORKS.langchain || !descendsFrom(lineageOf(evaluator, type), 'BaseTool'))
      return undefined;
    const member = (name: string): Value | undefined => {
      const value = evaluator.attribute(type, name);
      return value.kind === 'attribute' ? undefined : value;
    };
    const keywords = dict({
      name: member('name') ?? UNKNOWN,
      description: member('description') ?? UNKNOWN,
      args_schema: member('args_schema'),
    });
    return this.made(member('_run') ?? UNKNOWN, FRAMEWORKS.langchain, { positional: list([]), keywords });
  }
}

const placeOf = ({ source, offset }: Token): string => `${offset} ${source.path}`;

export const extractPythonTools: Extractor = (source, context) => {
  const modules = new Modules(context);
  const module = modules.of(source);
  const finder = new Finder(new Evaluator(modules), module);
  const tools = new Map<string, ExtractedTool>();
  for (const node of module.bodies.flatMap((root) =>
    descendantsOf(root, ['function_definition', 'class_definition', 'call', 'dictionary']),
  )) {
    const whole = tokenOf(node.parent?.type === 'decorated_definition' ? node.parent : node, source);
    for (const { envelope, fields, body } of finder.toolsAt(node)) {
      const name = textOf(memberOf(fields, 'name'));
      // A declaration that an envelope wraps is found twice: on its own, and in the envelope.
      if (name === undefined || (body && body.source !== source)) continue;
      const key = `${name} ${placeOf(body ?? whole)}`;
      const isWrapper = body !== undefined && body.offset !== whole.offset;
      if (isWrapper || !tools.has(key)) tools.set(key, { envelope, whole, ...written(fields) });
    }
  }
  return [...tools.values()];
};
