import type { Node } from '@vscode/tree-sitter-wasm';
import type { JsEvaluator } from './evaluate';
import {
  ancestorsOf,
  argumentNodes,
  jsCallee,
  childNodes,
  descendantsOf,
  field,
  FUNCTIONS,
  isBroken,
  spellingOf,
  unwrapped,
} from './nodes';
import { declaring, fillsExports, namesIn, type Declaration, type JsScope, type Write } from './scope';
import {
  array,
  isAbsent,
  isText,
  lazy,
  mapMembers,
  object,
  only,
  primitive,
  spread,
  UNDEFINED,
  UNKNOWN_JS,
  UNKNOWN_TEXT,
  type ObjectMember,
  type StaticJsValue,
} from './values';
import { bundledFunction } from './schemas/libraries';

const MAX_WRITES = 300;

/** What a variable holds, with all that the file does to it. */
export function lookUp(name: string, from: JsScope, evaluator: JsEvaluator): StaticJsValue {
  const scope = declaring(name, from);
  const declaration = scope?.script.declaredIn(scope.node).get(name);
  if (!scope || !declaration) {
    return name === 'exports' ? evaluator.modules.namespaceOf(from.script) : { kind: 'library', path: [name] };
  }
  const value = scope.values.get(name) ?? lazy(() => new Binding(name, declaration, scope, evaluator).value());
  scope.values.set(name, value);
  return value();
}

class Binding {
  constructor(
    private readonly name: string,
    private readonly declaration: Declaration,
    private readonly scope: JsScope,
    private readonly evaluator: JsEvaluator,
  ) {}

  value(): StaticJsValue {
    const { name, scope, evaluator } = this;
    const { node, pattern } = this.declaration;
    if (node.type === 'import_statement') return evaluator.modules.imported(node, pattern, scope.script);
    const bundled = bundledFunction(name, node);
    if (bundled) return bundled;

    const writes = scope.script.writesTo(name, scope.node);
    if (writes.length > MAX_WRITES) return UNKNOWN_JS;
    // Compilers and bundlers declare a variable first, and give it its one value later.
    const late = node.type === 'variable_declarator' && !field(node, 'value') && writes.find(isPlainAssignment);
    const first = late ? this.lateValue(late.node) : this.destructure(pattern, this.initial());
    return writes.filter((write) => write !== late).reduce((value, write) => this.changed(value, write), first);
  }

  private initial(): StaticJsValue {
    const { scope, evaluator } = this;
    const { node, pattern, index } = this.declaration;
    if (index !== undefined) {
      if (!scope.given) return UNKNOWN_JS;
      if (pattern.type === 'rest_pattern') return array(scope.given.slice(index));
      return this.orDefault(
        scope.given[index] ?? UNDEFINED,
        node.type.endsWith('_parameter') ? node : undefined,
        'value',
      );
    }
    if (node.type === 'enum_declaration') {
      const members = childNodes(field(node, 'body'));
      return this.enumOf(members.map((member) => [field(member, 'name') ?? member, field(member, 'value')]));
    }
    if (node.type !== 'variable_declarator') return evaluator.evaluate(node, scope);
    if (isBroken(node) || node.nextNamedSibling?.isError) return UNKNOWN_JS;
    return this.compiledEnum(unwrapped(field(node, 'value'))) ?? evaluator.evaluate(field(node, 'value'), scope);
  }

  private lateValue(assignment: Node): StaticJsValue {
    const around = ancestorsOf(assignment).filter((node) => node.startIndex > this.scope.node.startIndex);
    const compiled = this.compiledEnum(around.find(({ type }) => type === 'call_expression'));
    if (compiled) return compiled;
    if (around.some(({ type }) => /^(?:if|for|for_in|while|switch|try)_statement|^(?:ternary|binary)_/.test(type)))
      return UNKNOWN_JS;
    const isDirect = this.isCertain(assignment);
    return this.evaluator.evaluate(
      field(assignment, 'right'),
      isDirect ? this.scope : this.scope.script.scopeAt(assignment),
    );
  }

  /** `(function (E) { E["A"] = "a"; })(E || (E = {}))`, and its kin. */
  private compiledEnum(call: Node | undefined): StaticJsValue | undefined {
    const maker = unwrapped(field(call, 'function'));
    if (!call || !maker || !FUNCTIONS.has(maker.type) || argumentNodes(call)[0]?.type !== 'binary_expression')
      return undefined;
    if (descendantsOf(maker, ['call_expression', 'variable_declarator']).length > 0) return undefined;
    const entries = descendantsOf(maker, ['assignment_expression']).flatMap(
      (assignment): [Node, Node | undefined][] => {
        const key = field(field(assignment, 'left'), 'index') ?? field(field(assignment, 'left'), 'property');
        // The others lead from a number back to its name.
        return key && key.type !== 'assignment_expression' ? [[key, field(assignment, 'right')]] : [];
      },
    );
    return entries.length > 0 ? this.enumOf(entries) : undefined;
  }

  private enumOf(entries: [key: Node | undefined, value: Node | undefined][]): StaticJsValue {
    const result = object();
    let previous = primitive(-1);
    for (const [key, written] of entries) {
      const next =
        previous.kind === 'primitive' && typeof previous.value === 'number'
          ? primitive(previous.value + 1)
          : UNKNOWN_JS;
      const value = (previous = written ? this.evaluator.evaluate(written, this.scope) : next);
      result.members.set(spellingOf(key) ?? '', { value: () => value });
    }
    return result;
  }

  private destructure(pattern: Node | undefined, value: StaticJsValue): StaticJsValue {
    if (!pattern) return UNKNOWN_JS;
    if (pattern.type.includes('identifier') || pattern.type === 'rest_pattern') return value;
    if (pattern.type.endsWith('assignment_pattern')) {
      return this.destructure(field(pattern, 'left'), this.orDefault(value, pattern, 'right'));
    }
    const parts = childNodes(pattern);
    const part = parts.find((candidate) => namesIn(candidate).includes(this.name));
    if (!part) return UNKNOWN_JS;
    if (pattern.type === 'array_pattern') {
      const index = pattern.children.filter((child) => child?.type === ',' && child.endIndex <= part.startIndex).length;
      return part.type === 'rest_pattern'
        ? UNKNOWN_JS
        : this.destructure(part, this.evaluator.read(value, String(index)));
    }
    const keyOfPart = (node: Node): string | undefined => spellingOf(field(node, 'key') ?? field(node, 'left') ?? node);
    if (part.type === 'rest_pattern') {
      return value.kind === 'object' ? only(value, (key) => !parts.map(keyOfPart).includes(key)) : UNKNOWN_JS;
    }
    return this.destructure(field(part, 'value') ?? part, this.evaluator.read(value, keyOfPart(part)));
  }

  private orDefault(value: StaticJsValue, holder: Node | undefined, name: string): StaticJsValue {
    const fallback = field(holder, name);
    return fallback && isAbsent(value) ? this.evaluator.evaluate(fallback, this.scope) : value;
  }

  private isCertain(write: Node): boolean {
    return ancestorsOf(write)[1]?.id === this.scope.node.id;
  }

  private changed(value: StaticJsValue, { node, path }: Write): StaticJsValue {
    const [key, ...rest] = path;
    if (value.kind === 'library' || value.kind === 'function') return path.length > 0 ? value : UNKNOWN_JS;
    if (path.length === 0) return this.overwritten(value, node);
    if (value.kind !== 'object') return UNKNOWN_JS;
    if (key === undefined) return rest.length > 0 ? mapMembers(value, () => UNKNOWN_JS) : { ...value, open: true };

    const earlier = value.members.get(key);
    let member: ObjectMember = { value: () => UNKNOWN_JS, maybe: !earlier || node.type === 'unary_expression' };
    if (rest.length > 0 || node.type === 'call_expression') {
      if (earlier) member = { ...earlier, value: lazy(() => this.changed(earlier.value(), { node, path: rest })) };
    } else if (node.type === 'assignment_expression' && this.isCertain(node)) {
      member = this.evaluator.memberAt(field(field(node, 'left'), 'property'), field(node, 'right'), this.scope);
    }
    return { ...value, members: new Map(value.members).set(key, member) };
  }

  private overwritten(value: StaticJsValue, write: Node): StaticJsValue {
    const callee = write.type === 'call_expression' ? jsCallee(write) : undefined;
    if (value.kind === 'array' && (callee === 'push' || callee === 'unshift')) return { ...value, open: true };
    if (value.kind !== 'object' || !callee) return isText(value) ? UNKNOWN_TEXT : UNKNOWN_JS;
    if (!fillsExports(write)) return { ...value, open: true };
    // The exports of a module that a bundler took in, as getters.
    const getters = this.evaluator.evaluate(argumentNodes(write)[1], this.scope);
    return getters.kind === 'object'
      ? spread(
          value,
          mapMembers(getters, (get) => this.evaluator.call(get, [])),
        )
      : UNKNOWN_JS;
  }
}

function isPlainAssignment({ node, path }: Write): boolean {
  return path.length === 0 && node.type === 'assignment_expression' && field(node, 'left')?.type === 'identifier';
}
