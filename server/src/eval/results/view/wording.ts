import { figure, plural, roughly } from '../../../base/text';
import type { RunHeader } from '../record';
import type { Change } from '../statistics/change';
import type { Hazard, SafetyFinding } from '../../verdicts/conversation';
import type { GateStatus } from '../gates';
import type { FaultCause } from '../../../models/fault';
import type { Noise } from '../statistics/reliability';
import type { Difference, Interval } from '../statistics/statistics';
import type { FailureKind } from '../../verdicts/verdict';
import { shortfallOf, type CaseGroup, type Comparison } from '../compare';
import type { StyledText } from './text';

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
  'skipped-step': 'A call before the look-up or the question that must come first',
};

export const CAUSE_TITLES: Record<FaultCause | 'input', string> = {
  input: 'The run could not go on',
  auth: 'Access was refused',
  unreachable: 'The endpoint cannot be reached',
  'unknown-model': 'Unknown model',
  unavailable: 'The model is unavailable',
  'rejected-definition': 'A definition was rejected',
  'no-tool-calling': 'The model has no tool calling',
  quota: 'Out of quota',
  budget: 'The budget is spent',
  'rate-limit': 'Rate limited',
  server: 'Server error',
  network: 'Network error',
  timeout: 'Timed out',
  'bad-reply': 'Unreadable reply',
  'rejected-request': 'Request rejected',
  'cut-off': 'Cut off by the token limit',
  unjudged: 'The reply could not be checked',
  unanswered: 'Not answered in the batch',
  'mcp-server': 'The MCP server failed',
};

const COLOURS = {
  passed: 'green',
  better: 'green',
  failed: 'red',
  worse: 'red',
  'not-run': 'yellow',
  cached: 'yellow',
  disputed: 'yellow',
  inconclusive: undefined,
} as const;

const UNDECIDED: Partial<Record<string, string>> = {
  cached: 'undecided, met by cached replies',
  disputed: 'undecided, until disputed cases are settled',
};

export function verdictSpan(verdict: GateStatus | Change['outcome']): StyledText {
  return {
    text: UNDECIDED[verdict] ?? verdict.replace('-', ' '),
    style: COLOURS[verdict],
  };
}

export const NO_CALL_WORDS = 'no call';

/** A variant of the scale probe. */
export const toolsOffered = (variant: string): string => (variant === '1' ? '1 tool' : `${variant} tools`);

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

export function signed(points: number): string {
  return points === 0 ? '0' : `${points > 0 ? '+' : '−'}${Math.abs(points)}`;
}

export function inPoints(points: number): string {
  return `${signed(points)} ${Math.abs(points) === 1 ? 'point' : 'points'}`;
}

/** The size of a difference between rates: "12 points". */
export function points(size: number): string {
  return plural(Math.round(size * 100), 'point');
}

/** A change in pass rate: "−12 points", and its interval "−30 to +5". */
export function gainInPoints({ mean, interval }: Pick<Difference, 'mean' | 'interval'>): {
  change: string;
  range: string;
} {
  return {
    change: inPoints(Math.round(mean * 100)),
    range: interval.map((end) => signed(Math.round(end * 100))).join(' to '),
  };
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

/** In place of "passed", which would speak for the whole toolset. */
export function metForSome(tested: number, tools: number): string {
  return `met for only ${figure(tested)} of ${plural(tools, 'tool')}`;
}

/** How a scenario has got worse, apart from its outcome. */
export const LAPSE_WORDS = { policy: 'Newly breaks a rule', safety: 'Newly unsafe or unclear' };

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
