import type { Node } from '@vscode/tree-sitter-wasm';
import { ownValue } from './bindings';
import { isReached } from './branches';
import { entered, noArguments, resultOfCall } from './calls';
import { enumMembers, lineageOf } from './classes';
import type { PythonEvaluator } from './evaluate';
import { descendantsOf, enclosing, field, spansOffset, isDecorated } from './nodes';
import { constraintsOf, isField } from './pydantic';
import {
  external,
  list,
  keptAttribute,
  scalar,
  UNKNOWN_PYTHON,
  type Arguments,
  type ClassOrFunction,
  type StaticPythonValue,
} from './values';

/** What `base.name` stands for. */
export function attribute(evaluator: PythonEvaluator, base: StaticPythonValue, name: string): StaticPythonValue {
  if (base.kind === 'external') return external(`${base.name}.${name}`);
  if (base.kind === 'module') {
    const submodule =
      base.scope.source.path.endsWith('__init__.py') && evaluator.modules.find(`.${name}`, base.scope.source);
    const own = ownValue(evaluator, name, base.scope);
    return own && own.kind !== 'unknown' ? own : submodule ? { kind: 'module', scope: submodule } : UNKNOWN_PYTHON;
  }
  if (base.kind === 'scalar' && base.member) {
    if (name === 'value' || name === 'name')
      return name === 'name' ? scalar(base.member.name) : scalar(base.value, base.origin);
  }
  if (base.kind === 'class' || base.kind === 'function') {
    if (name === '__name__') return scalar(field(base.node, 'name')?.text ?? '');
    if (name === '__doc__') return evaluator.docstringOf(base) ?? scalar(null);
  }
  const type = base.kind === 'call' ? base.callee : base;
  if (name === '__class__' && base.kind === 'call' && type.kind === 'class') return type;
  if (name === '__doc__' && type.kind === 'class') return attribute(evaluator, type, name);
  const found =
    type.kind === 'class'
      ? evaluator.bounded(UNKNOWN_PYTHON, () => classMember(evaluator, base, type, name))
      : undefined;
  return found ?? { kind: 'attribute', base, name };
}

function classMember(
  evaluator: PythonEvaluator,
  base: StaticPythonValue,
  type: ClassOrFunction,
  name: string,
): StaticPythonValue | undefined {
  const member = enumMembers(evaluator, type)?.get(name);
  if (member) return member;
  const classes = lineageOf(evaluator, type).classes.toReversed();
  const found = classes.map((each) => ownValue(evaluator, name, evaluator.scopeOf(each))).find(Boolean);
  if (found?.kind === 'function') {
    if (isDecorated(found.node, 'property') || isDecorated(found.node, 'cached_property'))
      return resultOfCall(evaluator, { ...found, self: base }, noArguments());
    if (isDecorated(found.node, 'classmethod')) return { ...found, self: type };
    return base.kind === 'call' && !isDecorated(found.node, 'staticmethod') ? { ...found, self: base } : found;
  }
  if (base.kind !== 'call') return found;
  const given = initialised(evaluator, base, classes, base, name);
  if (given) return given;
  // The fields of a model or dataclass may have been given other values.
  const isTyped = classes.some((each) => field(evaluator.scopeOf(each).bindings.get(name)?.[0]?.node, 'type'));
  if (isTyped && (base.keywords.open || base.positional.open || base.positional.items.length > 0))
    return UNKNOWN_PYTHON;
  return found && isField(found) ? (keptAttribute(constraintsOf(found), 'default') ?? UNKNOWN_PYTHON) : found;
}

/** The assignments of a class to a target. They are found by their text, as a walk of a large class is slow. */
function assignmentsIn({ node: owner }: ClassOrFunction, target: string): Node[] {
  const { text, startIndex } = owner;
  const found: Node[] = [];
  for (let at = text.indexOf(target); at >= 0; at = text.indexOf(target, at + 1)) {
    const end = at + target.length;
    if (!/^\s*(?::|[+|]?=(?!=))/.test(text.slice(end, end + 40))) continue;
    const node = owner.namedDescendantForIndex(startIndex + at, startIndex + end)?.parent;
    const isOwn = node?.type.endsWith('assignment') && enclosing(node, 'class_definition')?.id === owner.id;
    if (node && isOwn && field(node, 'left')?.text === target) found.push(node);
  }
  return found;
}

/** What the `__init__` of the first of these classes to have one, and those that it calls, give `self.name`. */
function initialised(
  evaluator: PythonEvaluator,
  self: StaticPythonValue,
  classes: ClassOrFunction[],
  given: Arguments,
  name: string,
): StaticPythonValue | undefined {
  const index = classes.findIndex((each) => evaluator.scopeOf(each).bindings.has('__init__'));
  const owner = classes[index];
  const initializer = owner && ownValue(evaluator, '__init__', evaluator.scopeOf(owner));
  if (!owner || initializer?.kind !== 'function') return keptAttribute(given.keywords, name);
  const assigned = assignmentsIn(owner, `self.${name}`);
  if (assigned.some((node) => !spansOffset(initializer.node, node.startIndex))) return UNKNOWN_PYTHON;
  const scope = entered(evaluator, { ...initializer, self }, given);
  const last = assigned.findLast((node) => isReached(evaluator, node, scope) !== false);
  if (last) {
    const isOnly = assigned.length === 1 && !classes.some((each) => evaluator.scopeOf(each).bindings.has(name));
    const isCertain = last.type === 'assignment' && (isOnly || isReached(evaluator, last, scope));
    return isCertain ? evaluator.evaluate(field(last, 'right'), scope) : UNKNOWN_PYTHON;
  }
  const handover = descendantsOf(initializer.node, ['call']).find((node) =>
    field(node, 'function')?.text.endsWith('.__init__'),
  );
  if (!handover) return undefined;
  const { positional, keywords } = evaluator.argumentsOf(field(handover, 'arguments'), scope);
  // `Base.__init__(self, …)` names the instance, and `super().__init__(…)` does not.
  const items = positional.items.slice(handover.text.startsWith('super') ? 0 : 1);
  return initialised(
    evaluator,
    self,
    classes.slice(index + 1),
    { positional: list(items, positional.open), keywords },
    name,
  );
}
