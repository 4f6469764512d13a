import { memoize } from '../../../../base/collections';
import type { SourceFile } from '../../../../base/syntax/source';
import { mayDefineScriptTools } from '../candidate';
import {
  isOpaque,
  isText,
  jsText,
  propertyOf,
  type ObjectMember,
  type ObjectValue,
  type StaticJsValue,
} from '../values';
import { isMaker, labelsOf } from './labels';

/** Keys for the schema that little but a tool has, and those that need more evidence. */
const TOOL_SCHEMA_KEYS = ['inputSchema', 'input_schema', 'parametersJsonSchema', 'parameters'];
export const SCHEMA_KEYS = [
  ...TOOL_SCHEMA_KEYS,
  'schema',
  'argsSchema',
  'argsShape',
  'paramsSchema',
  'parameterSchema',
  'parametersSchema',
  'zodSchema',
  'inputShape',
  'params',
  'args',
  'input',
];
export const NAME_KEYS = ['name', 'toolName'];
export const CONFIG_KEYS = ['config', 'definition', 'options', 'metadata'];
const HANDLER = /^(?:handler?|execute|run|func|invoke|callback|cb|_?call)$/;

/** Text, or what may be text once the code runs. */
export const mayBeName = (value: StaticJsValue): boolean => isOpaque(value) || Boolean(jsText(value));

export function isShape(value: StaticJsValue): boolean {
  return (
    value.kind === 'object' &&
    [...value.members.values()].some((member) => member.value().kind === 'schema') &&
    !isJsonSchema(value) &&
    !isConfig(value)
  );
}

/** `{ description, inputSchema }` holds a schema too, but is no shape. */
function isConfig(value: ObjectValue): boolean {
  const description = propertyOf(value, 'description');
  if (description.kind === 'schema') return false;
  if (isText(description) || description.kind === 'function') return true;
  const key = schemaKeyOf(value) ?? '';
  const schema = propertyOf(value, key);
  const isObject = schema.kind === 'schema' && schema.schema.members.has('properties');
  return isObject && (key === 'inputSchema' || value.members.has('description'));
}

export function isJsonSchema(value: StaticJsValue): boolean {
  if (value.kind !== 'object') return false;
  const type = value.members.get('type')?.value();
  if (type && type.kind !== 'schema')
    return /^object$/i.test(jsText(type) ?? '') || (isOpaque(type) && value.members.has('properties'));
  return value.members.get('properties')?.value().kind === 'object';
}

export const isSchema = (value: StaticJsValue): boolean =>
  value.kind === 'schema' || isJsonSchema(value) || isShape(value);
export const isBlank = (value: StaticJsValue): boolean =>
  isOpaque(value) ||
  (value.kind === 'object' && [...value.members.values()].every((member) => isOpaque(member.value())));
export const schemaKeyOf = ({ members }: ObjectValue): string | undefined =>
  SCHEMA_KEYS.find((key) => members.has(key));

export const hasHandler = ({ members }: ObjectValue): boolean => [...members.keys()].some((name) => HANDLER.test(name));

/** Whether an object, but for its name, has the shape of a tool. `isLabelled` says that the code calls it one. */
export function isToolBody(body: ObjectValue, isLabelled: boolean): boolean {
  const key = schemaKeyOf(body);
  const description = body.members.get('description')?.value();
  const isDescribed =
    description !== undefined && (isText(description) || isOpaque(description) || description.kind === 'function');
  const isHandled = hasHandler(body);
  if (body.members.has('in') || body.members.has('arguments')) return false;
  if (key === undefined) return isDescribed && isLabelled && isHandled;
  const schema = propertyOf(body, key);
  // The schema may be in a framework's own notation.
  if (isDescribed && isLabelled && isHandled && /schema|parameters/i.test(key)) return true;
  if (key === 'parameters')
    return isSchema(schema) ? isDescribed || isLabelled : isBlank(schema) && isDescribed && isLabelled;
  if (TOOL_SCHEMA_KEYS.includes(key)) return isSchema(schema) || (isDescribed && (isBlank(schema) || isLabelled));
  if (!isDescribed) return isLabelled && isHandled && isSchema(schema);
  if (isSchema(schema)) return isLabelled || (isHandled && key !== 'args' && key !== 'input');
  return isBlank(schema) && isLabelled && (isHandled || /schema|shape/i.test(key));
}

/** A list handler or a loop that hands on a tool which is defined, and found, elsewhere. */
export function isCopy(name: ObjectMember, within?: ObjectValue): boolean {
  const { owner } = name.value();
  return (
    owner !== undefined && owner !== within && NAME_KEYS.some((key) => owner.members.has(key)) && isDefinedAlone(owner)
  );
}

/** A file that fails the cheap test is never searched, so a tool in it is found only where it is registered. */
const isSearched = memoize((source: SourceFile) => mayDefineScriptTools(source.text));

function isDefinedAlone(value: ObjectValue): boolean {
  const { site } = value;
  return (
    site?.node.type === 'object' && isSearched(site.source) && isToolBody(value, labelsOf(site.node).some(isMaker))
  );
}
