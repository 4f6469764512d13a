import { groupBy, memoize } from '../base/collections';
import { InputError } from '../base/errors';
import { displayPath } from '../base/files';
import { seededRandom } from '../base/random';
import { code, didYouMean, listOf } from '../base/text';
import type { Case } from '../cases/case';
import { DEFAULT_CASES_PER_TOOL, type DraftJob } from '../draft/draft';
import { planTrials, sampleCases, type Plan } from '../probes/plan';
import type { ProbeInput } from '../probes/probe';
import type { Playable } from '../probes/trial';
import type { Shard } from '../run/record';
import { trialsOfShard } from '../run/shard';
import type { Scenario } from '../scenarios/scenario';
import type { SafetyRequest } from '../score/conversation';
import type { ToolDefinition } from '../toolset/definition';
import { asksForSafety, planDialogues, scenariosInScope, type DialogueInput } from './dialogues';
import type { Subject } from './subject';

export const DEFAULT_SEED = 1;

/** Which part of a subject a run covers. All tools are offered in any case. */
export interface Scope {
  tools?: readonly string[];
  caseIds?: readonly string[];
  probes?: readonly string[];
  sample?: number;
  repeat?: number;
  seed?: number;
  shard?: Shard;
}

function checkKnown(asked: readonly string[], known: readonly string[], lacks: string): void {
  const names = new Set(known);
  const unknown = asked.find((name) => !names.has(name));
  if (unknown !== undefined) throw new InputError(`${lacks} ${code(unknown)}.${didYouMean(unknown, known)}`);
}

export function toolsInScope({ tools }: Subject, scope: Scope): ToolDefinition[] {
  checkKnown(
    scope.tools ?? [],
    tools.map((tool) => tool.name),
    'The toolset has no tool',
  );
  return tools.filter((tool) => scope.tools?.includes(tool.name) ?? true);
}

export function casesInScope(cases: readonly Case[], { tools, caseIds, sample, seed = DEFAULT_SEED }: Scope): Case[] {
  const named = caseIds && new Set(caseIds);
  const chosen = cases.filter(
    (each) => (named?.has(each.id) ?? true) && (!tools || each.expect.some((call) => tools.includes(call.tool))),
  );
  return sample === undefined ? chosen : sampleCases(chosen, sample, seed);
}

/** Drafting for the tools in scope that have no case. A sample needs no more tools than cases. */
export function draftJobFor(subject: Subject, scope: Scope): DraftJob {
  const { tools, agent, cases } = subject;
  const covered = new Set(cases.flatMap((each) => each.expect.map((call) => call.tool)));
  const bare = toolsInScope(subject, scope).filter((tool) => !covered.has(tool.name));
  const needed =
    scope.sample === undefined ? bare.length : Math.max(0, scope.sample - casesInScope(cases, scope).length);
  const chosen = new Set(
    seededRandom(scope.seed ?? DEFAULT_SEED, 'draft')
      .shuffle(bare)
      .slice(0, needed),
  );
  return {
    tools,
    wanted: bare.filter((tool) => chosen.has(tool)),
    agent,
    existing: cases,
    perTool: DEFAULT_CASES_PER_TOOL,
    probes: scope.probes,
    paraphrases: subject.paraphrases,
  };
}

export interface RunPlan extends Omit<Plan, 'trials'> {
  trials: Playable[];
  /** Those of the other shards too. */
  everyTrial: Playable[];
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
  toolsInScope(subject, scope);
  const known = [...written, ...(scenarioFile?.set.scenarios ?? []), ...(drafted ?? [])].map(({ id }) => id);
  checkKnown(caseIds ?? [], known, 'There is no case');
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

/** The probes' trials, and then the conversations. */
export function planAll(
  input: ProbeInput & DialogueInput,
  scenarios: readonly Scenario[],
  probes: readonly string[] | undefined,
  repeats: number,
): Pick<RunPlan, keyof Plan> {
  const plan = input.cases.length > 0 ? planTrials(input, probes, repeats) : { probes: [], trials: [], notRun: [] };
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
