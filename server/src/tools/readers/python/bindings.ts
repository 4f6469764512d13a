import type { Node } from '@vscode/tree-sitter-wasm';
import { isReached } from './branches';
import { applyPythonOperator } from './builtins';
import type { PythonEvaluator } from './evaluate';
import { childNodes, field, spansOffset } from './nodes';
import type { Binding, PythonScope } from './scope';
import { external, pythonText, UNKNOWN_PYTHON, type StaticPythonValue } from './values';

/** What a name stands for at an offset. Undefined if nothing defines it. */
export function lookup(
  evaluator: PythonEvaluator,
  name: string,
  start: PythonScope,
  at = Infinity,
): StaticPythonValue | undefined {
  let offset = at;
  let inFunction = false;
  for (let scope: PythonScope | undefined = start; scope; scope = scope.parent) {
    const found = scope.kind === 'class' && inFunction ? undefined : ownValue(evaluator, name, scope, offset, at);
    if (found) return found;
    if (scope.kind === 'function') [offset, inFunction] = [Infinity, true];
  }
  // Annotations may name what is defined further down.
  return at === Infinity ? undefined : ownValue(evaluator, name, start.module, Infinity, at);
}

/** What a scope itself gives a name, by the last statement that ends before `before`. */
export function ownValue(
  evaluator: PythonEvaluator,
  name: string,
  scope: PythonScope,
  before = Infinity,
  at = before,
): StaticPythonValue | undefined {
  const runs = (binding: Binding): boolean | undefined => {
    if (!binding.branch || spansOffset(binding.branch, at)) return true;
    if (scope.kind !== 'function' || binding.node.type === 'for_statement') return undefined;
    if (!binding.reach) {
      // A cycle ends here.
      binding.reach = {};
      binding.reach.isReached = isReached(evaluator, binding.node, scope);
    }
    return binding.reach.isReached;
  };
  const written = (scope.bindings.get(name) ?? []).filter(
    ({ node }) =>
      (node.endIndex <= before || node.type === 'for_statement') &&
      (node.type !== 'assignment' || field(node, 'right')),
  );
  const isOnly = written.length === 1 && !scope.given.has(name);
  const bindings = isOnly ? written : written.filter((each) => runs(each) !== false);
  const last = bindings.at(-1);
  if (!last) return scope.given.get(name) ?? fromWildcards(evaluator, name, scope);
  const imported = bindings.find((binding) => binding.imported);
  const isCertain = isOnly || runs(last);
  const binding = isCertain ? last : imported;
  if (!binding || scope.isReassigned(name)) return UNKNOWN_PYTHON;
  if (!binding.value) {
    // A cycle ends here.
    binding.value = UNKNOWN_PYTHON;
    binding.value = (scope.mutations.get(name) ?? []).reduce(
      (value, { keys, onlyAdds }) =>
        changed(
          value,
          keys.map((key) => (key.type === 'string' ? pythonText(evaluator.evaluate(key, scope)) : undefined)),
          onlyAdds,
        ),
      evaluator.bounded(UNKNOWN_PYTHON, () => boundValue(evaluator, binding, scope)),
    );
  }
  return binding.value;
}

function boundValue(
  evaluator: PythonEvaluator,
  { node, name, imported }: Binding,
  scope: PythonScope,
): StaticPythonValue {
  if (imported) return importedValue(evaluator, imported.module, imported.member, scope);
  let right = field(node, 'right');
  switch (node.type) {
    case 'function_definition':
    case 'class_definition':
      return { kind: node.type === 'class_definition' ? 'class' : 'function', node, scope };
    case 'type_alias_statement':
      return evaluator.evaluate(childNodes(node).at(-1), scope);
    case 'augmented_assignment': {
      const before = lookup(evaluator, name.text, scope, node.startIndex) ?? UNKNOWN_PYTHON;
      return applyPythonOperator(
        field(node, 'operator')?.text.slice(0, -1) ?? '',
        before,
        evaluator.evaluate(right, scope),
      );
    }
    case 'assignment':
      while (right?.type === 'assignment') right = field(right, 'right');
      return node.hasError && right?.type !== 'dictionary'
        ? UNKNOWN_PYTHON
        : unpacked(field(node, 'left'), name, evaluator.evaluate(right, scope));
    default:
      return UNKNOWN_PYTHON;
  }
}

function importedValue(
  evaluator: PythonEvaluator,
  name: string,
  member: string | undefined,
  { source }: PythonScope,
): StaticPythonValue {
  const path = member === undefined ? name : `${name}${name.endsWith('.') ? '' : '.'}${member}`;
  const parent = member === undefined ? undefined : evaluator.modules.find(name, source);
  const own = parent && member !== undefined ? ownValue(evaluator, member, parent) : undefined;
  if (own && own.kind !== 'unknown') return own;
  const scope = evaluator.modules.find(path, source);
  return scope ? { kind: 'module', scope } : (own ?? external(path));
}

function fromWildcards(evaluator: PythonEvaluator, name: string, scope: PythonScope): StaticPythonValue | undefined {
  // Taken out while they are searched, since modules may import each other.
  const wildcards = scope.wildcards.splice(0);
  const modules = wildcards.toReversed().flatMap((wildcard) => evaluator.modules.find(wildcard, scope.source) ?? []);
  // One that defines the name comes first, since those that import it often do so from this very package.
  const definer = modules.find(({ bindings }) => bindings.get(name)?.some(({ imported }) => !imported));
  let found: StaticPythonValue | undefined;
  for (const module of definer ? [definer] : modules) found ??= ownValue(evaluator, name, module);
  scope.wildcards.push(...wildcards);
  return found;
}

/** The part of a value that goes to one name of a target such as `a, (b, c)`. */
export function unpacked(target: Node | undefined, name: Node, value: StaticPythonValue): StaticPythonValue {
  if (target?.id === name.id) return value;
  const parts = childNodes(target);
  if (value.kind !== 'list' || value.open || parts.length !== value.items.length) return UNKNOWN_PYTHON;
  const index = parts.findIndex((part) => spansOffset(part, name.startIndex));
  return unpacked(parts[index], name, value.items[index] ?? UNKNOWN_PYTHON);
}

/** What is still known of a list or dict after code has changed it at these keys. */
function changed(value: StaticPythonValue, keys: (string | undefined)[], onlyAdds: boolean): StaticPythonValue {
  if (value.kind !== 'list' && value.kind !== 'dict') return value;
  const [key, ...rest] = keys;
  if (key === undefined || value.kind === 'list')
    return onlyAdds && keys.length === 0 ? { ...value, open: true } : UNKNOWN_PYTHON;
  const entry = value.entries.get(key);
  const member = entry && (rest.length > 0 || onlyAdds) ? changed(entry.value, rest, onlyAdds) : UNKNOWN_PYTHON;
  return { ...value, entries: new Map(value.entries).set(key, { ...entry, value: member }) };
}
