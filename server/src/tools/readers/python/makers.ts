import type { Node } from '@vscode/tree-sitter-wasm';
import type { CodeContext } from '../code/extraction';
import type { Declared } from './declared-tool';
import type { PythonEvaluator } from './evaluate';
import { ANY_FRAMEWORK, EARLY_FASTMCP, frameworkNamed, frameworkOf, FRAMEWORKS, type Framework } from './frameworks';
import { functionTool, SCHEMA_OPTIONS } from './function-tool';
import { mountsAround, prefixOf, type Mount } from './mounts';
import { decoratorsOf, field, lastName, parameterNodes, pythonCallee, tokenOfNode } from './nodes';
import { usesEarlyFastMcp } from './releases';
import type { PythonScope } from './scope';
import {
  keptAttribute,
  pythonText,
  scalar,
  shortName,
  UNKNOWN_PYTHON,
  type Arguments,
  type StaticPythonValue,
} from './values';

/** The functions, and the methods of a server or agent, that make a tool of a function. */
export const MAKERS = /^(?:tool|function_tool|beta_tool|beta_async_tool|kernel_function|register_function)$/;
export const METHODS = /^(?:tool|tool_plain|register_for_llm)$/;
/** Their `tool` is not for a model. */
const OTHER_PACKAGES = /^(?:pytest|promptflow)\./;

const OWN_MAKER = /tool$|tool\w*\.(?:register|add)$/i;
/** Code that files a function away, marks it or builds a tool. A decorator that only wraps it does none of these. */
const KEEPS = /\]\s*=(?!=)|\.(?:append|add|register|setdefault)\w*\(|\bsetattr\(|\w\.\w+\s*=(?!=)|Tool\w*\(/;

export interface Maker {
  framework: Framework;
  server?: StaticPythonValue;
}

/** The framework whose server or context a module imports, if there is just one. */
export function importedServer({ module }: PythonScope): Framework | undefined {
  const found = new Set(
    [...module.bindings.values()]
      .flat()
      .flatMap(({ imported }) => imported ?? [])
      .filter(({ member }) => /^(?:FastMCP|MCPServer|Context|RunContext)$/.test(member ?? ''))
      .map((each) => frameworkNamed(`${each.module}.`)),
  );
  return found.size === 1 ? [...found][0] : undefined;
}

/** Whether a decorator is worth evaluating, by its name or the one that it is imported by. */
export function mentionsTool(decorator: Node, { module }: PythonScope): boolean {
  const name = pythonCallee(decorator)?.text ?? '';
  return /tool|kernel_function|register_for_llm/i.test(
    `${name} ${module.bindings.get(name)?.[0]?.imported?.member ?? ''}`,
  );
}

/** Tells what makes tools of functions, and makes them as it would. */
export class Makers {
  private isEarlyFastMcp?: boolean;
  private mounts?: Mount[];

  constructor(
    readonly evaluator: PythonEvaluator,
    private readonly module: PythonScope,
    private readonly context: CodeContext,
  ) {}

  /** The maker of tools that an expression names, as `mcp.tool` and `function_tool` do. */
  at(node: Node | undefined, scope: PythonScope): Maker | undefined {
    const { evaluator } = this;
    if (node?.type === 'attribute' && METHODS.test(lastName(node)))
      return this.serving(evaluator.evaluate(field(node, 'object'), scope), scope);
    return this.of(evaluator.evaluate(node, scope), scope);
  }

  of(value: StaticPythonValue, scope: PythonScope): Maker | undefined {
    if (value.kind === 'attribute' && METHODS.test(value.name)) return this.serving(value.base, scope);
    if (value.kind !== 'external' || !MAKERS.test(shortName(value) ?? '') || OTHER_PACKAGES.test(value.name))
      return undefined;
    const framework =
      frameworkNamed(value.name) ?? (/\.(?:function_)?tool$/.test(value.name) ? ownFramework([]) : undefined);
    return framework && { framework };
  }

  /** A project's own function that keeps others as its tools, with no framework in sight. */
  own(node: Node | undefined, scope: PythonScope): Maker | undefined {
    const value = node && OWN_MAKER.test(node.text) ? this.evaluator.evaluate(node, scope) : undefined;
    if (value?.kind !== 'function' || !KEEPS.test(field(value.node, 'body')?.text ?? '')) return undefined;
    const names = parameterNodes(value.node).map(({ name }) => name.text);
    return { framework: ownFramework(names.filter((name) => !/^(?:self|cls|f|fn|func|function)$/.test(name))) };
  }

  /** What a decorator has made a tool is found where it is decorated. */
  isDecoratedTool(target: StaticPythonValue): boolean {
    if (target.kind !== 'function') return false;
    return decoratorsOf(target.node.parent).some(
      (each) =>
        mentionsTool(each, target.scope) &&
        (this.at(pythonCallee(each), target.scope) ?? this.own(pythonCallee(each), target.scope)),
    );
  }

  make(target: StaticPythonValue, { framework, server }: Maker, options: Arguments): Declared {
    const { evaluator, module, context } = this;
    const isFastMcp = framework === FRAMEWORKS.fastmcp;
    const isEarly = isFastMcp && (this.isEarlyFastMcp ??= usesEarlyFastMcp(module.source, context));
    const inner = this.unwrapped(target);
    const fields = functionTool(evaluator, inner, isEarly ? EARLY_FASTMCP : framework, options);
    const name = keptAttribute(fields, 'name');
    const text = pythonText(name);
    const prefix =
      isFastMcp && server ? prefixOf(server, (this.mounts ??= mountsAround(evaluator, module, context))) : '';
    const sent = text && prefix + (framework.spell?.(text) ?? text);
    if (sent && sent !== text)
      fields.entries.set('name', { value: scalar(sent, name?.origin && { value: name.origin.value }) });
    const definition =
      inner.kind === 'function' || inner.kind === 'class'
        ? tokenOfNode(field(inner.node, 'name') ?? inner.node, inner.scope.source)
        : undefined;
    return { envelope: framework.envelope, fields, definition };
  }

  private serving(server: StaticPythonValue, scope: PythonScope): Maker | undefined {
    if (server.kind === 'external' && OTHER_PACKAGES.test(server.name)) return undefined;
    return { framework: frameworkOf(this.evaluator, server) ?? importedServer(scope) ?? ANY_FRAMEWORK, server };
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
}

/** For a maker of which no more is known than the names of its options. */
function ownFramework(positions: string[]): Framework {
  return {
    ...ANY_FRAMEWORK,
    nameKeys: ['name', 'tool_name'],
    schemaKeys: SCHEMA_OPTIONS,
    positions: positions.length > 0 ? positions : undefined,
  };
}
