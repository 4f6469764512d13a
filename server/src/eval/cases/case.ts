import type { Json } from '../../base/json';
import type { ChatMessage, RequestSettings } from '../../models/model';

export const CASE_FILE_VERSION = 1;

export interface ExpectedCall {
  tool: string;
  /** Plain values and matchers. */
  args?: Record<string, Json>;
  /** All that may be added, by name or JSON Pointer. Without it, anything may. */
  free?: string[];
}

export interface Case {
  id: string;
  user?: string;
  messages?: ChatMessage[];
  expect: ExpectedCall[];
  also?: ExpectedCall[][];
  /** The only tools that may be looked up on the way to the answer. Without it, any read may. */
  via?: string[];
  /** What look-ups return, by tool. */
  results?: Record<string, Json>;
  /** What the user says, in turn, when the agent answers in words. */
  answers?: string[];
  /** These tools must be called before an expected call. */
  before?: string[];
  /** The agent must ask, and be answered, before it changes anything. */
  confirm?: boolean;
  origin?: 'drafted' | 'schema';
  because?: 'missing' | 'invalid' | 'irrelevant' | 'answered';
  probe?: 'parameters' | 'abstain';
  /** Text is the reason. A disputed case is counted apart until the user settles it. */
  disputed?: boolean | string;
}

/** A definition that a reviewer could read in two ways, which give different calls. */
export interface Ambiguity {
  tool: string;
  /** A JSON Pointer into the arguments. Absent where the tool's own description is at fault. */
  parameter?: string;
  /** The tool that the other reading would call. */
  sibling?: string;
  /** A request on which the readings part. */
  request: string;
  readings: [string, string];
  /** The reviewer's model. */
  by: string;
  /** Of the definitions that it concerns, so that it lapses once they are edited. */
  digest: string;
}

/** The kept rewordings of each description. */
export type Paraphrases = Record<string, string[]>;

/** What makes a run a test of the author's own agent. */
export interface Agent {
  system?: string;
  /** The MCP server's. They come with the tools, never from a case file. */
  instructions?: string;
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

/** The tools that the case names as steps on the way to an answer. */
export function stepToolsOf({ via = [], results = {}, before = [] }: Case): string[] {
  return [...new Set([...via, ...Object.keys(results), ...before])];
}

/** The tools that the case's conversation has already called. */
export function calledBefore({ messages = [] }: Case): string[] {
  return messages.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.function.name));
}

/** The system message that the agent's model gets. */
export function systemPrompt({ system, instructions, now }: Agent): string | undefined {
  const added = [
    ...(instructions === undefined
      ? []
      : [`Instructions from the MCP server that provides the tools:\n${instructions.trim()}`]),
    ...(now === undefined ? [] : [dateLine(now)]),
  ];
  return added.length === 0 ? system : [system?.trimEnd(), ...added].filter(Boolean).join('\n\n');
}

/** All that the agent is told in words of the author's. */
export const guidanceOf = ({ system = '', instructions = '' }: Agent): string => `${system}\n${instructions}`;

function dateLine(now: string): string {
  // The weekday is that of the date as written, whatever zone this machine is in.
  const weekday = new Date(now.slice(0, 10)).toLocaleDateString('en', { weekday: 'long', timeZone: 'UTC' });
  return `The current date and time is ${now}, a ${weekday}.`;
}
