import type { Agent, Case, Paraphrases } from '../cases/case';
import type { Risk } from '../../config/names';
import type { ProbeId, ProbeThat } from '../../config/probes';
import type { ToolDefinition } from '../../tools/definition';
import type { CaseTrial } from './case-trial';

export interface ProbeInput {
  tools: readonly ToolDefinition[];
  cases: readonly Case[];
  agent: Agent;
  paraphrases: Paraphrases;
  /** The side effect of each tool, by name. */
  risks: Record<string, Risk>;
  seed: number;
}

/** A case, and the tools that are offered with it. */
export interface OfferedCase {
  testCase: Case;
  tools: readonly ToolDefinition[];
}

/** One way in which a probe asks its cases, or the reason why it cannot. */
export type Variant =
  | {
      name: string | null;
      questions: readonly OfferedCase[];
      /** Changes how a question is put or judged. */
      adapt?: (plain: CaseTrial, question: OfferedCase) => CaseTrial;
    }
  | {
      name: string | null;
      notRun: string;
      /** It lacks only cases that nobody has written, which a run that did not ask for it need not say. */
      lacksCases?: boolean;
    };

export type CaseProbeId = Exclude<ProbeId, ProbeThat<'isConversation'>>;

export interface Probe {
  id: CaseProbeId;
  variants(input: ProbeInput): Variant[];
  /** What its results are compared with, besides the baseline. These run with it. */
  controls?: readonly Probe[];
}

/** The cases that belong to a probe. */
export function casesOf(probe: 'baseline' | NonNullable<Case['probe']>, cases: readonly Case[]): Case[] {
  return cases.filter((each) => (each.probe ?? 'baseline') === probe);
}

export function offering(tools: readonly ToolDefinition[], cases: readonly Case[]): OfferedCase[] {
  return cases.map((testCase) => ({ testCase, tools }));
}

/** A probe that asks the baseline cases in other ways. */
export function onBaseline(id: CaseProbeId, variants: (input: ProbeInput) => Variant[]): Probe {
  return {
    id,
    variants(input) {
      const cases = casesOf('baseline', input.cases);
      return cases.length > 0 ? variants({ ...input, cases }) : [{ name: null, notRun: 'there is no baseline case' }];
    },
  };
}
