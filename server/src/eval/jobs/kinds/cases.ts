import { normalize } from '../../../base/text';
import { toolsOf, type Case } from '../../cases/case';
import { markDisputed } from '../../cases/disputed';
import { caseFileSchema } from '../../cases/format';
import type { Trial } from '../../conversation/trial';
import { baselineOf } from '../../drafting/brief';
import { DEFAULT_CASES_PER_TOOL, draftingPlan } from '../../drafting/draft';
import { caseTrial } from '../../probes/case-trial';
import type { TrialRecord } from '../../results/record';
import { findDisputes, isUnchecked, type CrossValidation } from '../../runner/disputes';
import { draftInto } from '../drafting';
import { draftRequests, estimateTrials } from '../estimate';
import { progressOf } from '../events';
import type { JobOptions, Plan } from '../job';
import type { JobServer } from '../live';
import type { Models } from '../models';
import { currentAmong } from '../scope';
import { checkJudgeable, type Subject } from '../subject';

/** The models under test, if there are any, cross-validate the drafts. */
export interface DraftingJob {
  subject: Subject;
  perTool?: number;
  language?: string;
}

/** What a file holds after drafting, with the tools that have less than was wanted. */
export interface Coverage {
  file: string;
  count: number;
  perTool: number;
  lacking: { tool: string; has: number; isDerived?: boolean }[];
}

export type DraftingResult = { coverage: Coverage } | { validation: CrossValidation };

export async function planCases(
  job: DraftingJob,
  options: JobOptions,
  models: Models,
  server: JobServer,
): Promise<Plan<DraftingResult>> {
  const { subject: before, perTool = DEFAULT_CASES_PER_TOOL, language } = job;
  const { tools, agent, risks, paraphrases } = before;
  const validators = await models.agents();
  const drafting = {
    tools,
    wanted: currentAmong(tools, before),
    agent,
    risks,
    existing: before.cases,
    perTool,
    language,
    paraphrases,
  };
  const explorer = await server.explorerFor(before);
  const { requests, placeholders } = explorer?.plan(drafting) ?? draftingPlan(drafting);
  return {
    async estimate() {
      const drafts = draftRequests(requests, placeholders.length, options.drafter && (await models.drafter()));
      const trials = validationTrials([...before.cases.filter(isUnchecked), ...placeholders], before);
      const validation = validators.length > 0 ? estimateTrials(trials, validators) : undefined;
      return { ...estimateTrials([], [], drafts), cases: placeholders.length, validation };
    },
    async execute(give) {
      const subject =
        requests.length > 0 ? await draftInto(before, drafting, await models.drafter(), options, explorer) : before;
      give({ coverage: caseCoverage(subject, perTool) });
      if (validators.length === 0) return;
      const cases = subject.cases.filter(isUnchecked);
      checkJudgeable(subject, new Set(cases.flatMap(toolsOf)));
      const trials = validationTrials(cases, subject);
      const validation = await findDisputes(trials, { validators }, dissentOf, progressOf(options));
      markDisputed(subject.casePath, caseFileSchema, 'cases', validation.disputed);
      give({ validation });
    },
  };
}

function caseCoverage(subject: Subject, perTool: number): Coverage {
  const { casePath, cases, tools } = subject;
  const each = currentAmong(tools, subject).map(({ name }) => ({
    tool: name,
    has: baselineOf(name, cases).length,
    isDerived: cases.some(({ origin, expect }) => origin === 'schema' && expect[0]?.tool === name),
  }));
  return { file: casePath, count: cases.length, perTool, lacking: each.filter(({ has }) => has < perTool) };
}

function validationTrials(cases: readonly Case[], subject: Subject): Trial[] {
  return cases.map((testCase) =>
    caseTrial(
      { case: testCase.id, probe: testCase.probe ?? 'baseline', variant: null, repeat: 0 },
      { testCase, tools: subject.tools },
      subject,
    ),
  );
}

/** How an answer departs from its case, where that casts doubt on the case. An invalid call casts none. */
function dissentOf({ status, problems, recovered, lookup }: TrialRecord): string | undefined {
  const doubts = ['unwanted-call', 'no-call', 'wrong-count', 'wrong-tool', 'wrong-value'];
  if (status !== 'failed' || recovered || lookup || !problems.every(({ kind }) => doubts.includes(kind)))
    return undefined;
  return problems
    .map(({ kind, tool, called, parameter, actual }) =>
      normalize(JSON.stringify([kind, tool, called, parameter, actual])),
    )
    .sort()
    .join();
}
