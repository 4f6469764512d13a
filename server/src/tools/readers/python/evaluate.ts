import type { Node } from '@vscode/tree-sitter-wasm';
import { attribute } from './attributes';
import { lookup, unpacked } from './bindings';
import { asDict, compared, concatenated, isTruthy, joinPythonText, applyPythonOperator, printed } from './builtins';
import { anyArguments, call, enterPythonScope, instanceOf, iterate } from './calls';
import { docstringOrigin, keywordAdder, literalOrigin, memberAdder, slotIn } from './edits';
import type { PythonModules } from './modules';
import {
  childNodes,
  descendantsOf,
  enclosing,
  field,
  spansOffset,
  isDecorated,
  parameterNodes,
  stringIn,
  tokenOfNode,
} from './nodes';
import { PythonScope } from './scope';
import { sliced } from './text';
import { cleandoc, decodeLiteral } from '../../../base/python/strings';
import {
  dict,
  external,
  list,
  keptAttribute,
  merge,
  primitiveOf,
  scalar,
  pythonText,
  UNKNOWN_PYTHON,
  type Arguments,
  type ClassOrFunction,
  type DictValue,
  type List,
  type StaticPythonValue,
} from './values';

const MAX_DEPTH = 120;
/** For one tool, so that a tangled one does not cost the others theirs, and for all of a file. */
const MAX_STEPS = 50_000;
const MAX_TOTAL_STEPS = 400_000;

/** Works out what expressions stand for, without running them. Whatever it cannot follow is unknown. */
export class PythonEvaluator {
  private depth = 0;
  private steps = 0;
  private limit = MAX_STEPS;
  private readonly inner = new Map<PythonScope, Map<number, PythonScope>>();

  constructor(readonly modules: PythonModules) {}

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

  evaluate(node: Node | undefined, scope: PythonScope): StaticPythonValue {
    if (!node) return UNKNOWN_PYTHON;
    const value = this.bounded(UNKNOWN_PYTHON, () => this.compute(node, scope));
    return value.origin ? value : { ...value, origin: { value: tokenOfNode(node, scope.source) } };
  }

  /** The type that a string in an annotation spells. */
  forwardReference(value: StaticPythonValue, scope: PythonScope): StaticPythonValue {
    const text = pythonText(value);
    const token = value.origin?.value;
    if (text === undefined || !token) return UNKNOWN_PYTHON;
    const written = token.source === scope.source ? scope : this.modules.of(token.source);
    const offset = token.offset + token.source.text.slice(token.offset, token.offset + token.length).indexOf(text);
    if (offset < token.offset) return UNKNOWN_PYTHON;
    // As in a function, names that are defined further down are in reach.
    const later = new PythonScope('function', token.source, [], written.kind === 'class' ? written.parent : written);
    return this.evaluate(this.modules.expressionAt(offset, text, token.source), later);
  }

  docstringOf({ node, scope }: ClassOrFunction): StaticPythonValue | undefined {
    // Code that sets `f.__doc__` decides the text when it runs.
    if (scope.source.text.includes(`${field(node, 'name')?.text ?? ''}.__doc__ =`)) return UNKNOWN_PYTHON;
    const body = field(node, 'body');
    const [first] = childNodes(body);
    const literal = stringIn(first);
    if (!literal) return !first || node.hasError ? UNKNOWN_PYTHON : undefined;
    const text = pythonText(this.evaluate(literal, scope));
    return text === undefined
      ? UNKNOWN_PYTHON
      : scalar(cleandoc(text), docstringOrigin(tokenOfNode(literal, scope.source)));
  }

  /** The names within a class, or within a function whose arguments are not known. */
  scopeOf(definition: ClassOrFunction): PythonScope {
    const { kind, node, scope } = definition;
    const known = this.inner.get(scope) ?? new Map<number, PythonScope>();
    this.inner.set(scope, known);
    let inner = known.get(node.id);
    if (!inner) known.set(node.id, (inner = enterPythonScope(definition)));
    else return inner;
    if (kind === 'class') return inner;
    const owner = enclosing(node, 'class_definition');
    for (const [index, { name, type }] of parameterNodes(node).entries()) {
      const isSelf =
        index === 0 && owner && scope.kind === 'class' && scope.parent && !isDecorated(node, 'staticmethod');
      const callee = (): StaticPythonValue =>
        isSelf ? { kind: 'class', node: owner, scope: scope.parent ?? scope } : this.evaluate(type, scope);
      inner.given.set(name.text, () => instanceOf(callee()));
    }
    return inner;
  }

  /**
   * The scopes in which a node is reached: one for each round of the loops around it whose items are known.
   * `start` is the scope of its module, or of the function `within`.
   */
  scopesAt(node: Node, start: PythonScope, within?: Node): PythonScope[] {
    const ancestors: Node[] = [];
    for (let each = node.parent; each && each.id !== within?.id; each = each.parent) ancestors.unshift(each);
    return ancestors.reduce(
      (scopes, outer) => {
        const body = field(outer, 'body');
        if (!body || !spansOffset(body, node.startIndex)) return scopes;
        return scopes.flatMap((scope) => {
          if (outer.type === 'class_definition') return this.scopeOf({ kind: 'class', node: outer, scope });
          if (/^(?:function_definition|lambda)$/.test(outer.type))
            return this.scopeOf({ kind: 'function', node: outer, scope });
          const loop =
            outer.type === 'for_statement' ? outer : childNodes(outer).find(({ type }) => type === 'for_in_clause');
          if (!loop) return scope;
          const { items } = this.itemsOf(field(loop, 'right'), scope);
          return (items.length > 0 ? items : [UNKNOWN_PYTHON]).flatMap((item) =>
            this.bounded([], () => [this.round(loop, item, scope)]),
          );
        });
      },
      [start],
    );
  }

  argumentsOf(node: Node | undefined, scope: PythonScope): Arguments {
    if (!node || node.hasError) return anyArguments();
    if (node.type === 'generator_expression')
      return { positional: list([this.evaluate(node, scope)]), keywords: dict() };
    const children = childNodes(node);
    const isKeyword = ({ type }: Node): boolean => type === 'keyword_argument' || type === 'dictionary_splat';
    return {
      positional: this.sequence(
        children.filter((child) => !isKeyword(child)),
        scope,
      ),
      keywords: this.mapping(children.filter(isKeyword), scope),
    };
  }

  private compute(node: Node, scope: PythonScope): StaticPythonValue {
    const of = (name: string): StaticPythonValue => this.evaluate(field(node, name), scope);
    const literal = (value: StaticPythonValue): StaticPythonValue => ({
      ...value,
      origin: literalOrigin(tokenOfNode(node, scope.source)),
    });
    const children = childNodes(node);
    if (node.isMissing || (node.hasError && !/^(?:dictionary|call)$/.test(node.type))) return UNKNOWN_PYTHON;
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
        return node.text.startsWith('-') ? applyPythonOperator('-', scalar(0), of('argument')) : UNKNOWN_PYTHON;
      }
      case 'string':
      case 'concatenated_string': {
        const parts = (node.type === 'string' ? [node] : children).flatMap((part) => this.stringParts(part, scope));
        return descendantsOf(node, ['interpolation', 'comment']).length > 0
          ? joinPythonText(parts)
          : literal(joinPythonText(parts));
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
          origin: { value: tokenOfNode(node, scope.source), add },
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
        if (children[1]?.type === 'slice') return this.slice(this.evaluate(children[0], scope), children[1], scope);
        return this.subscript(
          this.evaluate(children[0], scope),
          this.sequence(node.type === 'subscript' ? children.slice(1) : childNodes(children[1]), scope),
        );
      case 'union_type':
        return applyPythonOperator('|', this.evaluate(children[0], scope), this.evaluate(children[1], scope));
      case 'binary_operator':
        return applyPythonOperator(field(node, 'operator')?.text ?? '', of('left'), of('right'));
      case 'boolean_operator': {
        const left = of('left');
        const truth = isTruthy(left);
        if (truth === undefined) return UNKNOWN_PYTHON;
        return truth === (field(node, 'operator')?.text === 'or') ? left : of('right');
      }
      case 'not_operator': {
        const truth = isTruthy(of('argument'));
        return truth === undefined ? UNKNOWN_PYTHON : scalar(!truth);
      }
      case 'comparison_operator':
        return children.length === 2
          ? compared(
              field(node, 'operators')?.type ?? '',
              this.evaluate(children[0], scope),
              this.evaluate(children[1], scope),
            )
          : UNKNOWN_PYTHON;
      case 'conditional_expression': {
        const truth = isTruthy(this.evaluate(children[1], scope));
        return truth === undefined ? UNKNOWN_PYTHON : this.evaluate(children[truth ? 0 : 2], scope);
      }
      case 'lambda':
        return { kind: 'function', node, scope };
      case 'call': {
        const brackets = field(node, 'arguments');
        const value = call(this, of('function'), this.argumentsOf(brackets, scope));
        if (value.kind !== 'call' || value.origin || brackets?.type !== 'argument_list' || node.hasError) return value;
        return {
          ...value,
          origin: { value: tokenOfNode(node, scope.source), add: keywordAdder(slotIn(brackets, scope.source)) },
        };
      }
      default:
        return UNKNOWN_PYTHON;
    }
  }

  private stringParts(node: Node, scope: PythonScope): (string | undefined)[] {
    const children = childNodes(node);
    const prefix = children[0]?.text ?? '';
    if (/[bt]/i.test(prefix)) return [undefined];
    return children.slice(1, -1).map((part) => {
      if (part.type !== 'interpolation') return decodeLiteral(part.text, prefix);
      const isPlain = childNodes(part).length === 1 && !/=\s*\}$/.test(part.text);
      return isPlain ? printed(this.evaluate(field(part, 'expression'), scope)) : undefined;
    });
  }

  private sequence(nodes: Node[], scope: PythonScope): List {
    return concatenated(
      nodes.map((node) =>
        node.type === 'list_splat' ? this.itemsOf(childNodes(node)[0], scope) : list([this.evaluate(node, scope)]),
      ),
    );
  }

  private mapping(nodes: Node[], scope: PythonScope): DictValue {
    return merge(
      ...nodes.map((node): DictValue => {
        if (node.type === 'dictionary_splat') return asDict(this.evaluate(childNodes(node)[0], scope));
        const key = field(node, node.type === 'pair' ? 'key' : 'name');
        const name = node.type === 'pair' ? pythonText(this.evaluate(key, scope)) : key?.text;
        if (!key || name === undefined) return dict({}, true);
        const value =
          node.hasError && field(node, 'value')?.type !== 'dictionary'
            ? UNKNOWN_PYTHON
            : this.evaluate(field(node, 'value'), scope);
        return { kind: 'dict', entries: new Map([[name, { key: tokenOfNode(key, scope.source), value }]]) };
      }),
    );
  }

  private itemsOf(node: Node | undefined, scope: PythonScope): List {
    return iterate(this, this.evaluate(node, scope));
  }

  private comprehension([body, loop, ...rest]: Node[], scope: PythonScope): StaticPythonValue {
    if (!loop || rest.length > 0) return UNKNOWN_PYTHON;
    const { items, open } = this.itemsOf(field(loop, 'right'), scope);
    return list(
      items.map((item) => this.bounded(UNKNOWN_PYTHON, () => this.evaluate(body, this.round(loop, item, scope)))),
      open,
    );
  }

  private round(loop: Node, item: StaticPythonValue, outer: PythonScope): PythonScope {
    const body = field(loop, 'body');
    const scope = new PythonScope('loop', outer.source, body ? [body] : [], outer);
    const target = field(loop, 'left');
    for (const name of target ? descendantsOf(target, ['identifier']) : [])
      scope.given.set(name.text, unpacked(target, name, item));
    return scope;
  }

  private slice(base: StaticPythonValue, node: Node, scope: PythonScope): StaticPythonValue {
    const text = pythonText(base);
    const bounds: StaticPythonValue[] = [scalar(null)];
    for (const part of text === undefined ? [] : node.children) {
      if (part?.type === ':') bounds.push(scalar(null));
      else bounds[bounds.length - 1] = this.evaluate(part ?? undefined, scope);
    }
    return text === undefined ? UNKNOWN_PYTHON : sliced(text, bounds);
  }

  private subscript(base: StaticPythonValue, { items, open }: List): StaticPythonValue {
    const key = primitiveOf(items[0]);
    if (base.kind === 'dict') return (typeof key === 'string' ? keptAttribute(base, key) : undefined) ?? UNKNOWN_PYTHON;
    if (base.kind === 'list')
      return (typeof key === 'number' && !base.open ? base.items.at(key) : undefined) ?? UNKNOWN_PYTHON;
    return open ? UNKNOWN_PYTHON : { kind: 'generic', base, items };
  }
}
