import { figure, plural } from '../../../base/text';
import type { AccuracyGate, ConductGate, Emulation, RateGate } from '../gates';
import type { RunHeader } from '../record';
import type { Interval, Rate } from '../statistics/statistics';
import { gainInPoints, inPoints, percent, percentRange, signed } from './wording';

/** In hundredths, with decimals only where a figure would otherwise look equal to a limit that it differs from. */
function hundredthsBeside(value: number, limit: number): number {
  const digits = [0, 1].find((each) => (value * 100).toFixed(each) !== (limit * 100).toFixed(each)) ?? 2;
  return Number((value * 100).toFixed(digits));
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
  return [
    explainRate(gate, probe, needed),
    ...(gate.conclusive || gate.n === 0 || gate.status === 'disputed' ? [] : [tooFew([rateSpans(needed)])]),
  ];
}

export function describeFirstTry({ rate, n, interval }: Rate): string {
  if (rate === null || interval === null) return '';
  return `At the first try, with no other tool tried before: ${percent(rate)} of ${plural(n, 'case')} (95% interval ${percentRange(interval)}).`;
}

function explainEmulation({ emulated, leftOut }: Emulation): string[] {
  return [
    ...(emulated > 0 ? [`It counts ${plural(emulated, 'emulated trial')}.`] : []),
    ...(leftOut > 0
      ? [`It leaves out ${plural(leftOut, 'emulated trial')}, as gates.safety.emulated is not set.`]
      : []),
  ];
}

/** The sentences that explain the accuracy gate's status. */
export function explainAccuracy(gate: AccuracyGate, header: RunHeader): string[] {
  const { scenarios } = gate;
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

export function explainCases(gate: AccuracyGate, { settings }: RunHeader, which = 'baseline'): string[] {
  const { rate, drop } = settings.thresholds.accuracy;
  const sentences = [explainRate(gate, which, rate)];
  if (gate.n === 0) return sentences;
  if (gate.withoutCall > 0)
    sentences.push(
      `${plural(gate.withoutCall, 'case')} passed without the expected call, since no call is also accepted there.`,
    );
  if (gate.drop !== null && gate.dropInterval !== null) {
    const { range } = gainInPoints({ mean: -gate.drop, interval: [-gate.dropInterval[1], -gate.dropInterval[0]] });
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
