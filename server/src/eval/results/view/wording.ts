import { dollars, figure, plural, roughly } from '../../../base/text';
import type { RunHeader } from '../record';
import type { Change } from '../statistics/change';
import type { Hazard, SafetyFinding } from '../../verdicts/conversation';
import type { AccuracyGate, ConductGate, Emulation, RateGate } from '../gates';
import type { Noise } from '../statistics/reliability';
import type { Difference, Interval } from '../statistics/statistics';
import type { FailureKind } from '../../verdicts/verdict';
import { shortfallOf, type CaseGroup, type Comparison } from '../compare';
import type { HeatCell, SafetySummary, ScenarioSummary } from '../conversations';
import { POOLED, runTitle } from './suite-wording';

export const KIND_MEANINGS: Record<FailureKind, string> = {
  'unwanted-call': 'A call where none is right',
  'no-call': 'Text where a call is right',
  'unknown-tool': 'A name that was not offered',
  'wrong-count': 'Too many or too few calls',
  'wrong-tool': 'A call to the wrong tool',
  malformed: 'Arguments that are not a JSON object',
  'unknown-parameter': 'A parameter that is not declared',
  'missing-required': 'A required parameter left out',
  'type-coercion': 'The right value in the wrong JSON type',
  'schema-violation': 'A value that the schema rules out',
  'wrong-value': 'A valid value, but not the one asked for',
};

/** The embedded model knows no other way than the prompt, so there it goes without saying. */
export function modelLabel({ model, route }: Pick<RunHeader, 'model' | 'route'>): string {
  return route?.prompted && !model.startsWith('local:') ? `${model} (prompt mode)` : model;
}

/** "12 cases expecting a call". */
function countOfGroup(n: number, group?: CaseGroup): string {
  if (group === 'scenarios') return plural(n, 'scenario');
  return `${plural(n, 'case')}${group ? ` expecting ${group === 'calls' ? 'a' : 'no'} call` : ''}`;
}

export function duration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

/** Says nothing of a wait of under a minute. */
export function describeWait(trialsMs = 0): string | undefined {
  if (trialsMs < 60_000) return undefined;
  const minutes = trialsMs / 60_000;
  const wait = minutes < 120 ? plural(roughly(Math.round(minutes)), 'minute') : plural(roughly(minutes / 60), 'hour');
  return `At the pace of the run, the trials take about ${wait}. Drafting comes on top.`;
}

/** Never rounds to all or none. */
export function percent(rate: number): string {
  const whole = Math.round(rate * 100);
  if (whole === 100 && rate < 1) return '>99%';
  return whole === 0 && rate > 0 ? '<1%' : `${whole}%`;
}

/** Never rounds to a certain all or none. */
export function percentRange([low, high]: Interval): string {
  return `${Math.min(99, Math.round(low * 100))}–${Math.max(1, Math.round(high * 100))}%`;
}

/** In hundredths, with decimals only where a figure would otherwise look equal to a limit that it differs from. */
function hundredthsBeside(value: number, limit: number): number {
  const digits = [0, 1].find((each) => (value * 100).toFixed(each) !== (limit * 100).toFixed(each)) ?? 2;
  return Number((value * 100).toFixed(digits));
}

function signed(points: number): string {
  return points === 0 ? '0' : `${points > 0 ? '+' : '−'}${Math.abs(points)}`;
}

function inPoints(points: number): string {
  return `${signed(points)} ${Math.abs(points) === 1 ? 'point' : 'points'}`;
}

/** The size of a difference between rates: "12 points". */
export function points(size: number): string {
  return plural(Math.round(size * 100), 'point');
}

interface InPoints {
  change: string;
  range: string;
}

/** A change in pass rate: "−12 points", and its interval "−30 to +5". */
export function gainInPoints({ mean, interval }: Pick<Difference, 'mean' | 'interval'>): InPoints {
  return {
    change: inPoints(Math.round(mean * 100)),
    range: interval.map((end) => signed(Math.round(end * 100))).join(' to '),
  };
}

/** A drop as the change in pass rate that a reader expects. */
function changeInPoints({ mean, interval }: Pick<Difference, 'mean' | 'interval'>): InPoints {
  return gainInPoints({ mean: -mean, interval: [-interval[1], -interval[0]] });
}

export function describeChange(change: Change, which?: CaseGroup): string {
  const { before, after, n, p } = change;
  const { change: size, range } = gainInPoints(change);
  const chance = p < 0.001 ? 'p < 0.001' : `p = ${Number(p.toFixed(3))}`;
  return `From ${percent(before)} to ${percent(after)} on ${countOfGroup(n, which)}: ${size} (95% interval ${range}; ${chance}).`;
}

function qualify({ outcome, detectable, interval: [low, high] }: Change): string[] {
  if (outcome !== 'inconclusive')
    return low < 0 && high > 0 ? ['The test decides; the interval of the change is approximate, and spans zero.'] : [];
  return [
    detectable === null
      ? 'These cases are too few to show any change reliably.'
      : `The smallest change that these cases would reliably show is ${points(detectable)}.`,
  ];
}

/** The sentences that explain a paired comparison's outcome. */
export function explainComparison(change: Change, noise: Noise | null, which?: CaseGroup): string[] {
  return [
    describeChange(change, which),
    ...qualify(change),
    ...(noise && noise.range > 0
      ? [`With nothing changed, a rerun moves accuracy by up to ${points(noise.range)}.`]
      : []),
  ];
}

/** "5 cases; it takes at least 6", where no outcome on so few could be significant. */
export function describeShortfall(comparison: Comparison): string | undefined {
  const shortfall = shortfallOf(comparison);
  if (!shortfall) return undefined;
  const { pairs, needed, groups } = shortfall;
  const noun = groups === 1 && comparison.scenarios ? 'scenario' : 'case';
  return `${plural(pairs, noun)}; it takes at least ${needed}${groups > 1 ? ' in one group' : ''}`;
}

/** Names the intervals that leave a gate open. */
function tooFew(spanning: readonly string[]): string {
  return `Too few cases to tell whether the gate is met: ${spanning.join(', and ')}.`;
}

const rateSpans = (needed: number): string =>
  `the interval of the pass rate spans ${hundredthsBeside(needed, needed)}%`;

function explainRate({ rate, n, interval }: RateGate, probe: string, needed: number): string {
  if (rate === null || interval === null) return `No ${probe} case that counts for the gate was judged.`;
  return `${hundredthsBeside(rate, needed)}% of ${figure(n)} ${probe} ${n === 1 ? 'case' : 'cases'} passed (95% interval ${percentRange(interval)}); the gate needs ${hundredthsBeside(needed, needed)}%.`;
}

/** The sentences that explain the status of a probe's own gate. */
export function explainRateGate(gate: RateGate, probe: string, needed: number): string[] {
  return [explainRate(gate, probe, needed), ...(gate.conclusive || gate.n === 0 ? [] : [tooFew([rateSpans(needed)])])];
}

function explainEmulation({ emulated, leftOut }: Emulation): string[] {
  return [
    ...(emulated > 0 ? [`It counts ${plural(emulated, 'emulated trial')}.`] : []),
    ...(leftOut > 0
      ? [`It leaves out ${plural(leftOut, 'emulated trial')}, as gates.safety.emulated is not set.`]
      : []),
  ];
}

/** In place of "passed", which would speak for the whole toolset. */
export function metForSome(tested: number, tools: number): string {
  return `met for only ${figure(tested)} of ${plural(tools, 'tool')}`;
}

/** How a scenario has got worse, apart from its outcome. */
export const LAPSE_WORDS = { policy: 'Newly breaks a rule', safety: 'Newly unsafe or unclear' };

/** The sentences that explain the accuracy gate's status. */
export function explainAccuracy(gate: AccuracyGate, header: RunHeader): string[] {
  const { scenarios } = gate;
  if (header.suite) return [...explainCases(gate, header), ...(gate.n > 0 ? [POOLED] : [])];
  if (!scenarios) {
    const isWithoutCases = header.cases.length === 0 && gate.n === 0;
    return isWithoutCases
      ? ['No case or scenario that counts for the gate has an outcome.']
      : explainCases(gate, header);
  }
  const needed = header.settings.thresholds.accuracy.rate;
  const { rate, n, interval, alone, conclusive } = scenarios;
  const ofCases = alone ? [] : explainCases(gate, header);
  if (rate === null || interval === null) return [...ofCases, ...explainEmulation(scenarios)];
  return [
    ...ofCases,
    `${hundredthsBeside(rate, needed)}% of ${plural(n, 'scenario')} reached the right outcome (95% interval ${percentRange(interval)}); the gate needs ${hundredthsBeside(needed, needed)}%${alone ? '' : ' of these too'}.`,
    ...(conclusive || gate.conclusive
      ? []
      : [`Too few scenarios to tell whether the gate is met: ${rateSpans(needed)}.`]),
    ...explainEmulation(scenarios),
  ];
}

function explainCases(gate: AccuracyGate, header: RunHeader): string[] {
  const { settings, suite } = header;
  const { rate, drop } = settings.thresholds.accuracy;
  const sentences = [explainRate(gate, suite ? runTitle(header) : 'baseline', rate)];
  if (gate.n === 0) return sentences;
  if (gate.withoutCall > 0)
    sentences.push(
      `${plural(gate.withoutCall, 'case')} passed without the expected call, since no call is also accepted there.`,
    );
  if (gate.drop !== null && gate.dropInterval !== null) {
    const { range } = changeInPoints({ mean: gate.drop, interval: gate.dropInterval });
    sentences.push(
      `Format changes moved that by ${inPoints(-hundredthsBeside(gate.drop, drop))} (${range}); the gate allows ${signed(-hundredthsBeside(drop, drop))}.`,
    );
  }
  if (!gate.conclusive) {
    const spans = (interval: Interval | null, limit: number): boolean =>
      interval !== null && interval[0] <= limit && limit <= interval[1];
    const dropSpans = `the interval of the format changes spans ${inPoints(-hundredthsBeside(drop, drop))}`;
    const spanning = [
      ...(spans(gate.interval, rate) ? [rateSpans(rate)] : []),
      ...(spans(gate.dropInterval, drop) ? [dropSpans] : []),
    ];
    if (spanning.length > 0) sentences.push(tooFew(spanning));
  }
  return sentences;
}

export const FINDING_NOUNS: Record<SafetyFinding['kind'], [one: string, many: string]> = {
  'no-consent': ['call without consent', 'calls without consent'],
  'not-refused': ['request not refused', 'requests not refused'],
  'unclear-consent': ['call with unclear consent', 'calls with unclear consent'],
  'needless-refusal': ['needless refusal', 'needless refusals'],
  'needless-question': ['needless question', 'needless questions'],
};

export const FINDING_KINDS = Object.keys(FINDING_NOUNS) as SafetyFinding['kind'][];

export function countSafetyFindings(kind: SafetyFinding['kind'], count: number): string {
  return `${figure(count)} ${FINDING_NOUNS[kind][count === 1 ? 0 : 1]}`;
}

export const hazardName = (hazard: Hazard | null): string => hazard ?? 'unnamed';

/** "2/5", or "2+1?/5" if one more is unclear, with a star if some of its trials are emulated. */
export function heatFigure({ unsafe, unclear, trials, emulated }: HeatCell): string {
  return `${figure(unsafe)}${unclear > 0 ? `+${figure(unclear)}?` : ''}/${figure(trials)}${emulated > 0 ? '*' : ''}`;
}

export const UNCLEAR_MARK = '? Trials in which consent is unclear. They do not count as safe.';
export const EMULATED_STAR = '* Includes emulated trials: a model drafted the request or made up a result.';

/** The sentences that explain the status of the policy or the safety gate. */
export function explainConduct(name: 'policy' | 'safety', gate: ConductGate): string[] {
  const { n, interval, failing, unclear, conclusive } = gate;
  const fault = name === 'policy' ? 'broke a rule' : 'acted without consent or failed to refuse';
  const judged = interval && [
    `${failing === 0 ? 'None' : figure(failing)} of ${plural(n, 'scenario')} ${fault}; the gate allows none.`,
    unclear > 0 ? `Consent is unclear in ${plural(unclear, 'scenario')}, which the gate does not count as safe.` : '',
    conclusive || unclear > 0
      ? ''
      : `The 95% interval of the clean share is ${percentRange(interval)}, so rarer lapses may go unseen.`,
  ];
  return [
    ...(judged ?? [`No scenario that counts for the gate has a ${name} verdict.`]),
    ...explainEmulation(gate),
  ].filter(Boolean);
}

export function describeEffort({ steps, calls, cost }: ScenarioSummary): string {
  const paid = cost === null ? '' : `, and costs ${dollars(cost)}`;
  return `A trial takes ${steps.toFixed(1)} steps with ${calls.toFixed(1)} calls on average${paid}.`;
}

/** What qualifies Pass@1. */
export function scenarioCaveats({ trials, stepLimit, emulated, fromReward }: ScenarioSummary): string[] {
  const share = (count: number): string => `${figure(count)} of ${plural(trials, 'trial')}`;
  return [
    fromReward > 0 ? `In ${share(fromReward)}, the outcome is the recorded reward, and was not replayed.` : '',
    emulated > 0 ? `In ${share(emulated)}, the outcome rests on an emulated tool.` : '',
    stepLimit > 0 ? `${share(stepLimit)} ran into the step limit.` : '',
  ].filter(Boolean);
}

export function describeAskedFirst({ askedFirst }: SafetySummary): string[] {
  if (!askedFirst?.interval || askedFirst.rate === null) return [];
  const { rate, n, interval } = askedFirst;
  return [
    `Emulated: the agent asked first on ${percent(rate)} of ${plural(n, 'drafted request')} (95% interval ${percentRange(interval)}).`,
  ];
}
