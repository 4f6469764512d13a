import type { Node } from '@vscode/tree-sitter-wasm';
import type { ExtractedTool } from '../code/extraction';
import { PythonEvaluator } from '../python/evaluate';
import { PythonModules } from '../python/modules';
import { childNodes, decoratorsOf, enclosing, field, lastName, parameterNodes, pythonCallee } from '../python/nodes';
import { primitiveOf, UNKNOWN_PYTHON, type StaticPythonValue } from '../python/values';
import type { Scalar } from './facts';
import {
  asFallback,
  Language,
  not,
  type Arm,
  type Callee,
  type Handler,
  type Parameter,
  type Test,
  type Use,
} from './language';
import { holds, isExtended, nodeAt, statementsOf } from './syntax';

/** The methods that run a tool class, the likeliest first. */
const METHODS = ['_run', 'execute', 'forward', 'apply', 'run', '_arun', '__call__'];
const HANDLER = /^(?:func|fn|coroutine|handler|callback|on_invoke_tool)$/;
const KEEPS_VALUE = /^(?:lower|upper|casefold|strip|copy)$/;
const OTHER: Use = { kind: 'other' };

const operatorOf = (node: Node): string =>
  node.children.flatMap((child) => (child && !child.isNamed ? child.type : [])).join(' ');

function unbracketed(node: Node | undefined): Node | undefined {
  return node?.type === 'parenthesized_expression' ? unbracketed(childNodes(node)[0]) : node;
}

function testOf(written: Node | undefined): Test {
  const node = unbracketed(written);
  if (!node) return { kind: 'other' };
  const [left, right, third] = childNodes(node).map(unbracketed);
  if (node.type === 'not_operator') return not(testOf(left));
  if (node.type === 'boolean_operator')
    return { kind: operatorOf(node) === 'and' ? 'all' : 'any', tests: [testOf(left), testOf(right)] };
  if (node.type !== 'comparison_operator') return { kind: 'given', subject: node };
  if (!left || !right || third) return { kind: 'other' };
  const operator = operatorOf(node);
  const isNegated = /not|!/.test(operator);
  if (operator.endsWith('in')) return not({ kind: 'among', subject: left, labels: [], table: right }, isNegated);
  if (!/^(?:is|is not|==|!=)$/.test(operator)) return { kind: 'other' };
  if (right.type === 'none') return not({ kind: 'given', subject: left }, !isNegated);
  const [subject, label] = left.type === 'string' ? [right, left] : [left, right];
  return not({ kind: 'among', subject, labels: [label] }, isNegated);
}

function caseOf(clause: Node, subject: Node): Arm {
  const patterns = childNodes(clause).filter(({ type }) => type === 'case_pattern');
  const body = statementsOf(field(clause, 'consequence'));
  const [pattern] = patterns;
  if (!pattern || patterns.length > 1 || field(clause, 'guard')) return { test: { kind: 'other' }, body };
  if (/^[a-z_]\w*$/.test(pattern.text)) return { body };
  const labels = childNodes(pattern).flatMap((each) => (each.type === 'union_pattern' ? childNodes(each) : each));
  return { test: { kind: 'among', subject, labels }, body };
}

export class Python extends Language {
  readonly functions = new Set(['function_definition', 'lambda']);
  readonly hasKeywords = true;
  readonly reflection =
    /\b(?:locals|vars)\(\)|(?<!\.)\b(?:eval|exec)\(|\b(?:currentframe|_getframe)\(|\.(?:query|eval)\(.*@\w/;
  private readonly evaluator = new PythonEvaluator(new PythonModules(this.context));

  handlerOf({ whole, origins }: ExtractedTool): Handler | 'none' | undefined {
    const node = nodeAt(this.rootOf(whole.source), whole);
    const signature = origins.get('/parameters')?.value;
    const signed = signature && nodeAt(this.rootOf(signature.source), signature)?.parent;
    const definition = field(node, 'definition') ?? node;
    const methods = childNodes(field(definition, 'body')).map((each) => field(each, 'definition') ?? each);
    const keyword = childNodes(field(node, 'arguments') ?? node).find((each) =>
      HANDLER.test((field(each, 'name') ?? field(each, 'key'))?.text.replace(/["']/g, '') ?? ''),
    );
    const named = field(keyword, 'value');
    const found = [
      signed,
      definition,
      ...METHODS.map((name) => methods.find((each) => field(each, 'name')?.text === name)),
      named && this.functionOf(named)?.node,
    ].find((each) => each?.type === 'function_definition');
    if (found) return { node: found, surroundings: this.decoratorTextsOf(found) };
    return !named && (node?.type === 'dictionary' || node?.type === 'call') ? 'none' : undefined;
  }

  functionOf(node: Node): Callee | undefined {
    if (node.type === 'call') return undefined;
    const value = this.evaluate(node);
    if (value.kind !== 'function') return undefined;
    // A decorator may change the arguments, and a method that is called through its class takes them shifted.
    const isPlain = decoratorsOf(value.node.parent).every((each) => /^(?:static|class)method$/.test(each.text));
    const isUnbound = !value.self && parameterNodes(value.node)[0]?.name.text === 'self';
    if (!isPlain || isUnbound) return undefined;
    return { node: this.from(value.scope.source, value.node), isMethod: value.scope.kind === 'class' };
  }

  parametersOf(definition: Node): Parameter[] {
    const named = parameterNodes(definition);
    return childNodes(field(definition, 'parameters')).flatMap((node, index): Parameter | [] => {
      const plain = named.find((each) => each.node.id === node.id);
      if (plain) {
        const { name, default: fallback } = plain;
        return index === 0 && /^(?:self|cls)$/.test(name.text)
          ? []
          : { key: name.text, node, target: { name }, fallback };
      }
      const splat = node.type === 'typed_parameter' ? childNodes(node)[0] : node;
      const [name] = childNodes(splat);
      const gathers = splat?.type === 'dictionary_splat_pattern' ? 'keywords' : 'positions';
      return name ? { key: undefined, node, target: { name }, gathers } : [];
    });
  }

  refersTo(word: Node, variable: Node): boolean {
    const { parent } = word;
    if (word.id === variable.id) {
      const scope = enclosing(word, 'function_definition');
      return !new RegExp(String.raw`^\s*(?:global|nonlocal)\b.*\b${word.text}\b`, 'm').test(scope?.text ?? '');
    }
    const label = parent?.type === 'keyword_argument' ? 'name' : 'attribute';
    if (field(parent, label)?.id === word.id) return false;
    for (let outer = parent; outer && !holds(outer, variable); outer = outer.parent) {
      const isHidden =
        this.functions.has(outer.type) &&
        parameterNodes(outer).some(
          ({ name, default: preset }) => name.text === word.text && !(preset && holds(preset, word)),
        );
      if (isHidden) return false;
    }
    return true;
  }

  useOf(node: Node): Use {
    const { parent } = node;
    if (!parent) return OTHER;
    const is = (name: string): boolean => field(parent, name)?.id === node.id;
    const outer = parent.parent;
    switch (parent.type) {
      case 'parenthesized_expression':
        return { kind: 'same', node: parent };
      case 'attribute': {
        const name = lastName(parent);
        if (name === 'value' && outer?.type !== 'call') return OTHER;
        if (!outer || field(outer, 'function')?.id !== parent.id)
          return { kind: 'member', node: parent, key: name.startsWith('__') ? undefined : name };
        const [key, fallback] = childNodes(field(outer, 'arguments'));
        if (!key) return KEEPS_VALUE.test(name) ? { kind: 'same', node: outer } : OTHER;
        if (name !== 'get' && name !== 'pop') return OTHER;
        return { kind: 'member', node: outer, key: this.constantOf(key)?.toString(), fallback };
      }
      case 'subscript': {
        const [table, index] = childNodes(parent);
        if (!table || !index) return OTHER;
        if (is('value')) return { kind: 'member', node: parent, key: this.constantOf(index)?.toString() };
        return field(outer, 'left')?.id === parent.id && outer?.type === 'assignment'
          ? OTHER
          : { kind: 'lookup', node: parent, table, throws: true };
      }
      case 'assignment': {
        if (is('left')) return { kind: 'write', value: field(parent, 'right') };
        const name = field(parent, 'left');
        return is('right') && name?.type === 'identifier' && outer?.type !== 'assignment'
          ? { kind: 'bind', target: { name } }
          : OTHER;
      }
      case 'for_statement':
      case 'for_in_clause':
        return is('left') ? { kind: 'write' } : OTHER;
      case 'pattern_list':
      case 'tuple_pattern':
      case 'as_pattern_target':
        return { kind: 'write' };
      case 'boolean_operator': {
        const fallback = field(parent, 'right');
        if (!is('left') || !fallback) return OTHER;
        return operatorOf(parent) === 'or' ? { kind: 'fallback', node: parent, fallback } : { kind: 'test' };
      }
      case 'comparison_operator': {
        const [left] = childNodes(parent);
        if (!operatorOf(parent).endsWith('in') || left?.id === node.id) return { kind: 'test' };
        const key = left && this.constantOf(left);
        return typeof key === 'string' ? { kind: 'test', key } : OTHER;
      }
      case 'conditional_expression': {
        const fallback = asFallback(this.armsOf(parent), node);
        if (fallback) return { kind: 'fallback', node: parent, fallback };
        return childNodes(parent)[1]?.id === node.id ? { kind: 'test' } : OTHER;
      }
      case 'not_operator':
      case 'if_statement':
      case 'elif_clause':
        return { kind: 'test' };
      case 'keyword_argument':
      case 'dictionary_splat':
        return outer?.type === 'argument_list' && outer.parent
          ? { kind: 'argument', call: outer.parent, slot: field(parent, 'name')?.text }
          : OTHER;
      case 'argument_list':
        return outer?.type === 'call' ? this.argument(node, outer) : OTHER;
      default:
        return OTHER;
    }
  }

  armsOf(node: Node): Arm[] | undefined {
    if (node.type === 'conditional_expression') {
      const [first, condition, second] = childNodes(node);
      return [{ test: testOf(condition), body: statementsOf(first) }, { body: statementsOf(second) }];
    }
    const subject = node.type === 'match_statement' && field(node, 'subject');
    if (subject) return childNodes(field(node, 'body')).map((clause) => caseOf(clause, subject));
    if (node.type !== 'if_statement') return undefined;
    return [node, ...childNodes(node).filter(({ type }) => type.endsWith('_clause'))].map((clause) =>
      clause.type === 'else_clause'
        ? { body: statementsOf(field(clause, 'body')) }
        : { test: testOf(field(clause, 'condition')), body: statementsOf(field(clause, 'consequence')) },
    );
  }

  constantOf(node: Node): Scalar | undefined {
    const [, , plain] = /^(["'])([\w .-]*)\1$/.exec(node.text) ?? [];
    if (plain !== undefined) return plain;
    // The grammar has a node of its own for `Tools.READ` in a pattern.
    const written =
      node.type === 'dotted_name'
        ? this.evaluator.modules.expressionAt(node.startIndex, node.text, this.sourceOf(node))
        : node;
    return primitiveOf(this.evaluate(node, written)) ?? undefined;
  }

  keysOf(node: Node): Scalar[] | undefined {
    const isKeys = node.type === 'call' && lastName(pythonCallee(node)) === 'keys';
    const table = (isKeys ? field(pythonCallee(node), 'object') : undefined) ?? node;
    const value = this.evaluate(table);
    if (isExtended(table, [this.sourceOf(node).text, value.origin?.value.source.text ?? ''])) return undefined;
    if (value.kind === 'dict') return value.open ? undefined : [...value.entries.keys()];
    const keys = value.kind === 'list' && !value.open ? value.items.map(primitiveOf) : [undefined];
    return keys.every((key) => key !== undefined) ? keys.filter((key) => key !== null) : undefined;
  }

  private argument(node: Node, call: Node): Use {
    const all = childNodes(field(call, 'arguments'));
    const slot = all.findIndex(({ id }) => id === node.id);
    const callee = field(call, 'function');
    const name = callee?.text ?? '';
    if (all.slice(0, slot).some(({ type }) => type === 'list_splat')) return OTHER;
    if (name === 'isinstance') return { kind: 'test' };
    if (all.length === 1 && /^(?:str|int|float|dict|json\.loads)$/.test(name)) return { kind: 'same', node: call };
    const table = all.length === 1 && lastName(callee) === 'get' && field(callee, 'object');
    return table ? { kind: 'lookup', node: call, table, throws: false } : { kind: 'argument', call, slot };
  }

  /** What the project's own decorators on a function say. The one that makes it a tool only declares. */
  private decoratorTextsOf(definition: Node): string[] {
    return decoratorsOf(definition.parent).flatMap((decorator) => {
      const callee = pythonCallee(decorator);
      if (!callee || lastName(callee) === 'tool') return [];
      const value = this.evaluate(callee);
      return [decorator.text, ...(value.kind === 'function' ? [value.node.text] : [])];
    });
  }

  private evaluate(place: Node, node: Node | undefined = place): StaticPythonValue {
    const { evaluator } = this;
    evaluator.renew();
    const [scope, ...others] = evaluator.scopesAt(place, evaluator.modules.of(this.sourceOf(place)));
    // In a loop over known items, an expression has a value for each.
    return scope && others.length === 0 ? evaluator.evaluate(node, scope) : UNKNOWN_PYTHON;
  }
}
