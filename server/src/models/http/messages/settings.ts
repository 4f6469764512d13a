import { entriesOf, isObject, type Json, type JsonObject, member, valueAt } from '../../../base/json';
import { adapt, type AdaptedRequest, schemaInPrompt } from '../../adaptation';
import { chosenTool } from '../../content';
import type { ModelRequest } from '../../model';
import { isUsual, unsentSettings } from '../turns';
import { settingsOf } from '../wire';
import { ROUTE } from './content';

/** The API demands a limit. This one leaves room to think, and is within what it answers without streaming. */
const DEFAULT_MAX_TOKENS = 16_000;
const SAME_NAME = ['stop_sequences', 'thinking'];
const SAMPLING = ['temperature', 'top_p', 'top_k'];
/** Later versions of the API refuse any sampling value. */
const SAMPLING_VERSION = '2023-06-01';
const CHOICES = new Map([
  ['auto', 'auto'],
  ['required', 'any'],
  ['none', 'none'],
]);
const PLAIN_KEYWORDS = ['type', 'properties', 'required', 'items', 'enum', 'anyOf', 'description'];

/** The request's settings in this API's words, and a sentence for each that has none. */
export function fieldsOf(request: ModelRequest, version: string): { fields: JsonObject; unsent: string[] } {
  const fields: JsonObject = {};
  const output: JsonObject = {};
  const { parallel_tool_calls, ...settings } = settingsOf(request);

  function take(name: string, value: Json): boolean {
    if (SAME_NAME.includes(name) || (SAMPLING.includes(name) && version === SAMPLING_VERSION)) fields[name] = value;
    else if (/^max_(completion_|output_)?tokens$/.test(name)) fields.max_tokens = value;
    else if (name === 'stop') fields.stop_sequences ??= [value].flat();
    else if (name === 'output_config' && isObject(value)) Object.assign(output, value);
    else if (name === 'reasoning_effort' && value === 'none') fields.thinking ??= { type: 'disabled' };
    else if (name === 'reasoning_effort') output.effort ??= value === 'minimal' ? 'low' : value;
    else if (name === 'tool_choice') return (fields.tool_choice = choiceOf(value)) !== undefined;
    else if (name === 'response_format') {
      const schema = valueAt(value, ['json_schema', 'schema']);
      if (!schema) return member(value, 'type') === 'text';
      output.format ??= { type: 'json_schema', schema };
    } else return isUsual(name, value);
    return true;
  }
  const left = entriesOf(settings).filter(([name, value]) => value !== null && !take(name, value));
  const unsent = unsentSettings(
    left.map(([name]) => name),
    ROUTE,
  );
  if (left.some(([name]) => SAMPLING.includes(name)))
    unsent.push(
      `Sampling values need the header \`anthropic-version: ${SAMPLING_VERSION}\`, and a model that takes them.`,
    );
  if (settings.reasoning_effort === 'minimal') unsent.push(`${ROUTE} has no \`minimal\` effort, so \`low\` was sent.`);

  const choice = isObject(fields.tool_choice) ? fields.tool_choice : { type: 'auto' };
  if (parallel_tool_calls === false && choice.type !== 'none')
    fields.tool_choice = { ...choice, disable_parallel_tool_use: true };
  if (request.replySchema) output.format = { type: 'json_schema', schema: closed(request.replySchema) };
  if (Object.keys(output).length > 0) fields.output_config = output;
  // The limit counts thinking too, and must be above its budget.
  const budget = member(fields.thinking, 'budget_tokens');
  fields.max_tokens ??= DEFAULT_MAX_TOKENS + (typeof budget === 'number' ? budget : 0);
  return { fields, unsent };
}

function choiceOf(choice: Json): JsonObject | undefined {
  const name = chosenTool(choice);
  if (name) return { type: 'tool', name };
  const type = typeof choice === 'string' ? CHOICES.get(choice) : member(choice, 'type');
  return [...CHOICES.values()].some((known) => known === type) ? { ...(isObject(choice) && choice), type } : undefined;
}

/** A reply schema that the API would refuse goes in the prompt. */
export function withSendableSchema(request: ModelRequest): AdaptedRequest {
  const plan: AdaptedRequest = { request, api: 'messages', made: [] };
  return request.replySchema && !closed(request.replySchema) ? adapt(plan, schemaInPrompt) : plan;
}

/** The API takes only closed objects and a few keywords. Undefined for a schema that must stay open, or needs others. */
function closed(schema: Json | undefined): JsonObject | undefined {
  if (!isObject(schema) || Object.keys(schema).some((keyword) => !PLAIN_KEYWORDS.includes(keyword))) return undefined;
  const { type, properties, items, anyOf } = schema;
  const types = [type].flat();
  if ((!type && !anyOf) || (types.includes('object') && !properties) || (types.includes('array') && !items))
    return undefined;

  const members = entriesOf(properties).map(([name, each]) => [name, closed(each)] as const);
  const item = items === undefined ? null : closed(items);
  const branches = Array.isArray(anyOf) ? anyOf.map(closed) : [];
  if ([...members.map(([, each]) => each), item, ...branches].includes(undefined)) return undefined;
  return {
    ...schema,
    ...(isObject(properties) && { properties: Object.fromEntries(members), additionalProperties: false }),
    ...(item && { items: item }),
    ...(branches.length > 0 && { anyOf: branches as JsonObject[] }),
  };
}
