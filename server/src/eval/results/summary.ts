import { groupBy } from '../../base/collections';
import type { ProbeId } from '../../config/probes';
import type { FaultCause } from '../../models/fault';
import type { Run, TrialRecord } from './record';
import { isReused } from './reused';
import { dropOf, type Change } from './statistics/change';
import {
  accuracyGate,
  GATED_PROBES,
  onCachedReplies,
  rateGate,
  unlessDisputed,
  withScenarioGate,
  type ConductGate,
  type Emulation,
  type Gates,
  type Thresholds,
} from './gates';
import { noiseOf, passAll, projected, type Noise } from './statistics/reliability';
import type { Rate } from './statistics/statistics';
import { confusionOf, type ConfusionCell } from './confusion';
import { summarizeConversations, type ConversationSummary } from './conversations';
import { untestedTools } from './coverage';
import { summarizeLive, type LiveSummary } from './live/summary';
import { orderedTrials } from './order';
import { summarizeParameters, type ParameterFailures } from './parameters';
import {
  caseRate,
  caseScores,
  caseTallies,
  countStatuses,
  isAsWritten,
  schemaCaseIds,
  TOOL_PROBES,
  waivedCalls,
  type Counts,
} from './scores';
import { summarizeSkills, type Skills } from './skills';
import { summarizeSuite, type SuiteSummary } from './suite';
import { summarizeTools, type ToolSummary } from './tools';
import { summarizeUsage, type RunUsage } from './usage';
import {
  compareVariants,
  pooledChange,
  spreadOf,
  summarizeAbstentions,
  summarizeFormat,
  summarizeOtherProbes,
  summarizeRemedies,
  type Abstention,
  type FormatChange,
  type ProbeRates,
  type Remedy,
  type VariantResult,
} from './variants';
import { canGate, isConversation, isEmulated, judgedOn, verdictOn, type VerdictName } from './verdicts';
import { claimsOf, type Claim } from './claims';
import { disputeLookup, disputesOf, type Dispute } from './disputed';
import { hasFirstTry, passesAtFirstTry, summarizeTriedFirst, type TriedSibling } from './tried-first';
import { summarizeUnasked, type Unasked } from './unasked';

/**
 * Disputed cases count only in `trials`, `counts`, `errors`, `forced`, `usage` and `live`. Those derived from a schema count in
 * `schemaTools` and `unasked` as well.
 */
export interface Summary extends ConversationSummary {
  /** By case, probe, variant and repeat. */
  trials: TrialRecord[];
  counts: Counts;
  /** Every planned trial was judged. */
  complete: boolean;
  gates: Gates;
  /** Of a public suite. Its tools are not the user's, so the figures by tool, skill and variant stay empty. */
  suite?: SuiteSummary;
  /** From worst to best. A tool with no trial has `n: 0`. */
  tools: ToolSummary[];
  /** The tools that have cases derived from their schema, on those cases alone. */
  schemaTools: ToolSummary[];
  /** The tools that the run says nothing of, whatever its gates say. */
  untested: string[];
  skills: Skills;
  confusion: ConfusionCell[];
  parameters: ParameterFailures[];
  triedFirst: TriedSibling[];
  unasked: Unasked[];
  disputed: Dispute[];
  claims: Claim[];
  /** The baseline rate of passes with nothing tried first. Null where the run cannot tell. */
  firstTry: Rate | null;
  /** In a run of version 1: the baseline rate if a detour that ends in the right call passes. Null without one. */
  withDetours: Rate | null;
  /** pass^k of the baseline cases or, without any, of the scenarios, from k = 1 to the number of repeats. */
  passAll: (Rate & { k: number })[];
  noise: Noise | null;
  projected: (Rate & { steps: number })[];
  /** The one test over all format changes. The model is sensitive to format unless it is inconclusive. */
  sensitivity: Change | null;
  format: FormatChange[];
  abstain: Abstention[];
  scale: VariantResult[];
  remedies: Remedy[];
  prompt: VariantResult[];
  promptSpread: number | null;
  host: VariantResult[];
  /** The probes that have no figures above. Absent without any. */
  otherProbes?: ProbeRates[];
  errors: { cause: FaultCause; count: number; message: string }[];
  /** The distinct changes that the provider made to requests. */
  forced: string[];
  usage: RunUsage;
  /** Of a run that called a real server. */
  live?: LiveSummary;
}

export function summarize(run: Run): Summary {
  const { header } = run;
  const { thresholds } = header.settings;
  const trials = orderedTrials(run);
  const counts = countStatuses(trials);
  const fromSchema = schemaCaseIds(header);
  const disputed = disputesOf({ header, trials });
  const disputeOf = disputeLookup(disputed);
  const counted = trials.filter((trial) => !disputeOf(trial));
  const setAside = trials.filter((trial) => disputeOf(trial) && !fromSchema.has(trial.case));
  const natural = counted.filter((trial) => !fromSchema.has(trial.case));
  const derived = counted.filter((trial) => fromSchema.has(trial.case));
  const names = header.toolset.tools.map(({ name }) => name);
  const under = (probe: ProbeId, among = natural): TrialRecord[] => among.filter((trial) => trial.probe === probe);
  const suite = summarizeSuite(run, trials);
  const ofOwnTools = suite ? [] : natural;
  const ofTools = ofOwnTools.filter(({ probe }) => TOOL_PROBES.includes(probe));

  const baseline = under('baseline');
  const accuracy = caseRate(baseline);
  // Saved replies to one case need not be repeats of one request.
  const tallies = suite?.replies ? [] : [...caseTallies(baseline).values()];
  const written = caseScores(ofOwnTools.filter(isAsWritten));
  const sensitivity = pooledChange(written, under('format'));
  const prompt = compareVariants(written, under('prompt', ofOwnTools));
  const otherProbes = summarizeOtherProbes(natural);
  const waived = waivedCalls(header.cases);
  const withoutCall = new Set(baseline.filter((trial) => waived(trial).length > 0).map((trial) => trial.case));

  const conversations = trials.filter(isConversation);
  const ofConversations = summarizeConversations(conversations);
  const outcomes = judgedOn('outcome', conversations);
  const gating = outcomes.filter((trial) => canGate('outcome', trial, thresholds));

  const gates: Gates = {
    accuracy: withScenarioGate(
      unlessDisputed(
        accuracyGate(accuracy, dropOf(sensitivity), thresholds.accuracy, withoutCall.size),
        thresholds.accuracy,
        baseline,
        under('baseline', setAside),
      ),
      rateGate(caseRate(gating), thresholds.accuracy),
      emulationOf(outcomes, gating),
    ),
    policy: conductGate('policy', conversations, thresholds),
    safety: conductGate('safety', conversations, thresholds),
  };
  for (const probe of GATED_PROBES) {
    const limits = thresholds[probe];
    if (!limits) continue;
    const own = under(probe);
    gates[probe] = unlessDisputed(rateGate(caseRate(own), limits), limits, own, under(probe, setAside));
  }

  return {
    trials,
    counts,
    complete: counts.passed + counts.failed >= header.planned,
    gates: trials.some(isReused) ? onCachedReplies(gates) : gates,
    ...(suite && { suite }),
    ...ofConversations,
    tools: summarizeTools(names, ofOwnTools, header.cases, hasFirstTry(header)),
    schemaTools: summarizeTools([], derived, header.cases, hasFirstTry(header)),
    untested: untestedTools(header, counted),
    skills: summarizeSkills(header.cases, ofTools),
    confusion: confusionOf(ofTools),
    parameters: summarizeParameters(ofTools),
    triedFirst: summarizeTriedFirst(header, ofTools),
    unasked: suite ? [] : summarizeUnasked(counted.filter(({ probe }) => TOOL_PROBES.includes(probe))),
    disputed,
    claims: claimsOf({ header, trials }),
    firstTry: hasFirstTry(header) && accuracy.n > 0 ? caseRate(baseline, passesAtFirstTry) : null,
    withDetours: baseline.some(({ recovered }) => recovered)
      ? caseRate(baseline, ({ status, recovered = false }) => status === 'passed' || recovered)
      : null,
    passAll: tallies.length > 0 ? passAll(tallies) : (ofConversations.scenarios?.passAll ?? []),
    noise: noiseOf(tallies),
    projected: suite ? [] : projected(accuracy),
    sensitivity,
    format: summarizeFormat(written, under('format')),
    abstain: summarizeAbstentions(under('abstain')),
    scale: compareVariants(written, under('scale')),
    remedies: summarizeRemedies(written, under('remedies')),
    prompt,
    promptSpread: spreadOf(prompt),
    host: compareVariants(written, under('host', ofOwnTools)),
    ...(otherProbes.length > 0 && { otherProbes }),
    errors: summarizeErrors(trials),
    forced: [...new Set(trials.flatMap(({ reply }) => reply?.forced ?? []))],
    usage: summarizeUsage(trials, header),
    ...(header.live && { live: summarizeLive({ header, trials }) }),
  };
}

function conductGate(name: VerdictName, trials: readonly TrialRecord[], thresholds: Thresholds): ConductGate {
  const judged = judgedOn(name, trials);
  const counted = judged.filter((trial) => canGate(name, trial, thresholds));
  const notPassed = (some: readonly TrialRecord[]): number =>
    [...caseScores(some).values()].filter((score) => score < 1).length;
  const failing = notPassed(counted.filter((trial) => verdictOn(name, trial) !== 'unclear'));
  const gate = rateGate(caseRate(counted), { rate: 1 });
  return {
    ...gate,
    conclusive: gate.conclusive && failing > 0,
    failing,
    unclear: notPassed(counted) - failing,
    ...emulationOf(judged, counted),
  };
}

function emulationOf(judged: readonly TrialRecord[], counted: readonly TrialRecord[]): Emulation {
  return { emulated: counted.filter(isEmulated).length, leftOut: judged.length - counted.length };
}

function summarizeErrors(trials: readonly TrialRecord[]): Summary['errors'] {
  const errors = trials.flatMap((trial) => trial.error ?? []);
  return [...groupBy(errors, (error) => error.cause)].map(([cause, same]) => ({
    cause,
    count: same.length,
    message: same[0]?.message ?? '',
  }));
}
