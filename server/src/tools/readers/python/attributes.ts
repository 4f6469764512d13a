import { ownValue } from './bindings';
import { entered, resultOfCall } from './calls';
import { enumMembers, lineageOf } from './classes';
import type { PythonEvaluator } from './evaluate';
import { descendantsOf, enclosing, field, spansOffset, isDecorated } from './nodes';
import {
  dict,
  external,
  list,
  keptAttribute,
  scalar,
  UNKNOWN_PYTHON,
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
  if (base.kind === 'call') {
    const initializer = classes.map((each) => ownValue(evaluator, '__init__', evaluator.scopeOf(each))).find(Boolean);
    if (initializer?.kind === 'function') {
      const assigned = descendantsOf(enclosing(initializer.node, 'class_definition') ?? initializer.node, [
        'assignment',
      ]).filter((node) => field(node, 'left')?.text === `self.${name}`);
      const [only] = assigned;
      if (only && (assigned.length > 1 || !spansOffset(initializer.node, only.startIndex))) return UNKNOWN_PYTHON;
      if (only)
        return evaluator.evaluate(field(only, 'right'), entered(evaluator, { ...initializer, self: base }, base));
    } else if (base.keywords.entries.has(name)) return keptAttribute(base.keywords, name);
  }
  const found = classes.map((each) => ownValue(evaluator, name, evaluator.scopeOf(each))).find(Boolean);
  if (found?.kind !== 'function') {
    // The fields of a model or dataclass may have been given other values.
    const isField = classes.some((each) => field(evaluator.scopeOf(each).bindings.get(name)?.[0]?.node, 'type'));
    return base.kind === 'call' && isField ? UNKNOWN_PYTHON : found;
  }
  if (isDecorated(found.node, 'property'))
    return resultOfCall(evaluator, { ...found, self: base }, { positional: list([]), keywords: dict() });
  const isBound =
    base.kind === 'call' ? !isDecorated(found.node, 'staticmethod') : isDecorated(found.node, 'classmethod');
  return isBound ? { ...found, self: base } : found;
}
