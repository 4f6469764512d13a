import type { Node } from '@vscode/tree-sitter-wasm';
import { argumentAdder } from '../edits';
import type { JsEvaluator } from '../evaluate';
import { argumentNodes, childNodes, field, jsCallee, keyNodeOf, spellingOf, unwrapped } from '../nodes';
import type { JsScope } from '../scope';
import {
  isOpaque,
  isText,
  jsText,
  object,
  propertyOf,
  UNDEFINED,
  UNKNOWN_JS,
  type ObjectMember,
  type StaticJsValue,
} from '../values';
import { isBlank, isCopy, isSchema, isToolBody, mayBeName, SCHEMA_KEYS, schemaKeyOf } from './body';
import { define, siteOf, type ToolInCode } from './define';
import { isMaker, OTHER, TOOL } from './labels';

const GENERIC = /^(?:register|define|add|create)$/;
const SERVER = /^(?:this\.)?\w*(?:server|mcp)$/i;

const isProse = (value: StaticJsValue | undefined): boolean => /\S\s+\S/.test(jsText(value) ?? '');
const isWord = (value: StaticJsValue): boolean => /^[\w.:-]+$/.test(jsText(value) ?? '');

/** `addTool(…)`, and `tools.add(…)`. */
function isMakerCall(call: Node): boolean {
  const callee = jsCallee(call);
  const receiver = field(unwrapped(field(call, 'function')), 'object');
  return isMaker(callee) || (GENERIC.test(callee) && TOOL.test((field(receiver, 'property') ?? receiver)?.text ?? ''));
}

/** Whether it has the arguments of a registration: a description or a config, among others. */
export function mayRegister(call: Node): boolean {
  if ((field(call, 'arguments')?.namedChildCount ?? 0) < 2) return false;
  const callee = jsCallee(call);
  if (isMakerCall(call)) return true;
  if (OTHER.test(callee)) return false;
  const written = argumentNodes(call).flatMap((argument) => unwrapped(argument) ?? []);
  const isConfig = (node: Node): boolean =>
    node.type === 'object' && childNodes(node).some((member) => spellingOf(keyNodeOf(member)) === 'description');
  if (written.some(isConfig)) return true;
  const hasProse = written.some(({ type, text }) => /string|binary/.test(type) && /\w \w/.test(text));
  return written.length >= 3 && (GENERIC.test(callee) || hasProse);
}

/** Name, description, schema and handler, wherever their values show which is which. Else, as they are written. */
function inUsualOrder(call: Node, scope: JsScope, evaluator: JsEvaluator): ObjectMember[] {
  const all = argumentNodes(call).map((argument) => evaluator.memberAt(undefined, argument, scope));
  // A wrapper may take the server first.
  if (SERVER.test(all[0]?.written?.node.text ?? '') && !isText(all[0]?.value())) all.shift();
  const those = (test: (value: StaticJsValue) => boolean): ObjectMember[] => all.filter(({ value }) => test(value()));
  const [[name, ...words], prose] = [those(isWord), those(isProse)];
  const schemas = those((value) => isSchema(value) || (value.kind === 'object' && value.members.has('description')));
  const isSdk = /^(?:tool|registerTool)$/.test(jsCallee(call)) && (name === all[0] || !name);
  if (isSdk || !name || words.length > 0 || prose.length > 1 || schemas.length !== 1) return all;
  // Its description is not known, so it cannot be told from the other arguments.
  if (prose.length === 0 && schemas.every(({ value }) => isSchema(value()))) return all;
  const hints = those(isHints).filter((member) => !schemas.includes(member));
  return [name, ...prose, ...schemas, ...hints, ...those(({ kind }) => kind === 'function')];
}

const isHints = (value: StaticJsValue): boolean =>
  value.kind === 'object' && !isSchema(value) && [...value.members.keys()].some((key) => /Hint$|^title$/.test(key));

/** `registerTool(name, config, handler)`, `tool(name, description?, shape?, annotations?, handler)` and their like. */
export function readCall(node: Node, scope: JsScope, evaluator: JsEvaluator): ToolInCode | undefined {
  const callee = jsCallee(node);
  const isLabelled = isMakerCall(node);
  const [name, ...rest] = inUsualOrder(node, scope, evaluator);
  if (!name || !mayBeName(name.value()) || isCopy(name) || jsText(name.value())?.startsWith('/')) return undefined;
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
  if (config.kind === 'object' && !isSchema(config) && schemaKeyOf(config) && isToolBody(config, isLabelled)) {
    const isLikeTool = GENERIC.test(callee) || /^input_?schema$/i.test(schemaKeyOf(config) ?? '');
    // A job or a command may be registered in the same way, under a title.
    const isEvident = isLabelled || (isLikeTool && !isProse(name.value()));
    return config.members.has('name') || !isEvident ? undefined : define('mcp', whole, name, config);
  }

  if (!isLabelled && !GENERIC.test(callee)) return undefined;
  const handler = rest.findIndex((argument) => argument.value().kind === 'function');
  // One that takes no arguments.
  if (
    isLabelled &&
    handler === 1 &&
    config.kind === 'object' &&
    isText(propertyOf(config, 'description')) &&
    !isSchema(config)
  )
    return config.members.has('name') ? undefined : define('mcp', whole, name, config);
  const isSdk = callee === 'tool' && (handler >= 0 || (isMethod && isOpaque(rest.at(-1)?.value() ?? UNDEFINED)));
  const middle = rest.slice(0, handler >= 0 ? handler : isSdk ? -1 : undefined);
  const body = object({}, field(node, 'arguments')?.children.some((child) => child?.isError) ?? false);
  // Two texts are a title and a description, in an order that only the wrapper knows.
  if (middle.filter(({ value }) => isText(value())).length > 1) return undefined;
  const first = middle[0]?.value();
  if (first && (isText(first) || isOpaque(first))) {
    body.members.set('description', middle.shift() ?? name);
    // A lone unknown argument may be either.
    if (!isText(first) && middle.length === 0) body.members.set('inputSchema', { value: () => UNKNOWN_JS });
  }
  for (const argument of middle) {
    if (isHints(argument.value())) body.members.set('annotations', argument);
    else if (!body.members.has('inputSchema')) body.members.set('inputSchema', argument);
  }
  const schema = propertyOf(body, 'inputSchema');
  const isWrapper =
    body.members.has('description') &&
    (isSchema(schema) ||
      (handler >= 0 &&
        isLabelled &&
        (schema.kind === 'object' ? isBlank(schema) : isProse(first) && isOpaque(schema))));
  if (!isSdk && !isWrapper) return undefined;
  return {
    ...define('mcp', whole, name, body),
    add: name.written && { site: whole, adder: argumentAdder(name.written) },
  };
}
