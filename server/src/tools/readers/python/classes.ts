import { ownValue } from './bindings';
import type { PythonEvaluator } from './evaluate';
import { field } from './nodes';
import type { PythonScope } from './scope';
import {
  list,
  scalar,
  shortName,
  UNKNOWN_PYTHON,
  type ClassOrFunction,
  type List,
  type StaticPythonValue,
} from './values';

export interface Lineage {
  /** The class and those of its ancestors that can be read. Later ones override earlier ones. */
  classes: ClassOrFunction[];
  /** The dotted names of the others, with `?` for one that has none. */
  bases: string[];
}

const lineages = new WeakMap<PythonScope, Lineage>();

export function lineageOf(evaluator: PythonEvaluator, type: ClassOrFunction): Lineage {
  const known = lineages.get(evaluator.scopeOf(type));
  if (known) return known;
  const lineage: Lineage = { classes: [], bases: [] };
  const seen = new Set<number>();
  const visit = (value: StaticPythonValue): void => {
    const base = value.kind === 'generic' ? value.base : value;
    if (base.kind !== 'class') {
      lineage.bases.push(base.kind === 'external' ? base.name : '?');
      return;
    }
    if (seen.has(base.node.id)) return;
    seen.add(base.node.id);
    const brackets = field(base.node, 'superclasses');
    const parents = brackets && evaluator.argumentsOf(brackets, base.scope).positional;
    if (parents?.open) lineage.bases.push('?');
    for (const parent of parents?.items.toReversed() ?? []) evaluator.bounded(undefined, () => visit(parent));
    lineage.classes.push(base);
  };
  visit(type);
  // A base that is unknown in the middle of a cycle may be known after it.
  if (!lineage.bases.includes('?')) lineages.set(evaluator.scopeOf(type), lineage);
  return lineage;
}

export const descendsFrom = ({ bases }: Lineage, ...names: string[]): boolean =>
  bases.some((base) => names.includes(base.slice(base.lastIndexOf('.') + 1)));

/** The classes of the same module that name this one as a base. Other modules may hold more. */
export function subclassesOf(evaluator: PythonEvaluator, { node: base, scope }: ClassOrFunction): List {
  const found = [...scope.bindings.values()].flat().flatMap(({ node }): ClassOrFunction[] => {
    const bases = node.type === 'class_definition' ? field(node, 'superclasses') : undefined;
    const { items } = evaluator.argumentsOf(bases, scope).positional;
    return items.some((each) => each.kind === 'class' && each.node.id === base.id)
      ? [{ kind: 'class', node, scope }]
      : [];
  });
  return list(found, true);
}

/** The members of an enum by name. Undefined for any other class. */
export function enumMembers(
  evaluator: PythonEvaluator,
  type: ClassOrFunction,
): Map<string, StaticPythonValue> | undefined {
  const lineage = lineageOf(evaluator, type);
  if (!descendsFrom(lineage, 'Enum', 'StrEnum', 'IntEnum')) return undefined;
  const printsValue = descendsFrom(lineage, 'StrEnum', 'IntEnum');
  const scope = evaluator.scopeOf(type);
  const members = new Map<string, StaticPythonValue>();
  let last = 0;
  for (const [name, [binding]] of scope.bindings) {
    if (name.startsWith('_') || binding?.node.type !== 'assignment') continue;
    let value = ownValue(evaluator, name, scope);
    if (!value) continue;
    if (value.kind === 'call' && shortName(value.callee) === 'auto') {
      const counted = descendsFrom(lineage, 'str') ? String(++last) : ++last;
      const isCustom = lineage.classes.some((each) => evaluator.scopeOf(each).bindings.has('_generate_next_value_'));
      value = isCustom
        ? UNKNOWN_PYTHON
        : scalar(
            descendsFrom(lineage, 'StrEnum') ? name.toLowerCase() : counted,
            value.origin && { value: value.origin.value },
          );
    }
    if (value.kind === 'scalar' && typeof value.value === 'number') last = value.value;
    members.set(name, value.kind === 'scalar' ? { ...value, member: { name, printsValue } } : UNKNOWN_PYTHON);
  }
  if (type.node.hasError) members.set('', UNKNOWN_PYTHON);
  return members;
}
