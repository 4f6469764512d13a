import { isObject, type Json, type JsonObject } from '../base/json';
import type { NativeFields } from './definition';
import type { ToolSpec } from './toolset';

const OUTPUT_KEYS = ['output_schema', 'outputSchema', 'responseJsonSchema', 'response_json_schema'];

/** The keys that say how a tool is offered. */
export const OFFER_KEYS = ['input_examples', 'defer_loading', 'cache_control', 'allowed_callers'];

/** The keys of a tool that `nativeOf` reads in any envelope. */
export const NATIVE_KEYS = [...OFFER_KEYS, ...OUTPUT_KEYS];

/** Always in one order, so that moving a field in its file is no edit. `fromSubset` reads Gemini's `response`. */
export function nativeOf(
  { envelope, fields, entry, namespace }: ToolSpec,
  fromSubset: (schema: JsonObject) => JsonObject,
): NativeFields {
  // Gateways take these beside `function` too.
  const at = (key: string): Json | undefined => fields[key] ?? entry[key];
  const [examples, cache, callers] = [at('input_examples'), at('cache_control'), at('allowed_callers')];
  const response = envelope.id === 'gemini' && isObject(fields.response) ? fromSubset(fields.response) : undefined;
  const output = OUTPUT_KEYS.map(at).find(isObject) ?? response;
  return {
    ...(Array.isArray(examples) && examples.length > 0 && { input_examples: examples }),
    ...(at('defer_loading') === true && { defer_loading: true }),
    ...(isObject(cache) && { cache_control: cache }),
    ...(Array.isArray(callers) && { allowed_callers: callers }),
    ...(output && { output_schema: output }),
    ...(output && (envelope.id === 'mcp' || output === fields.outputSchema) && { isMcpOutput: true }),
    ...(namespace && { namespace }),
  };
}
