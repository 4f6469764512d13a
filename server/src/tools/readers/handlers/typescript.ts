import type { Node } from '@vscode/tree-sitter-wasm';
import { getOrInsert } from '../../../base/collections';
import type { ExtractedTool } from '../code/extraction';
import { lookUp } from '../typescript/bindings';
import { JsEvaluator } from '../typescript/evaluate';
import {
  argumentNodes,
  childNodes,
  CLASSES,
  field,
  FUNCTIONS,
  jsCallee,
  keyNodeOf,
  spellingOf,
  unwrapped,
} from '../typescript/nodes';
import { declaring, type JsScope } from '../typescript/scope';
import type { StaticJsValue } from '../typescript/values';
import type { Scalar } from './facts';
import {
  asFallback,
  Language,
  not,
  type Arm,
  type Callee,
  type Handler,
  type Parameter,
  type Target,
  type TargetMember,
  type Test,
  type Use,
} from './language';
import { holds, isExtended, nodeAt, statementsOf } from './syntax';

const HANDLER = /^(?:handler?|execute|run|func|invoke|callback|cb|_?call|fn)$/;
const KEEPS_VALUE = /^(?:toLowerCase|toUpperCase|trim|toString)$/;
const OTHER: Use = { kind: 'other' };

const operatorOf = (node: Node | undefined): string => field(node, 'operator')?.type ?? '';
const isNothing = ({ text }: Node): boolean => /^(?:null|undefined)$/.test(text);
const scalarOf = (value: StaticJsValue): Scalar | undefined =>
  value.kind === 'primitive' ? (value.value ?? undefined) : undefined;

function targetOf(pattern: Node | undefined): Target | undefined {
  if (pattern?.type.includes('identifier')) return { name: pattern };
  if (pattern?.type !== 'object_pattern') return undefined;
  const parts = childNodes(pattern);
  const members = parts
    .filter(({ type }) => type !== 'rest_pattern')
    .map((node): TargetMember => {
      const value = field(node, 'value') ?? node;
      const inner = field(value, 'left') ?? value;
      const key = spellingOf(field(node, 'key') ?? inner);
      return { key, node, target: targetOf(inner), fallback: field(value, 'right') };
    });
  return { members, rest: targetOf(childNodes(parts.find(({ type }) => type === 'rest_pattern'))[0]) };
}

function testOf(written: Node | undefined): Test {
  const node = unwrapped(written);
  if (!node) return { kind: 'other' };
  const operator = operatorOf(node);
  if (operator === '!') return not(testOf(field(node, 'argument')));
  const [left, right] = [unwrapped(field(node, 'left')), unwrapped(field(node, 'right'))];
  if (operator === '&&' || operator === '||')
    return { kind: operator === '&&' ? 'all' : 'any', tests: [testOf(left), testOf(right)] };
  if (left && right && /^[!=]==?$/.test(operator)) {
    const [subject, label] = left.type === 'string' ? [right, left] : [left, right];
    const isUnequal = operator.startsWith('!');
    const typed = operatorOf(subject) === 'typeof' ? unwrapped(field(subject, 'argument')) : undefined;
    if (typed) return not({ kind: 'given', subject: typed }, isUnequal !== (spellingOf(label) === 'undefined'));
    return isNothing(label)
      ? not({ kind: 'given', subject }, !isUnequal)
      : not({ kind: 'among', subject, labels: [label] }, isUnequal);
  }
  if (left && right && operator === 'in') return { kind: 'among', subject: left, labels: [], table: right };
  if (node.type !== 'call_expression') return operator ? { kind: 'other' } : { kind: 'given', subject: node };
  const [subject, table] = [unwrapped(argumentNodes(node)[0]), field(field(node, 'function'), 'object')];
  return subject && table && /^(?:includes|has)$/.test(jsCallee(node))
    ? { kind: 'among', subject, labels: [], table }
    : { kind: 'other' };
}

export class TypeScript extends Language {
  readonly functions = FUNCTIONS;
  readonly hasKeywords = false;
  readonly reflection = /(?<![.\w'"`] ?)\barguments\s*[[)]|\.\.\.arguments\b|\beval\(/;
  private readonly scopes = new Map<number, JsScope>();
  private readonly evaluator = new JsEvaluator(this.context);

  handlerOf({ whole, origins }: ExtractedTool): Handler | 'none' | undefined {
    const token = origins.get('')?.value;
    const places = [whole, token].flatMap((each) => (each && nodeAt(this.rootOf(each.source), each)) ?? []);
    for (const place of places) {
      let node = unwrapped(field(place, 'value') ?? place) ?? place;
      const [first, ...rest] = node.type === 'call_expression' ? argumentNodes(node) : [];
      if (first && rest.length === 0) node = unwrapped(first) ?? first;
      const members = childNodes(CLASSES.has(node.type) ? field(node, 'body') : node);
      const member = members.find((each) => HANDLER.test(spellingOf(keyNodeOf(each)) ?? ''));
      const written = rest.length > 0 ? rest.at(-1) : member && (field(member, 'value') ?? member);
      if (!written) continue;
      const handler = this.functionOf(written)?.node;
      // Its other functions, such as one that asks for approval, get the arguments too.
      const others = members.filter((each) => each !== member && FUNCTIONS.has((field(each, 'value') ?? each).type));
      const surroundings = others.filter((each) => holds(node, each) && !holds(each, written)).map(({ text }) => text);
      const wrapper = this.wrapperOf(node);
      surroundings.push(...this.baseClassesOf(node), ...(wrapper ? [wrapper.text] : []));
      const isRegistered = !wrapper && (rest.length > 0 || node.parent?.type === 'arguments');
      return handler && { node: handler, surroundings, isWrapped: !isRegistered };
    }
    return places[0]?.type === 'object' ? 'none' : undefined;
  }

  functionOf(written: Node): Callee | undefined {
    const node = unwrapped(written) ?? written;
    if (FUNCTIONS.has(node.type)) return { node, isMethod: false };
    // A wrapper may read the arguments before it hands them on.
    if (node.type === 'call_expression') return undefined;
    const receiver = node.type === 'member_expression' ? unwrapped(field(node, 'object')) : undefined;
    let value = this.evaluate(node);
    if (value.kind !== 'function' && receiver)
      value = this.evaluator.read(this.classOf(receiver), field(node, 'property')?.text);
    if (value.kind !== 'function' || value.scope.given || value.scope.parent?.given) return undefined;
    return {
      node: this.from(value.scope.script.source, value.node),
      isMethod: value.node.type === 'method_definition',
    };
  }

  parametersOf(definition: Node): Parameter[] {
    const single = field(definition, 'parameter');
    return (single ? [single] : childNodes(field(definition, 'parameters'))).flatMap((node) => {
      const pattern = field(node, 'pattern') ?? node;
      if (pattern.type === 'this') return [];
      const key = pattern.type === 'identifier' ? pattern.text : undefined;
      const gathers = pattern.type === 'rest_pattern' ? 'positions' : undefined;
      return { key, node, target: targetOf(pattern), fallback: field(node, 'value'), gathers };
    });
  }

  refersTo(word: Node, variable: Node): boolean {
    if (/^(?:property|type|statement)_identifier$/.test(word.type)) return false;
    const [own, found] = [variable, word].map((node) => declaring(node.text, this.scopeAt(node)));
    if (word.id !== variable.id) return !found || found === own;
    let scope: JsScope | undefined = this.scopeAt(variable);
    while (scope && scope !== own && !FUNCTIONS.has(scope.node.type)) scope = scope.parent;
    return scope === own;
  }

  useOf(node: Node): Use {
    const { parent } = node;
    if (!parent || node.type === 'shorthand_property_identifier') return OTHER;
    const is = (name: string): boolean => field(parent, name)?.id === node.id;
    if (unwrapped(parent)?.id === unwrapped(node)?.id) return { kind: 'same', node: parent };
    switch (parent.type) {
      case 'member_expression':
        return this.member(parent, field(parent, 'property')?.text);
      case 'subscript_expression': {
        const [table, index] = [field(parent, 'object'), field(parent, 'index')];
        if (!table || !index) return OTHER;
        if (is('object')) return this.member(parent, this.constantOf(index)?.toString());
        const outer = parent.parent;
        const isOpened = (field(outer, 'function') ?? field(outer, 'object'))?.id === parent.id;
        return { kind: 'lookup', node: parent, table, throws: isOpened && !outer?.text.includes(']?.') };
      }
      case 'variable_declarator':
        return is('value') ? { kind: 'bind', target: targetOf(field(parent, 'name')) } : { kind: 'test' };
      case 'assignment_expression':
        if (is('left')) return { kind: 'write', value: field(parent, 'right') };
        return parent.parent?.type === 'expression_statement'
          ? { kind: 'bind', target: targetOf(field(parent, 'left')) }
          : OTHER;
      case 'augmented_assignment_expression': {
        const fallback = field(parent, 'right');
        if (!is('left') || !fallback) return OTHER;
        return /^(?:\?\?|\|\|)=$/.test(operatorOf(parent)) ? { kind: 'fallback', node: parent, fallback } : OTHER;
      }
      case 'binary_expression': {
        const [operator, left, right] = [operatorOf(parent), field(parent, 'left'), field(parent, 'right')];
        if (!left || !right) return OTHER;
        if (/^(?:\?\?|\|\|)$/.test(operator))
          return is('left') ? { kind: 'fallback', node: parent, fallback: right } : OTHER;
        if (operator === 'in') return left.type === 'string' ? { kind: 'test', key: spellingOf(left) } : OTHER;
        return /^[!=]==?$/.test(operator) || (operator === '&&' && is('left')) ? { kind: 'test' } : OTHER;
      }
      case 'ternary_expression': {
        const fallback = asFallback(this.armsOf(parent), node);
        return fallback ? { kind: 'fallback', node: parent, fallback } : is('condition') ? { kind: 'test' } : OTHER;
      }
      case 'unary_expression':
      case 'if_statement':
      case 'type_query':
        return { kind: 'test' };
      case 'arguments':
        return parent.parent?.type === 'call_expression' ? this.argument(node, parent.parent) : OTHER;
      default:
        return OTHER;
    }
  }

  armsOf(node: Node): Arm[] | undefined {
    if (node.type === 'switch_statement') {
      const subject = unwrapped(field(node, 'value'));
      return childNodes(field(node, 'body')).map((each, index, all): Arm => {
        const label = field(each, 'value');
        const body = childNodes(each).slice(label ? 1 : 0);
        const otherwise: Test | undefined = index === all.length - 1 ? undefined : { kind: 'other' };
        return {
          test: label && subject ? { kind: 'among', subject, labels: [label] } : otherwise,
          body: body.flatMap(statementsOf),
          fallsThrough: true,
        };
      });
    }
    if (node.type !== 'if_statement' && node.type !== 'ternary_expression') return undefined;
    const first = { test: testOf(field(node, 'condition')), body: statementsOf(field(node, 'consequence')) };
    const written = field(node, 'alternative');
    const other = written?.type === 'else_clause' ? childNodes(written)[0] : written;
    if (!other) return [first];
    return [first, ...(other.type === 'if_statement' ? (this.armsOf(other) ?? []) : [{ body: statementsOf(other) }])];
  }

  constantOf(node: Node): Scalar | undefined {
    return node.type === 'string' ? spellingOf(node) : scalarOf(this.evaluate(node));
  }

  keysOf(node: Node): Scalar[] | undefined {
    let value = this.evaluate(node);
    const { site } = value;
    if (isExtended(node, [this.sourceOf(node).text, site?.source.text ?? ''])) return undefined;
    const [items] =
      site?.node.type === 'new_expression' && jsCallee(site.node) === 'Set' ? argumentNodes(site.node) : [];
    if (site && items) value = this.evaluate(this.from(site.source, items));
    if (value.kind === 'object') return value.open ? undefined : [...value.members.keys()];
    const keys = value.kind === 'array' && !value.open ? value.items.map(scalarOf) : [undefined];
    return keys.every((key) => key !== undefined) ? keys : undefined;
  }

  private member(node: Node, key: string | undefined): Use {
    const call = node.parent;
    if (!call || field(call, 'function')?.id !== node.id) return { kind: 'member', node, key };
    return KEEPS_VALUE.test(key ?? '') ? { kind: 'same', node: call } : OTHER;
  }

  private argument(node: Node, call: Node): Use {
    const all = argumentNodes(call);
    const slot = all.findIndex(({ id }) => id === node.id);
    const callee = field(call, 'function');
    if (all.slice(0, slot).some(({ type }) => type === 'spread_element')) return OTHER;
    if (/^(?:String|Number|JSON\.parse)$/.test(callee?.text ?? '')) return { kind: 'same', node: call };
    const receiver = field(callee, 'object');
    const schema = receiver && /^parse(?:Async)?$/.test(jsCallee(call)) ? this.evaluate(receiver) : undefined;
    if (schema?.kind === 'schema' && !/\.(?:transform|preprocess|pipe)\(/.test(schema.site?.source.text ?? '.pipe('))
      return { kind: 'same', node: call, isValidated: true };
    return { kind: 'argument', call, slot };
  }

  /** The class of an object, by the `new` that makes it or by its variable's type. */
  private classOf(receiver: Node): StaticJsValue {
    const made = this.evaluate(receiver);
    const maker = made.site?.node.type === 'new_expression' && field(made.site.node, 'constructor');
    if (made.site && maker) return this.evaluate(this.from(made.site.source, maker));
    const scope = declaring(receiver.text, this.scopeAt(receiver));
    const [type] = childNodes(field(scope?.script.declaredIn(scope.node).get(receiver.text)?.node, 'type'));
    return scope && type?.type === 'type_identifier' ? lookUp(type.text, scope, this.evaluator) : made;
  }

  /** The project's own function that a definition is handed to. */
  private wrapperOf(definition: Node): Node | undefined {
    const call = definition.parent?.type === 'arguments' ? definition.parent.parent : definition;
    const callee = call?.type === 'call_expression' ? field(call, 'function') : undefined;
    return callee && this.functionOf(callee)?.node;
  }

  /** The text of a class's ancestors. */
  private baseClassesOf(node: Node, depth = 0): string[] {
    const heritage = childNodes(node).find(({ type }) => type === 'class_heritage');
    const base = depth < 4 && field(childNodes(heritage)[0], 'value');
    const site = base ? this.evaluate(base).site : undefined;
    if (!site || !CLASSES.has(site.node.type)) return [];
    return [site.node.text, ...this.baseClassesOf(this.from(site.source, site.node), depth + 1)];
  }

  private scopeAt(node: Node): JsScope {
    return getOrInsert(this.scopes, node.id, () => this.evaluator.modules.open(this.sourceOf(node)).scopeAt(node));
  }

  private evaluate(node: Node): StaticJsValue {
    this.evaluator.renewBudget();
    return this.evaluator.evaluate(node, this.scopeAt(node));
  }
}
