import type { Node } from '@vscode/tree-sitter-wasm';
import { attribute } from './attributes';
import { lookup, unpacked } from './bindings';
import { asDict, concatenated, isTruthy, joined, operate, printed } from './builtins';
import { anyArguments, call, enter, instanceOf, iterate } from './calls';
import { docstringOrigin, keywordAdder, literalOrigin, memberAdder, slotIn } from './edits';
import type { Modules } from './modules';
import {
  childrenOf,
  descendantsOf,
  enclosing,
  field,
  holds,
  isDecorated,
  parametersOf,
  stringIn,
  tokenOf,
} from './nodes';
import { Scope } from './scope';
import { cleandoc, decode } from './strings';
import {
  dict,
  external,
  list,
  memberOf,
  merge,
  primitiveOf,
  scalar,
  textOf,
  UNKNOWN,
  type Arguments,
  type Definition,
  type Dict,
  type List,
  type Value,
} from './values';

const MAX_DEPTH = 120;
/** For one tool, so that a tangled one does not cost the others theirs, and for all of a file. */
const MAX_STEPS = 50_000;
const MAX_TOTAL_STEPS = 400_000;

/** Works out what expressions stand for, without running them. Whatever it cannot follow is unknown. */
export class Evaluator {
  private depth = 0;
  private steps = 0;
  private limit = MAX_STEPS;
  private readonly inner = new Map<Scope, Map<number, Scope>>();

  constructor(readonly modules: Modules) {}

  renew(): void {
    this.limit = Math.min(this.steps + MAX_STEPS, MAX_TOTAL_STEPS);
  }

  /** Does a step of work that may recurse, unless the bounds on depth and steps are reached. */
  bounded<T>(otherwise: T, work: () => T): T {
    if (this.depth >= MAX_DEPTH || this.steps >= this.limit) return otherwise;
    this.steps++;
    this.depth++;
    const result = work();
    this.depth--;
    return result;
  }

  evaluate(node: Node | undefined, scope: Scope): Value {
    if (!node) return UNKNOWN;
    const value = this.bounded(UNKNOWN, () => this.compute(node, scope));
    return value.origin ? value : { ...value, origin: { value: tokenOf(node, scope.source) } };
  }

  /** The type that a string in an annotation spells. */
  forwardReference(value: Value, scope: Scope): Value {
    const text = textOf(value);
    const token = value.origin?.value;
    if (text === undefined || !token) return UNKNOWN;
    const written = token.source === scope.source ? scope : this.modules.of(token.source);
    const offset = token.offset + token.source.text.slice(token.offset, token.offset + token.length).indexOf(text);
    if (offset < token.offset) return UNKNOWN;
    // As in a function, names that are defined further down are in reach.
    const later = new Scope('function', token.source, [], written.kind === 'class' ? written.parent : written);
    return this.evaluate(this.modules.expressionAt(offset, text, token.source), later);
  }

  docstringOf({ node, scope }: Definition): Value | undefined {
    // Code that sets `f.__doc__` decides the text when it runs.
    if (scope.source.text.includes(`${field(node, 'name')?.text ?? ''}.__doc__ =`)) return UNKNOWN;
    const body = field(node, 'body');
    const [first] = childrenOf(body);
    const literal = stringIn(first);
    if (!literal) return !first || node.hasError ? UNKNOWN : undefined;
    const text = textOf(this.evaluate(literal, scope));
    return text === undefined ? UNKNOWN : scalar(cleandoc(text), docstringOrigin(tokenOf(literal, scope.source)));
  }

  /** The names within a class, or within a function whose arguments are not known. */
  scopeOf(definition: Definition): Scope {
    const { kind, node, scope } = definition;
    const known = this.inner.get(scope) ?? new Map<number, Scope>();
    this.inner.set(scope, known);
    let inner = known.get(node.id);
    if (!inner) known.set(node.id, (inner = enter(definition)));
    else return inner;
    if (kind === 'class') return inner;
    const owner = enclosing(node, 'class_definition');
    for (const [index, { name, type }] of parametersOf(node).entries()) {
      const isSelf =
        index === 0 && owner && scope.kind === 'class' && scope.parent && !isDecorated(node, 'staticmethod');
      const callee: Value = isSelf
        ? { kind: 'class', node: owner, scope: scope.parent ?? scope }
        : this.evaluate(type, scope);
      inner.given.set(name.text, instanceOf(callee));
    }
    return inner;
  }

  /** The scopes in which a node is reached: one for each round of the loops around it whose items are known. */
  scopesAt(node: Node, module: Scope): Scope[] {
    const ancestors: Node[] = [];
    for (let each = node.parent; each; each = each.parent) ancestors.unshift(each);
    return ancestors.reduce(
      (scopes, outer) => {
        const body = field(outer, 'body');
        if (!body || !holds(body, node.startIndex)) return scopes;
        return scopes.flatMap((scope) => {
          if (outer.type === 'class_definition') return this.scopeOf({ kind: 'class', node: outer, scope });
          if (/^(?:function_definition|lambda)$/.test(outer.type))
            return this.scopeOf({ kind: 'function', node: outer, scope });
          const loop =
            outer.type === 'for_statement' ? outer : childrenOf(outer).find(({ type }) => type === 'for_in_clause');
          if (!loop) return scope;
          const { items } = this.itemsOf(field(loop, 'right'), scope);
          return (items.length > 0 ? items : [UNKNOWN]).flatMap((item) =>
            this.bounded([], () => [this.round(loop, item, scope)]),
          );
        });
      },
      [module],
    );
  }

  argumentsOf(node: Node | undefined, scope: Scope): Arguments {
    if (!node || node.hasError) return anyArguments();
    if (node.type === 'generator_expression')
      return { positional: list([this.evaluate(node, scope)]), keywords: dict() };
    const children = childrenOf(node);
    const isKeyword = ({ type }: Node): boolean => type === 'keyword_argument' || type === 'dictionary_splat';
    return {
      positional: this.sequence(
        children.filter((child) => !isKeyword(child)),
        scope,
      ),
      keywords: this.mapping(children.filter(isKeyword), scope),
    };
  }

  private compute(node: Node, scope: Scope): Value {
    const of = (name: string): Value => this.evaluate(field(node, name), scope);
    const literal = (value: Value): Value => ({ ...value, origin: literalOrigin(tokenOf(node, scope.source)) });
    const children = childrenOf(node);
    if (node.isMissing || (node.hasError && !/^(?:dictionary|call)$/.test(node.type))) return UNKNOWN;
    switch (node.type) {
      case 'identifier':
        return lookup(this, node.text, scope, node.startIndex) ?? external(node.text);
      case 'true':
      case 'false':
      case 'none':
        return literal(scalar(node.type === 'none' ? null : node.type === 'true'));
      case 'ellipsis':
        return external('Ellipsis');
      case 'integer':
      case 'float':
      case 'unary_operator': {
        const number = Number(node.text.replaceAll('_', ''));
        if (Number.isFinite(number)) return literal(scalar(number));
        return node.text.startsWith('-') ? operate('-', scalar(0), of('argument')) : UNKNOWN;
      }
      case 'string':
      case 'concatenated_string': {
        const parts = (node.type === 'string' ? [node] : children).flatMap((part) => this.stringParts(part, scope));
        return descendantsOf(node, ['interpolation', 'comment']).length > 0 ? joined(parts) : literal(joined(parts));
      }
      case 'type':
      case 'parenthesized_expression':
        return this.evaluate(children[0], scope);
      case 'list':
      case 'tuple':
      case 'set':
      case 'expression_list':
        return this.sequence(children, scope);
      case 'dictionary': {
        const add = node.hasError ? undefined : memberAdder(slotIn(node, scope.source));
        const value = this.mapping(children, scope);
        return {
          ...value,
          open: value.open === true || node.hasError,
          origin: { value: tokenOf(node, scope.source), add },
        };
      }
      case 'list_comprehension':
      case 'generator_expression':
        return this.comprehension(children, scope);
      case 'attribute':
        return attribute(this, of('object'), field(node, 'attribute')?.text ?? '');
      case 'member_type':
        return attribute(this, this.evaluate(children[0], scope), children[1]?.text ?? '');
      case 'subscript':
      case 'generic_type':
        return this.subscript(
          this.evaluate(children[0], scope),
          this.sequence(node.type === 'subscript' ? children.slice(1) : childrenOf(children[1]), scope),
        );
      case 'union_type':
        return operate('|', this.evaluate(children[0], scope), this.evaluate(children[1], scope));
      case 'binary_operator':
        return operate(field(node, 'operator')?.text ?? '', of('left'), of('right'));
      case 'boolean_operator': {
        const left = of('left');
        const truth = isTruthy(left);
        if (truth === undefined) return UNKNOWN;
        return truth === (field(node, 'operator')?.text === 'or') ? left : of('right');
      }
      case 'conditional_expression': {
        const truth = isTruthy(this.evaluate(children[1], scope));
        return truth === undefined ? UNKNOWN : this.evaluate(children[truth ? 0 : 2], scope);
      }
      case 'lambda':
        return { kind: 'function', node, scope };
      case 'call': {
        const brackets = field(node, 'arguments');
        const value = call(this, of('function'), this.argumentsOf(brackets, scope));
        if (value.kind !== 'call' || value.origin || brackets?.type !== 'argument_list' || node.hasError) return value;
        return {
          ...value,
          origin: { value: tokenOf(node, scope.source), add: keywordAdder(slotIn(brackets, scope.source)) },
        };
      }
      default:
        return UNKNOWN;
    }
  }

  private stringParts(node: Node, scope: Scope): (string | undefined)[] {
    const children = childrenOf(node);
    const prefix = children[0]?.text ?? '';
    if (/[bt]/i.test(prefix)) return [undefined];
    return children.slice(1, -1).map((part) => {
      if (part.type !== 'interpolation') return decode(part.text, prefix);
      const isPlain = childrenOf(part).length === 1 && !/=\s*\}$/.test(part.text);
      return isPlain ? printed(this.evaluate(field(part, 'expression'), scope)) : undefined;
    });
  }

  private sequence(nodes: Node[], scope: Scope): List {
    return concatenated(
      nodes.map((node) =>
        node.type === 'list_splat' ? this.itemsOf(childrenOf(node)[0], scope) : list([this.evaluate(node, scope)]),
      ),
    );
  }

  private mapping(nodes: Node[], scope: Scope): Dict {
    return merge(
      ...nodes.map((node): Dict => {
        if (node.type === 'dictionary_splat') return asDict(this.evaluate(childrenOf(node)[0], scope));
        const key = field(node, node.type === 'pair' ? 'key' : 'name');
        const name = node.type === 'pair' ? textOf(this.evaluate(key, scope)) : key?.text;
        if (!key || name === undefined) return dict({}, true);
        const value =
          node.hasError && field(node, 'value')?.type !== 'dictionary'
            ? UNKNOWN
            : this.evaluate(field(node, 'value'), scope);
        return { kind: 'dict', entries: new Map([[name, { key: tokenOf(key, scope.source), value }]]) };
      }),
    );
  }

  private itemsOf(node: Node | undefined, scope: Scope): List {
    return iterate(this, this.evaluate(node, scope));
  }

  private comprehension([body, loop, ...rest]: Node[], scope: Scope): Value {
    if (!loop || rest.length > 0) return UNKNOWN;
    const { items, open } = this.itemsOf(field(loop, 'right'), scope);
    return list(
      items.map((item) => this.bounded(UNKNOWN, () => this.evaluate(body, this.round(loop, item, scope)))),
      open,
    );
  }

  private round(loop: Node, item: Value, outer: Scope): Scope {
    const body = field(loop, 'body');
    const scope = new Scope('loop', outer.source, body ? [body] : [], outer);
    const target = field(loop, 'left');
    for (const name of target ? descendantsOf(target, ['identifier']) : [])
      scope.given.set(name.text, unpacked(target, name, item));
    return scope;
  }

  private subscript(base: Value, { items, open }: List): Value {
    const key = primitiveOf(items[0]);
    if (base.kind === 'dict') return (typeof key === 'string' ? memberOf(base, key) : undefined) ?? UNKNOWN;
    if (base.kind === 'list')
      return (typeof key === 'number' && !base.open ? base.items.at(key) : undefined) ?? UNKNOWN;
    return open ? UNKNOWN : { kind: 'generic', base, items };
  }
}
