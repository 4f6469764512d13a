import { OFFER_KEYS } from '../../native';
import { descendsFrom, lineageOf } from './classes';
import { parameterDescriptions, docstringSummary } from './docstring';
import { docstringAdder } from './edits';
import type { PythonEvaluator } from './evaluate';
import { FRAMEWORKS, type Framework } from './frameworks';
import { givenSchema, withoutDefaults } from './given-schema';
import type { PythonMember } from './members';
import { childNodes, field, isDecorated, parameterNodes, tokenOfNode } from './nodes';
import { SchemaBuilder } from './schema';
import {
  argument,
  dict,
  list,
  keptAttribute,
  merge,
  primitiveOf,
  scalar,
  shortName,
  pythonText,
  UNKNOWN_PYTHON,
  without,
  type Arguments,
  type ClassOrFunction,
  type DictValue,
  type StaticPythonValue,
} from './values';

/** What projects and frameworks call the schema of a tool's parameters. */
export const SCHEMA_OPTIONS = ['args_schema', 'parameters', 'input_schema', 'inputSchema'];

/** The types of the parameters that a framework fills in itself. */
const INJECTED =
  /^(?:Context|RunContext|RunContextWrapper|ToolContext|RunnableConfig|ToolRuntime|Callbacks|(?:Async)?CallbackManagerForToolRun|Injected\w+)$/;
const DEPENDENCIES = /^(?:Depends|Current[A-Z]\w+|Progress)$/;

function isInjected(
  evaluator: PythonEvaluator,
  builder: SchemaBuilder,
  { type, default: preset, scope }: PythonMember,
): boolean {
  const matches = (written: StaticPythonValue, depth: number): boolean => {
    const { type: value, metadata } = builder.unwrap(written, scope);
    const head = value.kind === 'generic' ? value.base : value.kind === 'call' ? value.callee : value;
    if (metadata.some((note) => INJECTED.test(shortName(note.kind === 'call' ? note.callee : note) ?? ''))) return true;
    if (head.kind === 'class') return descendsFrom(lineageOf(evaluator, head), 'Context');
    const name = shortName(head) ?? '';
    const isUnion = value.kind === 'generic' && (name === 'Union' || name === 'Optional');
    return isUnion ? depth < 4 && value.items.some((item) => matches(item, depth + 1)) : INJECTED.test(name);
  };
  if (type && matches(evaluator.evaluate(type, scope), 0)) return true;
  const value = preset?.type === 'call' ? evaluator.evaluate(field(preset, 'function'), scope) : undefined;
  return DEPENDENCIES.test(shortName(value) ?? '');
}

/** A dict, or the keywords of a call such as `ToolAnnotations(…)`. */
export function annotationsOf(value: StaticPythonValue | undefined): StaticPythonValue | undefined {
  if (value?.kind !== 'call' || shortName(value.callee) !== 'ToolAnnotations') return value;
  const entries = [...value.keywords.entries]
    .filter(([, entry]) => primitiveOf(entry.value) !== null)
    .map(([name, entry]) => [name.replaceAll(/_(\w)/g, (_, letter: string) => letter.toUpperCase()), entry] as const);
  return { ...value.keywords, entries: new Map(entries), origin: value.origin && { value: value.origin.value } };
}

/** The Agents SDK's strict mode: every object is closed and all of its properties are required. */
function strictened(schema: StaticPythonValue, depth = 0): StaticPythonValue {
  if (schema.kind !== 'dict' || depth > 20) return schema;
  const result = { ...schema, entries: new Map(schema.entries) };
  const each = (value: StaticPythonValue): StaticPythonValue => strictened(value, depth + 1);
  for (const [name, entry] of schema.entries) {
    const { value } = entry;
    if (name === 'default' && primitiveOf(value) === null) result.entries.delete(name);
    if (name === 'items') result.entries.set(name, { ...entry, value: each(value) });
    if (name === 'anyOf' && value.kind === 'list')
      result.entries.set(name, { ...entry, value: { ...value, items: value.items.map(each) } });
    if ((name !== 'properties' && name !== '$defs') || value.kind !== 'dict') continue;
    const members = [...value.entries];
    const entries = new Map(members.map(([key, member]) => [key, { ...member, value: each(member.value) }]));
    result.entries.set(name, { ...entry, value: { ...value, entries } });
    if (name === '$defs') continue;
    result.entries.set('required', {
      value: list(
        members.map(([key, member]) => scalar(key, member.key && { value: member.key })),
        value.open,
      ),
    });
    if (!schema.entries.has('additionalProperties'))
      result.entries.set('additionalProperties', { value: scalar(false) });
  }
  return result;
}

function signatureSchema(
  evaluator: PythonEvaluator,
  target: ClassOrFunction,
  framework: Framework,
  options: Arguments,
  described: Map<string, StaticPythonValue>,
): DictValue {
  const { node, scope } = target;
  const builder = new SchemaBuilder(evaluator, framework);
  // A further decorator may give the function another signature.
  const decorators = childNodes(node.parent ?? undefined).filter(({ type }) => type === 'decorator');
  const listsSplats = framework.listsSplats === true && decorators.length === 1;
  const parameters = parameterNodes(node, listsSplats);
  const isMethod =
    target.self !== undefined ||
    parameters[0]?.node.text === 'self' ||
    (scope.kind === 'class' && !isDecorated(node, 'staticmethod'));
  const excluded = keptAttribute(options.keywords, 'exclude_args');
  const hidden = [...(excluded?.kind === 'list' ? excluded.items.map(pythonText) : []), ...(framework.injects ?? [])];
  const members = parameters
    .slice(isMethod ? 1 : 0)
    .map((parameter): PythonMember => ({ ...parameter, scope, description: described.get(parameter.name.text) }))
    .filter((member) => !hidden.includes(member.name.text) && !isInjected(evaluator, builder, member));
  const brackets = field(node, 'parameters');
  const isBroken = !brackets || brackets.hasError || childNodes(node).some((child) => child.isError);
  const takesMore = !listsSplats && childNodes(brackets).some((child) => /^\*+\s*\w/.test(child.text));
  const schema = builder.finish(
    merge(
      builder.object(members, isBroken || takesMore),
      dict({ additionalProperties: framework.closed && !isBroken ? false : undefined }),
    ),
  );
  const { dropsDefaults } = framework;
  return {
    ...(dropsDefaults ? withoutDefaults(schema, dropsDefaults === 'nullable') : schema),
    origin: { value: tokenOfNode(field(node, 'name') ?? node, scope.source) },
  };
}

/** The fields of the tool that a framework makes of a function, given the options that it is registered with. */
export function functionTool(
  evaluator: PythonEvaluator,
  target: StaticPythonValue,
  framework: Framework,
  options: Arguments,
): DictValue {
  const definition = target.kind === 'function' ? target : undefined;
  const flag = (name: string, preset: boolean): boolean | 'maybe' => {
    const value = argument(options, name);
    return value === undefined ? preset : value.kind === 'scalar' ? Boolean(value.value) : 'maybe';
  };
  const { readsArgs, strictKey, positions = ['name'], schemaKeys = [] } = framework;
  const option = (key: string): StaticPythonValue | undefined =>
    argument(options, key, positions.includes(key) ? positions.indexOf(key) : undefined);
  const reads = typeof readsArgs === 'object' ? flag(readsArgs.option, readsArgs.preset) : readsArgs;
  const written = target.kind === 'class' ? target : definition;
  const docstring = written ? evaluator.docstringOf(written) : UNKNOWN_PYTHON;
  const described = reads ? parameterDescriptions(docstring, framework) : new Map<string, StaticPythonValue>();
  if (reads === 'maybe') for (const name of described.keys()) described.set(name, UNKNOWN_PYTHON);

  const ownName = field(written?.node, 'name');
  const isRenamed = ownName && written?.scope.source.text.includes(`${ownName.text}.__name__ =`);
  const name =
    framework.nameKeys
      .map((key) => keptAttribute(options.keywords, key))
      .find((value) => value && primitiveOf(value) !== null) ??
    framework.nameKeys.map(option).find(Boolean) ??
    (ownName && written && !isRenamed
      ? scalar(ownName.text, { value: tokenOfNode(ownName, written.scope.source) })
      : UNKNOWN_PYTHON);

  const model = schemaKeys.map(option).find(Boolean);
  const declared = model && givenSchema(evaluator, model, framework, definition?.scope);
  let parameters =
    declared ?? (definition ? signatureSchema(evaluator, definition, framework, options, described) : UNKNOWN_PYTHON);
  if (model?.kind === 'class' && parameters.kind === 'dict') parameters = without(parameters, 'description');
  const strict = strictKey === undefined ? undefined : flag(strictKey, true);
  if (strict === true) parameters = strictened(parameters);

  const ignoresDocstring = framework === FRAMEWORKS.agents && !reads;
  const description =
    option(framework.descriptionKey) ??
    (ignoresDocstring ? undefined : reads === true ? docstringSummary(docstring, framework) : docstring) ??
    keptAttribute(declared, 'description');
  const fields = dict({
    name,
    title: argument(options, 'title'),
    description,
    parameters,
    annotations: annotationsOf(argument(options, 'annotations')),
    strict: strict === 'maybe' ? UNKNOWN_PYTHON : strict,
    ...Object.fromEntries(OFFER_KEYS.map((key) => [key, keptAttribute(options.keywords, key)])),
  });
  const [first] = childNodes(field(definition?.node, 'body'));
  if (!definition || !ownName || !first || description || ignoresDocstring) return fields;
  const { source } = definition.scope;
  return {
    ...fields,
    origin: { value: tokenOfNode(ownName, source), add: docstringAdder(tokenOfNode(first, source)) },
  };
}
