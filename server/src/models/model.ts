import type { Json, JsonObject } from '../base/json';
import type { ToolDefinition } from '../tools/definition';

/** The provider of the editor's own models. */
export const EDITOR = 'vscode';

export const DEFAULT_TIMEOUT_SECONDS = 300;

/** Far above the longest reply that a model writes. */
export const MAX_REPLY_BYTES = 16 * 1024 * 1024;

/** A message in the shape of OpenAI Chat Completions. Providers' own fields ride along. */
export interface ChatMessage {
  role: 'system' | 'developer' | 'user' | 'assistant' | 'tool';
  content?: string | JsonObject[] | null;
  tool_calls?: { id: string; type: 'function'; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
  [providerField: string]: unknown;
}

/** Sampling, reasoning effort, tool_choice and token limit, under their Chat Completions names. */
export type RequestSettings = JsonObject;

export interface ModelRequest {
  system?: string;
  messages: readonly ChatMessage[];
  /** Trials that offer the same tools share one array, so its wire form can be kept by identity. */
  tools: readonly ToolDefinition[];
  settings?: RequestSettings;
  /** Asks for a JSON reply of this shape. Never for the model under test: constraining it would hide its errors. */
  replySchema?: JsonObject;
  /** Puts the tools in the prompt instead of the API, and reads calls from the reply's text. False: the messages and the reply pass as they are. */
  prompted?: PromptStyle | false;
  /** The model has refused the mark that turns on prompt caching. */
  isUncached?: boolean;
}

export interface PromptStyle {
  definitions: 'json' | 'xml' | 'python';
  reply: 'json' | 'xml' | 'python';
}

export interface ToolCall {
  id: string;
  name: string;
  /** As the model wrote them, which may not be JSON. */
  arguments: string;
}

export interface Usage {
  /** All of them, those read from and written to the provider's cache included. */
  input: number;
  output: number;
  cachedInput?: number;
  cacheWrite?: number;
  /** In US dollars, where the provider reports it. */
  cost?: number;
}

export interface Reply {
  text: string;
  calls: ToolCall[];
  /** Set when the model tried to call a tool and the call could not be read; says why. */
  unparsable?: string;
  usage?: Usage;
  /** The provider's own fields of this turn, which it needs back in the next request. */
  echo?: JsonObject;
  /** A sentence for each way in which the provider kept the request from reaching the model as written. */
  forced?: string[];
  /** The ids of those among them that were changes to the request, in order, so that it can be written again. */
  adaptations?: string[];
  /** The provider's answer as it came, without any key. */
  raw: Json;
}

export interface Model {
  /** `provider:name`, as reports show it. */
  readonly id: string;
  /** All besides the request that decides a reply: endpoint, API and headers. It holds no credential. */
  readonly fingerprint: string;
  /** It always gets the tools in the prompt. */
  readonly isPrompted?: boolean;
  /** How many requests it takes at once, unless the user says otherwise. */
  readonly concurrency: number;
  /** One attempt. Rejects with a `ModelFault`, or with the signal's reason once that is aborted. */
  complete(request: ModelRequest, signal: AbortSignal): Promise<Reply>;
  close(): Promise<void>;
}

/** `prompt` is Chat Completions with the tools in the prompt, for models without tool calling. */
export type Api = (typeof APIS)[number];
export const NATIVE_APIS = ['messages', 'gemini', 'converse'] as const;
export const APIS = ['chat', 'responses', ...NATIVE_APIS, 'prompt'] as const;

/** Whether it is a vendor's own API, and not one of OpenAI's. */
export const isNative = (api: Api | undefined): boolean => NATIVE_APIS.some((native) => native === api);

/** A model and the way to it. It comes from flags or user settings, never from a file in the project. */
export interface ModelChoice {
  /** `provider:name`. With a `baseUrl`, the provider may be any label. */
  model: string;
  baseUrl?: string;
  api?: Api;
  headers?: Record<string, string>;
  apiKey?: string;
  /** A program, with its arguments, that prints a bearer token. That takes the place of the key. */
  tokenCommand?: string;
  /** Where it runs, if not in the current folder. */
  tokenFolder?: string;
  /** How many requests its server takes at once. */
  concurrency?: number;
  /** How long to wait for one reply. */
  timeoutSeconds?: number;
}

/** What a model needs of the program that opens it. */
export interface ModelHost {
  env: NodeJS.ProcessEnv;
  onProgress?: (progress: Progress) => void;
}

/** Work that the user is waiting for. Without `total`, its length is unknown. */
export interface Progress {
  phase: 'download' | 'load' | 'draft' | 'run';
  message: string;
  /** Goes on from `message` with what is under way just now, and holds the count. */
  detail?: string;
  done?: number;
  total?: number;
}
