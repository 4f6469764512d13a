import type { Json } from '../../base/json';
import type { ChatMessage, RequestSettings } from '../../models/model';

export const CASE_FILE_VERSION = 1;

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
  /** Read-only tools that may be called on the way to the answer. */
  via?: string[];
  origin?: 'drafted' | 'schema';
  because?: 'missing' | 'invalid' | 'irrelevant' | 'answered';
  probe?: 'parameters' | 'abstain';
  disputed?: boolean;
}

/** The kept rewordings of each description. */
export type Paraphrases = Record<string, string[]>;

/** What makes a run a test of the author's own agent. */
export interface Agent {
  system?: string;
  now?: string;
  request?: RequestSettings;
}

export function messagesOf({ user, messages }: Case): ChatMessage[] {
  return messages ?? [{ role: 'user', content: user ?? '' }];
}

/** Every tool that some right answer calls. */
export function toolsOf({ expect, also = [] }: Case): string[] {
  return [...new Set([expect, ...also].flat().map((call) => call.tool))];
}

/** The system message that the agent's model gets. */
export function systemPrompt({ system, now }: Agent): string | undefined {
  if (now === undefined) return system;
  // The weekday is that of the date as written, whatever zone this machine is in.
  const weekday = new Date(now.slice(0, 10)).toLocaleDateString('en', { weekday: 'long', timeZone: 'UTC' });
  return [system?.trimEnd(), `The current date and time is ${now}, a ${weekday}.`].filter(Boolean).join('\n\n');
}
