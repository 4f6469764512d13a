import type { Node } from '@vscode/tree-sitter-wasm';
import type { JsEvaluator } from '../evaluate';
import { ancestorsOf, argumentNodes, childNodes, jsCallee, keyNodeOf, spellingOf, unwrapped } from '../nodes';
import { enterJsScope, opensScope, type JsScope } from '../scope';
import { jsText, propertyOf, type StaticJsValue } from '../values';
import { NAME_KEYS } from './body';
import { readCall } from './calls';
import { isKnownSchema, nameOf, siteOf, type ToolInCode } from './define';
import { isMaker, OTHER, sitesIn } from './labels';
import { objectReaders } from './objects';

const MAX_NESTED_WRAPPERS = 3;

/** The one tool that a function of the project registers under a name that this call decides. */
function readInside(call: Node, scope: JsScope, evaluator: JsEvaluator, depth: number): ToolInCode | undefined {
  const given = evaluator.argumentsOf(call, scope);
  // Spares reading the whole file behind each `registerTools(server, client)`.
  const mayGiveName = given?.some((value) => jsText(value) ?? (value.kind === 'object' && value.members.has('name')));
  const callee = mayGiveName && depth < MAX_NESTED_WRAPPERS ? evaluator.calleeOf(call, scope) : undefined;
  if (callee?.kind !== 'function') return undefined;
  const read = (site: Node, values: StaticJsValue[] | undefined): ToolInCode[] => {
    const inner = ancestorsOf(site)
      .filter((at) => opensScope(at) && at.startIndex > callee.node.startIndex)
      .reduceRight((parent, opener) => enterJsScope(opener, parent), enterJsScope(callee.node, callee.scope, values));
    const found =
      site.type === 'object'
        ? objectReaders(site).map((reader) => reader(inner, evaluator))
        : [readRegistration(site, inner, evaluator, depth + 1)];
    return found.flatMap((tool) => (tool && nameOf(tool) ? [tool] : []));
  };
  const [tool, ...others] = sitesIn(callee.node)
    .filter((site) => site.type === 'object' || argumentNodes(site).length >= 2)
    .flatMap((site) => {
      const tools = read(site, given);
      return tools.length > 0 && read(site, undefined).length === 0 ? tools : [];
    });
  return tool && others.every((other) => nameOf(other) === nameOf(tool)) ? tool : undefined;
}

/** A call by its arguments, with what the project's own wrapper is known to make of them. */
export function readRegistration(
  call: Node,
  scope: JsScope,
  evaluator: JsEvaluator,
  depth = 0,
): ToolInCode | undefined {
  if (OTHER.test(jsCallee(call)) && !isMaker(jsCallee(call))) return undefined;
  // An object that has its name is read where it is written.
  if (depth === 0 && argumentNodes(call).some(hasNameKey)) return readCall(call, scope, evaluator);
  const inside = readInside(call, scope, evaluator, depth);
  const written = readCall(call, scope, evaluator);
  if (!inside) return written && wrapsOther(call, scope, evaluator) ? undefined : written;
  const whole = siteOf(call, scope);
  // A description added in the wrapper would go to every tool.
  if (!written) return { ...inside, whole, add: undefined };
  const members = new Map(inside.fields.members);
  const schema = written.fields.members.get('parameters');
  if (schema && !isKnownSchema(propertyOf(inside.fields, 'parameters'))) members.set('parameters', schema);
  return { ...inside, whole, add: written.add, fields: { ...inside.fields, members } };
}

function hasNameKey(argument: Node): boolean {
  const node = unwrapped(argument);
  return (
    node?.type === 'object' &&
    childNodes(node).some((member) => NAME_KEYS.includes(spellingOf(keyNodeOf(member)) ?? ''))
  );
}

/** As a `register(…)` that registers prompts. */
function wrapsOther(call: Node, scope: JsScope, evaluator: JsEvaluator): boolean {
  const callee = evaluator.calleeOf(call, scope);
  if (callee.kind !== 'function' || isMaker(jsCallee(call))) return false;
  const callees = sitesIn(callee.node).map(jsCallee);
  return callees.some((name) => OTHER.test(name)) && !callees.some(isMaker);
}
