import { figure } from '../../../../base/text';
import type { Change } from '../../statistics/change';
import type { GateStatus } from '../../gates';
import type { Rate } from '../../statistics/statistics';
import { FAILURE_KINDS, type FailureKind } from '../../../verdicts/verdict';
import type { StyledText } from '../section';
import { percent, percentRange } from '../wording';

export const RATE_HEAD = ['pass', 'cases', '95% interval'];

export function rateCells({ rate, n, interval }: Rate): string[] {
  return [rate === null ? '-' : percent(rate), figure(n), interval ? percentRange(interval) : '-'];
}

/** "90% (77–96%, n = 40)". */
export function rateText({ rate, n, interval }: Rate): string {
  return rate === null || interval === null ? '-' : `${percent(rate)} (${percentRange(interval)}, n = ${figure(n)})`;
}

export function kindCounts(failures: Record<FailureKind, number>): string[] {
  return FAILURE_KINDS.filter((kind) => failures[kind] > 0).map((kind) => `${figure(failures[kind])} ${kind}`);
}

const COLOURS = {
  passed: 'green',
  better: 'green',
  failed: 'red',
  worse: 'red',
  'not-run': 'yellow',
  cached: 'yellow',
  inconclusive: undefined,
} as const;

export function verdictSpan(verdict: GateStatus | Change['outcome']): StyledText {
  return {
    text: verdict === 'cached' ? 'undecided, met by cached replies' : verdict.replace('-', ' '),
    style: COLOURS[verdict],
  };
}
