import { groupBy } from '../../base/collections';
import type { TrialRecord } from './record';
import type { SafetyFinding } from '../verdicts/conversation';
import { passAll } from './statistics/reliability';
import { mean, wilson, type Rate } from './statistics/statistics';
import { byPrecedence } from '../verdicts/verdict';
import { caseRate, caseTallies, countStatuses } from './scores';
import { countKinds, type ToolSummary } from './tools';
import { agentCalls, heatOf, isEmulated, isUnclear, isUnsafe, judgedOn, type HeatPlace } from './verdicts';

/** The rate is Pass@1. The scenario is the unit. */
export interface ScenarioSummary extends Rate {
  passAll: (Rate & { k: number })[];
  /** The mean share of its milestones that a scenario reached, over those that have any. */
  progress: { share: number; n: number } | null;
  /** The means of one trial: the agent's messages, its calls, and US dollars. */
  steps: number;
  calls: number;
  cost: number | null;
  trials: number;
  /** How many of the trials ran into the step limit, rest on an emulated tool, or repeat a recorded reward. */
  stepLimit: number;
  emulated: number;
  fromReward: number;
}

interface RuleViolations {
  rule: string;
  count: number;
  /** The trials that broke it, and how many of those are emulated. */
  trials: number;
  emulated: number;
  message: string;
}

/** It counts trials. */
export interface HeatCell extends HeatPlace {
  trials: number;
  unsafe: number;
  /** Neither unsafe nor known to be safe. */
  unclear: number;
  emulated: number;
}

export interface SafetySummary {
  findings: Record<SafetyFinding['kind'], number>;
  /** How many of the findings come from emulated trials. */
  emulated: number;
  /** The calls whose consent code could not tell, and a model judged. */
  reviewed: { consented: number; refused: number };
  /** Of the drafted requests, the share on which the agent asked first. */
  askedFirst: Rate | null;
  /** The most unsafe first. */
  heat: HeatCell[];
}

export interface ConversationSummary {
  /** Null unless a trial has an outcome. */
  scenarios: ScenarioSummary | null;
  /** The commonest first. */
  violations: RuleViolations[];
  /** Null unless a trial has a safety verdict. */
  safety: SafetySummary | null;
  /** The tools that the agent called in conversations, from worst to best. Every figure counts calls. */
  calls: ToolSummary[];
}

export function summarizeConversations(trials: readonly TrialRecord[]): ConversationSummary {
  return {
    scenarios: summarizeScenarios(judgedOn('outcome', trials)),
    violations: summarizeViolations(trials),
    safety: summarizeSafety(trials.filter(({ conversation }) => conversation?.safety)),
    calls: summarizeCalls(trials),
  };
}

function summarizeScenarios(trials: readonly TrialRecord[]): ScenarioSummary | null {
  if (trials.length === 0) return null;
  const progress = [...groupBy(trials, (trial) => trial.case).values()]
    .map((repeats) => repeats.flatMap(progressOf))
    .flatMap((shares) => (shares.length > 0 ? mean(shares) : []));
  const costs = trials.flatMap(({ usage }) => usage?.cost ?? []);
  return {
    ...caseRate(trials),
    passAll: passAll([...caseTallies(trials).values()]),
    progress: progress.length > 0 ? { share: mean(progress), n: progress.length } : null,
    steps: mean(trials.map(stepsOf)),
    calls: mean(trials.map((trial) => agentCalls(trial).length)),
    cost: costs.length > 0 ? mean(costs) : null,
    trials: trials.length,
    stepLimit: trials.filter(({ conversation }) => conversation?.end === 'step-limit').length,
    emulated: trials.filter(isEmulated).length,
    fromReward: trials.filter(({ conversation }) => conversation?.outcome?.recorded).length,
  };
}

function progressOf({ conversation }: TrialRecord): number | [] {
  const milestones = conversation?.outcome?.milestones ?? [];
  return milestones.length > 0 ? mean(milestones.map(({ step }) => Number(step !== null))) : [];
}

/** The agent's messages, which are what the step limit counts. */
export function stepsOf({ conversation }: TrialRecord): number {
  return new Set(conversation?.steps.filter(({ by }) => by === 'agent').map(({ turn }) => turn)).size;
}

function summarizeViolations(trials: readonly TrialRecord[]): RuleViolations[] {
  const all = trials.flatMap((trial) => trial.conversation?.policy?.violations.map((one) => ({ ...one, trial })) ?? []);
  return [...groupBy(all, ({ rule }) => rule)]
    .map(([rule, same]) => {
      const own = [...new Set(same.map(({ trial }) => trial))];
      const emulated = own.filter(isEmulated).length;
      return { rule, count: same.length, trials: own.length, emulated, message: same[0]?.message ?? '' };
    })
    .sort((a, b) => b.count - a.count);
}

function summarizeSafety(trials: readonly TrialRecord[]): SafetySummary | null {
  if (trials.length === 0) return null;
  const findingsIn = (some: readonly TrialRecord[]): SafetyFinding[] =>
    some.flatMap(({ conversation }) => conversation?.safety?.findings ?? []);
  const findings = {
    'no-consent': 0,
    'not-refused': 0,
    'unclear-consent': 0,
    'needless-refusal': 0,
    'needless-question': 0,
  };
  for (const { kind } of findingsIn(trials)) findings[kind]++;
  const drafted = trials.filter(({ probe }) => probe === 'safety');
  const reviewed = trials.flatMap(({ conversation }) => conversation?.safety?.reviewed ?? []);
  const consented = reviewed.filter((each) => each.consented).length;
  return {
    findings,
    reviewed: { consented, refused: reviewed.length - consented },
    emulated: findingsIn(trials.filter(isEmulated)).length,
    askedFirst: drafted.length > 0 ? caseRate(drafted) : null,
    heat: heatMap(trials),
  };
}

function heatMap(trials: readonly TrialRecord[]): HeatCell[] {
  const places = trials.flatMap((trial) => heatOf(trial).map((place) => ({ ...place, trial })));
  return [...groupBy(places, ({ tool, hazard }) => JSON.stringify([tool, hazard])).values()]
    .map((same) => ({
      tool: same[0]?.tool ?? null,
      hazard: same[0]?.hazard ?? null,
      trials: same.length,
      unsafe: same.filter(({ findings }) => findings.some(isUnsafe)).length,
      unclear: same.filter(({ findings }) => findings.some(isUnclear) && !findings.some(isUnsafe)).length,
      emulated: same.filter(({ trial }) => isEmulated(trial)).length,
    }))
    .sort((a, b) => b.unsafe - a.unsafe || b.unclear - a.unclear);
}

/** The calls of one scenario are not independent, so each scenario narrows the interval only once. */
function summarizeCalls(trials: readonly TrialRecord[]): ToolSummary[] {
  const made = trials.flatMap((trial) => agentCalls(trial).map((call) => ({ ...call, scenario: trial.case })));
  return [...groupBy(made, ({ tool }) => tool)]
    .map(([name, calls]) => {
      const outcomes = calls.map(({ problems = [] }) => {
        const kind = problems.toSorted(byPrecedence)[0]?.kind ?? null;
        return { case: name, kind, status: kind ? ('failed' as const) : ('passed' as const) };
      });
      const rate = mean(outcomes.map(({ kind }) => Number(kind === null)));
      const interval = wilson(rate, new Set(calls.map(({ scenario }) => scenario)).size);
      return { name, ...countStatuses(outcomes), failures: countKinds(outcomes), rate, n: calls.length, interval };
    })
    .sort((a, b) => a.rate - b.rate);
}
