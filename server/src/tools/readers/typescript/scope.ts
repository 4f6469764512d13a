import type { Node, Tree } from '@vscode/tree-sitter-wasm';
import { getOrInsert } from '../../../base/collections';
import type { SourceFile } from '../../../base/syntax/source';
import {
  ancestorsOf,
  argumentNodes,
  jsCallee,
  childNodes,
  CLASSES,
  descendantsOf,
  field,
  FUNCTIONS,
  spellingOf,
  unwrapped,
} from './nodes';
import type { StaticJsValue } from './values';

/** Where names are looked up: a block, or one call of a function, or one turn of a loop. */
export interface JsScope {
  node: Node;
  script: Script;
  parent?: JsScope;
  /** The arguments of the call, or the item of the turn. Undefined if they are not known. */
  given?: StaticJsValue[];
  /** In a class, what `this` is, with what it inherits and what its heirs override. */
  self?: StaticJsValue;
  values: Map<string, () => StaticJsValue>;
}

export interface Declaration {
  /** The declarator, parameter, import, loop, function, class or enum. */
  node: Node;
  /** What binds the name, by itself or by destructuring. */
  pattern: Node;
  /** Its place among the scope's `given`. */
  index?: number;
}

/** An assignment, a `delete`, or a call that changes its receiver or its first argument. */
export interface Write {
  node: Node;
  /** From the variable to what is changed. A computed key is undefined. */
  path: (string | undefined)[];
}

const BLOCKS = new Set(['statement_block', 'for_statement', 'for_in_statement', 'catch_clause', 'switch_body']);
const CONTAINERS = new Set(['export_statement', 'lexical_declaration', 'variable_declaration', 'switch_case', 'ERROR']);
const CHANGING_METHODS = /^(?:push|unshift|splice|pop|shift|sort|reverse)$/;
const WRITERS = ['assignment_expression', 'augmented_assignment_expression', 'update_expression', 'unary_expression'];

export const opensScope = ({ type }: Node): boolean => BLOCKS.has(type) || FUNCTIONS.has(type) || CLASSES.has(type);

export function enterJsScope(node: Node, parent: JsScope, given?: StaticJsValue[]): JsScope {
  return { node, script: parent.script, parent, given, values: new Map() };
}

interface Outline {
  declarations: Map<number, Map<string, Declaration>>;
  writes?: Map<string, Write[]>;
}

/** What follows from syntax alone is kept with the tree, since many files import the same few. */
const outlines = new WeakMap<Tree, Outline>();

/** A file, and what it declares and changes where. */
export class Script {
  readonly top: JsScope;
  private readonly outline: Outline;
  private readonly scopes = new Map<number, JsScope>();

  constructor(
    readonly source: SourceFile,
    readonly root: Node,
  ) {
    this.outline = outlines.get(root.tree) ?? { declarations: new Map() };
    outlines.set(root.tree, this.outline);
    this.top = { node: root, script: this, values: new Map() };
  }

  /** The scope of a node when nothing is known of how the functions around it are called. */
  scopeAt(node: Node): JsScope {
    return ancestorsOf(node)
      .filter(opensScope)
      .reduceRight((parent, opener) => {
        const scope = this.scopes.get(opener.id) ?? enterJsScope(opener, parent);
        this.scopes.set(opener.id, scope);
        return scope;
      }, this.top);
  }

  declaredIn(node: Node): Map<string, Declaration> {
    return getOrInsert(this.outline.declarations, node.id, () => {
      const entries = declarationsOf(node).flatMap((found) =>
        namesIn(found.pattern).map((name) => [name, found] as const),
      );
      return new Map(entries);
    });
  }

  /** The changes to the variable that `holder` declares. Without a holder, those to a global. */
  writesTo(name: string, holder?: Node): Write[] {
    this.outline.writes ??= writesIn(this.root);
    return (this.outline.writes.get(name) ?? []).filter(({ node }) => {
      if (holder && (node.startIndex < holder.startIndex || node.endIndex > holder.endIndex)) return false;
      return declaring(name, this.scopeAt(node))?.node.id === holder?.id;
    });
  }
}

export function declaring(name: string, from: JsScope): JsScope | undefined {
  let scope: JsScope | undefined = from;
  while (scope && !scope.script.declaredIn(scope.node).has(name)) scope = scope.parent;
  return scope;
}

export function namesIn(pattern: Node | undefined): string[] {
  if (!pattern) return [];
  if (pattern.type.includes('identifier')) return [pattern.text];
  if (pattern.type === 'pair_pattern') return namesIn(field(pattern, 'value'));
  if (pattern.type.endsWith('assignment_pattern')) return namesIn(field(pattern, 'left'));
  return pattern.type.endsWith('_pattern') ? childNodes(pattern).flatMap(namesIn) : [];
}

function declarationsOf(holder: Node): Declaration[] {
  if (FUNCTIONS.has(holder.type) || holder.type === 'catch_clause') {
    const single = field(holder, 'parameter');
    const parameters = single ? [single] : childNodes(field(holder, 'parameters'));
    return parameters.map((node, index) => ({ node, pattern: field(node, 'pattern') ?? node, index }));
  }
  const item = holder.type === 'for_in_statement' && field(holder, 'left');
  return item ? [{ node: item, pattern: item, index: 0 }] : childNodes(holder).flatMap(declaredBy);
}

function declaredBy(node: Node): Declaration[] {
  if (CONTAINERS.has(node.type)) return childNodes(node).flatMap(declaredBy);
  if (node.type === 'import_statement') {
    return descendantsOf(node, ['identifier'])
      .filter((name) => (field(name.parent ?? undefined, 'alias') ?? name).id === name.id)
      .map((pattern) => ({ node, pattern }));
  }
  const declares = /^(?:variable_declarator|(?:\w*function|\w*class|enum)_declaration)$/.test(node.type);
  const pattern = declares && field(node, 'name');
  return pattern ? [{ node, pattern }] : [];
}

function writesIn(root: Node): Map<string, Write[]> {
  const writes = new Map<string, Write[]>();
  for (const node of descendantsOf(root, [...WRITERS, 'call_expression'])) {
    let target = unwrapped(targetOf(node));
    const path: Write['path'] = [];
    for (; target && field(target, 'object'); target = unwrapped(field(target, 'object'))) {
      const index = field(target, 'index');
      path.unshift(index?.type === 'identifier' ? undefined : spellingOf(index ?? field(target, 'property')));
    }
    for (const name of namesIn(target)) {
      if (!writes.has(name)) writes.set(name, []);
      writes.get(name)?.push({ node, path });
    }
  }
  return writes;
}

function targetOf(node: Node): Node | undefined {
  if (node.type === 'unary_expression' && node.firstChild?.type !== 'delete') return undefined;
  if (node.type !== 'call_expression') return field(node, 'left') ?? field(node, 'argument');
  const callee = jsCallee(node);
  if (CHANGING_METHODS.test(callee)) return field(field(node, 'function'), 'object');
  return callee === 'assign' || callee === 'defineProperty' || fillsExports(node) ? argumentNodes(node)[0] : undefined;
}

/** A bundler's `__export(exports, { name: () => name })`, whatever a minifier has made of its name. */
export function fillsExports(call: Node): boolean {
  const list = field(call, 'arguments');
  const getters = list?.namedChildCount === 2 ? list.lastNamedChild : undefined;
  if (getters?.type !== 'object' || field(call, 'function')?.type !== 'identifier') return false;
  const members = childNodes(getters);
  return members.length > 0 && members.every(({ text }) => /^\S+\s*\(\)\s*=>\s*[\w$.]+$/.test(text));
}
