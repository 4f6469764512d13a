import type { Node } from '@vscode/tree-sitter-wasm';
import type { SourceFile } from '../../../base/syntax/source';
import { childNodes, descendantsOf, field, lastName } from './nodes';
import type { StaticPythonValue } from './values';

/** A statement that gives a name its value. */
export interface Binding {
  node: Node;
  name: Node;
  /** The `if`, `try` or loop body that it stands in, which may not run. */
  branch?: Node;
  /** For `import` and `from … import`. */
  imported?: { module: string; member?: string };
  value?: StaticPythonValue;
  /** Whether its branch runs, once that has been worked out. */
  reach?: { isReached?: boolean };
}

/** A statement that changes a list or dict in place, such as `schema["required"].append(…)`. */
interface Mutation {
  keys: Node[];
  onlyAdds: boolean;
}

const BRANCHES = /^(?:block|ERROR|(?:if|try|with|for|while|match)_statement|(?:elif|else|except|finally|case)_clause)$/;
const ADDING = ['append', 'extend', 'insert', 'add', 'setdefault'];
const CHANGING = ['update', 'pop', 'remove', 'clear'];

/** Arguments and loop variables. One that is given as a function is worked out at its first use, as a type may cost an import. */
class GivenValues {
  private readonly values = new Map<string, StaticPythonValue | (() => StaticPythonValue)>();

  has(name: string): boolean {
    return this.values.has(name);
  }

  set(name: string, value: StaticPythonValue | (() => StaticPythonValue)): void {
    this.values.set(name, value);
  }

  get(name: string): StaticPythonValue | undefined {
    const known = this.values.get(name);
    if (typeof known !== 'function') return known;
    const value = known();
    this.values.set(name, value);
    return value;
  }
}

/** The names of a module, class, function or one round of a loop. */
export class PythonScope {
  readonly bindings = new Map<string, Binding[]>();
  readonly mutations = new Map<string, Mutation[]>();
  /** The modules of `from … import *`. */
  readonly wildcards: string[] = [];
  readonly given = new GivenValues();
  private globals?: Set<string>;

  constructor(
    readonly kind: 'module' | 'class' | 'function' | 'loop',
    readonly source: SourceFile,
    readonly bodies: Node[],
    readonly parent?: PythonScope,
  ) {
    for (const body of bodies) for (const statement of childNodes(body)) this.read(statement);
  }

  get module(): PythonScope {
    return this.parent?.module ?? this;
  }

  /** Whether a function may give this name of the module another value. */
  isReassigned(name: string): boolean {
    this.globals ??= new Set(
      this.kind === 'module' && this.source.text.includes('global ')
        ? this.bodies
            .flatMap((body) => descendantsOf(body, ['global_statement']))
            .flatMap(childNodes)
            .map(lastName)
        : [],
    );
    return this.globals.has(name);
  }

  private bind(name: Node | undefined, binding: Omit<Binding, 'name'>): void {
    if (name?.type !== 'identifier') return;
    const known = this.bindings.get(name.text);
    if (known) known.push({ ...binding, name });
    else this.bindings.set(name.text, [{ ...binding, name }]);
  }

  private read(node: Node, branch?: Node): void {
    switch (node.type) {
      case 'expression_statement':
      case 'decorated_definition':
        for (const child of childNodes(node)) this.read(child, branch);
        return;
      case 'function_definition':
      case 'class_definition':
        this.bind(field(node, 'name'), { node, branch });
        return;
      case 'type_alias_statement':
        this.bind(descendantsOf(node, ['identifier'])[0], { node, branch });
        return;
      case 'assignment':
      case 'augmented_assignment': {
        const right = field(node, 'right');
        if (right?.type === 'assignment') this.read(right, branch);
        if (right || this.kind === 'class') this.assign(field(node, 'left'), node, branch);
        return;
      }
      case 'delete_statement':
        for (const target of childNodes(node)) if (target.type === 'subscript') this.mutate(target, false);
        return;
      case 'call': {
        const method = lastName(field(node, 'function'));
        if (![...ADDING, ...CHANGING].includes(method)) return;
        this.mutate(field(field(node, 'function'), 'object'), ADDING.includes(method));
        return;
      }
      case 'import_statement':
      case 'import_from_statement':
        this.readImport(node, branch);
        return;
    }
    if (node.type === 'for_statement') this.assign(field(node, 'left'), node, node);
    if (!BRANCHES.test(node.type)) return;
    const mayNotRun = node.type === 'block' && node.parent?.type !== 'with_statement';
    for (const child of childNodes(node)) this.read(child, mayNotRun ? node : branch);
  }

  private assign(target: Node | undefined, node: Node, branch?: Node): void {
    if (target?.type === 'subscript') this.mutate(target, false);
    else if (target?.type === 'identifier') this.bind(target, { node, branch });
    else if (target?.type.includes('pattern')) for (const part of childNodes(target)) this.assign(part, node, branch);
  }

  private mutate(target: Node | undefined, onlyAdds: boolean): void {
    const keys: Node[] = [];
    for (; target?.type === 'subscript'; target = field(target, 'value'))
      keys.unshift(field(target, 'subscript') ?? target);
    if (target?.type !== 'identifier') return;
    this.mutations.set(target.text, [...(this.mutations.get(target.text) ?? []), { keys, onlyAdds }]);
  }

  private readImport(node: Node, branch?: Node): void {
    const from = field(node, 'module_name')?.text;
    for (const child of childNodes(node).slice(from === undefined ? 0 : 1)) {
      if (child.type === 'wildcard_import' && from !== undefined) this.wildcards.push(from);
      const alias = field(child, 'alias');
      const name = alias ?? childNodes(child)[0];
      const path = (alias ? field(child, 'name') : name)?.text ?? '';
      this.bind(name, {
        node,
        branch,
        imported: from === undefined ? { module: path } : { module: from, member: path },
      });
    }
  }
}
