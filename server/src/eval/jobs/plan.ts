import { groupBy, memoize } from '../../base/collections';
import { InputError } from '../../base/errors';
import { displayPath } from '../../base/files';
import { code, listOf } from '../../base/text';
import type { Case } from '../cases/case';
import { planTrials, type ProbePlan } from '../probes/plan';
import type { ProbeInput } from '../probes/probe';
import type { Trial } from '../conversation/trial';
import { trialsOfShard } from '../runner/shard';
import type { Scenario } from '../scenarios/scenario';
import type { SafetyRequest } from '../verdicts/conversation';
import { asksForSafety, planDialogues, scenariosInScope, type DialogueInput } from './dialogues';
import { casesInScope, checkScope, DEFAULT_SEED, probesOnCases, type Scope } from './scope';
import type { Subject } from './subject';

export interface RunPlan extends Omit<ProbePlan, 'trials'> {
  trials: Trial[];
  /** Those of the other shards too. */
  everyTrial: Trial[];
  cases: Case[];
  scenarios: Scenario[];
  safetyRequests?: SafetyRequest[];
}

/** The estimate and each model's run share one plan. */
const plansOf = memoize((subject: Subject) => memoize((scope: Scope) => makePlan(subject, scope)));

export function planRun(subject: Subject, scope: Scope): RunPlan {
  return plansOf(subject)(scope);
}

function makePlan(subject: Subject, scope: Scope): RunPlan {
  const { caseIds, probes, repeat = 1, seed = DEFAULT_SEED } = scope;
  const { cases: written, scenarioFile, safetyRequests: drafted } = subject;
  checkScope(subject, scope);
  const cases = casesInScope(written, scope);
  const scenarios = scenariosInScope(subject, { ...scope, seed });
  const safetyRequests = asksForSafety(scope) ? drafted?.filter(({ id }) => caseIds?.includes(id) ?? true) : undefined;
  const plan = planAll({ ...subject, cases, safetyRequests, seed }, scenarios, probes, repeat);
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
  const trials = trialsOfShard(plan.trials, scope.shard);
  return { ...plan, trials, everyTrial: plan.trials, cases, scenarios, safetyRequests };
}

function withoutCases(asked: readonly string[] | undefined): ProbePlan {
  const probes = probesOnCases(asked);
  const reason = 'the run has no cases, and a probe does not use scenarios. Draft some with `toolgauge cases`';
  return { probes, trials: [], notRun: probes.map((probe) => ({ probe, variant: null, reason })) };
}

/** The probes' trials, and then the conversations. */
export function planAll(
  input: ProbeInput & DialogueInput,
  scenarios: readonly Scenario[],
  probes: readonly string[] | undefined,
  repeats: number,
): Pick<RunPlan, keyof ProbePlan> {
  const plan = input.cases.length > 0 ? planTrials(input, probes, repeats) : withoutCases(probes);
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
