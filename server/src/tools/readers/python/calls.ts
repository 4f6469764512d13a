import { attribute } from './attributes';
import { isReached } from './branches';
import { callFunction, callPythonMethod, iterated } from './builtins';
import { enumMembers, subclassesOf } from './classes';
import type { PythonEvaluator } from './evaluate';
import { childNodes, descendantsOf, enclosing, field, parameterNodes } from './nodes';
import { modelSchema } from './schema';
import { PythonScope } from './scope';
import {
  dict,
  list,
  pythonText,
  shortName,
  UNKNOWN_PYTHON,
  type Arguments,
  type ClassOrFunction,
  type List,
  type StaticPythonValue,
} from './values';

/** Arguments that nothing is known of. */
export const anyArguments = (): Arguments => ({ positional: list([], true), keywords: dict({}, true) });
export const noArguments = (): Arguments => ({ positional: list([]), keywords: dict() });
export const instanceOf = (callee: StaticPythonValue): StaticPythonValue => ({
  kind: 'call',
  callee,
  ...anyArguments(),
});

export function iterate(evaluator: PythonEvaluator, value: StaticPythonValue): List {
  const members = value.kind === 'class' ? enumMembers(evaluator, value) : undefined;
  return members ? list([...members.values()]) : iterated(value);
}

export function call(evaluator: PythonEvaluator, callee: StaticPythonValue, given: Arguments): StaticPythonValue {
  if (callee.kind === 'function') return resultOfCall(evaluator, callee, given);
  if (callee.kind === 'attribute') {
    const { base, name } = callee;
    if (base.kind === 'scalar' || base.kind === 'list' || base.kind === 'dict')
      return callPythonMethod(base, name, given);
    if (base.kind === 'class' && (name === 'model_json_schema' || name === 'schema'))
      return modelSchema(evaluator, base);
    if (base.kind === 'class' && name === '__subclasses__') return subclassesOf(evaluator, base);
  }
  const [first, second] = given.positional.items;
  if (callee.kind === 'external' && first) {
    const name = callee.name === 'inspect.getdoc' ? '__doc__' : callee.name === 'getattr' && pythonText(second);
    if (name) return attribute(evaluator, first, name);
  }
  if (callee.kind === 'external' && first?.kind === 'class' && /^(?:list|tuple)$/.test(callee.name))
    return iterate(evaluator, first);
  return (
    (callee.kind === 'external' ? callFunction(callee.name, given) : undefined) ?? { kind: 'call', callee, ...given }
  );
}

export function enterPythonScope({ kind, node, scope }: ClassOrFunction): PythonScope {
  const body = field(node, 'body');
  return new PythonScope(kind, scope.source, body?.type === 'block' ? [body] : [], scope);
}

/** The names within a function that is called with these arguments. */
export function entered(
  evaluator: PythonEvaluator,
  callee: ClassOrFunction,
  { positional, keywords }: Arguments,
): PythonScope {
  const scope = enterPythonScope(callee);
  const items = callee.self ? [callee.self, ...positional.items] : positional.items;
  const parameters = parameterNodes(callee.node);
  const rest = new Map(keywords.entries);
  // What follows `*` or `*args` is given by name only.
  const star = childNodes(field(callee.node, 'parameters')).find(({ text }) => text.startsWith('*'));
  const placed = parameters.filter(({ node }) => !star || node.startIndex < star.startIndex).length;
  for (const [index, { name, type, default: preset }] of parameters.entries()) {
    const otherwise = (): StaticPythonValue =>
      positional.open || keywords.open
        ? instanceOf(evaluator.evaluate(type, callee.scope))
        : evaluator.evaluate(preset, callee.scope);
    scope.given.set(name.text, rest.get(name.text)?.value ?? (index < placed ? items[index] : undefined) ?? otherwise);
    rest.delete(name.text);
  }
  for (const node of childNodes(field(callee.node, 'parameters'))) {
    const [, stars, name] = /^(\*+)\s*(\w+)/.exec(node.text) ?? [];
    if (name)
      scope.given.set(
        name,
        stars === '**' ? { ...keywords, entries: rest } : list(items.slice(placed), positional.open),
      );
  }
  return scope;
}

/** The result of a function, where it can be told which way out it takes. */
export function resultOfCall(evaluator: PythonEvaluator, callee: ClassOrFunction, given: Arguments): StaticPythonValue {
  const body = field(callee.node, 'body');
  if (callee.node.type === 'lambda') return evaluator.evaluate(body, entered(evaluator, callee, given));
  const exits = descendantsOf(callee.node, ['return_statement', 'yield']).filter(
    (exit) => enclosing(exit, 'function_definition')?.id === callee.node.id,
  );
  if (exits.length === 0 || exits.some(({ type }) => type === 'yield')) return UNKNOWN_PYTHON;
  const scope = entered(evaluator, callee, given);
  const exit = exits.find((each) => isReached(evaluator, each, scope) !== false);
  if (!exit || !isReached(evaluator, exit, scope)) return UNKNOWN_PYTHON;
  const value = evaluator.evaluate(childNodes(exit)[0], scope);
  // What a helper builds is shared by its callers, so it is not the place to describe one of them.
  return value.kind === 'call' && shortName(value.callee) === 'Field' && value.origin
    ? { ...value, origin: { value: value.origin.value } }
    : value;
}
