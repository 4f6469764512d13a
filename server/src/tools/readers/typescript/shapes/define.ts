import type { Node } from '@vscode/tree-sitter-wasm';
import type { EnvelopeId } from '../../../envelopes';
import { NATIVE_KEYS } from '../../../native';
import { propertyAdder, type Adder } from '../edits';
import type { JsEvaluator } from '../evaluate';
import { objectSchema } from '../schemas/schema';
import type { JsScope } from '../scope';
import {
  isAbsent,
  isOpaque,
  jsText,
  lazy,
  object,
  only,
  propertyOf,
  UNKNOWN_JS,
  type ObjectMember,
  type ObjectValue,
  type Site,
  type StaticJsValue,
} from '../values';
import { isBlank, isJsonSchema, isSchema, isShape, schemaKeyOf } from './body';

export interface ToolInCode {
  envelope: EnvelopeId;
  whole: Site;
  /** As in `ExtractedTool`. */
  fields: ObjectValue;
  /** The members that it is made of, as they are written. */
  parts: ObjectMember[];
  /** It is an entry of a table and has no handler, so other code may complete it. */
  isHalf?: boolean;
  /** Its `outputSchema`. */
  output?: ObjectMember;
  /** Where a description would go. */
  add?: { site: Site; adder: Adder };
}

/** A place that may define a tool, once it is known what its names stand for. */
export type ToolSiteReader = (scope: JsScope, evaluator: JsEvaluator) => ToolInCode | undefined;

export const siteOf = (node: Node, scope: JsScope): Site => ({ node, source: scope.script.source });

export function define(envelope: EnvelopeId, whole: Site, name: ObjectMember, body: ObjectValue): ToolInCode {
  const fields = object();
  fields.members.set('name', name);
  const unknown = { value: () => UNKNOWN_JS };
  for (const key of ['title', 'description', 'annotations', 'strict']) {
    const member = body.members.get(key) ?? (body.open && key !== 'strict' ? unknown : undefined);
    if (member)
      fields.members.set(key, key === 'annotations' ? { ...member, value: () => hintsOf(member.value()) } : member);
  }
  for (const [key, member] of nativeMembers(body)) fields.members.set(key, member);
  const schema = body.members.get(schemaKeyOf(body) ?? '') ?? (body.open ? unknown : undefined);
  if (schema) fields.members.set('parameters', { ...schema, value: () => parametersOf(schema.value(), envelope) });
  const output = body.members.get('outputSchema');
  return {
    envelope,
    whole,
    fields,
    parts: [name, ...body.members.values()],
    output: output && { ...output, value: () => parametersOf(output.value(), 'mcp') },
    add: body.site && { site: body.site, adder: propertyAdder(body.site, name.key?.node) },
  };
}

/** Under the providers' own names. The Agents SDK writes `deferLoading`, and the AI SDK `inputExamples: [{ input }]`. */
function nativeMembers({ members }: ObjectValue): [string, ObjectMember][] {
  return [...members].flatMap(([key, member]): [string, ObjectMember][] => {
    if (key === 'deferLoading') return [['defer_loading', member]];
    if (key === 'inputExamples') return [['input_examples', { ...member, value: () => inputsOf(member.value()) }]];
    return NATIVE_KEYS.includes(key) && key !== 'outputSchema' ? [[key, member]] : [];
  });
}

function inputsOf(examples: StaticJsValue): StaticJsValue {
  if (examples.kind !== 'array') return examples;
  const items = examples.items.map((item) => {
    const input = item.kind === 'object' && item.members.size === 1 ? propertyOf(item, 'input') : undefined;
    return input?.kind === 'object' ? input : item;
  });
  return { ...examples, items };
}

/** Wrappers keep notes of their own among the annotations. */
function hintsOf(annotations: StaticJsValue): StaticJsValue {
  return annotations.kind === 'object' ? only(annotations, (key) => /Hint$|^title$/.test(key)) : annotations;
}

function parametersOf(schema: StaticJsValue, envelope: EnvelopeId): StaticJsValue {
  if (schema.kind !== 'object')
    return schema.kind === 'schema' || isAbsent(schema) ? schema : { ...UNKNOWN_JS, site: schema.site };
  if (envelope === 'bedrock') return propertyOf(schema, 'json');
  if (isJsonSchema(schema)) return schema;
  if (isShape(schema) || (envelope === 'mcp' && isBlank(schema))) return { ...objectSchema(schema), site: schema.site };
  // Other frameworks have notations of their own, and a provider takes JSON Schema whatever it looks like.
  return envelope === 'mcp' ? { ...UNKNOWN_JS, site: schema.site } : schema;
}

/** Whether a schema is known well enough to take the place of the one that a wrapper was given. */
export function isKnownSchema(value: StaticJsValue): boolean {
  return value.kind === 'schema' ? !isOpaque(propertyOf(value.schema, 'properties')) : isSchema(value);
}

/** What a member gives, where a framework takes a function for it. */
export function called(member: ObjectMember, evaluator: JsEvaluator): ObjectMember {
  const value = member.value();
  return value.kind === 'function' ? { key: member.key, value: lazy(() => evaluator.call(value, undefined)) } : member;
}

export const nameOf = ({ fields }: ToolInCode): string | undefined => jsText(propertyOf(fields, 'name'));
