import type { Node } from '@vscode/tree-sitter-wasm';
import { operate } from './builtins';
import type { Evaluator } from './evaluate';
import { childrenOf, field, holds } from './nodes';
import type { Binding, Scope } from './scope';
import { external, textOf, UNKNOWN, type Value } from './values';

/** What a name stands for at an offset. Undefined if nothing defines it. */
export function lookup(evaluator: Evaluator, name: string, start: Scope, at = Infinity): Value | undefined {
  let offset = at;
  let inFunction = false;
  for (let scope: Scope | undefined = start; scope; scope = scope.parent) {
    const found = scope.kind === 'class' && inFunction ? undefined : ownValue(evaluator, name, scope, offset, at);
    if (found) return found;
    if (scope.kind === 'function') [offset, inFunction] = [Infinity, true];
  }
  // Annotations may name what is defined further down.
  return at === Infinity ? undefined : ownValue(evaluator, name, start.module, Infinity, at);
}

/** What a scope itself gives a name, by the last statement that ends before `before`. */
export function ownValue(
  evaluator: Evaluator,
  name: string,
  scope: Scope,
  before = Infinity,
  at = before,
): Value | undefined {
  const bindings = (scope.bindings.get(name) ?? []).filter(
    ({ node }) =>
      (node.endIndex <= before || node.type === 'for_statement') &&
      (node.type !== 'assignment' || field(node, 'right')),
  );
  const last = bindings.at(-1);
  if (!last) return scope.given.get(name) ?? fromWildcards(evaluator, name, scope);
  const imported = bindings.find((binding) => binding.imported);
  const isCertain = !last.branch || holds(last.branch, at) || (bindings.length === 1 && !scope.given.has(name));
  const binding = isCertain ? last : imported;
  if (!binding || scope.isReassigned(name)) return UNKNOWN;
  if (!binding.value) {
    // A cycle ends here.
    binding.value = UNKNOWN;
    binding.value = (scope.mutations.get(name) ?? []).reduce(
      (value, { keys, onlyAdds }) =>
        changed(
          value,
          keys.map((key) => (key.type === 'string' ? textOf(evaluator.evaluate(key, scope)) : undefined)),
          onlyAdds,
        ),
      evaluator.bounded(UNKNOWN, () => boundValue(evaluator, binding, scope)),
    );
  }
  return binding.value;
}

function boundValue(evaluator: Evaluator, { node, name, imported }: Binding, scope: Scope): Value {
  if (imported) return importedValue(evaluator, imported.module, imported.member, scope);
  let right = field(node, 'right');
  switch (node.type) {
    case 'function_definition':
    case 'class_definition':
      return { kind: node.type === 'class_definition' ? 'class' : 'function', node, scope };
    case 'type_alias_statement':
      return evaluator.evaluate(childrenOf(node).at(-1), scope);
    case 'augmented_assignment': {
      const before = lookup(evaluator, name.text, scope, node.startIndex) ?? UNKNOWN;
      return operate(field(node, 'operator')?.text.slice(0, -1) ?? '', before, evaluator.evaluate(right, scope));
    }
    case 'assignment':
      while (right?.type === 'assignment') right = field(right, 'right');
      return node.hasError && right?.type !== 'dictionary'
        ? UNKNOWN
        : unpacked(field(node, 'left'), name, evaluator.evaluate(right, scope));
    default:
      return UNKNOWN;
  }
}

function importedValue(evaluator: Evaluator, name: string, member: string | undefined, { source }: Scope): Value {
  const path = member === undefined ? name : `${name}${name.endsWith('.') ? '' : '.'}${member}`;
  const parent = member === undefined ? undefined : evaluator.modules.find(name, source);
  const own = parent && member !== undefined ? ownValue(evaluator, member, parent) : undefined;
  if (own && own.kind !== 'unknown') return own;
  const scope = evaluator.modules.find(path, source);
  return scope ? { kind: 'module', scope } : (own ?? external(path));
}

function fromWildcards(evaluator: Evaluator, name: string, scope: Scope): Value | undefined {
  // Taken out while they are searched, since modules may import each other.
  const wildcards = scope.wildcards.splice(0);
  let found: Value | undefined;
  for (const wildcard of wildcards) {
    const module = evaluator.modules.find(wildcard, scope.source);
    found = (module && ownValue(evaluator, name, module)) ?? found;
  }
  scope.wildcards.push(...wildcards);
  return found;
}

/** The part of a value that goes to one name of a target such as `a, (b, c)`. */
export function unpacked(target: Node | undefined, name: Node, value: Value): Value {
  if (target?.id === name.id) return value;
  const parts = childrenOf(target);
  if (value.kind !== 'list' || value.open || parts.length !== value.items.length) return UNKNOWN;
  const index = parts.findIndex((part) => holds(part, name.startIndex));
  return unpacked(parts[index], name, value.items[index] ?? UNKNOWN);
}

/** What is still known of a list or dict after code has changed it at these keys. */
function changed(value: Value, keys: (string | undefined)[], onlyAdds: boolean): Value {
  if (value.kind !== 'list' && value.kind !== 'dict') return value;
  const [key, ...rest] = keys;
  if (key === undefined || value.kind === 'list')
    return onlyAdds && keys.length === 0 ? { ...value, open: true } : UNKNOWN;
  const entry = value.entries.get(key);
  const member = entry && (rest.length > 0 || onlyAdds) ? changed(entry.value, rest, onlyAdds) : UNKNOWN;
  return { ...value, entries: new Map(value.entries).set(key, { ...entry, value: member }) };
}
