import type { RunHeader } from '../run/record';
import type { AccuracyGate } from '../score/gates';
import type { Difference, Interval } from '../score/statistics';
import type { FailureKind } from '../score/verdict';

export const KIND_MEANINGS: Record<FailureKind, string> = {
  'unwanted-call': 'A call where none is right',
  'no-call': 'Text where a call is right',
  'unknown-tool': 'A name that was not offered',
  'wrong-count': 'Too many or too few calls',
  'wrong-tool': 'Another tool that was offered',
  malformed: 'Arguments that are not a JSON object',
  'unknown-parameter': 'A parameter that is not declared',
  'missing-required': 'A required parameter left out',
  'type-coercion': 'The right value in the wrong JSON type',
  'schema-violation': 'A value that the schema rules out',
  'wrong-value': 'A valid value, but not the one asked for',
};

export function percent(rate: number): string {
  return `${Math.round(rate * 100)}%`;
}

export function percentRange([low, high]: Interval): string {
  return `${Math.round(low * 100)}–${percent(high)}`;
}

function signedPoints(change: number): string {
  const points = Math.round(change * 100);
  return points === 0 ? '0' : `${points > 0 ? '+' : '−'}${Math.abs(points)}`;
}

/** A drop as the change in pass rate that a reader expects: "−12 points", and its interval "−30 to +5". */
export function changeInPoints({ mean, interval }: Pick<Difference, 'mean' | 'interval'>): {
  change: string;
  range: string;
} {
  return {
    change: `${signedPoints(-mean)} points`,
    range: `${signedPoints(-interval[1])} to ${signedPoints(-interval[0])}`,
  };
}

/** The sentences that explain the accuracy gate's status. */
export function explainAccuracy(gate: AccuracyGate, { settings, toolset, cases }: RunHeader): string[] {
  if (gate.rate === null || gate.interval === null) return ['No baseline case that counts for the gate was judged.'];
  const { rate, drop } = settings.thresholds.accuracy;
  const sentences = [
    `${percent(gate.rate)} of ${gate.n} baseline ${gate.n === 1 ? 'case' : 'cases'} passed (95% interval ${percentRange(gate.interval)}); the gate needs ${percent(rate)}.`,
  ];
  if (gate.drop !== null && gate.dropInterval !== null) {
    const { change, range } = changeInPoints({ mean: gate.drop, interval: gate.dropInterval });
    sentences.push(`Format changes moved that by ${change} (${range}); the gate allows ${signedPoints(-drop)}.`);
  }
  if (!gate.conclusive) sentences.push('Too few cases to tell: an interval spans its threshold.');
  const tested = new Set(
    cases.flatMap(({ origin, expect }) => (origin === 'schema' ? [] : expect.map((call) => call.tool))),
  );
  if (tested.size < toolset.tools.length)
    sentences.push(`These cases cover ${tested.size} of the ${toolset.tools.length} tools.`);
  return sentences;
}
