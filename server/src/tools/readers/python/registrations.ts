import type { Node } from '@vscode/tree-sitter-wasm';
import type { Declared } from './declared-tool';
import { ANY_FRAMEWORK, frameworkOf, FRAMEWORKS } from './frameworks';
import { importedServer, MAKERS, METHODS, type Maker, type Makers } from './makers';
import { field, lastName } from './nodes';
import type { PythonScope } from './scope';
import {
  argument,
  dict,
  keptAttribute,
  list,
  merge,
  shortName,
  UNKNOWN_PYTHON,
  type Arguments,
  type DictValue,
  type StaticPythonValue,
} from './values';

const ADDS = /^(?:add_tool|add_function|register)$/;
const BUILDS = /^from_(?:function|defaults)$/;
/** An agent or a server's tool that is offered under such a class is not defined there. */
const CONSTRUCTOR = /^(?:(?:Structured|\w*Function)?Tool|ToolMetadata|create_retriever_tool)$/;
const TARGETS = ['fn', 'func', 'function', 'coroutine', 'async_fn'];

export function mayRegister(call: Node): boolean {
  const name = lastName(field(call, 'function'));
  return [ADDS, BUILDS, CONSTRUCTOR, MAKERS, METHODS].some((names) => names.test(name));
}

/** `mcp.tool(fn, …)`, `mcp.add_tool(fn, …)`, `Tool.from_function(fn, …)` and `FunctionTool(fn, …)`. */
export function registered(makers: Makers, node: Node, scope: PythonScope): Declared | undefined {
  const callee = field(node, 'function');
  const maker = callee && makerOf(makers, callee, scope);
  if (!maker) return undefined;
  const given = makers.evaluator.argumentsOf(field(node, 'arguments'), scope);
  const fixed = fixedTool(makers, callee, maker, given);
  if (fixed) return fixed;
  const [first, ...rest] = given.positional.items;
  const target =
    first ?? TARGETS.map((key) => keptAttribute(given.keywords, key)).find((each) => each && each.kind !== 'scalar');
  if (!target || target.kind === 'scalar' || makers.isDecoratedTool(target)) return undefined;
  if (target.kind !== 'function') {
    if (maker.framework.readsArgs === 'maybe') return undefined;
    // A tool that a call or a class makes is found there.
    if (!given.keywords.entries.has('name') && isToolObject(makers, target, scope)) return undefined;
  }
  // LlamaIndex takes the name, the description and the schema in one object too.
  if (given.keywords.entries.has('metadata') && maker.framework === FRAMEWORKS.llamaIndex) return undefined;
  if (given.keywords.entries.has('tool_metadata')) return undefined;
  return makers.make(target, maker, { ...given, positional: list(rest, given.positional.open) });
}

function makerOf(makers: Makers, callee: Node, scope: PythonScope): Maker | undefined {
  const { evaluator } = makers;
  const name = lastName(callee);
  if (MAKERS.test(name) || METHODS.test(name)) return makers.at(callee, scope);
  const object = field(callee, 'object');
  if (!ADDS.test(name)) {
    if (BUILDS.test(name) && !lastName(object).endsWith('Tool')) return undefined;
    const framework = frameworkOf(evaluator, evaluator.evaluate(callee, scope));
    return framework && { framework };
  }
  const server = evaluator.evaluate(object, scope);
  const known = frameworkOf(evaluator, server);
  if (name === 'register') return known === FRAMEWORKS.agno ? { framework: known } : undefined;
  if (name === 'add_function') return known === FRAMEWORKS.pydanticAi ? { framework: known } : undefined;
  // Toolbars have an `add_tool` too, so it counts only where something points to a framework.
  const framework = known ?? importedServer(scope) ?? (/mcp/i.test(callee.text) ? ANY_FRAMEWORK : undefined);
  return framework && { framework, server };
}

function isToolObject(makers: Makers, value: StaticPythonValue, scope: PythonScope): boolean {
  if (value.kind !== 'call') return value.kind === 'class';
  const { callee } = value;
  if (callee.kind === 'class' || callee.kind === 'call' || makers.of(callee, scope)) return true;
  return /Tool$|^from_function$/.test(callee.kind === 'attribute' ? callee.name : (shortName(callee) ?? ''));
}

/** The one text that a framework asks for, where the author writes no parameters. */
function oneText(name: string): DictValue {
  // The author cannot describe it, so nothing is to be said of that.
  const property = dict({ type: 'string', description: UNKNOWN_PYTHON });
  return dict({
    type: 'object',
    properties: dict({ [name]: property }),
    required: list([{ kind: 'scalar', value: name }]),
  });
}

/** A tool that is given its name and description, and takes nothing from a function's signature. */
function fixedTool(makers: Makers, callee: Node, maker: Maker, given: Arguments): Declared | undefined {
  const name = lastName(callee);
  const type = BUILDS.test(name) ? lastName(field(callee, 'object')) : name;
  const make = (positions: string[], schemaKey: string, preset: StaticPythonValue): Declared | undefined => {
    const option = (key: string): StaticPythonValue | undefined => argument(given, key, positions.indexOf(key));
    const named = option('name');
    const keywords = dict({
      name: named,
      description: option('description') ?? UNKNOWN_PYTHON,
      [schemaKey]: option(schemaKey) ?? preset,
    });
    const strictKey = maker.framework.strictKey && 'strict_json_schema';
    const framework = {
      ...maker.framework,
      nameKeys: ['name'],
      descriptionKey: 'description',
      schemaKeys: [schemaKey],
      strictKey,
    };
    const options = { positional: list([]), keywords: merge(given.keywords, keywords) };
    return named && makers.make(UNKNOWN_PYTHON, { framework }, options);
  };
  switch (maker.framework) {
    case FRAMEWORKS.langchain:
      if (type === 'create_retriever_tool')
        return make(['retriever', 'name', 'description'], 'args_schema', oneText('query'));
      if (name === 'StructuredTool') return make([], 'args_schema', UNKNOWN_PYTHON);
      if (type !== 'Tool') return undefined;
      return make(
        name === type ? ['name', 'func', 'description'] : ['func', 'name', 'description'],
        'args_schema',
        oneText('__arg1'),
      );
    case FRAMEWORKS.llamaIndex:
      if (type === 'ToolMetadata') return make(['description', 'name'], 'fn_schema', oneText('input'));
      return /^(?:QueryEngine|Retriever)Tool$/.test(type)
        ? make(['engine', 'name', 'description'], 'fn_schema', oneText('input'))
        : undefined;
    case FRAMEWORKS.agents:
      return type === 'FunctionTool'
        ? make(['name', 'description', 'params_json_schema'], 'params_json_schema', UNKNOWN_PYTHON)
        : undefined;
    default:
      return undefined;
  }
}
