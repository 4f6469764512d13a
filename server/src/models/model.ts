import type { Json, JsonObject } from '../base/json';
import type { ChatMessage, RequestSettings } from '../cases/case';
import type { ToolDefinition } from '../toolset/definition';

export interface ModelRequest {
  system?: string;
  messages: readonly ChatMessage[];
  /** Trials that offer the same tools share one array, so its wire form can be kept by identity. */
  tools: readonly ToolDefinition[];
  settings?: RequestSettings;
  /** Asks for a JSON reply of this shape. For drafting only: constraining a trial would hide its errors. */
  replySchema?: JsonObject;
}

export interface ToolCall {
  id: string;
  name: string;
  /** As the model wrote them, which may not be JSON. */
  arguments: string;
}

export interface Usage {
  input: number;
  output: number;
}

export interface Reply {
  text: string;
  calls: ToolCall[];
  /** Set when the model tried to call a tool and the call could not be read; says why. */
  unparsable?: string;
  usage?: Usage;
  /** The provider's answer as it came, without any key. */
  raw: Json;
}

export interface Model {
  /** `provider:name`, as reports show it. */
  readonly id: string;
  /** How many requests it takes at once, unless the user says otherwise. */
  readonly concurrency: number;
  /** One attempt. Rejects with a `ModelFault`, or with the signal's reason once that is aborted. */
  complete(request: ModelRequest, signal: AbortSignal): Promise<Reply>;
  close(): Promise<void>;
}

export type Api = 'chat' | 'responses';

/** A model and the way to it. It comes from flags or user settings, never from a file in the project. */
export interface ModelChoice {
  /** `provider:name`. With a `baseUrl`, the provider may be any label. */
  model: string;
  baseUrl?: string;
  api?: Api;
  headers?: Record<string, string>;
  apiKey?: string;
}

/** Work that the user is waiting for. Without `total`, its length is unknown. */
export interface Progress {
  phase: 'download' | 'load' | 'draft' | 'run';
  message: string;
  done?: number;
  total?: number;
}
