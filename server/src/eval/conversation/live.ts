import type { Json, JsonObject } from '../../base/json';
import type { ServerFacts } from '../verdicts/served';

export const LIVE_MODES = ['read', 'all'] as const;
export type LiveMode = (typeof LIVE_MODES)[number];

/** Known secrets are hidden in all of it. */
export interface ServerAnswer extends ServerFacts {
  /** What the model is told. */
  text: string;
  /** The structured result, or the text, parsed if it is JSON. */
  value: Json;
  /** Of the result as it was sent. `value` cannot tell two images, long numbers or secrets apart. */
  digest: string;
  /** It was past the size cap. */
  isCut?: boolean;
}

/** The server, for one conversation. */
export interface LiveSession {
  /** Gives undefined, and sends nothing, for a call that the mode bars or that breaks the server's schema. Rejects with a `ModelFault` if the server crashes or hangs. */
  call(tool: string, args: JsonObject, signal?: AbortSignal): Promise<ServerAnswer | undefined>;
  close(): Promise<void>;
}

/** The only way to a real tool. */
export interface LiveServer {
  mode: LiveMode;
  /** Those that may be called. */
  tools: readonly string[];
  /** Under `all`, it waits for the session before it to close, and gets a fresh process where there is one. */
  open(): Promise<LiveSession>;
}
