import type OpenAI from 'openai';
import { memoize } from '../../base/collections';
import { type Json, type JsonObject, member, valueAt } from '../../base/json';
import { allowedSettings } from '../settings';
import type { ModelRequest, Reply, RequestSettings, Usage } from '../model';

/** What an answer holds, and why the provider says that it ended. */
export interface WireReply extends Pick<Reply, 'text' | 'calls' | 'usage' | 'echo'> {
  /** Each reason that it gives, which may be none. */
  endings: string[];
}

/** The fields of a request. They go beyond the SDK's types, since servers take settings of their own. */
export interface Params {
  model: string;
  tools?: object[];
}

/** One API's form of a request and of its answer. */
export interface Wire {
  path: string;
  write(model: string, request: ModelRequest): Params;
  create(sdk: OpenAI, params: Params, options: OpenAI.RequestOptions): { asResponse(): Promise<Response> };
  /** Undefined when the body is not an answer of this API. Invented ids count on from `earlierCalls`. */
  read(body: Json, earlierCalls: number): WireReply | undefined;
}

const toolsJson = memoize((tools: object[]) => JSON.stringify(tools));

/** As `JSON.stringify` would write it. The tools are most of a request and the same in most, so they are written once. */
export function bodyOf({ tools, ...fields }: Params): string {
  const body = JSON.stringify(fields);
  return tools ? `${body.slice(0, -1)},"tools":${toolsJson(tools)}}` : body;
}

/** The author's settings, less those that a file may not set, and those that need tools when there are none. */
export function settingsOf({ settings, tools }: ModelRequest): RequestSettings {
  const { tool_choice, parallel_tool_calls, ...rest } = allowedSettings(settings);
  return tools.length > 0 ? { ...rest, tool_choice, parallel_tool_calls } : rest;
}

export function replyFormat(schema: JsonObject): JsonObject {
  return { name: 'reply', schema, strict: false };
}

/** Reads the counts that an API calls `<inputName>_tokens` and `<outputName>_tokens`. */
export function usageOf(usage: Json | undefined, inputName: string, outputName: string): Usage | undefined {
  const input = member(usage, `${inputName}_tokens`);
  const written = member(usage, `${outputName}_tokens`);
  if (typeof input !== 'number' || typeof written !== 'number') return undefined;
  // Thinking is billed as output, but some gateways count it only in the total, or only apart.
  const thought = numberOf(valueAt(usage, [`${outputName}_tokens_details`, 'reasoning_tokens']));
  const beyondInput = numberOf(member(usage, 'total_tokens')) - input;
  const output = Math.max(beyondInput, thought > written ? written + thought : written);

  const charged = member(usage, 'cost');
  if (typeof charged !== 'number' || charged < 0) return { input, output };
  // With the user's own key behind OpenRouter, `cost` is only OpenRouter's fee.
  const upstream = member(usage, 'is_byok') ? valueAt(usage, ['cost_details', 'upstream_inference_cost']) : 0;
  return { input, output, cost: charged + numberOf(upstream) };
}

function numberOf(value: Json | undefined): number {
  return typeof value === 'number' ? value : 0;
}
