import type { Node } from '@vscode/tree-sitter-wasm';
import { FOR_MODELS } from '../../placing/signs';
import { noArguments } from './calls';
import { descendsFrom, lineageOf } from './classes';
import type { Declared } from './declared-tool';
import { ANY_FRAMEWORK, BOUND_TO_LANGCHAIN, frameworkOf, FRAMEWORKS, type Framework } from './frameworks';
import type { Makers } from './makers';
import { childNodes, enclosing, field, lastName } from './nodes';
import type { PythonScope } from './scope';
import { dict, type StaticPythonValue } from './values';

/** The calls that take their tools by position too, with that position. */
const POSITIONS = new Map(
  Object.entries({
    bind_tools: 0,
    ToolNode: 0,
    FunctionToolset: 0,
    from_tools_or_functions: 0,
    create_react_agent: 1,
    create_agent: 1,
  }),
);

const isToolList = (node: Node | undefined): boolean => /(?:^|_)tools$/i.test(lastName(node));

/** The argument of a call that may hold tools: `tools=…`, one that is known by its place, or what a list of tools gains. */
export function offerIn(call: Node): Node | undefined {
  const callee = field(call, 'function');
  const name = lastName(callee);
  const brackets = field(call, 'arguments');
  if (!POSITIONS.has(name) && !call.text.includes('tools') && !call.text.includes('TOOLS')) return undefined;
  const given = childNodes(brackets);
  const keyword = given.find((each) => each.type === 'keyword_argument' && field(each, 'name')?.text === 'tools');
  if (keyword) return field(keyword, 'value');
  const isAdded = /^(?:append|extend)$/.test(name) && isToolList(field(callee, 'object'));
  return given[isAdded ? 0 : (POSITIONS.get(name) ?? -1)];
}

/** The expressions that a list is made of. Where a condition picks one of two, each is a tool at times. */
function partsOf(node: Node): Node[] {
  const children = childNodes(node);
  if (node.type === 'conditional_expression') return children.filter((_, index) => index !== 1).flatMap(partsOf);
  return /^(?:list|tuple|list_splat|parenthesized_expression|(?:binary|boolean)_operator)$/.test(node.type)
    ? children.flatMap(partsOf)
    : [node];
}

/** The plain functions, methods and models among the tools that a call offers. Other tools are found where they are made. */
export function offeredTools(makers: Makers, call: Node, offer: Node, scope: PythonScope): Declared[] {
  const { evaluator } = makers;
  const isBound = lastName(field(call, 'function')) === 'bind_tools';
  const isPlain = (item: StaticPythonValue): boolean =>
    item.kind === 'class'
      ? isBound && descendsFrom(lineageOf(evaluator, item), 'BaseModel', 'TypedDict')
      : item.kind === 'function' && item.node.type !== 'lambda' && !makers.isDecoratedTool(item);
  const isOne = lastName(field(call, 'function')) === 'append';
  const items = (isOne ? [offer] : partsOf(offer))
    .map((part) => evaluator.evaluate(part, scope))
    .flatMap((value) => (value.kind === 'list' && !isOne ? value.items : value))
    .filter(isPlain);
  if (items.length === 0) return [];
  const framework = receiverOf(makers, call, scope);
  // A workshop has `tools=[…]` too.
  const isForModel = FOR_MODELS.test(scope.source.text) || /Agent|LLM|[mM]odel\b/.test(call.text);
  if (framework === ANY_FRAMEWORK && offer.parent?.type === 'keyword_argument' && !isForModel) return [];
  return items.map((item) => {
    const options = item.kind === 'class' ? { ...noArguments(), keywords: dict({ args_schema: item }) } : noArguments();
    const tool = makers.make(item, { framework }, options);
    const written = item.origin?.value;
    if (tool.definition) tool.fields.origin ??= { value: tool.definition };
    return {
      ...tool,
      whole: written?.source === scope.source ? written : undefined,
      isLoose: framework === ANY_FRAMEWORK,
    };
  });
}

function receiverOf({ evaluator }: Makers, call: Node, scope: PythonScope): Framework {
  const callee = field(call, 'function');
  const name = lastName(callee);
  // A `ToolNode` only runs the tools that its model has been bound to.
  if (name === 'bind_tools' || name === 'ToolNode') return BOUND_TO_LANGCHAIN;
  // A toolkit hands its methods to its base class.
  const owner = /^(?:__init__|append|extend)$/.test(name) ? enclosing(call, 'class_definition') : undefined;
  const receiver: StaticPythonValue = owner
    ? { kind: 'class', node: owner, scope: scope.module }
    : evaluator.evaluate(callee, scope);
  const framework = frameworkOf(evaluator, receiver);
  // The Agents SDK takes no plain functions, so this is some other package named `agents`.
  return framework && framework !== FRAMEWORKS.agents ? framework : ANY_FRAMEWORK;
}
