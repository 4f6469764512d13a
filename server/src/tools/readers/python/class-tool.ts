import type { Node } from '@vscode/tree-sitter-wasm';
import { attribute } from './attributes';
import { call, entered, noArguments } from './calls';
import { hasToolAttributes } from './candidate';
import { lineageOf, type Lineage } from './classes';
import { declaredAt, mayDeclare, type Declared } from './declared-tool';
import type { PythonEvaluator } from './evaluate';
import { ANY_FRAMEWORK, frameworkOf, FRAMEWORKS } from './frameworks';
import { SCHEMA_OPTIONS } from './function-tool';
import { inputsSchema } from './given-schema';
import type { Makers } from './makers';
import { descendantsOf, enclosing, field, isDecorated, parameterNodes, tokenOfNode } from './nodes';
import {
  dict,
  keptAttribute,
  list,
  primitiveOf,
  pythonText,
  UNKNOWN_PYTHON,
  type ClassOrFunction,
  type StaticPythonValue,
} from './values';

const TOOL_CLASS = /Tool(?:s?Base|Handler|Interface|Definition|ABC)?$/;
const NAME = /^_?(?:get_)?(?:tool_?)?name$/i;
const DESCRIPTION = /^_?(?:(?:get_)?description|tool_description)$/i;
const SCHEMA = new RegExp(
  `^_?(?:get_)?(?:${SCHEMA_OPTIONS.join('|')}|inputs|params|(?:tool_|json_|param(?:eter)?s?_)?schema|(?:input|args|params)_(?:model|type|class))$`,
  'i',
);
const HANDLERS = [
  '_run',
  '_arun',
  'forward',
  'apply',
  'execute',
  '_execute',
  'run',
  'run_async',
  'call',
  'invoke',
  '__call__',
];
/** A first parameter of such a name holds all the arguments, and so tells nothing of them. */
const ALL_ARGUMENTS = /^(?:\w+_)?(?:arguments|args|kwargs|params|parameters|inputs?|input_data|request|payload|call)$/;
/** Editors and build systems have classes named `Tool` too. */
const FOR_MODELS = /(?<![a-z])(?:mcp|llms?|openai|anthropic|agents?)(?![a-z])/i;
const NAMED_BY_SELF = /\bname["']?\s*[=:]\s*(?:self|cls)\./;

const nameOf = (node: Node): string => field(node, 'name')?.text ?? '';

export const mayBeToolClass = (node: Node): boolean =>
  nameOf(node).endsWith('Tool') ||
  (field(node, 'superclasses')?.text.includes('Tool') ?? false) ||
  hasToolAttributes(node.text);

/** A class as its instance is when it is given no arguments. */
class ToolClass {
  readonly lineage: Lineage;
  private readonly instance: StaticPythonValue;
  /** The names of its attributes and methods, its own before those that it inherits. */
  private readonly names: string[];

  constructor(
    private readonly evaluator: PythonEvaluator,
    type: ClassOrFunction,
  ) {
    this.lineage = lineageOf(evaluator, type);
    this.instance = { kind: 'call', callee: type, ...noArguments() };
    const names = this.lineage.classes.toReversed().flatMap((each) => {
      const { bindings } = evaluator.scopeOf(each);
      const initializer = bindings.get('__init__')?.[0]?.node.text ?? '';
      const set = initializer.matchAll(/\bself\.(\w+)\s*[:=]|[(,]\s*(name|description|args_schema)=/g);
      return [...bindings.keys(), ...Array.from(set, ([, own, handed]) => own ?? handed ?? '')];
    });
    this.names = [...new Set(names)];
  }

  get isAbstract(): boolean {
    return this.names.some((name) => {
      const owner = this.lineage.classes.findLast((each) => this.evaluator.scopeOf(each).bindings.has(name));
      const node = owner && this.evaluator.scopeOf(owner).bindings.get(name)?.at(-1)?.node;
      return node?.type === 'function_definition' && isDecorated(node, 'abstractmethod');
    });
  }

  /** The method that a call runs: the first that the class nearest to this one writes. */
  get handler(): ClassOrFunction | undefined {
    for (const each of this.lineage.classes.toReversed()) {
      const name = HANDLERS.find((one) => this.evaluator.scopeOf(each).bindings.has(one));
      const method = name === undefined ? undefined : attribute(this.evaluator, this.instance, name);
      if (method?.kind === 'function') return method;
    }
    return undefined;
  }

  /** What an attribute, property or method of such a name gives. One that can be read comes before one that cannot. */
  member(pattern: RegExp): StaticPythonValue | undefined {
    const values = this.names
      .filter((name) => pattern.test(name))
      .map((name) => attribute(this.evaluator, this.instance, name))
      .map((value) => (value.kind === 'function' ? call(this.evaluator, value, noArguments()) : value))
      .filter((value) => (value.kind !== 'attribute' || value.base !== this.instance) && primitiveOf(value) !== null);
    return values.find(({ kind }) => /^(?:scalar|dict|class)$/.test(kind)) ?? values[0];
  }

  has(name: string): boolean {
    return this.names.includes(name);
  }

  /** What a method spells out for a provider, as in `Tool(name=self.name, …)`. */
  get declaration(): Declared | undefined {
    for (const { node: owner } of this.lineage.classes.toReversed()) {
      for (const node of NAMED_BY_SELF.test(owner.text) ? descendantsOf(owner, ['call', 'dictionary']) : []) {
        const written = NAMED_BY_SELF.test(node.text) && mayDeclare(node) && enclosing(node, 'function_definition');
        const method = written ? attribute(this.evaluator, this.instance, nameOf(written)) : undefined;
        if (!written || method?.kind !== 'function' || method.node.id !== written.id) continue;
        const tool = declaredAt(this.evaluator, node, entered(this.evaluator, method, noArguments()));
        if (pythonText(keptAttribute(tool?.fields, 'name'))) return tool;
      }
    }
    return undefined;
  }
}

/** The tool that a class stands for, by what it or its bases say of its name, description and parameters. */
export function classTool(makers: Makers, type: ClassOrFunction): Declared | undefined {
  const { evaluator } = makers;
  if (evaluator.scopeOf(type).bindings.size === 0) return undefined;
  const tool = new ToolClass(evaluator, type);
  const { classes, bases } = tool.lineage;
  const ancestors = [...classes.slice(0, -1).map(({ node }) => nameOf(node)), ...bases];
  const descends = ancestors.some((name) => TOOL_CLASS.test(name));
  if ((!descends && !nameOf(type.node).endsWith('Tool')) || tool.isAbstract) return undefined;
  const origin = { value: tokenOfNode(field(type.node, 'name') ?? type.node, type.scope.source) };
  const { declaration, handler } = tool;
  if (declaration) return { envelope: declaration.envelope, fields: { ...declaration.fields, origin }, isLoose: true };

  const known = frameworkOf(evaluator, type);
  const [name, description, schema] = [NAME, DESCRIPTION, SCHEMA].map((pattern) => tool.member(pattern));
  const isSpelledOut = description && (schema?.kind === 'class' || keptAttribute(schema, 'properties'));
  const isForModels = known ?? classes.some(({ scope }) => FOR_MODELS.test(scope.source.text));
  const isRun = descends && isForModels && (handler ?? (known && description));
  const isSmol = known === FRAMEWORKS.smolagents || (tool.has('inputs') && tool.has('output_type'));
  if (!name || pythonText(name) === '' || !(isSpelledOut || isRun || isSmol)) return undefined;
  // A base leaves its name to its subclasses.
  const isBase = !descends || !handler || /^(?:Base|Abstract)|Base(?:Tool)?$/.test(nameOf(type.node));
  if (pythonText(name) === undefined && isBase) return undefined;

  const [first] = handler ? parameterNodes(handler.node).slice(1) : [];
  const takesAll = !known?.schemaKeys && first && ALL_ARGUMENTS.test(first.name.text);
  // A base that cannot be read may hold a schema, unless it is a framework's own bare one.
  const mayInherit = bases.some((base) => TOOL_CLASS.test(base) && !(known && /\.(?:Base)?Tool$/.test(base)));
  const keywords = dict({
    name,
    description: description ?? (known || !handler || !evaluator.docstringOf(handler) ? UNKNOWN_PYTHON : undefined),
    args_schema: isSmol ? inputsSchema(schema) : (schema ?? (takesAll || mayInherit ? UNKNOWN_PYTHON : undefined)),
  });
  const framework = {
    ...(known ?? ANY_FRAMEWORK),
    nameKeys: ['name'],
    descriptionKey: 'description',
    schemaKeys: ['args_schema'],
  };
  const made = makers.make(handler ?? UNKNOWN_PYTHON, { framework }, { positional: list([]), keywords });
  return { ...made, fields: { ...made.fields, origin }, isLoose: true };
}
