import type { Node } from '@vscode/tree-sitter-wasm';
import type { CodeContext } from '../code/extraction';
import { lookUp } from './bindings';
import { callLibrary, callJsMethod, libraryConstant, applyJsOperator, taggedText } from './builtins';
import { JsModules } from './modules';
import {
  argumentNodes,
  jsCallee,
  childNodes,
  CLASSES,
  cooked,
  descendantsOf,
  field,
  FUNCTIONS,
  isBroken,
  keyNodeOf,
  spellingOf,
  unwrapped,
} from './nodes';
import { enterJsScope, type JsScope } from './scope';
import {
  array,
  either,
  isAbsent,
  isOpaque,
  joinJsText,
  propertyKeyOf,
  lazy,
  propertyOf,
  object,
  primitive,
  spread,
  jsText,
  truthOf,
  UNDEFINED,
  UNKNOWN_JS,
  type ObjectMember,
  type ObjectValue,
  type Site,
  type StaticJsValue,
} from './values';
import { bundledLibrary, libraryNamed } from './schemas/libraries';
import { libraryValue } from './schemas/schema';

const MAX_DEPTH = 120;
const MAX_STEPS_PER_TOOL = 100_000;
const MAX_STEPS = 2_000_000;

/** Helpers that compilers and bundlers put around a module. */
const INTEROP = /^(?:__import(?:Star|Default)|__toESM|__toCommonJS|_interop\w+)$/;

/** Works out what expressions give, without running them. Whatever it cannot follow is unknown. */
export class JsEvaluator {
  readonly modules: JsModules;
  private depth = 0;
  private steps = 0;
  private limit = MAX_STEPS_PER_TOOL;

  constructor(context: CodeContext) {
    this.modules = new JsModules(context, this);
  }

  /** Each tool has its own budget, so that one which exhausts it does not hide the rest. */
  renewBudget(): void {
    this.limit = Math.min(this.steps + MAX_STEPS_PER_TOOL, MAX_STEPS);
  }

  evaluate(written: Node | undefined, scope: JsScope): StaticJsValue {
    const node = unwrapped(written);
    if (!node) return UNKNOWN_JS;
    const site = { node, source: scope.script.source };
    if (this.depth >= MAX_DEPTH || ++this.steps > this.limit) return { ...UNKNOWN_JS, site };
    this.depth++;
    const value = this.valueOf(node, scope, site);
    this.depth--;
    return value.site ? value : { ...value, site };
  }

  read(from: StaticJsValue, key: string | undefined): StaticJsValue {
    if (key === undefined) return UNKNOWN_JS;
    switch (from.kind) {
      case 'object': {
        const library = bundledLibrary(from);
        return library ? this.read(library, key) : { ...propertyOf(from, key), owner: from };
      }
      case 'array':
        if (from.open) return UNKNOWN_JS;
        if (key === 'length') return primitive(from.items.length);
        return /^\d+$/.test(key) ? (from.items[Number(key)] ?? UNDEFINED) : UNKNOWN_JS;
      case 'module':
        return from.exported(key) ?? UNKNOWN_JS;
      case 'library':
        if (key === 'default' || libraryNamed(key)) return from;
        return (
          libraryConstant(from.from, [...from.path, key]) ?? { ...from, path: [...from.path, key], site: undefined }
        );
      case 'schema':
        return from.dialect?.library.read(from, key) ?? UNKNOWN_JS;
      case 'primitive':
        // Only `?.` gets past nothing.
        return isAbsent(from) || from.value === null ? UNDEFINED : UNKNOWN_JS;
      default:
        return UNKNOWN_JS;
    }
  }

  call(callee: StaticJsValue, given: StaticJsValue[] | undefined): StaticJsValue {
    if (callee.kind !== 'function' || callee.node.type.startsWith('generator')) return UNKNOWN_JS;
    const scope = enterJsScope(callee.node, callee.scope, given);
    const body = field(callee.node, 'body');
    if (body?.type !== 'statement_block') return this.evaluate(body, scope);
    const returned: StaticJsValue[] = [];
    if (!this.run(body, scope, returned)) returned.push(UNDEFINED);
    return returned.length > 0 ? returned.reduce(either) : UNKNOWN_JS;
  }

  /** Undefined if a spread hides which argument is which. */
  argumentsOf(call: Node, scope: JsScope): StaticJsValue[] | undefined {
    const list = field(call, 'arguments');
    const given = list && this.list(list, scope);
    return given?.kind === 'array' && !given.open ? given.items : undefined;
  }

  memberAt(key: Node | undefined, written: Node | undefined, scope: JsScope): ObjectMember {
    const { source } = scope.script;
    return {
      key: key && { node: key, source },
      written: written && { node: written, source },
      value: lazy(() => this.evaluate(written, scope)),
    };
  }

  /** What a call calls. */
  calleeOf(call: Node, scope: JsScope): StaticJsValue {
    return this.evaluate(field(call, 'function'), scope);
  }

  /** The fields of a class, static or not, and what its constructor plainly assigns when it is `given` these. */
  fieldsOf(scope: JsScope, given?: StaticJsValue[]): ObjectValue {
    const result = object({}, true);
    for (const member of childNodes(field(scope.node, 'body'))) {
      const key = keyNodeOf(member);
      const name = spellingOf(key);
      const body = field(member, 'body');
      if (name === 'constructor' && body) {
        const inner = enterJsScope(body, enterJsScope(member, scope, given));
        for (const parameter of childNodes(field(member, 'parameters'))) {
          const pattern = field(parameter, 'pattern');
          if (pattern && /^(?:public|protected|private|readonly|override)\s/.test(parameter.text))
            result.members.set(pattern.text, this.memberAt(undefined, pattern, inner));
        }
        for (const assignment of childNodes(body).map((statement) => childNodes(statement)[0])) {
          const left = assignment?.type === 'assignment_expression' ? field(assignment, 'left') : undefined;
          const property = field(left, 'property');
          if (property && field(left, 'object')?.type === 'this')
            result.members.set(property.text, this.memberAt(property, field(assignment, 'right'), inner));
        }
      } else if (name !== undefined && (field(member, 'value') ?? body)) {
        result.members.set(name, this.entry(member, scope));
      }
    }
    return result;
  }

  private valueOf(node: Node, scope: JsScope, site: Site): StaticJsValue {
    const { type } = node;
    const part = (name: string): StaticJsValue => this.evaluate(field(node, name), scope);
    if (type === 'object') return this.object(node, scope);
    if (type === 'array') return this.list(node, scope);
    if (FUNCTIONS.has(type)) return { kind: 'function', node, scope };
    if (CLASSES.has(type)) return this.fieldsOf(enterJsScope(node, scope));
    if (isBroken(node)) return UNKNOWN_JS;
    switch (type) {
      case 'string':
        return primitive(spellingOf(node));
      case 'template_string':
        return joinJsText(this.templateParts(node, scope, cooked));
      case 'number':
        return Number.isFinite(Number(node.text.replaceAll('_', '')))
          ? primitive(Number(node.text.replaceAll('_', '')))
          : UNKNOWN_JS;
      case 'true':
      case 'false':
        return primitive(type === 'true');
      case 'null':
        return primitive(null);
      case 'undefined':
        return UNDEFINED;
      case 'regex':
        return { kind: 'regex', pattern: field(node, 'pattern')?.text ?? '' };
      case 'identifier':
      case 'shorthand_property_identifier': {
        const value = lookUp(node.text, scope, this);
        // As when zod is handed to a function.
        const library = value.kind === 'unknown' && libraryNamed(node.text);
        return library ? libraryValue({ library }) : value;
      }
      case 'member_expression':
        return this.read(this.receiver(field(node, 'object'), scope), field(node, 'property')?.text);
      case 'subscript_expression':
        return this.read(part('object'), propertyKeyOf(part('index')));
      case 'assignment_expression':
        return part('right');
      case 'ternary_expression': {
        const truth = truthOf(part('condition'));
        if (truth === undefined) return either(part('consequence'), part('alternative'));
        return part(truth ? 'consequence' : 'alternative');
      }
      case 'unary_expression':
        return applyJsOperator(field(node, 'operator')?.type ?? '', part('argument'));
      case 'binary_expression':
        return this.binary(node, scope);
      case 'call_expression':
        return this.invocation(node, scope, site);
      default:
        return UNKNOWN_JS;
    }
  }

  private receiver(node: Node | undefined, scope: JsScope): StaticJsValue {
    if (node?.type !== 'this') return this.evaluate(node, scope);
    let holder: JsScope | undefined = scope;
    while (holder && !CLASSES.has(holder.node.type)) holder = holder.parent;
    return holder ? (holder.self ?? this.fieldsOf(holder)) : UNKNOWN_JS;
  }

  /** A loop, since a long description is a chain of `+` deeper than recursion may go. */
  private binary(node: Node, scope: JsScope): StaticJsValue {
    const chain: Node[] = [];
    let first: Node | undefined = node;
    for (; first?.type === 'binary_expression' && !isBroken(first); first = field(first, 'left')) chain.push(first);
    return chain.reduceRight(
      (left, link) => {
        const operator = field(link, 'operator')?.type ?? '';
        const right = (): StaticJsValue => this.evaluate(field(link, 'right'), scope);
        if (!['&&', '||', '??'].includes(operator)) return applyJsOperator(operator, left, right());
        if (isOpaque(left)) return UNKNOWN_JS;
        if (operator === '??')
          return left.kind === 'primitive' && (isAbsent(left) || left.value === null) ? right() : left;
        return truthOf(left) === (operator === '&&') ? right() : left;
      },
      this.evaluate(first, scope),
    );
  }

  /** Texts and substitutions by turns. */
  private templateParts(node: Node, scope: JsScope, cook: (raw: string) => string): StaticJsValue[] {
    const { text } = scope.script.source;
    const parts: StaticJsValue[] = [];
    let start = node.startIndex + 1;
    for (const hole of childNodes(node).filter(({ type }) => type === 'template_substitution')) {
      parts.push(primitive(cook(text.slice(start, hole.startIndex))));
      parts.push(isBroken(hole) ? UNKNOWN_JS : this.evaluate(childNodes(hole)[0], scope));
      start = hole.endIndex;
    }
    return [...parts, primitive(cook(text.slice(start, node.endIndex - 1)))];
  }

  private list(node: Node, scope: JsScope): StaticJsValue {
    const parts = childNodes(node).map((child) => {
      if (child.type !== 'spread_element') return array([this.evaluate(child, scope)]);
      const inner = this.evaluate(childNodes(child)[0], scope);
      return inner.kind === 'array' ? inner : array([], true);
    });
    return array(
      parts.flatMap(({ items }) => items),
      isBroken(node) || parts.some(({ open }) => open),
    );
  }

  private object(node: Node, scope: JsScope): StaticJsValue {
    const parts = childNodes(node).map((child): StaticJsValue => {
      if (child.type === 'spread_element') return this.spreadOf(unwrapped(childNodes(child)[0]), scope);
      const key = child.isError ? undefined : keyNodeOf(child);
      const name =
        key?.type === 'computed_property_name'
          ? propertyKeyOf(this.evaluate(childNodes(key)[0], scope))
          : spellingOf(key);
      if (name === undefined) return UNKNOWN_JS;
      const member = this.entry(child, scope);
      const isCutShort = node.hasError && (isBroken(child) || (child.nextSibling?.isError ?? false));
      return {
        ...object(),
        members: new Map([[name, isCutShort ? { key: member.key, value: () => UNKNOWN_JS } : member]]),
      };
    });
    return spread(...parts, isBroken(node) ? UNKNOWN_JS : UNDEFINED);
  }

  private spreadOf(node: Node | undefined, scope: JsScope): StaticJsValue {
    const value = this.evaluate(node, scope);
    if (value.kind !== 'unknown' || field(node, 'operator')?.type !== '&&') return value;
    return either(this.evaluate(field(node, 'right'), scope), object());
  }

  private entry(node: Node, scope: JsScope): ObjectMember {
    const member = this.memberAt(keyNodeOf(node), field(node, 'value') ?? node, scope);
    const isGetter = node.type === 'method_definition' && node.children.some((child) => child?.type === 'get');
    return isGetter ? { key: member.key, value: lazy(() => this.call(member.value(), [])) } : member;
  }

  private invocation(node: Node, scope: JsScope, site: Site): StaticJsValue {
    const target = unwrapped(field(node, 'function'));
    const list = field(node, 'arguments');
    const name = jsCallee(node);
    if (list?.type === 'template_string') {
      return taggedText(
        this.evaluate(target, scope),
        this.templateParts(list, scope, name === 'raw' ? String : cooked),
      );
    }
    if (INTEROP.test(name)) return this.evaluate(argumentNodes(node)[0], scope);
    if (/^(?:__)?require$/.test(name) || target?.type === 'import') {
      return this.modules.required(jsText(this.evaluate(argumentNodes(node)[0], scope)), scope.script);
    }

    const given = this.argumentsOf(node, scope);
    const property = target?.type === 'member_expression' && !isBroken(target) ? field(target, 'property') : undefined;
    const receiver = property && this.receiver(field(target, 'object'), scope);
    const call = (callee: StaticJsValue, values: StaticJsValue[]): StaticJsValue => this.call(callee, values);
    const place = { ...site, node: property ?? target ?? node };
    if (receiver?.kind === 'schema')
      return (given && receiver.dialect?.library.callMethod?.(receiver, name, given, place)) ?? UNKNOWN_JS;
    if (receiver && !['object', 'module', 'library'].includes(receiver.kind)) {
      return given ? callJsMethod(receiver, name, given, call) : UNKNOWN_JS;
    }
    const callee = receiver ? this.read(receiver, name) : this.evaluate(target, scope);
    if (callee.kind !== 'library') {
      const made = this.call(callee, given);
      // As with a package's `tool({ … })`, what a project's own makes of a definition stands for it.
      const [definition] = given?.length === 1 && made.kind === 'unknown' && /tool$/i.test(name) ? given : [];
      return definition?.kind === 'object' && definition.members.has('description') ? definition : made;
    }
    if (!given) return UNKNOWN_JS;
    const { dialect, path } = callee;
    return dialect
      ? dialect.library.call(path.join('.'), given, { dialect, site: place, invoke: call })
      : callLibrary(callee, given);
  }

  /** Gathers what a statement may return, and tells whether it always leaves the function. */
  private run(statement: Node | undefined, scope: JsScope, returned: StaticJsValue[]): boolean {
    if (!statement) return false;
    if (isBroken(statement) || this.depth >= MAX_DEPTH) return returned.push(UNKNOWN_JS) > 0;
    switch (statement.type) {
      case 'statement_block':
      case 'else_clause': {
        const inner = enterJsScope(statement, scope);
        this.depth++;
        const leaves = childNodes(statement).some((child) => this.run(child, inner, returned));
        this.depth--;
        return leaves;
      }
      case 'return_statement': {
        const [value] = childNodes(statement);
        returned.push(value ? this.evaluate(value, scope) : UNDEFINED);
        return true;
      }
      case 'throw_statement':
        return true;
      case 'if_statement': {
        const truth = truthOf(this.evaluate(field(statement, 'condition'), scope));
        const branches = truth === undefined ? ['consequence', 'alternative'] : [truth ? 'consequence' : 'alternative'];
        return branches.map((branch) => this.run(field(statement, branch), scope, returned)).every(Boolean);
      }
      default:
        if (field(statement, 'body') && statement.type.endsWith('_statement')) {
          if (descendantsOf(statement, ['return_statement']).length > 0) returned.push(UNKNOWN_JS);
        }
        return false;
    }
  }
}
