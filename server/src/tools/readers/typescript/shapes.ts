import type { Node } from '@vscode/tree-sitter-wasm';
import type { EnvelopeId } from '../../envelopes';
import { argumentAdder, propertyAdder, type Adder } from './edits';
import type { JsEvaluator } from './evaluate';
import {
  ancestorsOf,
  argumentNodes,
  jsCallee,
  childNodes,
  CLASSES,
  field,
  keyNodeOf,
  spellingOf,
  parentOf,
  unwrapped,
} from './nodes';
import { enterJsScope, type JsScope } from './scope';
import {
  isAbsent,
  isOpaque,
  isText,
  propertyOf,
  object,
  only,
  primitive,
  jsText,
  UNDEFINED,
  UNKNOWN_JS,
  type ObjectMember,
  type ObjectValue,
  type Site,
  type StaticJsValue,
} from './values';
import { zodObject } from './zod';

export interface ToolInCode {
  envelope: EnvelopeId;
  whole: Site;
  /** As in `ExtractedTool`. */
  fields: ObjectValue;
  /** Its `outputSchema`, which is placed and not read. */
  output?: ObjectMember;
  /** Where a description would go. */
  add?: { site: Site; adder: Adder };
}

/** A place that may define a tool, once it is known what its names stand for. */
type ToolSiteReader = (scope: JsScope, evaluator: JsEvaluator) => ToolInCode | undefined;

/** Keys for the schema that little but a tool has, and those that need more evidence. */
const TOOL_SCHEMA_KEYS = ['inputSchema', 'input_schema', 'parametersJsonSchema', 'parameters'];
const SCHEMA_KEYS = [
  ...TOOL_SCHEMA_KEYS,
  'schema',
  'argsSchema',
  'argsShape',
  'paramsSchema',
  'zodSchema',
  'params',
  'args',
  'input',
];
const NAME_KEYS = ['name', 'toolName'];
const CONFIG_KEYS = ['config', 'definition', 'options', 'metadata'];
const HANDLER = /^(?:handler?|execute|run|func|invoke|callback|cb|_?call)$/;
const TOOL = /tool(?!tip|bar|chain|_?(?:call|use|result|choice))|function_?declaration|zod\w*Function/i;
/** Other things that have a name, a description and a schema. */
const OTHER = /prompt|resource|flow|step|agent|command|route|format|call_?tool/i;

const ON_THE_WAY_TO_A_WRAPPER =
  /^(?:(?:parenthesized|as|satisfies|function)_expression|arrow_function|return_statement|statement_block)$/;

const isMaker = (callee: string): boolean =>
  TOOL.test(callee) && !/^(?:call|use|run|execute|invoke|get|find)_?tool/i.test(callee);
/** Text, or what may be text once the code runs. */
const mayBeName = (value: StaticJsValue): boolean => isOpaque(value) || Boolean(jsText(value));
const siteOf = (node: Node, scope: JsScope): Site => ({ node, source: scope.script.source });

/** Judged by syntax alone, so that most nodes cost next to nothing. */
export function readersAt(node: Node): ToolSiteReader[] {
  if (node.type === 'call_expression') return mayRegister(node) ? [(...rest) => readCall(node, ...rest)] : [];
  if (CLASSES.has(node.type)) {
    const label = childNodes(node)
      .filter(({ type }) => type !== 'class_body')
      .map(({ text }) => text)
      .join(' ');
    return TOOL.test(label) ? [(...rest) => readClass(node, ...rest)] : [];
  }
  const members = childNodes(node);
  const keys = members.map(
    (member) => spellingOf(keyNodeOf(member)) ?? (member.type === 'spread_element' ? '...' : ''),
  );
  const has = (names: string[]): boolean => keys.some((key) => names.includes(key));
  if (has([...NAME_KEYS, 'id'])) {
    return has([...SCHEMA_KEYS, ...CONFIG_KEYS, 'description', '...']) ? [(...rest) => readObject(node, ...rest)] : [];
  }
  if (has(SCHEMA_KEYS) && awaitsKey(node)) return [(...rest) => readKeyless(node, ...rest)];
  const isToolbox = members.length > 0 && /tool(?:s|set|_?def\w*|map)\b/i.test(labelsOf(node)[0] ?? '');
  return members
    .filter((member, index) => {
      if (/^(?:\.\.\.|tool|function|)$/.test(keys[index] ?? '') && keyNodeOf(member)?.type !== 'computed_property_name')
        return false;
      const value = unwrapped(field(member, 'value') ?? member);
      return (
        isToolbox ||
        (value?.type === 'call_expression'
          ? isMaker(jsCallee(value)) || isExecutable(value)
          : value?.type.endsWith('identifier') && TOOL.test(value.text))
      );
    })
    .map(
      (member) =>
        (...rest) =>
          readKeyed(member, ...rest),
    );
}

/** `f({ …, execute })`, whatever `f` has come to be called. */
function isExecutable(call: Node): boolean {
  const [config, ...others] = argumentNodes(call);
  const hasExecute =
    config?.type === 'object' && childNodes(config).some((member) => spellingOf(keyNodeOf(member)) === 'execute');
  return hasExecute && others.length === 0 && !OTHER.test(jsCallee(call));
}

/** The names that a value is given by what holds it: keys, variables, types and callees, the nearest first. */
function labelsOf(node: Node): string[] {
  const labels: string[] = [];
  for (const holder of ancestorsOf(node)) {
    const { type } = holder;
    if (type === 'call_expression' || type === 'new_expression') labels.push(jsCallee(holder));
    else if (type === 'as_expression' || type === 'satisfies_expression')
      labels.push(...[childNodes(holder)[1]?.text ?? []].flat());
    else {
      const parts = ['key', 'name', 'left', 'type', 'return_type'].flatMap((name) => field(holder, name)?.text ?? []);
      if (parts.length > 0 && type !== 'binary_expression') labels.push(parts.join(' '));
    }
    if (labels.length >= 2) break;
  }
  return labels;
}

function isShape(value: StaticJsValue): boolean {
  return (
    value.kind === 'object' &&
    [...value.members.values()].some((member) => member.value().kind === 'zod') &&
    !isJsonSchema(value)
  );
}

function isJsonSchema(value: StaticJsValue): boolean {
  if (value.kind !== 'object') return false;
  const type = value.members.get('type')?.value();
  if (type && type.kind !== 'zod')
    return /^object$/i.test(jsText(type) ?? '') || (isOpaque(type) && value.members.has('properties'));
  return value.members.get('properties')?.value().kind === 'object';
}

const isSchema = (value: StaticJsValue): boolean => value.kind === 'zod' || isJsonSchema(value) || isShape(value);
const isBlank = (value: StaticJsValue): boolean =>
  isOpaque(value) ||
  (value.kind === 'object' && [...value.members.values()].every((member) => isOpaque(member.value())));
const schemaKeyOf = ({ members }: ObjectValue): string | undefined => SCHEMA_KEYS.find((key) => members.has(key));

/** Whether an object, but for its name, has the shape of a tool. `isLabelled` says that the code calls it one. */
function isToolBody(body: ObjectValue, isLabelled: boolean): boolean {
  const key = schemaKeyOf(body);
  const description = body.members.get('description')?.value();
  const isDescribed =
    description !== undefined && (isText(description) || isOpaque(description) || description.kind === 'function');
  const hasHandler = [...body.members.keys()].some((name) => HANDLER.test(name));
  if (body.members.has('in') || body.members.has('arguments')) return false;
  if (key === undefined) return isDescribed && isLabelled && hasHandler;
  const schema = propertyOf(body, key);
  if (key === 'parameters')
    return isSchema(schema) ? isDescribed || isLabelled : isBlank(schema) && isDescribed && isLabelled;
  if (TOOL_SCHEMA_KEYS.includes(key)) return isSchema(schema) || (isDescribed && (isBlank(schema) || isLabelled));
  if (!isDescribed) return isLabelled && hasHandler && isSchema(schema);
  if (isSchema(schema)) return isLabelled || (hasHandler && key !== 'args' && key !== 'input');
  return isBlank(schema) && isLabelled && (hasHandler || /schema|shape/i.test(key));
}

function readObject(node: Node, scope: JsScope, evaluator: JsEvaluator): ToolInCode | undefined {
  const outer = evaluator.evaluate(node, scope);
  if (outer.kind !== 'object') return undefined;
  const labels = labelsOf(node);
  const [nearest = ''] = labels;
  const isArgument = parentOf(node)?.type === 'arguments';
  const name = [...NAME_KEYS, ...(isArgument && isMaker(nearest) ? ['id'] : [])]
    .map((key) => outer.members.get(key))
    .find(Boolean);
  if (!name || !mayBeName(name.value()) || isCopy(name, outer)) return undefined;
  if (OTHER.test(nearest) && !isMaker(nearest) && (isArgument || !outer.members.has('inputSchema'))) return undefined;

  const nested = schemaKeyOf(outer)
    ? undefined
    : CONFIG_KEYS.map((key) => propertyOf(outer, key)).find((value) => value.kind === 'object' && schemaKeyOf(value));
  const body = nested?.kind === 'object' ? nested : outer;
  const envelope = envelopeOf(body, nearest, labels);
  const isBareFunction =
    (nearest === 'function' ||
      jsText(propertyOf(body, 'type')) === 'function' ||
      /function_?declaration/i.test(nearest)) &&
    body.members.has('description') &&
    [...body.members.keys()].every((key) => ['type', 'name', 'description', 'strict'].includes(key)) &&
    (nearest === 'function' || labels.some(isMaker));
  if (!isBareFunction && !isToolBody(body, nearest === 'function' || labels.some(isMaker))) return undefined;
  return define(envelope, siteOf(node, scope), name, asWrapped(body, node, scope, evaluator));
}

/** A project's own `defineTool({ … })` or `defineTool(() => ({ … }))` may add to the description or the parameters. */
function asWrapped(body: ObjectValue, node: Node, scope: JsScope, evaluator: JsEvaluator): ObjectValue {
  const [argumentList, call] = ancestorsOf(node).filter(({ type }) => !ON_THE_WAY_TO_A_WRAPPER.test(type));
  if (argumentList?.type !== 'arguments' || call?.type !== 'call_expression' || !isMaker(jsCallee(call))) return body;
  let outer = scope;
  while (outer.parent && outer.node.startIndex > call.startIndex) outer = outer.parent;
  const made = evaluator.evaluate(call, outer);
  const tool = made.kind === 'function' ? evaluator.call(made, undefined) : made;
  if (tool.kind !== 'object' || jsText(propertyOf(tool, 'name')) !== jsText(propertyOf(body, 'name'))) return body;
  return revised(body, tool);
}

/** The definition as it is written, with what its wrapper is known to make of it. */
function revised(written: ObjectValue, made: StaticJsValue): ObjectValue {
  if (made.kind !== 'object') return written;
  const members = new Map(written.members);
  const [description, key] = [made.members.get('description'), schemaKeyOf(written)];
  const schema = made.members.get(key ?? '');
  const value = schema?.value() ?? UNKNOWN_JS;
  const isKnown = value.kind === 'zod' ? !isOpaque(propertyOf(value.schema, 'properties')) : isSchema(value);
  if (description && members.has('description')) members.set('description', description);
  if (key && schema && isKnown) members.set(key, schema);
  return { ...written, members };
}

/** A list handler or a loop that hands on a tool which is defined, and found, elsewhere. */
function isCopy(name: ObjectMember, within?: ObjectValue): boolean {
  const { owner } = name.value();
  return (
    owner !== undefined && owner !== within && NAME_KEYS.some((key) => owner.members.has(key)) && isDefinedAlone(owner)
  );
}

function isDefinedAlone(value: ObjectValue): boolean {
  const node = value.site?.node;
  return node?.type === 'object' && isToolBody(value, labelsOf(node).some(isMaker));
}

function envelopeOf(body: ObjectValue, nearest: string, labels: string[]): EnvelopeId {
  const key = schemaKeyOf(body);
  const schema = key === undefined ? UNDEFINED : propertyOf(body, key);
  if (key === 'input_schema' || /^beta(?:Zod)?Tool$/.test(nearest)) return 'anthropic';
  if (nearest === 'function' || nearest === 'zodFunction') return 'openai-chat';
  if (nearest === 'toolSpec') return 'bedrock';
  if (nearest === 'zodResponsesFunction' || jsText(propertyOf(body, 'type')) === 'function') return 'openai-responses';
  const isGemini = schema.kind === 'object' && jsText(propertyOf(schema, 'type')) === 'OBJECT';
  if (isGemini || key === 'parametersJsonSchema' || labels.some((label) => /function_?declaration/i.test(label)))
    return 'gemini';
  return key === 'parameters' && isJsonSchema(schema) && !body.members.has('execute') ? 'openai-function' : 'mcp';
}

function readClass(node: Node, scope: JsScope, evaluator: JsEvaluator): ToolInCode | undefined {
  const body = evaluator.fieldsOf(enterJsScope(node, scope));
  const name = NAME_KEYS.map((key) => body.members.get(key)).find(Boolean);
  if (!name || !mayBeName(name.value()) || !schemaKeyOf(body) || !isToolBody(body, true)) return undefined;
  return define('mcp', siteOf(node, scope), name, { ...body, open: !body.members.has('description') });
}

/** `{ add: tool({ description, inputSchema }) }`, where the key is the name. */
function readKeyed(member: Node, scope: JsScope, evaluator: JsEvaluator): ToolInCode | undefined {
  const key = keyNodeOf(member);
  if (!key) return undefined;
  const name =
    key.type === 'computed_property_name'
      ? evaluator.evaluate(childNodes(key)[0], scope)
      : primitive(spellingOf(key), siteOf(key, scope));
  const written = unwrapped(field(member, 'value') ?? member);
  const made = evaluator.evaluate(written, scope);
  const given = written?.type === 'call_expression' ? evaluator.evaluate(argumentNodes(written)[0], scope) : UNKNOWN_JS;
  const body = given.kind === 'object' && isToolBody(given, true) ? revised(given, made) : made;
  if (!mayBeName(name) || body.kind !== 'object' || [...NAME_KEYS, 'id'].some((own) => body.members.has(own)))
    return undefined;
  return schemaKeyOf(body) && isToolBody(body, true)
    ? define('mcp', siteOf(member, scope), { value: () => name }, body)
    : undefined;
}

/** The argument of `tool({ … })`, where the call is not written under a key. */
function awaitsKey(config: Node): boolean {
  const list = parentOf(config);
  const call = list?.type === 'arguments' && childNodes(list).length === 1 ? parentOf(list) : undefined;
  return call !== undefined && isMaker(jsCallee(call)) && parentOf(call)?.type !== 'pair';
}

/** It stays without a name unless an object, in any file of the toolset, gives it a key. */
function readKeyless(config: Node, scope: JsScope, evaluator: JsEvaluator): ToolInCode | undefined {
  const body = evaluator.evaluate(config, scope);
  return body.kind === 'object' && !body.open && isToolBody(body, true)
    ? define('mcp', siteOf(config, scope), { value: () => UNKNOWN_JS }, body)
    : undefined;
}

function mayRegister(call: Node): boolean {
  const count = field(call, 'arguments')?.namedChildCount ?? 0;
  if (count < 2) return false;
  const callee = jsCallee(call);
  return isMaker(callee) || (count >= 3 && /^(?:register|define|add|create)$/.test(callee));
}

/** `registerTool(name, config, handler)`, `tool(name, description?, shape?, annotations?, handler)` and their like. */
function readCall(node: Node, scope: JsScope, evaluator: JsEvaluator): ToolInCode | undefined {
  const callee = jsCallee(node);
  const written = argumentNodes(node);
  const all = written.map((argument) => evaluator.memberAt(undefined, argument, scope));
  // A wrapper may take the server first.
  const [name, ...rest] = all.slice(
    /^(?:this\.)?\w*(?:server|mcp)$/i.test(written[0]?.text ?? '') && !isText(all[0]?.value()) ? 1 : 0,
  );
  if (!name || !mayBeName(name.value()) || isCopy(name)) return undefined;
  const whole = siteOf(node, scope);
  const isMethod = unwrapped(field(node, 'function'))?.type === 'member_expression';
  const config = rest[0]?.value() ?? UNDEFINED;

  // Drawing programs and editors register tools too. An empty object may be a shape, and anything unknown may be.
  const isForeign =
    config.kind === 'object' &&
    !config.open &&
    config.members.size > 0 &&
    !isSchema(config) &&
    !isBlank(config) &&
    ![...config.members.keys()].some(
      (key) => /^(?:description|title|annotations|outputSchema)$|Hint$/.test(key) || SCHEMA_KEYS.includes(key),
    );
  if (isForeign) return undefined;
  if (/^registerTool(?:Task)?$/.test(callee) && isMethod && rest.length === 2 && !isText(config)) {
    return define('mcp', whole, name, config.kind === 'object' ? config : object({}, true));
  }
  if (config.kind === 'object' && !isSchema(config) && schemaKeyOf(config) && isToolBody(config, isMaker(callee))) {
    return config.members.has('name') ? undefined : define('mcp', whole, name, config);
  }

  const handler = rest.findIndex((argument) => argument.value().kind === 'function');
  const isSdk = callee === 'tool' && (handler >= 0 || (isMethod && isOpaque(rest.at(-1)?.value() ?? UNDEFINED)));
  const middle = rest.slice(0, handler >= 0 ? handler : isSdk ? -1 : undefined);
  const body = object({}, field(node, 'arguments')?.children.some((child) => child?.isError) ?? false);
  const first = middle[0]?.value();
  if (first && (isText(first) || isOpaque(first))) {
    body.members.set('description', middle.shift() ?? name);
    // A lone unknown argument may be either.
    if (!isText(first) && middle.length === 0) body.members.set('inputSchema', { value: () => UNKNOWN_JS });
  }
  for (const argument of middle) {
    const value = argument.value();
    const isHints =
      value.kind === 'object' && !isSchema(value) && [...value.members.keys()].some((key) => /Hint$|^title$/.test(key));
    if (isHints) body.members.set('annotations', argument);
    else if (!body.members.has('inputSchema')) body.members.set('inputSchema', argument);
  }
  const schema = propertyOf(body, 'inputSchema');
  const isWrapper =
    body.members.has('description') &&
    (isSchema(schema) || (handler >= 0 && isMaker(callee) && schema.kind === 'object' && isBlank(schema)));
  if (!isSdk && !isWrapper) return undefined;
  return {
    ...define('mcp', whole, name, body),
    add: name.written && { site: whole, adder: argumentAdder(name.written) },
  };
}

function define(envelope: EnvelopeId, whole: Site, name: ObjectMember, body: ObjectValue): ToolInCode {
  const fields = object();
  fields.members.set('name', name);
  const unknown = { value: () => UNKNOWN_JS };
  for (const key of ['title', 'description', 'annotations', 'strict']) {
    const member = body.members.get(key) ?? (body.open && key !== 'strict' ? unknown : undefined);
    if (member)
      fields.members.set(key, key === 'annotations' ? { ...member, value: () => hintsOf(member.value()) } : member);
  }
  const schema = body.members.get(schemaKeyOf(body) ?? '') ?? (body.open ? unknown : undefined);
  if (schema) fields.members.set('parameters', { ...schema, value: () => parametersOf(schema.value(), envelope) });
  return {
    envelope,
    whole,
    fields,
    output: body.members.get('outputSchema'),
    add: body.site && { site: body.site, adder: propertyAdder(body.site, name.key?.node) },
  };
}

/** Wrappers keep notes of their own among the annotations. */
function hintsOf(annotations: StaticJsValue): StaticJsValue {
  return annotations.kind === 'object' ? only(annotations, (key) => /Hint$|^title$/.test(key)) : annotations;
}

function parametersOf(schema: StaticJsValue, envelope: EnvelopeId): StaticJsValue {
  if (schema.kind !== 'object')
    return schema.kind === 'zod' || isAbsent(schema) ? schema : { ...UNKNOWN_JS, site: schema.site };
  if (envelope === 'bedrock') return propertyOf(schema, 'json');
  if (isJsonSchema(schema)) return schema;
  if (isShape(schema) || (envelope === 'mcp' && isBlank(schema)))
    return { ...zodObject(schema, undefined), site: schema.site };
  // Other frameworks have notations of their own, and a provider takes JSON Schema whatever it looks like.
  return envelope === 'mcp' ? { ...UNKNOWN_JS, site: schema.site } : schema;
}
