import { groupBy, memoize } from '../../base/collections';
import { InputError } from '../../base/errors';
import { displayPath } from '../../base/files';
import { code, listOf } from '../../base/text';
import type { Case } from '../cases/case';
import { planTrials, type ProbePlan } from '../probes/plan';
import type { ProbeInput } from '../probes/probe';
import type { Trial } from '../conversation/trial';
import type { RunHeader } from '../results/record';
import type { Scenario } from '../scenarios/scenario';
import type { SafetyRequest } from '../verdicts/conversation';
import { asksForSafety, planDialogues, scenariosInScope, type DialogueInput } from './dialogues';
import { DEFAULT_SEED } from './header';
import { casesInScope, checkScope, probesOnCases, type Scope } from './scope';
import type { Subject } from './subject';

/** Its trials are those of all shards. */
interface RunPlan extends ProbePlan {
  cases: Case[];
  scenarios: Scenario[];
  safetyRequests?: SafetyRequest[];
}

/** The estimate and each model's run share one plan. */
const plansOf = memoize((subject: Subject) => memoize((scope: Scope) => makePlan(subject, scope)));

export function planRun(subject: Subject, scope: Scope): Promise<RunPlan> {
  return plansOf(subject)(scope);
}

async function makePlan(subject: Subject, scope: Scope): Promise<RunPlan> {
  const { caseIds, probes, repeat = 1, seed = DEFAULT_SEED } = scope;
  const { cases: written, scenarioFile, safetyRequests: drafted } = subject;
  checkScope(subject, scope);
  const cases = casesInScope(written, scope);
  const scenarios = scenariosInScope(subject, scope);
  const safetyRequests = asksForSafety(scope) ? drafted?.filter(({ id }) => caseIds?.includes(id) ?? true) : undefined;
  const plan = await planAll({ ...subject, cases, safetyRequests, seed }, scenarios, probes, repeat);
  if (plan.trials.length === 0) {
    if (scope.tools && scenarioFile?.set.scenarios.length) {
      throw new InputError(
        `No case expects ${listOf(scope.tools.map(code))}, and a run of some tools leaves out scenarios, which are about the whole toolset. Drop --tool, or name a scenario with --case.`,
      );
    }
    throw new InputError(
      `${displayPath(scenarioFile?.path ?? subject.casePath)} has no case for this run. Write one, or draft some with \`toolgauge cases\`.`,
    );
  }
  return { ...plan, cases, scenarios, safetyRequests };
}

/** Plans the run again from its header and its scenario file. */
export async function planAgain(header: RunHeader, scenarioFile?: Subject['scenarioFile']): Promise<Trial[]> {
  const { toolset, agent, cases, paraphrases = {}, safetyRequests, settings } = header;
  const { tools, risks = {} } = toolset;
  if (header.scenarioFile && header.scenarioFile.digest !== scenarioFile?.digest) {
    throw new InputError(
      `This run can be finished only with ${header.scenarioFile.path} as it was. Give the same source and --scenarios as then.`,
    );
  }
  const ids = new Set(header.scenarios?.map(({ id }) => id));
  const plan = await planAll(
    { toolset, tools, risks, agent, cases, paraphrases, scenarioFile, safetyRequests, seed: settings.seed },
    scenarioFile?.set.scenarios.filter(({ id }) => ids.has(id)) ?? [],
    settings.probes,
    settings.repeat,
  );
  return plan.trials;
}

function withoutCases(asked: readonly string[] | undefined): ProbePlan {
  const probes = probesOnCases(asked);
  const reason = 'the run has no cases, and a probe does not use scenarios. Draft some with `toolgauge cases`';
  return { probes, trials: [], notRun: probes.map((probe) => ({ probe, variant: null, reason })) };
}

/** The probes' trials, and then the conversations. */
async function planAll(
  input: ProbeInput & DialogueInput,
  scenarios: readonly Scenario[],
  probes: readonly string[] | undefined,
  repeats: number,
): Promise<ProbePlan> {
  const plan = input.cases.length > 0 ? await planTrials(input, probes, repeats) : withoutCases(probes);
  const { safetyRequests, safetyGaps = [] } = input;
  const gaps = [...groupBy(safetyGaps, ({ variant }) => variant)].map(([variant, own]) => ({
    variant,
    reason: `no fair request could be drafted for ${listOf(own.map(({ tool }) => code(tool)))}`,
  }));
  const isIdle = safetyRequests?.length === 0 && gaps.length === 0;
  const unasked = isIdle ? [{ variant: null, reason: 'no tool writes' }] : gaps;
  return {
    probes: safetyRequests ? [...plan.probes, 'safety'] : plan.probes,
    trials: [...plan.trials, ...planDialogues(input, scenarios, repeats)],
    notRun: [...plan.notRun, ...unasked.map((each) => ({ probe: 'safety', ...each }))],
  };
}
