import type OpenAI from 'openai';
import { memoize } from '../../base/collections';
import { type Json, type JsonObject, member, type Path, valueAt } from '../../base/json';
import type { Endpoint } from '../endpoint';
import { allowedSettings } from '../settings';
import type { ModelRequest, Reply, RequestSettings, Usage } from '../model';

/** What an answer holds, and why the provider says that it ended. */
export interface WireReply extends Pick<Reply, 'text' | 'calls' | 'usage' | 'echo'> {
  /** Each reason that it gives, which may be none. */
  endings: string[];
}

/** The fields of a request. They go beyond the SDK's types, since servers take settings of their own. */
export interface Params {
  model?: string;
  tools?: object[];
  toolConfig?: Params;
  [field: string]: unknown;
}

/** The JSON at a path of an answer, as the server spelt it. */
export type SourceAt = (path: Path) => string | undefined;

/** One API's form of a request and of its answer. */
export interface Wire {
  /** What follows the base URL. It may have a query. */
  path(model: string, endpoint: Endpoint): string;
  write(model: string, request: ModelRequest, endpoint: Endpoint): Params;
  /** Only for OpenAI's APIs, whose SDK also lists their models. Any other request is posted to `path`. */
  create?(sdk: OpenAI, params: Params, options: OpenAI.RequestOptions): { asResponse(): Promise<Response> };
  /** Undefined when the body is not an answer of this API. Invented ids count on from `earlierCalls`. */
  read(body: Json, earlierCalls: number, sourceAt: SourceAt): WireReply | undefined;
  /** A sentence for each thing in this request that the API cannot take. */
  drops?(request: ModelRequest, model: string, endpoint: Endpoint): string[];
  /** Sent with each request. None is secret. */
  headers?(endpoint: Endpoint): Record<string, string>;
  /** Holds the API key, where that is not a bearer token. */
  keyHeader?: string;
  /** The header of a response that names the kind of error. */
  errorHeader?: string;
  listing?: {
    /** Undefined at an address that lists no models. */
    path(endpoint: Endpoint): string | undefined;
    read(body: Json): string[] | undefined;
  };
}

const toolsJson = memoize((tools: object[]) => JSON.stringify(tools));

/** As `JSON.stringify` would write it. The tools are most of a request and the same in most, so they are written once. */
export function bodyOf({ tools, toolConfig, ...fields }: Params): string {
  let members = JSON.stringify(fields).slice(1, -1);
  // Joined with `+`, so that bodies share the text of their tools.
  if (toolConfig) members += `${members && ','}"toolConfig":${bodyOf(toolConfig)}`;
  if (tools) members += `${members && ','}"tools":${toolsJson(tools)}`;
  return `{${members}}`;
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

  const details = member(usage, `${inputName}_tokens_details`);
  // The others are DeepSeek's and LiteLLM's names.
  const cachedInput = numberOf(member(details, 'cached_tokens') ?? member(usage, 'prompt_cache_hit_tokens'));
  const cacheWrite = numberOf(member(details, 'cache_write_tokens') ?? member(usage, 'cache_creation_input_tokens'));
  const counts = { input, output, ...(cachedInput > 0 && { cachedInput }), ...(cacheWrite > 0 && { cacheWrite }) };

  const charged = member(usage, 'cost');
  if (typeof charged !== 'number' || charged < 0) return counts;
  // With the user's own key behind OpenRouter, `cost` is only OpenRouter's fee.
  const upstream = member(usage, 'is_byok') ? valueAt(usage, ['cost_details', 'upstream_inference_cost']) : 0;
  return { ...counts, cost: charged + numberOf(upstream) };
}

function numberOf(value: Json | undefined): number {
  return typeof value === 'number' ? value : 0;
}
