import type { Node } from '@vscode/tree-sitter-wasm';
import type { SourceFile } from '../../../base/syntax/source';
import type { CodeContext } from '../code/extraction';
import { lookUp } from './bindings';
import type { JsEvaluator } from './evaluate';
import { argumentNodes, jsCallee, childNodes, field, spellingOf } from './nodes';
import { Resolver } from './resolve';
import { libraryAt, libraryNamed } from './schemas/libraries';
import { libraryValue, type SchemaLibrary } from './schemas/schema';
import { Script } from './scope';
import { isAbsent, propertyOf, UNKNOWN_JS, type StaticJsValue } from './values';

const MAX_SCRIPTS = 300;
/** A longer file is a bundle of other people's code, and takes seconds to parse. */
const MAX_IMPORTED_LENGTH = 2_000_000;

/** Follows imports and exports, of ES modules and of CommonJS. */
export class JsModules {
  private readonly scripts = new Map<string, Script>();
  private readonly sought = new Set<string>();
  private readonly resolver: Resolver;

  constructor(
    private readonly context: CodeContext,
    private readonly evaluator: JsEvaluator,
  ) {
    this.resolver = new Resolver(context);
  }

  open(source: SourceFile): Script {
    const script = this.scripts.get(source.path) ?? new Script(source, this.context.parse(source));
    this.scripts.set(source.path, script);
    return script;
  }

  /** What the name `local` of an import statement stands for. */
  imported(statement: Node, local: Node, script: Script): StaticJsValue {
    const holder = local.parent ?? undefined;
    const namespace = this.required(spellingOf(field(statement, 'source') ?? field(holder, 'source')), script);
    if (holder?.type === 'namespace_import' || holder?.type === 'import_require_clause') return namespace;
    return this.evaluator.read(
      namespace,
      holder?.type === 'import_specifier' ? spellingOf(field(holder, 'name')) : 'default',
    );
  }

  required(specifier: string | undefined, from: Script): StaticJsValue {
    if (specifier === undefined) return UNKNOWN_JS;
    const library = libraryAt(specifier);
    if (library) return this.schemaLibrary(library, specifier, from);
    return {
      kind: 'module',
      exported: (name) => {
        // Taken at its word, since a re-export often leads into a bundle of many megabytes.
        const named = libraryNamed(name);
        if (named) return this.schemaLibrary(named, '', from);
        const source = this.resolver.resolve(specifier, from.source.path);
        if (!source) return { kind: 'library', from: specifier, path: [name] };
        if (source.text.length > MAX_IMPORTED_LENGTH || this.scripts.size > MAX_SCRIPTS) return UNKNOWN_JS;
        return this.exported(this.open(source), name);
      },
    };
  }

  namespaceOf(script: Script): StaticJsValue {
    return { kind: 'module', exported: (name) => this.exported(script, name) };
  }

  private schemaLibrary(library: SchemaLibrary, specifier: string, { source }: Script): StaticJsValue {
    const release = library.releaseOf?.(specifier, (name) => this.resolver.rangesOf(name, source.path));
    return libraryValue({ library, release });
  }

  private exported(script: Script, name: string): StaticJsValue | undefined {
    const key = `${name} ${script.source.path}`;
    if (this.sought.has(key)) return undefined;
    this.sought.add(key);
    try {
      return this.esExport(script, name) ?? this.commonJsExport(script, name) ?? this.starExport(script, name);
    } finally {
      this.sought.delete(key);
    }
  }

  private esExport(script: Script, name: string): StaticJsValue | undefined {
    const { evaluator } = this;
    for (const statement of childNodes(script.root).filter(({ type }) => type === 'export_statement')) {
      if (statement.children.some((child) => child?.type === 'default')) {
        if (name !== 'default') continue;
        return evaluator.evaluate(field(statement, 'value') ?? field(statement, 'declaration'), script.top);
      }
      if (script.declaredIn(statement).has(name)) return lookUp(name, script.top, evaluator);
      const from = spellingOf(field(statement, 'source'));
      const [clause] = childNodes(statement);
      if (clause?.type === 'namespace_export' && spellingOf(childNodes(clause)[0]) === name)
        return this.required(from, script);
      const specifiers = clause?.type === 'export_clause' ? childNodes(clause) : [];
      const specifier = specifiers.find((node) => spellingOf(field(node, 'alias') ?? field(node, 'name')) === name);
      const local = spellingOf(field(specifier, 'name'));
      if (local)
        return from ? evaluator.read(this.required(from, script), local) : lookUp(local, script.top, evaluator);
    }
    return undefined;
  }

  private commonJsExport(script: Script, name: string): StaticJsValue | undefined {
    if (!script.source.text.includes('exports')) return undefined;
    const { evaluator } = this;
    const writes = [
      ...script.writesTo('exports'),
      ...script
        .writesTo('module')
        .filter(({ path }) => path[0] === 'exports')
        .map(({ node, path }) => ({ node, path: path.slice(1) })),
    ];
    for (const { node, path } of writes.toSorted((a, b) => b.node.startIndex - a.node.startIndex)) {
      const evaluate = (part: Node | undefined): StaticJsValue => evaluator.evaluate(part, script.scopeAt(node));
      const right = field(node, 'right');
      if (!right) {
        const [, key, descriptor] = argumentNodes(node);
        if (spellingOf(key) === name) return evaluator.call(evaluator.read(evaluate(descriptor), 'get'), []);
      } else if (path[0] === name) {
        if (path.length > 1 || node.type !== 'assignment_expression') return UNKNOWN_JS;
        // `exports.E = E = {}` leaves it to the variable to say what the object comes to hold.
        return evaluate(
          field(right, 'left')?.type === 'identifier' && right.type === node.type ? field(right, 'left') : right,
        );
      } else if (path.length === 0 && node.parent?.type === 'expression_statement') {
        const all = evaluate(right);
        const value = all.kind === 'object' ? propertyOf(all, name) : evaluator.read(all, name);
        if (name === 'default' && (all.kind !== 'object' || isAbsent(value))) return all;
        return isAbsent(value) ? undefined : value;
      }
    }
    return undefined;
  }

  private starExport(script: Script, name: string): StaticJsValue | undefined {
    for (const statement of childNodes(script.root)) {
      const [first] = childNodes(statement);
      let all: StaticJsValue | undefined;
      if (statement.type === 'export_statement' && first?.type === 'string')
        all = this.required(spellingOf(first), script);
      if (first?.type === 'call_expression' && jsCallee(first) === '__exportStar') {
        all = this.evaluator.evaluate(argumentNodes(first)[0], script.top);
      }
      const value = all?.kind === 'module' ? all.exported(name) : undefined;
      // A package seems to export every name.
      if (value && value.kind !== 'library') return value;
    }
    return undefined;
  }
}
