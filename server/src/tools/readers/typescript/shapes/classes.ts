import type { Node } from '@vscode/tree-sitter-wasm';
import type { JsEvaluator } from '../evaluate';
import { ancestorsOf, childNodes, CLASSES, descendantsOf, field, keyNodeOf, spellingOf } from '../nodes';
import { enterJsScope, opensScope, type JsScope } from '../scope';
import { isText, jsText, object, only, type ObjectMember, type ObjectValue, type StaticJsValue } from '../values';
import { isSchema, isToolBody, mayBeName, NAME_KEYS, SCHEMA_KEYS } from './body';
import { called, define, siteOf, type ToolInCode } from './define';
import { headerOf, OTHER, TOOL } from './labels';

const MAX_ANCESTORS = 8;
/** What a class is, by the last word of its name or its base's: a `ToolsCommand` is no tool. */
const OTHER_CLASS = /(?:Prompt|Resource|Command|Route|Agent|Flow|Step|Error)(?:Base)?\b/;
/** Classes also spell a field as `Name`, `TOOL_NAME` or `getName()`. */
const plainKey = (key: string): string => key.replaceAll('_', '').replace(/^get/, '').toLowerCase();

/** Judged by syntax alone. */
export function mayBeToolClass(node: Node): boolean {
  const header = headerOf(node);
  if (OTHER_CLASS.test(header) && !/Tool\b/.test(header)) return false;
  const keys = childNodes(field(node, 'body')).map((member) => spellingOf(keyNodeOf(member)));
  return (
    TOOL.test(header) ||
    (!OTHER.test(header) && keys.includes('description') && keys.some((key) => SCHEMA_KEYS.includes(key ?? '')))
  );
}

function superCallOf(node: Node): Node | undefined {
  const maker = childNodes(field(node, 'body')).find((member) => spellingOf(keyNodeOf(member)) === 'constructor');
  return maker && descendantsOf(maker, ['call_expression']).find((call) => field(call, 'function')?.type === 'super');
}

/** The scope of the class that this one extends, if that is in the project. */
function baseOf({ node, parent }: JsScope, evaluator: JsEvaluator): JsScope | undefined {
  const [clause] = childNodes(childNodes(node).find(({ type }) => type === 'class_heritage'));
  const written = field(clause, 'value');
  const site = written && parent && evaluator.evaluate(written, parent).site;
  if (!site || !CLASSES.has(site.node.type)) return undefined;
  return enterJsScope(site.node, evaluator.modules.open(site.source).scopeAt(site.node));
}

/** The fields of an instance, those of the class itself first, then those that it inherits. */
function instanceOf(scope: JsScope, evaluator: JsEvaluator): ObjectValue {
  const self = object({}, true);
  let given: StaticJsValue[] | undefined;
  let at: JsScope | undefined = scope;
  for (let count = 0; at && count < MAX_ANCESTORS; count++) {
    const holder: JsScope = { ...at, self };
    for (const [key, member] of evaluator.fieldsOf(holder, given).members) {
      if (!self.members.has(key)) self.members.set(key, member);
    }
    const call = superCallOf(holder.node);
    if (call) given = evaluator.argumentsOf(call, scopeInside(call, holder, given));
    at = baseOf(holder, evaluator);
  }
  return self;
}

/** The scope of a node in a class's constructor. */
function scopeInside(node: Node, holder: JsScope, given: StaticJsValue[] | undefined): JsScope {
  return ancestorsOf(node)
    .filter((at) => opensScope(at) && at.startIndex > holder.node.startIndex)
    .reduceRight((parent, opener) => enterJsScope(opener, parent, parent === holder ? given : undefined), holder);
}

/** Of the fields that may hold one part of a tool, the first whose value fits, or else the first. */
function partOf(
  self: ObjectValue,
  keys: string[],
  fits: (value: StaticJsValue) => boolean,
  evaluator: JsEvaluator,
): [string, ObjectMember] | undefined {
  const found = [...self.members].flatMap(([spelt, member]): [string, ObjectMember][] => {
    const key = keys.find((each) => plainKey(each) === plainKey(spelt));
    return key ? [[key, called(member, evaluator)]] : [];
  });
  found.sort(([a], [b]) => keys.indexOf(a) - keys.indexOf(b));
  return found.find(([, member]) => fits(member.value())) ?? found[0];
}

const nameIn = (self: ObjectValue, evaluator: JsEvaluator): ObjectMember | undefined =>
  partOf(self, NAME_KEYS, (value) => Boolean(jsText(value)), evaluator)?.[1];

export function readClass(node: Node, outer: JsScope, evaluator: JsEvaluator): ToolInCode | undefined {
  const scope = enterJsScope(node, outer);
  const self = instanceOf(scope, evaluator);
  const name = nameIn(self, evaluator);
  if (!name || !mayBeName(name.value())) return undefined;
  const text = jsText(name.value());
  if (text === undefined && node.type === 'abstract_class_declaration') return undefined;
  // An heir that keeps the name is the same tool.
  const base = baseOf(scope, evaluator);
  const isOwn =
    name.key?.node.tree === node.tree &&
    name.key.node.startIndex > node.startIndex &&
    name.key.node.endIndex < node.endIndex;
  if (base && !isOwn && jsText(nameIn(instanceOf(base, evaluator), evaluator)?.value()) === text) return undefined;

  const description = partOf(self, ['description', 'toolDescription'], isText, evaluator);
  const schema = partOf(self, SCHEMA_KEYS, isSchema, evaluator);
  // Without a schema, the base class may bring one.
  const body = { ...only(self, (key) => !SCHEMA_KEYS.includes(key)), open: !description || !schema };
  if (description) body.members.set('description', description[1]);
  if (schema) body.members.set(...schema);
  const isLabelled = TOOL.test(headerOf(node)) || (base !== undefined && TOOL.test(headerOf(base.node)));
  return isToolBody(body, isLabelled) ? define('mcp', siteOf(node, outer), name, body) : undefined;
}
