import type { Node } from '@vscode/tree-sitter-wasm';
import type { EnvelopeId } from '../../../envelopes';
import type { JsEvaluator } from '../evaluate';
import {
  ancestorsOf,
  argumentNodes,
  childNodes,
  field,
  jsCallee,
  keyNodeOf,
  parentOf,
  spellingOf,
  unwrapped,
} from '../nodes';
import type { JsScope } from '../scope';
import {
  jsText,
  primitive,
  propertyOf,
  UNDEFINED,
  UNKNOWN_JS,
  type ObjectValue,
  type Site,
  type StaticJsValue,
} from '../values';
import {
  CONFIG_KEYS,
  hasHandler,
  isCopy,
  isJsonSchema,
  isToolBody,
  mayBeName,
  NAME_KEYS,
  SCHEMA_KEYS,
  schemaKeyOf,
} from './body';
import { define, isKnownSchema, siteOf, type ToolInCode, type ToolSiteReader } from './define';
import { isMaker, labelsOf, OTHER, TOOL, wrapsMaker } from './labels';

const TOOLBOX = /tool(?:(?:s|set|_?(?:def\w*|map|registry|configs|specs))\b|\w*>)/i;
const ON_THE_WAY_TO_A_WRAPPER =
  /^(?:(?:parenthesized|as|satisfies|function)_expression|arrow_function|return_statement|statement_block)$/;

/** An object may be a tool, or a map of them. */
export function objectReaders(node: Node): ToolSiteReader[] {
  const members = childNodes(node);
  const keys = members.map(
    (member) => spellingOf(keyNodeOf(member)) ?? (member.type === 'spread_element' ? '...' : ''),
  );
  const has = (names: string[]): boolean => keys.some((key) => names.includes(key));
  if (has([...NAME_KEYS, 'id'])) {
    return has([...SCHEMA_KEYS, ...CONFIG_KEYS, 'description', '...']) ? [(...rest) => readObject(node, ...rest)] : [];
  }
  if (has(SCHEMA_KEYS) && awaitsKey(node)) return [(...rest) => readKeyless(node, ...rest)];
  const isToolbox = members.length > 0 && TOOLBOX.test(labelsOf(node)[0] ?? '');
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
  const isTool =
    isBareFunction ||
    isToolBody(body, nearest === 'function' || labels.some(isMaker)) ||
    (isArgument && isToolBody(body, true) && wrapsMaker(parentOf(parentOf(node)), scope, evaluator));
  if (!isTool) return undefined;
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
  if (description && members.has('description')) members.set('description', description);
  if (key && schema && isKnownSchema(schema.value())) members.set(key, schema);
  return { ...written, members };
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
  if (!schemaKeyOf(body) || !isToolBody(body, true)) return undefined;
  const isHalf = written?.type === 'object' && !hasHandler(body);
  // Such an entry is a tool only where it is handed over as one. Elsewhere, it is a schema that waits for the rest.
  if (isHalf && !body.members.has('description') && !/^tools\b/.test(labelsOf(member)[0] ?? '')) return undefined;
  const placed = { ...name, site: tableKeyOf(given.kind === 'object' ? given : body, name, scope) ?? name.site };
  const tool = define('mcp', siteOf(member, scope), { value: () => placed }, body);
  return { ...tool, isHalf, parts: [...tool.parts, ...(given.kind === 'object' ? given.members.values() : [])] };
}

/** Another file's table may hold half of a tool under the same name. A toolset counts one tool for each place of a name. */
function tableKeyOf(body: ObjectValue, name: StaticJsValue, scope: JsScope): Site | undefined {
  const written = body.members.get(schemaKeyOf(body) ?? '')?.key;
  if (!written || written.source.path === scope.script.source.path) return undefined;
  const entry = parentOf(ancestorsOf(written.node).find(({ type }) => type === 'object'));
  const key = entry?.type === 'pair' ? keyNodeOf(entry) : undefined;
  return key && spellingOf(key) === jsText(name) ? { node: key, source: written.source } : undefined;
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
