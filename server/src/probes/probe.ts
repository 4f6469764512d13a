import { messagesOf, systemPrompt, type Agent, type Case, type Paraphrases } from '../cases/case';
import type { Risk } from '../config/names';
import { judge } from '../score/judge';
import type { ToolDefinition } from '../toolset/definition';
import type { Trial } from './trial';

export interface ProbeInput {
  tools: readonly ToolDefinition[];
  cases: readonly Case[];
  agent: Agent;
  paraphrases: Paraphrases;
  /** The side effect of each tool, by name. */
  risks: Record<string, Risk>;
  seed: number;
}

/** One question that a probe asks of every case, or the reason why it cannot be asked. */
export type Variant =
  | { name: string | null; tools: readonly ToolDefinition[]; cases: readonly Case[] }
  | { name: string | null; notRun: string };

export interface Probe {
  id: string;
  variants(input: ProbeInput): Variant[];
}

/** The cases that belong to a probe. */
export function casesOf(probe: 'baseline' | NonNullable<Case['probe']>, cases: readonly Case[]): Case[] {
  return cases.filter((each) => (each.probe ?? 'baseline') === probe);
}

/** A trial of one request and one reply. */
export function caseTrial(key: Trial['key'], testCase: Case, tools: readonly ToolDefinition[], agent: Agent): Trial {
  return {
    key,
    tools,
    expected: testCase.expect,
    next: (replies) =>
      replies.length > 0
        ? undefined
        : { system: systemPrompt(agent), messages: messagesOf(testCase), tools, settings: agent.request },
    judge: (replies) => judge(replies[0] ?? { calls: [] }, [testCase.expect, ...(testCase.also ?? [])], tools),
  };
}
