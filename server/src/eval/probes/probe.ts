import type { Agent, Case, Paraphrases } from '../cases/case';
import type { Risk } from '../../config/names';
import type { ProbeId } from '../../config/probes';
import type { ToolDefinition } from '../../tools/definition';
import type { CaseTrial } from './case-trial';

export interface ProbeInput {
  /** A host names the server after it. */
  toolset?: { name: string };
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

/** The default export of a file in `kinds`, which is named by the probe's id in `config/probes.ts`. */
export interface Probe {
  variants(input: ProbeInput): Variant[];
  /** What its results are compared with, besides the baseline. These run with it. */
  comparedWith?: Partial<Record<ProbeId, Probe>>;
}

/** The cases that belong to a probe. */
export function casesOf(probe: 'baseline' | NonNullable<Case['probe']>, cases: readonly Case[]): Case[] {
  return cases.filter((each) => (each.probe ?? 'baseline') === probe);
}

export function offering(tools: readonly ToolDefinition[], cases: readonly Case[]): OfferedCase[] {
  return cases.map((testCase) => ({ testCase, tools }));
}

/** A probe that sends its cases with the definitions as they are. */
export function asWritten(id: Parameters<typeof casesOf>[0]): Probe {
  return {
    variants({ tools, cases }) {
      const questions = offering(tools, casesOf(id, cases));
      if (questions.length > 0) return [{ name: null, questions }];
      return [{ name: null, notRun: 'no case belongs to it', lacksCases: true }];
    },
  };
}

/** A probe that asks the baseline cases in other ways. */
export function onBaseline(variants: (input: ProbeInput) => Variant[]): Probe {
  return {
    variants(input) {
      const cases = casesOf('baseline', input.cases);
      return cases.length > 0 ? variants({ ...input, cases }) : [{ name: null, notRun: 'there is no baseline case' }];
    },
  };
}
