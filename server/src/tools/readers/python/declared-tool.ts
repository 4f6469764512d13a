import type { Node } from '@vscode/tree-sitter-wasm';
import { isObject, valueAt, type Json } from '../../../base/json';
import { recognise, type EnvelopeId } from '../../envelopes';
import { NATIVE_KEYS } from '../../native';
import type { Token } from '../code/extraction';
import { keywordAdder, slotIn } from './edits';
import type { PythonEvaluator } from './evaluate';
import { frameworkOf, FRAMEWORKS } from './frameworks';
import { annotationsOf } from './function-tool';
import { childNodes, field, lastName, tokenOfNode } from './nodes';
import type { PythonScope } from './scope';
import {
  dict,
  keptAttribute,
  primitiveOf,
  pythonText,
  written,
  type DictValue,
  type StaticPythonValue,
} from './values';

export interface Declared {
  envelope: EnvelopeId;
  fields: DictValue;
  /** The dict or call that holds the name, which may be wrapped in another. */
  body?: Token;
  /** The name of the function or model that it is made of. */
  definition?: Token;
  /** Its own part of a node that makes several, such as an item of a list. */
  whole?: Token;
  /** Made by a helper, which may be in another file. */
  isHelped?: boolean;
  /** Read without the code that sends it, so another reading of the same function comes first. */
  isLoose?: boolean;
}

export const toolName = ({ fields }: Declared): string | undefined => pythonText(keptAttribute(fields, 'name'));

const SCHEMA_ARGUMENTS = [
  'inputSchema',
  'input_schema',
  'parameters',
  'parametersJsonSchema',
  'parameters_json_schema',
];

const TELLING_KEY = new RegExp(`^["']?(?:${SCHEMA_ARGUMENTS.join('|')}|function|toolSpec|modelDescription)\\b`);

/** Tells by the syntax alone whether a dict or a call may spell a tool. */
export function mayDeclare(node: Node): boolean {
  if (node.type === 'call' && !/Tool|Function|^dict$/.test(lastName(field(node, 'function')))) return false;
  return childNodes(node.type === 'call' ? field(node, 'arguments') : node).some(({ text }) => TELLING_KEY.test(text));
}

/** A dict, or `Tool(name=…, inputSchema=…)` and the like. */
export function declaredAt(evaluator: PythonEvaluator, node: Node, scope: PythonScope): Declared | undefined {
  if (node.type === 'dictionary') {
    const value = evaluator.evaluate(node, scope);
    return value.kind === 'dict' ? declaredTool(value) : undefined;
  }
  const [callee, brackets] = [field(node, 'function'), field(node, 'arguments')];
  const add = brackets && !node.hasError ? keywordAdder(slotIn(brackets, scope.source)) : undefined;
  const tool = declaredTool({
    ...evaluator.argumentsOf(brackets, scope).keywords,
    origin: { value: tokenOfNode(node, scope.source), add },
  });
  if (!tool) return undefined;
  if (lastName(callee) === 'FunctionDeclaration') return { ...tool, envelope: 'gemini' };
  // The second major release of the MCP SDK spells its schema as Anthropic does.
  const isMcp =
    lastName(callee) === 'Tool' && frameworkOf(evaluator, evaluator.evaluate(callee, scope)) === FRAMEWORKS.sdk;
  return isMcp ? { ...tool, envelope: 'mcp' } : tool;
}

/** Fills in what is unknown, where the rest of an entry is evidence enough. */
function fillUnknowns(entry: DictValue, json: Json | undefined, isWrapped: boolean): void {
  if (!isObject(json)) return;
  // With no text of its own, it only hands on a tool that is defined elsewhere.
  if (entry.entries.has('name') && pythonText(keptAttribute(entry, 'description')) !== undefined) json.name ??= '';
  if (entry.entries.has('description')) json.description ??= '';
  const keys =
    isWrapped || json.type === 'function' ? SCHEMA_ARGUMENTS : SCHEMA_ARGUMENTS.filter((key) => key !== 'parameters');
  for (const key of keys) if (entry.entries.has(key) && 'description' in json) json[key] ??= { type: 'object' };
  const inner = keptAttribute(entry, 'function');
  if (inner?.kind === 'dict') fillUnknowns(inner, json.function, true);
}

/** The tool that a dict, or the keywords of a call, spell in some provider's envelope. */
function declaredTool(entry: DictValue): Declared | undefined {
  const json = written(entry).fields;
  fillUnknowns(entry, json, false);
  const envelope = recognise(json);
  if (!envelope) return undefined;
  const at = (
    start: StaticPythonValue | undefined,
    path: readonly (string | number)[],
  ): StaticPythonValue | undefined =>
    path.reduce((value, key) => (value && value.kind !== 'dict' ? value : keptAttribute(value, String(key))), start);
  const body = at(entry, envelope.body);
  if (body?.kind !== 'dict') return undefined;
  const schemaPath = envelope.schemaPaths.find(([key]) => body.entries.has(String(key))) ?? envelope.schemaPaths[0];
  // Without a description, only a schema that looks like one tells a tool from other data.
  const schema = valueAt(json, [...envelope.body, ...schemaPath]);
  const isSchema = isObject(schema) && ('type' in schema || 'properties' in schema);
  if (envelope.body.length === 0 && !isSchema && !body.entries.has(envelope.descriptionKey)) return undefined;
  const fields = {
    ...dict({}, body.open),
    origin: envelope.descriptionKey === 'description' ? body.origin : undefined,
  };
  const paths = {
    name: ['name'],
    title: ['title'],
    description: [envelope.descriptionKey],
    parameters: schemaPath,
    annotations: ['annotations'],
    strict: ['strict'],
    // An MCP server's output schema is read from its listing.
    ...Object.fromEntries(NATIVE_KEYS.filter((key) => key !== 'outputSchema').map((key) => [key, [key]])),
  };
  for (const [name, path] of Object.entries(paths)) {
    const value = at(body, path);
    if (!value || primitiveOf(value) === null) continue;
    fields.entries.set(name, { key: body.entries.get(String(path[0]))?.key, value: annotationsOf(value) ?? value });
  }
  return { envelope: envelope.id, fields, body: body.origin?.value };
}
