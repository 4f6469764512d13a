import { callFunction, callMethod, iterated } from './builtins';
import { enumMembers } from './classes';
import type { Evaluator } from './evaluate';
import { childrenOf, descendantsOf, enclosing, field, parametersOf } from './nodes';
import { modelSchema } from './schema';
import { Scope } from './scope';
import { dict, list, shortName, UNKNOWN, type Arguments, type Definition, type List, type Value } from './values';

/** Arguments that nothing is known of. */
export const anyArguments = (): Arguments => ({ positional: list([], true), keywords: dict({}, true) });
export const instanceOf = (callee: Value): Value => ({ kind: 'call', callee, ...anyArguments() });

export function iterate(evaluator: Evaluator, value: Value): List {
  const members = value.kind === 'class' ? enumMembers(evaluator, value) : undefined;
  return members ? list([...members.values()]) : iterated(value);
}

export function call(evaluator: Evaluator, callee: Value, given: Arguments): Value {
  if (callee.kind === 'function') return run(evaluator, callee, given);
  if (callee.kind === 'attribute') {
    const { base, name } = callee;
    if (base.kind === 'scalar' || base.kind === 'list' || base.kind === 'dict') return callMethod(base, name, given);
    if (base.kind === 'class' && (name === 'model_json_schema' || name === 'schema'))
      return modelSchema(evaluator, base);
  }
  const [first] = given.positional.items;
  if (callee.kind === 'external' && first?.kind === 'class' && /^(?:list|tuple)$/.test(callee.name))
    return iterate(evaluator, first);
  return (
    (callee.kind === 'external' ? callFunction(callee.name, given) : undefined) ?? { kind: 'call', callee, ...given }
  );
}

export function enter({ kind, node, scope }: Definition): Scope {
  const body = field(node, 'body');
  return new Scope(kind, scope.source, body?.type === 'block' ? [body] : [], scope);
}

/** The names within a function that is called with these arguments. */
export function entered(evaluator: Evaluator, callee: Definition, { positional, keywords }: Arguments): Scope {
  const scope = enter(callee);
  const items = callee.self ? [callee.self, ...positional.items] : positional.items;
  const parameters = parametersOf(callee.node);
  const rest = new Map(keywords.entries);
  for (const [index, { name, type, default: preset }] of parameters.entries()) {
    const otherwise = (): Value =>
      positional.open || keywords.open
        ? instanceOf(evaluator.evaluate(type, callee.scope))
        : evaluator.evaluate(preset, callee.scope);
    scope.given.set(name.text, rest.get(name.text)?.value ?? items[index] ?? otherwise());
    rest.delete(name.text);
  }
  for (const node of childrenOf(field(callee.node, 'parameters'))) {
    const [, stars, name] = /^(\*+)\s*(\w+)/.exec(node.text) ?? [];
    if (name) scope.given.set(name, stars === '**' ? { ...keywords, entries: rest } : UNKNOWN);
  }
  return scope;
}

/** The result of a function that has one way out. */
export function run(evaluator: Evaluator, callee: Definition, given: Arguments): Value {
  const body = field(callee.node, 'body');
  if (callee.node.type === 'lambda') return evaluator.evaluate(body, entered(evaluator, callee, given));
  const exits = descendantsOf(callee.node, ['return_statement', 'yield']).filter(
    (exit) => enclosing(exit, 'function_definition')?.id === callee.node.id,
  );
  const [exit] = exits;
  if (exits.length !== 1 || exit?.parent?.id !== body?.id) return UNKNOWN;
  const value = evaluator.evaluate(childrenOf(exit)[0], entered(evaluator, callee, given));
  // What a helper builds is shared by its callers, so it is not the place to describe one of them.
  return value.kind === 'call' && shortName(value.callee) === 'Field' && value.origin
    ? { ...value, origin: { value: value.origin.value } }
    : value;
}
