import type { Json, JsonObject } from '../base/json';

export const CASE_FILE_VERSION = 1;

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

export interface ExpectedCall {
  tool: string;
  /** Plain values and matchers. */
  args?: Record<string, Json>;
}

export interface Case {
  id: string;
  user?: string;
  messages?: ChatMessage[];
  expect: ExpectedCall[];
  also?: ExpectedCall[][];
  origin?: 'drafted' | 'schema';
  because?: 'missing' | 'invalid' | 'irrelevant' | 'answered';
  probe?: 'parameters' | 'abstain';
  disputed?: boolean;
}

/** What makes a run a test of the author's own agent. */
export interface Agent {
  system?: string;
  now?: string;
  request?: RequestSettings;
}
