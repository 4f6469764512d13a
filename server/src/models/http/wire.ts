import type { Json, JsonObject } from '../../base/json';
import type { RequestSettings } from '../../cases/case';
import type { ModelRequest, Reply, Usage } from '../model';

/** What an answer holds, and why the provider says that it ended. */
export interface Answer extends Pick<Reply, 'text' | 'calls' | 'usage'> {
  ending: string;
}

/** One API's form of a request and of its answer. */
export interface Wire {
  path: string;
  write(model: string, request: ModelRequest): object;
  /** Undefined when the body is not an answer of this API. */
  read(body: Json): Answer | undefined;
}

/** The author's settings, less those that would change what is asked or that need tools when there are none. */
export function settingsOf({ settings = {}, tools }: ModelRequest): RequestSettings {
  const {
    model,
    messages,
    tools: theirs,
    stream,
    stream_options,
    tool_choice,
    parallel_tool_calls,
    ...rest
  } = settings;
  return tools.length > 0 ? { ...rest, tool_choice, parallel_tool_calls } : rest;
}

export function replyFormat(schema: JsonObject): JsonObject {
  return { name: 'reply', schema, strict: false };
}

export function usageOf(input: Json | undefined, output: Json | undefined): Usage | undefined {
  return typeof input === 'number' && typeof output === 'number' ? { input, output } : undefined;
}
